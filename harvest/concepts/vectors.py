"""Sparse vectors of contexts, and their nearest neighbours."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from harvest.concepts.contexts import Counts

MOST_FEATURES = 250  # of one vector
STRONG_FEATURES, LONGEST_POSTING = 40, 100  # candidates share one of these, and are among its strongest holders
ROWS_PER_JOB = 2000
LEAST_HOLDERS = 4  # terms that a context must have been seen with

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR matrix's row starts, columns and values


def as_rows(matrix: csr_array) -> Rows:
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)


@njit(cache=True)
def _among_largest(starts: np.ndarray, values: np.ndarray, most: int) -> np.ndarray:
    kept = values > 0
    for row in range(len(starts) - 1):
        if starts[row + 1] - starts[row] > most:
            kept[starts[row] + np.argsort(-values[starts[row] : starts[row + 1]])[most:]] = False
    return kept


def strongest(matrix: csr_array, most: int) -> csr_array:
    """Each row with only its largest positive values."""
    starts, columns, values = as_rows(matrix)
    kept = _among_largest(starts, values, most)
    return csr_array((values[kept], columns[kept], np.append(0, np.cumsum(kept))[starts]), matrix.shape)


def unit(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(1))
    values = matrix.data / np.repeat(lengths, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def pmi_vectors(counts: Counts, terms: np.ndarray) -> tuple[csr_array, np.ndarray, np.ndarray]:
    """A unit vector for each of the sorted terms, and the context of each column and how often it was seen.

    Pointwise mutual information overrates what is rare, so it is discounted as in Pantel and Lin (2002).
    """
    rows, seen = np.searchsorted(terms, counts.terms), counts.counts.astype(np.float32)
    contexts, columns, holders = np.unique(counts.pairs.astype(np.uint32), return_inverse=True, return_counts=True)
    totals = np.bincount(columns, seen)
    of_term, of_context = np.bincount(rows, seen, len(terms))[rows], totals[columns]
    rarer = np.minimum(of_term, of_context)
    values = np.log(seen * seen.sum() / (of_term * of_context)) * seen / (seen + 1) * rarer / (rarer + 1)
    values *= holders[columns] >= LEAST_HOLDERS
    starts = np.searchsorted(rows, np.arange(len(terms) + 1))
    vectors = strongest(csr_array((values, columns, starts), (len(terms), len(contexts))), MOST_FEATURES)
    used = np.flatnonzero(np.bincount(vectors.indices, minlength=len(contexts)))  # fewer columns stay in the cache
    return unit(vectors[:, used]), contexts[used], totals[used]


@njit(cache=True)
def spread(dense: np.ndarray, vectors: Rows, row: int, factor: float) -> None:
    """Write a row into a dense vector, or with a factor of 0 wipe its columns."""
    starts, columns, values = vectors
    for i in range(starts[row], starts[row + 1]):
        dense[columns[i]] = values[i] * factor


@njit(cache=True, fastmath=True)
def product(dense: np.ndarray, vectors: Rows, row: int) -> float:
    starts, columns, values = vectors
    total = 0.0
    for i in range(starts[row], starts[row + 1]):
        total += dense[columns[i]] * values[i]
    return total


@njit(cache=True, nogil=True)
def _nearest(
    queries: Rows, strong: Rows, postings: Rows, targets: Rows, found: np.ndarray, scores: np.ndarray, first: int
) -> None:
    dense = np.zeros(len(postings[0]), np.float32)
    shared, touched = np.zeros(len(targets[0]), np.float32), np.empty(len(targets[0]), np.int32)
    best, bounds = np.empty(2 * found.shape[1], np.int32), np.empty(2 * found.shape[1], np.float32)
    for row in range(first, min(first + ROWS_PER_JOB, len(found))):
        count = 0
        for i in range(strong[0][row], strong[0][row + 1]):
            feature, weight = strong[1][i], strong[2][i]
            for k in range(postings[0][feature], postings[0][feature + 1]):
                target = postings[1][k]
                touched[count] = target
                count += shared[target] == 0
                shared[target] += weight * postings[2][k]
        bounds[:] = 0
        for target in touched[:count]:
            _insert(best, bounds, target, shared[target])
            shared[target] = 0
        spread(dense, queries, row, 1.0)
        for k in range(min(count, len(best))):
            _insert(found[row], scores[row], best[k], product(dense, targets, best[k]))
        spread(dense, queries, row, 0.0)


@njit(inline="always")
def _insert(items: np.ndarray, scores: np.ndarray, item: int, score: float) -> None:
    """Keep the best items, the best first."""
    at = len(items) - 1
    if score > scores[at]:
        while at and scores[at - 1] < score:
            items[at], scores[at] = items[at - 1], scores[at - 1]
            at -= 1
        items[at], scores[at] = item, score


def nearest(queries: csr_array, targets: csr_array, most: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query the most similar targets, padded with -1, and their cosines. No two are compared unless they
    share a strong feature, so the work grows with the number of queries, not with the number of pairs."""
    found, scores = np.full((queries.shape[0], most), -1, np.int32), np.zeros((queries.shape[0], most), np.float32)
    strong, postings = strongest(queries, STRONG_FEATURES), strongest(targets.T.tocsr(), LONGEST_POSTING)
    job = partial(_nearest, as_rows(queries), as_rows(strong), as_rows(postings), as_rows(targets), found, scores)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(job, range(0, len(found), ROWS_PER_JOB)))
    return found, scores
