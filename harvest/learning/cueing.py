"""Learn from a relation's own matches which sentences could have one, so that matching can pass over the rest."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from harvest.learning.regression import SMALLEST_WEIGHT, most_likely
from harvest.learning.sample import Sample
from harvest.learning.table import TOLERANCE, quantile
from harvest.matching.cues import CUE
from harvest.matching.span_weights import vectors_of
from harvest.relations.relation import Relation

LEAST_SENTENCES = 30_000  # a smaller sample does not show all the ways in which a relation is put
LEAST_MATCHED, MOST_ROWS = 50, 8000
LEAST_CONFIDENCE = 0.3
MISSED = 0.05  # of held-out sentences with a match, weighed by the square of its confidence
MARGIN = 0.2
HELD_OUT = 3  # one sentence in so many
WORD_SPREAD, VECTOR_SPREAD = 0.3, 0.3


def _fit(counts: sparse.csr_matrix, vectors: np.ndarray, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A weight for each word, and for each dimension of their vectors, that tells the sentences of some `worth`."""
    size, right = counts.shape[1], worth > 0
    matrix = LinearOperator(
        (len(worth), size + vectors.shape[1] + 1),
        lambda weights: counts @ (weights[:size] + vectors @ weights[size:-1]) + weights[-1],
        lambda errors: np.concatenate([totals := counts.T @ errors, totals @ vectors, [errors.sum()]]),
        dtype=float,
    )
    deviations = np.repeat([WORD_SPREAD, VECTOR_SPREAD, 5], [size, vectors.shape[1], 1])
    importance = np.where(right, worth / worth.max(), worth.sum() / worth.max() / max(np.sum(~right), 1) * 4)
    weights = most_likely(matrix, right, importance, np.zeros(len(deviations)), deviations, tolerance=TOLERANCE)
    return np.where(np.abs(weights[:size]) >= SMALLEST_WEIGHT, weights[:size], 0).round(2), weights[size:-1].round(3)


def with_cues(relation: Relation, matches: np.ndarray, sample: Sample) -> Relation:
    worth, sure = np.zeros(len(sample.analysis.sentences)), matches[matches["confidence"] >= LEAST_CONFIDENCE]
    np.maximum.at(worth, sample.sentence_of[sure["last"][:, 0]], sure["confidence"] ** 2)
    if len(worth) < LEAST_SENTENCES or np.count_nonzero(worth) < LEAST_MATCHED:
        return relation
    lexicon, order = sample.lexicon, np.random.default_rng(0).permutation(len(worth))
    rows = np.concatenate([order[worth[order] > 0][:MOST_ROWS], order[worth[order] == 0][:MOST_ROWS]])
    counts = sample.counts[rows]
    used = np.unique(counts.indices[counts.indices > 0])
    counts, vectors, worth = counts[:, used], vectors_of(lexicon)[used].astype(float), worth[rows]
    is_held = np.arange(len(rows)) % HELD_OUT == 0
    own, direction = _fit(counts[~is_held], vectors, worth[~is_held])
    floor = quantile(counts[is_held] @ (own + vectors @ direction), worth[is_held], MISSED)
    cues = {f"{CUE}word={lexicon.spellings[used[at]]}": float(own[at]) for at in np.flatnonzero(own)}
    cues |= {f"{CUE}vector#{k}": weight for k, weight in enumerate(direction.tolist())}
    floors = {**relation.floors, "sentence": round(floor - MARGIN, 2)}
    return replace(relation, weights={**relation.weights, **cues}, floors=floors)
