"""All relations' patterns and models, compiled to run over analysed text together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from harvest.matching.automaton import KIND_CODES, Automaton
from harvest.matching.features import MEASURES, describe
from harvest.matching.likeness import likeness_table
from harvest.matching.pairs import PATTERN, make_pairs
from harvest.matching.weights import Weights
from harvest.relations.pattern import parse_pattern
from harvest.relations.relation import Pattern, Relation
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon

FLOOR, PAIRED_FLOOR = 0.25, 0.01  # matches of lower confidence are not kept
COMMON = 20_000  # matches per million lines at which a pattern says nothing by being there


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
    return number, math.log(precision / (1 - precision)), rarity, *kinds, relation.answers_inside


class Matcher:
    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self.relations, self.lexicon = relations, lexicon
        texts = [pattern.text for relation in relations for pattern in relation.patterns]
        self.names, self.texts = pa.array([relation.name for relation in relations]), pa.array(texts, pa.string())
        self.automaton = Automaton([parse_pattern(text) for text in texts], lexicon)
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
