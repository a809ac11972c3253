"""Clustering By Committee (Pantel and Lin 2002).

We depart from the paper in taking committees that share no member, which spares most of the centroids, and in lower
thresholds for assignment, since our vectors are cut to their strongest features.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from harvest.concepts.vectors import MOST_FEATURES, Rows, as_rows, nearest, product, spread, strongest, unit

NEIGHBOURS, SMALLEST_COMMITTEE, MOST_ROUNDS = 12, 4, 3
LEAST_TIGHTNESS = 0.1  # the mean cosine within a committee
TOO_SIMILAR = 0.35  # two centroids
COVERED = 0.15  # a term this close to a committee is not left over
CANDIDATES, MOST_SENSES, FIRST_SENSE, FURTHER_SENSE, SAME_SENSE = 30, 4, 0.1, 0.05, 0.15


@dataclass(frozen=True)
class Clustering:
    """For each term, `senses` holds committees and `neighbours` terms, best first and padded with -1."""

    committees: list[np.ndarray]
    centroids: csr_array
    senses: np.ndarray
    closeness: np.ndarray
    neighbours: np.ndarray
    similarities: np.ndarray


@njit(cache=True)
def _tightest(vectors: Rows, features: int, neighbours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster each term's neighbours by average link, and keep the cluster with the best size times mean cosine."""
    chosen, scores = np.zeros(neighbours.shape, np.bool_), np.zeros(len(neighbours))
    dense, width = np.zeros(features, np.float32), neighbours.shape[1]
    links, inner, sizes, cluster = np.zeros((width, width)), np.zeros(width), np.zeros(width), np.arange(width)
    for term in range(len(neighbours)):
        count = 0
        while count < width and neighbours[term, count] >= 0:
            spread(dense, vectors, neighbours[term, count], 1.0)
            for b in range(count):
                links[count, b] = links[b, count] = product(dense, vectors, neighbours[term, b])
            spread(dense, vectors, neighbours[term, count], 0.0)
            inner[count], sizes[count], cluster[count] = 0, 1, count
            count += 1
        for _ in range(count - 1):
            best, into, other = -1.0, 0, 0
            for a in range(count):
                for b in range(a):
                    if sizes[a] * sizes[b] and links[a, b] / (sizes[a] * sizes[b]) > best:
                        best, into, other = links[a, b] / (sizes[a] * sizes[b]), a, b
            inner[into] += inner[other] + links[into, other]
            sizes[into], sizes[other] = sizes[into] + sizes[other], 0
            for b in range(count):
                links[into, b] = links[b, into] = links[into, b] + links[other, b]
                cluster[b] = into if cluster[b] == other else cluster[b]
            size = sizes[into]
            mean = inner[into] / (size * (size - 1) / 2)
            if size >= SMALLEST_COMMITTEE and mean >= LEAST_TIGHTNESS and size * mean > scores[term]:
                scores[term] = size * mean
                for b in range(count):
                    chosen[term, b] = cluster[b] == into
    return chosen, scores


def _candidates(vectors: csr_array, neighbours: np.ndarray) -> list[np.ndarray]:
    chosen, scores = _tightest(as_rows(vectors), vectors.shape[1], neighbours)
    taken, candidates = np.zeros(len(neighbours), bool), []
    for term in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]:
        members = neighbours[term, chosen[term]]
        if not taken[members].any():
            taken[members] = True
            candidates.append(members)
    return candidates


def _centroids(vectors: csr_array, committees: list[np.ndarray]) -> csr_array:
    members = np.concatenate([np.zeros(0, int), *committees])
    starts = np.cumsum([0, *map(len, committees)])
    membership = csr_array((np.ones(len(members), np.float32), members, starts), (len(committees), vectors.shape[0]))
    return unit(strongest(membership @ vectors, MOST_FEATURES))


def _distinct(vectors: csr_array, committees: list[np.ndarray]) -> list[np.ndarray]:
    """Without those too similar to an earlier one that was kept."""
    centroids = _centroids(vectors, committees)
    others, cosines = nearest(centroids, centroids, CANDIDATES)
    kept = np.zeros(len(committees), bool)
    for number in range(len(committees)):
        kept[number] = not kept[others[number, cosines[number] >= TOO_SIMILAR]].any()
    return [committee for committee, keep in zip(committees, kept, strict=True) if keep]


@njit(cache=True)
def _assign(vectors: Rows, centroids: Rows, features: int, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give a term to its closest committee and remove the features they share, so that a rarer sense can show."""
    senses, closeness = np.full((len(candidates), MOST_SENSES), -1), np.zeros((len(candidates), MOST_SENSES))
    residue, centroid = np.zeros(features, np.float32), np.zeros(features, np.float32)
    for term in range(len(candidates)):
        spread(residue, vectors, term, 1.0)
        left = candidates[term]
        for sense in range(MOST_SENSES):
            best, score = -1, FURTHER_SENSE if sense else FIRST_SENSE
            for committee in left:
                cosine = product(residue, centroids, committee) if committee >= 0 else 0.0
                if cosine > score:
                    best, score = committee, cosine
            if best < 0:
                break
            senses[term, sense], closeness[term, sense] = best, score
            spread(residue, centroids, best, 0.0)
            spread(centroid, centroids, best, 1.0)
            for k in range(len(left)):
                if left[k] >= 0 and product(centroid, centroids, left[k]) >= SAME_SENSE:
                    left[k] = -1
            spread(centroid, centroids, best, 0.0)
        spread(residue, vectors, term, 0.0)
    return senses, closeness


def cluster(vectors: csr_array) -> Clustering:
    neighbours, similarities = nearest(vectors, vectors, NEIGHBOURS)
    committees = _distinct(vectors, _candidates(vectors, neighbours))
    left = np.arange(vectors.shape[0])
    for _ in range(MOST_ROUNDS - 1):
        left = left[nearest(vectors[left], _centroids(vectors, committees), 1)[1][:, 0] < COVERED]
        residues = vectors[left]
        if not (found := _candidates(residues, nearest(residues, residues, NEIGHBOURS)[0])):
            break
        committees = _distinct(vectors, committees + [left[members] for members in found])
    centroids = _centroids(vectors, committees)
    candidates = nearest(vectors, centroids, CANDIDATES)[0]
    senses, closeness = _assign(as_rows(vectors), as_rows(centroids), vectors.shape[1], candidates)
    return Clustering(committees, centroids, senses, closeness, neighbours, similarities)
