"""Logistic regression over the features of pairs, giving weights by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from harvest.matching.features import ABSENT, MEASURES
from harvest.matching.matcher import Scored
from harvest.matching.weights import COLUMN_KEYS, spell_feature

SMALLEST_WEIGHT = 0.03


@dataclass(frozen=True)
class Design:
    """A matrix with a row per pair: first the MEASURES, then a column for each feature in `keys`."""

    matrix: sparse.csr_matrix
    keys: np.ndarray


def design(parts: Sequence[Scored], used: np.ndarray, support: np.ndarray) -> Design:
    """`used` picks the columns of features. A feature is kept if the `support` of the pairs that have it reaches 1."""
    columns = np.concatenate([part.columns for part in parts])[:, used]
    rows, places = np.nonzero(columns != ABSENT)
    keys, numbers = np.unique(COLUMN_KEYS[used][places] | columns[rows, places], return_inverse=True)
    kept = np.bincount(numbers, support[rows], len(keys)) >= 1
    features = sparse.csr_matrix((np.ones(len(rows)), (rows, numbers)), (len(columns), len(keys)))[:, kept]
    measures = sparse.csr_matrix(np.concatenate([part.measures for part in parts]).astype(np.float64))
    return Design(sparse.hstack([measures, features], format="csr"), keys[kept])


def fit(
    matrix: sparse.csr_matrix,
    right: np.ndarray,
    importance: np.ndarray,
    priors: Mapping[str, tuple[float, float]],
    spread: float,
    leanings: np.ndarray | float = 0,
) -> np.ndarray:
    """Each measure has a Gaussian prior of (mean, deviation); each other weight one of (its leaning, `spread`)."""
    means, deviations = np.zeros(matrix.shape[1]), np.full(matrix.shape[1], spread)
    means[len(MEASURES) :] = leanings
    for name, (mean, deviation) in priors.items():
        means[MEASURES.index(name)], deviations[MEASURES.index(name)] = mean, deviation
    rows = np.flatnonzero(importance)
    return most_likely(aslinearoperator(matrix[rows]), right[rows], importance[rows], means, deviations)


def most_likely(
    matrix: LinearOperator,
    right: np.ndarray,
    importance: np.ndarray,
    means: np.ndarray,
    deviations: np.ndarray,
    start: np.ndarray | None = None,
    tolerance: float = 1e-6,
) -> np.ndarray:
    """The weights of a logistic regression, each with a Gaussian prior."""

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        odds = matrix.matvec(means + deviations * scaled)
        value = (
            importance @ (np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - right * odds) + scaled @ scaled / 2
        )
        return value, deviations * matrix.rmatvec(importance * (special.expit(odds) - right)) + scaled

    first = np.zeros(len(means)) if start is None else (start - means) / deviations
    found = optimize.minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": 150, "ftol": tolerance})
    return np.asarray(means + deviations * found.x)


def name_weights(
    weights: np.ndarray, keys: np.ndarray, words: Mapping[int, str], patterns: Sequence[str]
) -> dict[str, float]:
    names = [*MEASURES, *(spell_feature(key, words, patterns) for key in keys.tolist())]
    named = zip(names, weights.tolist(), strict=True)
    return {
        name: round(weight, 2) for name, weight in named if name and (abs(weight) >= SMALLEST_WEIGHT or name == "bias")
    }
