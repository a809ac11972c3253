"""How much each word of the lexicon resembles the words that a relation lists."""

from collections.abc import Sequence

import numpy as np

from harvest.matching.features import ALIKE
from harvest.relations.relation import Relation
from harvest.text.model import VECTOR_LENGTH, Lexicon

# Cosines that count as no likeness and as full likeness. The seeds' own words lie past the second, and gain nothing.
CLASS_RANGE, WORD_RANGE = (0.1, 0.6), (0.45, 0.85)
WORDS = ("rival", "question", "context")  # these match any one listed word; a class matches the mean of its words


def likeness_table(relations: Sequence[Relation], lexicon: Lexicon) -> np.ndarray:
    """From 0 to 1, by relation, part of ALIKE and lexicon entry."""
    table = np.zeros((len(relations), len(ALIKE), len(lexicon.vectors)), np.float32)
    places, directions = [], []
    for number, relation in enumerate(relations):
        for row, part in enumerate(ALIKE):
            entries = lexicon.entries["base"][[lexicon.entry(word) for word in relation.alike.get(part, ())]]
            listed = lexicon.vectors[entries].astype(np.float32)
            # The mean of some modifiers lies as near to the nouns that they modify.
            by_word = part in WORDS or (part == "answer" and relation.answers_inside)
            for direction in filter(np.any, listed if by_word else [listed.sum(0)]):
                places.append((table[number, row], WORD_RANGE if by_word else CLASS_RANGE))
                directions.append(direction / np.linalg.norm(direction) / VECTOR_LENGTH)
    if directions:
        for (row_values, (none, full)), cosines in zip(
            places, np.array(directions) @ lexicon.vectors.T.astype(np.float32), strict=True
        ):
            np.maximum(row_values, np.minimum((cosines - none) / (full - none), 1), out=row_values)
    return table
