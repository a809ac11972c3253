"""The weights of a relation with spans, as text (`subject.before=from  -0.7`) and as numbers that kernels look up."""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from harvest.errors import HarvestError
from harvest.matching.words import EDGES
from harvest.text import notation as n
from harvest.text.kernel import Array, kernel
from harvest.text.model import VECTOR_LENGTH, Lexicon
from harvest.text.table import look_up, make_table

ABSENT, NAME_SHIFT = 0, 32
JOINTS = ("none", "of", "preposition", "conjunction", "link")
ORDERS = ("subject_first", "answer_first")
PATHS = ("direct", "by_subject", "by_later_subject")
WORD, COUNT, LETTERS = "word", "count", "letters"
# How the values of a feature are spelt, by the last part of its name. Those of any other feature are words.
SPELLINGS: dict[str, str | tuple[str, ...]] = {
    **dict.fromkeys(("kind", "usual", "named", "denotes", "class_denotes", "before_kind", "after_kind"), n.KINDS),
    **dict.fromkeys(("cluster", "shape", "first_shape", "length", "chunks", "topic", "sentence"), COUNT),
    **dict.fromkeys(("opens", "closes"), EDGES),
    "ending": LETTERS, "gender": n.GENDERS, "way": n.WAYS, "role": n.ROLES, "joint": JOINTS, "order": ORDERS,
    "path": PATHS, "status": n.STATUSES,
}  # fmt: skip
_names: dict[int, str] = {}


@cache
def name_key(name: str) -> int:
    """A feature is one integer: a hash of its name, and then its value in the low 32 bits."""
    number = zlib.crc32(name.encode()) >> 2 | 1
    _names[number] = name
    return number << NAME_SHIFT


def name_of(key: int) -> str:
    return _names[key >> NAME_SHIFT]


@lru_cache(1 << 16)
def key_of(feature: str) -> int:
    """Raises ValueError for a value that the feature cannot have."""
    name, _, text = feature.partition("=")
    spelling = SPELLINGS.get(name.rpartition(".")[2], WORD)
    if spelling == WORD:
        value = n.KINDS.index(text) if text in n.KINDS else n.word_hash(text)
    elif spelling == LETTERS:
        value = sum((ord(letter) & 31) << 5 * place for place, letter in enumerate(reversed(text)))
    else:
        value = int(text) if spelling == COUNT else spelling.index(text)
    return name_key(name) | value


def spell(key: int, words: Mapping[int, str]) -> str | None:
    """The feature as text, or None if its word is not among `words`."""
    name, value = name_of(key), key & n.HASH_MASK
    spelling = SPELLINGS.get(name.rpartition(".")[2], WORD)
    if spelling == WORD:
        text = n.KINDS[value] if value < len(n.KINDS) else words.get(value)
    elif spelling == LETTERS:
        text = "".join(chr(96 + (value >> shift & 31)) for shift in (10, 5, 0)).lstrip("`")
        text = text if text.isalpha() else None
    else:
        text = str(value) if spelling == COUNT else spelling[value]
    return f"{name}={text}" if text else None


@kernel
def _add_up(table: Array, keys: Array, totals: Array) -> None:
    for column in keys:
        for row, key in enumerate(column):
            if key != ABSENT:
                totals[row] += look_up(table, key)


@cache
def vectors_of(lexicon: Lexicon) -> np.ndarray:
    """A vector of length 1, or else 0, for each entry."""
    return np.asarray(lexicon.vectors[lexicon.entries["base"]] / np.float32(VECTOR_LENGTH))


@dataclass(frozen=True)
class Features:
    """What a model sees of some examples. `keys` has a row for each feature and a column for each example.

    Each of the `bags` has a row of lexicon entries for each example, whose vectors are added up.
    """

    keys: np.ndarray
    measures: dict[str, np.ndarray]
    bags: dict[str, np.ndarray]

    def __len__(self) -> int:
        return int(self.keys.shape[1])


class Linear:
    """Weights by name, ready to score: `bias`, `word=bridge`, and `vector#7` for a dimension of a bag's vector."""

    def __init__(self, weights: Mapping[str, float], lexicon: Lexicon) -> None:
        self.keyed: dict[int, float] = {}
        self.measures: dict[str, float] = {}
        vectors = vectors_of(lexicon)
        directions = defaultdict[str, np.ndarray](lambda: np.zeros(vectors.shape[1], np.float32))
        for feature, weight in weights.items():
            bag, _, dimension = feature.partition("#")
            try:
                if "=" in feature:
                    self.keyed[key_of(feature)] = weight
                elif dimension:
                    directions[bag][int(dimension)] = weight
                else:
                    self.measures[feature] = weight
            except (ValueError, IndexError):
                raise HarvestError(f"The weights name an unknown feature: {feature}") from None
        self.by_entry = {bag: vectors @ direction for bag, direction in directions.items()}
        self._table = make_table(self.keyed)

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        """The weight of each key, or the sum for each column of keys."""
        totals = np.zeros(keys.shape[-1])
        _add_up(self._table, np.ascontiguousarray(np.atleast_2d(keys)), totals)
        return totals

    def score(self, features: Features) -> np.ndarray:
        totals = self.weights_of(features.keys)
        for name, values in features.measures.items():
            totals += self.measures.get(name, 0) * values
        for bag, scores in self.by_entry.items():
            totals += scores[features.bags[bag]].sum(1)
        return totals
