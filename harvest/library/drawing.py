"""Draw matches at random for someone to label."""

import heapq
import random
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from harvest.errors import HarvestError
from harvest.library.inputs import read_corpus, read_library, read_written
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.match_labels import NO_VERDICT, label_of
from harvest.text.model import shipped_model

UNDECIDED = "?"


def _unlabelled(corpus: Sequence[str], folder: Path, name: str) -> Iterator[tuple[str, ...]]:
    model, library = shipped_model(), {pair[0].name: pair for pair in zip(*read_library(folder), strict=True)}
    if name not in library:
        raise HarvestError(f"{folder} has no seeds for {name}. It has them for {', '.join(library)}.")
    lesson, relation = library[name]
    matcher = Matcher([relation], model.lexicon)
    for documents in chain(read_corpus(corpus), read_written(folder)):
        matches = find_matches(documents, matcher, model)
        for match in matches.filter(lesson.labels.verdicts(matches) == NO_VERDICT).to_pylist():
            yield (*label_of(match, UNDECIDED), match["object"], match["sentence"])


def draw(corpus: Sequence[str], folder: Path, name: str, count: int) -> list[tuple[str, ...]]:
    """Rows of a labels file with the verdict left open, each followed by the whole answer and the sentence."""
    return heapq.nsmallest(count, _unlabelled(corpus, folder, name), key=lambda _: random.random())
