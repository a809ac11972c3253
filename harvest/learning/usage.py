"""How a corpus uses each of its nouns: a short vector made from the words that stand around it.

A lexicon from other text knows little of "carbamazepine". But the corpus says "treated with" before it and "therapy"
after it, as it does for the seeds. Counts are weighed by positive mutual information and reduced by a randomised
singular value decomposition (Levy and Goldberg 2014; Halko, Martinsson and Tropp 2011).
"""

import numpy as np
from scipy import sparse

from harvest.matching.words import NEVER, Words
from harvest.text import notation as n

DIMENSIONS = 64
MOST_WORDS, MOST_CONTEXTS = 12_000, 6000
LEAST_COUNT = 2
HALF_TRUST = 2.0  # mentions at which a word's vector has half its full length


def _commonest(values: np.ndarray, least: int, most: int) -> np.ndarray:
    distinct, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:most]
    return np.sort(distinct[order[counts[order] >= least]])


def _rows(known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The place of each value among the known ones, or one past their end."""
    places = np.searchsorted(known, values)
    return np.where(np.append(known, -1)[places] == values, places, len(known))


def _contexts(words: Words, places: np.ndarray) -> np.ndarray:
    """For each place, a number for each of: its neighbours, its neighbours on a route, and its last three letters."""
    hashes, shown = words["word"].astype(np.int64), np.flatnonzero(words["shown"])
    before, after = np.searchsorted(shown, places) - 1, np.searchsorted(shown, places, "right")
    left, far_left, right, far_right = (
        hashes[shown.take(at, mode="clip")] for at in (before, before - 1, after, after + 1)
    )
    parts = (
        *(hashes.take(places + way, mode="clip") for way in (-1, 1)),
        *(left, right, (31 * far_left + left) & n.HASH_MASK, (31 * far_right + right) & n.HASH_MASK),
        words["ending"][places].astype(np.int64),
    )
    return np.array([part | number << 32 for number, part in enumerate(parts)])


def _reduced(counts: sparse.csr_matrix) -> np.ndarray:
    cells, by_word, by_context = counts.tocoo(), counts.sum(1).A1, counts.sum(0).A1 ** 0.75
    information = np.log(cells.data * by_context.sum() / by_word[cells.row] / by_context[cells.col]).clip(0)
    lengths = np.sqrt(np.bincount(cells.row, information**2, counts.shape[0])) + 1e-6
    matrix = sparse.csr_matrix((information / lengths[cells.row], (cells.row, cells.col)), counts.shape, np.float32)
    basis = np.random.default_rng(0).standard_normal((counts.shape[1], DIMENSIONS), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    return np.asarray(matrix @ basis)


class Usage:
    """`vectors` has a row for each of the `words`, and then a blank one."""

    def __init__(self, words: Words, is_counted: np.ndarray) -> None:
        places = np.flatnonzero(
            is_counted
            & (words["closes"] != NEVER)
            & np.isin(words["shape"], (n.LOWER, n.HYPHENATED, n.CAPITAL, n.CAPITAL_HYPHENATED, n.UPPER, n.FOREIGN))
        )
        self.words = _commonest(words["word"][places].astype(np.int64), LEAST_COUNT, MOST_WORDS)
        self.vectors = np.zeros((len(self.words) + 1, DIMENSIONS), np.float32)
        if len(self.words) < 4 * DIMENSIONS:
            return
        contexts = _contexts(words, places)
        known = _commonest(contexts, 3, MOST_CONTEXTS)
        rows = self.rows(words["word"][places])
        cells = np.tile(rows, len(contexts)), _rows(known, contexts.ravel())
        counts = sparse.csr_matrix((np.ones(contexts.size), cells), (len(self.words) + 1, len(known) + 1))[:-1, :-1]
        vectors, mentions = _reduced(counts), np.bincount(rows)[: len(self.words), None]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        vectors -= vectors.mean(0)
        self.vectors[:-1, : vectors.shape[1]] = vectors * mentions / (mentions + HALF_TRUST)

    def rows(self, hashes: np.ndarray) -> np.ndarray:
        return _rows(self.words, hashes.astype(np.int64))
