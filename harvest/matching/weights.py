"""A relation's weights as text (`between=over  1.2`) and as a table that scores pairs."""

from collections.abc import Mapping, Sequence

import numpy as np

from harvest.errors import HarvestError
from harvest.matching.features import ABSENT, COLUMNS, COUNT, MEASURES, PATTERN, STRENGTH_FLOOR, WORD
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.kernel import Array, kernel
from harvest.text.table import look_up, make_table, prefetch_value

NAMES = [name for name, _ in COLUMNS]
SPELLINGS = dict(COLUMNS)
NAME_NUMBERS = {name: number for number, name in enumerate(dict.fromkeys(NAMES), 1)}
# A feature is one integer: its value in the low 32 bits, then the number of its name, then that of its relation.
NAME_SHIFT, RELATION_SHIFT = 32, 40
COLUMN_KEYS = np.array([NAME_NUMBERS[name] << NAME_SHIFT for name in NAMES])
SMALL = 30  # values under this need no hashing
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
def _sum(
    table: Array, small: Array, relations: Array, column_keys: Array, columns: Array, keys: Array, totals: Array
) -> None:
    """Most values are small numbers, whose weights are in an array. The keys of the rest are gathered and looked up."""
    for p in range(len(columns)):
        relation, values, count, total = np.int64(relations[p]), columns[p], 0, 0.0
        own = small[relation]
        for c in range(len(column_keys)):
            value = values[np.uint64(c)]
            total += own[np.uint64(c * (SMALL + 2) + min(value, SMALL) - ABSENT)]
            keys[np.uint64(count)] = relation << RELATION_SHIFT | column_keys[np.uint64(c)] | value
            count += value >= SMALL
        for key in keys[:count]:
            prefetch_value(table, key)
        for key in keys[:count]:
            total += look_up(table, key)
        totals[p] += total


class Weights:
    """The models of several relations, whose patterns are numbered in one sequence."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        values, first = {}, 0
        self._measures = np.zeros((len(relations), len(MEASURES)), np.float32)
        small = np.zeros((len(relations), len(NAME_NUMBERS) + 1, SMALL + 2))
        for number, relation in enumerate(relations):
            patterns = {pattern.text: first + i for i, pattern in enumerate(relation.patterns)}
            first += len(relation.patterns)
            for feature, weight in (relation.weights or BY_PRECISION).items():
                try:
                    if feature in MEASURES:
                        self._measures[number, MEASURES.index(feature)] = weight
                    elif (key := _key(feature, patterns)) and key & n.HASH_MASK < SMALL:
                        small[number, key >> NAME_SHIFT, (key & n.HASH_MASK) - ABSENT] = weight
                    elif key:
                        values[number << RELATION_SHIFT | key] = weight
                except (KeyError, ValueError):
                    raise HarvestError(f"The weights of {relation.name} name an unknown feature: {feature}") from None
        self._table = make_table(values)
        self._small = small.take(COLUMN_KEYS >> NAME_SHIFT, axis=1).reshape(len(relations), len(NAMES) * (SMALL + 2))

    def log_odds(self, relations: np.ndarray, columns: np.ndarray, measures: np.ndarray) -> np.ndarray:
        totals = np.einsum("ij,ij->i", measures, self._measures.take(relations, axis=0)).astype(np.float64)
        keys = np.empty_like(COLUMN_KEYS)
        _sum(self._table, self._small, np.ascontiguousarray(relations), COLUMN_KEYS, columns, keys, totals)
        return totals
