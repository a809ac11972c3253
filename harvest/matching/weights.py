"""A relation's weights as text (`between=over  1.2`) and as a table that scores pairs."""

from collections.abc import Mapping, Sequence

import numpy as np

from harvest.errors import HarvestError
from harvest.matching.features import ABSENT, COLUMNS, COUNT, MEASURES, PATTERN, STRENGTH_FLOOR, WORD
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.kernel import Array, kernel
from harvest.text.table import look_up, make_table

NAMES = [name for name, _ in COLUMNS]
SPELLINGS = dict(COLUMNS)
NAME_NUMBERS = {name: number for number, name in enumerate(dict.fromkeys(NAMES), 1)}
# A feature is one integer: its value in the low 32 bits, then the number of its name, then that of its relation.
NAME_SHIFT, RELATION_SHIFT = 32, 40
COLUMN_KEYS = np.array([NAME_NUMBERS[name] << NAME_SHIFT for name in NAMES])
BY_PRECISION = {"bias": STRENGTH_FLOOR, "pattern.strength": 1.0}  # a match is as sure as its pattern
_NUMBERED = {number: name for name, number in NAME_NUMBERS.items()}


def spell_feature(key: int, words: Mapping[int, str], patterns: Sequence[str]) -> str | None:
    """The feature as text, or None if its word is not among `words`."""
    name, value = _NUMBERED[key >> NAME_SHIFT], key & n.HASH_MASK
    spelling = SPELLINGS[name]
    if spelling == WORD:
        text = n.KINDS[value] if value < len(n.KINDS) else words.get(value)
    else:
        text = str(value) if spelling == COUNT else (patterns if spelling == PATTERN else spelling)[value]
    return text and f"{name}={text}"


def _key(feature: str, patterns: Mapping[str, int]) -> int | None:
    name, _, text = feature.partition("=")
    spelling = SPELLINGS[name]
    if spelling == PATTERN:
        value = patterns.get(text)  # the pattern may have been withdrawn
    elif spelling == WORD:
        value = n.KINDS.index(text) if text in n.KINDS else n.word_hash(text)
    else:
        value = int(text) if spelling == COUNT else spelling.index(text)
    return None if value is None else NAME_NUMBERS[name] << NAME_SHIFT | value


@kernel
def _sum(table: Array, relations: Array, column_keys: Array, columns: Array, totals: Array) -> None:
    for p in range(len(columns)):
        relation = np.int64(relations[p]) << RELATION_SHIFT
        for c in range(len(column_keys)):
            if columns[p, c] != ABSENT:
                totals[p] += look_up(table, relation | column_keys[c] | columns[p, c])


class Weights:
    """The models of several relations, whose patterns are numbered in one sequence."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        values, first = {}, 0
        self._measures = np.zeros((len(relations), len(MEASURES)), np.float32)
        for number, relation in enumerate(relations):
            patterns = {pattern.text: first + i for i, pattern in enumerate(relation.patterns)}
            first += len(relation.patterns)
            for feature, weight in (relation.weights or BY_PRECISION).items():
                try:
                    if feature in MEASURES:
                        self._measures[number, MEASURES.index(feature)] = weight
                    elif key := _key(feature, patterns):
                        values[number << RELATION_SHIFT | key] = weight
                except (KeyError, ValueError):
                    raise HarvestError(f"The weights of {relation.name} name an unknown feature: {feature}") from None
        self._table = make_table(values)

    def log_odds(self, relations: np.ndarray, columns: np.ndarray, measures: np.ndarray) -> np.ndarray:
        totals = np.einsum("ij,ij->i", measures, self._measures.take(relations, axis=0)).astype(np.float64)
        _sum(self._table, np.ascontiguousarray(relations), COLUMN_KEYS, columns, totals)
        return totals
