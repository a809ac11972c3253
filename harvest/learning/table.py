"""Examples as a matrix with a prior for each column, and fitted weights by name."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from harvest.learning.regression import SMALLEST_WEIGHT, most_likely
from harvest.matching.span_weights import ABSENT, NAME_SHIFT, Features, key_of, name_of, spell, vectors_of
from harvest.text.model import Lexicon

Priors = Mapping[str, tuple[float, float]]  # a mean and a deviation, by feature, by its name, or by that name's end
FOLDS = 4
TOLERANCE = 3e-4


def _prior(name: str, priors: Priors) -> tuple[float, float]:
    return priors.get(name) or priors.get("." + name.rpartition(".")[2]) or priors[""]


class Table:
    """The columns are the measures, the dimensions of vectors, the keys and the `flags`.

    A key is kept if a `known` example has it, or a few others. `vectors` adds to those of the features' bags.
    """

    def __init__(
        self,
        features: Features,
        known: np.ndarray,
        priors: Priors,
        lexicon: Lexicon,
        vectors: Mapping[str, np.ndarray] | None = None,
        flags: tuple[list[str], sparse.csr_matrix] | None = None,
    ) -> None:
        blocks = {bag: vectors_of(lexicon)[entries].sum(1) for bag, entries in features.bags.items()} | dict(
            vectors or {}
        )
        self._dense = np.column_stack([*features.measures.values(), *blocks.values()]).astype(np.float32)
        self.names = [
            *features.measures,
            *(f"{bag}#{k}" for bag, block in blocks.items() for k in range(block.shape[1])),
        ]
        rows, columns = np.nonzero(features.keys.T != ABSENT)
        keys, numbers = np.unique(features.keys[columns, rows], return_inverse=True)
        kept = np.bincount(numbers, np.where(known, 1, 0.2)[rows], len(keys)) >= 1
        self._keys, (self._flags, flagged) = keys[kept], flags or ([], sparse.csr_matrix((len(features), 0)))
        keyed = sparse.csr_matrix((np.ones(len(rows)), (rows, numbers)), (len(features), len(keys)))[:, kept]
        self._sparse = sparse.hstack([keyed, flagged], "csr", np.float32)
        self._turned = self._sparse.T
        groups, members = np.unique(self._keys >> NAME_SHIFT, return_inverse=True)
        by_group = np.array([_prior(name_of(group << NAME_SHIFT), priors) for group in groups.tolist()])[members]
        for feature in (feature for feature in priors if "=" in feature):
            by_group[self._keys == key_of(feature)] = priors[feature]
        dense = [_prior(name.partition("#")[0], priors) for name in self.names]
        flagging = [_prior(name.partition("=")[0], priors) for name in self._flags]
        self.means, self.deviations = np.array([*dense, *by_group, *flagging]).T.copy()

    def scores(self, weights: np.ndarray) -> np.ndarray:
        weights = weights.astype(np.float32)
        return np.asarray(self._dense @ weights[: len(self.names)] + self._sparse @ weights[len(self.names) :], float)

    def _totals(self, errors: np.ndarray) -> np.ndarray:
        errors = errors.astype(np.float32)
        return np.concatenate([errors @ self._dense, self._turned @ errors])

    def fit(self, right: np.ndarray, importance: np.ndarray, start: np.ndarray | None = None) -> np.ndarray:
        matrix = LinearOperator((len(right), len(self.means)), self.scores, self._totals, dtype=float)
        return most_likely(matrix, right, importance, self.means, self.deviations, start, TOLERANCE)

    def held_out(
        self, right: np.ndarray, importance: np.ndarray, groups: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """A row of scores for each fold, from weights that never saw its `groups`. Group -1 is in no fold."""
        folds = np.where(groups >= 0, groups % FOLDS, -1)
        return np.array([self.scores(self.fit(right, importance * (folds != fold), weights)) for fold in range(FOLDS)])

    def named(self, weights: np.ndarray, spellings: Mapping[int, str]) -> dict[str, float]:
        """The weights that matter, by name."""
        names, first = dict(enumerate(self.names)), len(self.names)
        for at in np.flatnonzero(np.abs(weights[first:]) >= SMALLEST_WEIGHT).tolist():
            is_key = at < len(self._keys)
            if name := spell(int(self._keys[at]), spellings) if is_key else self._flags[at - len(self._keys)]:
                names[first + at] = name
        return {name: round(float(weights[at]), 3) for at, name in names.items()}


def own_scores(by_fold: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each example's score in the fold that left it out."""
    return np.asarray(by_fold[groups % FOLDS, np.arange(len(groups))])


def shares(groups: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """Each example's part of its group's worth, so that a famous seed counts no more than an obscure one."""
    return np.asarray(worth / np.maximum(np.bincount(groups, worth)[groups], 1e-30))


def quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    return float(np.quantile(values, share, weights=weights + 1e-9, method="inverted_cdf"))
