"""The labelled matches that a corpus holds, as the relations' patterns find them today."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.errors import HarvestError
from harvest.matching.matcher import Matcher, Scored
from harvest.matching.matches import tabulate
from harvest.relations.lesson import Lesson
from harvest.relations.match_labels import NO_VERDICT
from harvest.text.analysis import Analysis, analyse
from harvest.text.model import Model

LEAST_LABELS, LEAST_SHARE = 100, 0.25  # of each relation's labels
OPENING = r"^(?P<opening>[^\n]{20,400}?[a-z)]\.)(?:\s|$)"  # about one sentence


@dataclass(frozen=True)
class Examples:
    """For each labelled match: its features, its row of MATCHES, and the value of its verdict."""

    scored: Scored
    matches: pa.Table
    verdicts: np.ndarray

    @property
    def relations(self) -> np.ndarray:
        return self.scored.pairs["relation"]


def _in_batch(documents: pa.RecordBatch, lessons: Sequence[Lesson], matcher: Matcher, model: Model) -> list[Examples]:
    """Each page is read twice: whole, and as text from elsewhere would come, with its opening alone and no title."""
    held = np.array([lesson.labels.about(documents) for lesson in lessons])
    documents, held = documents.filter(held.any(0)), held[:, held.any(0)]
    openings = pc.struct_field(pc.extract_regex(documents["text"], OPENING), 0).fill_null("")
    analyses = analyse(documents["text"], documents["title"], model), analyse(openings, None, model)
    return [_labelled(analysis, documents, held, lessons, matcher) for analysis in analyses if len(documents)]


def _labelled(
    analysis: Analysis, documents: pa.RecordBatch, held: np.ndarray, lessons: Sequence[Lesson], matcher: Matcher
) -> Examples:
    """`held` says which lessons have labels for which documents."""
    scored = matcher.score(analysis)
    sources = analysis.sentences["document"][analysis.symbols["sentence"][scored.pairs["answer"]]]
    scored = scored[held[scored.pairs["relation"], sources]]
    matches, kept = tabulate(scored, matcher, analysis, documents)
    verdicts = np.empty(len(kept))
    for number, lesson in enumerate(lessons):
        own = scored.pairs["relation"][kept] == number
        verdicts[own] = lesson.labels.verdicts(matches.filter(own))
    is_labelled = verdicts != NO_VERDICT
    return Examples(scored[kept[is_labelled]], pa.table(matches.filter(is_labelled)), verdicts[is_labelled])


def find_examples(
    batches: Iterable[pa.RecordBatch], lessons: Sequence[Lesson], matcher: Matcher, model: Model
) -> Examples:
    """The lessons are those of the matcher's relations, in order. Too few examples of any of them are an error."""
    parts = [part for documents in batches for part in _in_batch(documents, lessons, matcher, model)]
    for number, lesson in enumerate(lessons):
        found = sum(np.count_nonzero(part.relations == number) for part in parts[::2])
        if found < (needed := max(LEAST_LABELS, int(LEAST_SHARE * len(lesson.labels)))):
            raise HarvestError(
                f"Only {found} of the {len(lesson.labels)} labels of {lesson.name} apply to this corpus, and {needed} "
                "are needed. Give a corpus with the labelled pages and their titles, such as dumps of the English "
                "and the Simple English Wikipedia."
            )
    arrays = zip(
        *((p.scored.pairs, p.scored.columns, p.scored.measures, p.scored.confidence) for p in parts), strict=True
    )
    return Examples(
        Scored(*map(np.concatenate, arrays)),
        pa.concat_tables(part.matches for part in parts),
        np.concatenate([part.verdicts for part in parts]),
    )
