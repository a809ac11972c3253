"""All relations' patterns and models, compiled to run over analysed text together."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from harvest.matching.automaton import KIND_CODES
from harvest.matching.features import MEASURES, describe
from harvest.matching.likeness import likeness_table
from harvest.matching.pairs import PATTERN, make_pairs
from harvest.matching.readings import compile_patterns
from harvest.matching.spans import SpanMatcher
from harvest.matching.weights import Weights
from harvest.relations.pattern import has_spans, parse_pattern
from harvest.relations.relation import STATUSES, Pattern, Relation
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon, shipped_model

FLOOR, PAIRED_FLOOR, SPAN_FLOOR = 0.25, 0.01, 0.05  # matches of lower confidence are not kept
COMMON = 20_000  # matches per million lines at which a pattern says nothing by being there
_NUMBERED = re.compile(r"cluster=|vector#")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    """Pairs, the features of each, and how sure its relation's model is of it."""

    pairs: np.ndarray
    columns: np.ndarray
    measures: np.ndarray
    confidence: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Scored":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows  # `take` is many times faster on records
        return Scored(*(part.take(rows, axis=0) for part in (self.pairs, self.columns, self.measures, self.confidence)))


def _row(number: int, relation: Relation, pattern: Pattern) -> tuple[float, ...]:
    precision = min(max(pattern.precision, 0.01), 0.99)
    rarity = max(math.log10(COMMON / (pattern.background + 20)), 0)
    kinds = (sum(1 << KIND_CODES[kind] for kind in kinds) for kinds in (relation.subjects, relation.answers))
    statuses = sum(1 << STATUSES.index(status) for status in relation.statuses)
    return number, math.log(precision / (1 - precision)), rarity, *kinds, relation.answers_inside, statuses


def _for_chunker(relation: Relation) -> Relation:
    """Each training of the chunker numbers word clusters and vectors anew, so their weights do not carry over."""
    if relation.chunker in ("", shipped_model().fingerprint):
        return relation
    log.warning(
        "%s was learned with another chunker, so its weights for word clusters and vectors are left out. "
        "Learn it again to get them back.",
        relation.name,
    )
    return replace(relation, weights={name: w for name, w in relation.weights.items() if not _NUMBERED.search(name)})


def _part(relation: Relation, spans: bool) -> Relation:
    """The relation with only its patterns for spans, or only those for chunks. Its weights are for one sort."""
    patterns = tuple(pattern for pattern in relation.patterns if has_spans(parse_pattern(pattern.text)) == spans)
    part = replace(relation, patterns=patterns)
    return part if relation.spans == spans else replace(part, weights={}, alike={}, floors={})


class Matcher:
    """`score` gives the pairs of chunks, and `spans` finds those of spans, if any relation has patterns for them."""

    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        relations = list(map(_for_chunker, relations))
        spanning = [part for relation in relations if (part := _part(relation, True)).patterns]
        self.spans = SpanMatcher(spanning, lexicon) if spanning else None
        self.relations = relations = [_part(relation, False) for relation in relations]
        self.lexicon, patterns = lexicon, [pattern for relation in relations for pattern in relation.patterns]
        self.names = pa.array([relation.name for relation in relations], pa.string())
        self.texts, self.automaton = (
            pa.array([p.text for p in patterns], pa.string()),
            compile_patterns(patterns, lexicon),
        )
        rows = [_row(number, r, pattern) for number, r in enumerate(relations) for pattern in r.patterns]
        self._patterns = np.array(rows, PATTERN)
        self._likeness = likeness_table(relations, lexicon)
        self.floors = np.array([PAIRED_FLOOR if relation.is_paired else FLOOR for relation in relations])
        self._inside = np.array([bool(r.answers_inside and r.alike.get("answer")) for r in relations], bool)
        self._weights = Weights(relations)

    def score(self, analysis: Analysis) -> Scored:
        pairs = make_pairs(self.automaton.find(analysis.view), self._patterns, analysis.view, analysis.symbols)
        columns, measures = describe(pairs, self._patterns, self._likeness, analysis, self.lexicon)
        log_odds = self._weights.log_odds(pairs["relation"], columns, measures)
        has_answer = ~self._inside[pairs["relation"]] | (measures[:, MEASURES.index("answer.likeness")] > 0)
        return Scored(pairs, columns, measures, has_answer * (0.5 + np.tanh(log_odds / 2) / 2))
