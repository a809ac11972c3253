"""Choose a relation's cues: a few words of which nearly every match has one nearby, and most other pairs have none."""

import numpy as np
from scipy import sparse

from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.matching.cues import windows
from harvest.matching.span_features import likeness_to

COVERED = 0.96  # of the matches, weighed by confidence
MOST_PASSED = 0.6  # of all pairs; cues that let more through save too little
LEAST_CUE_SENTENCES = 5000  # a smaller sample does not show all the ways in which a relation is put
LEAST_GAIN, OVERHEAD = 0.004, 0.01  # shares of the matches and of the pairs, which keep rare words from being chosen
LEAST_LIKENESS = 0.5
MOST_PAIRS = 10_000


def _words_around(pairs: np.ndarray, sample: Sample) -> sparse.csr_matrix:
    """A row for each pair, and a column for each base form in the lexicon."""
    first, last = windows(pairs)
    counts, bases = last - first + 1, sample.lexicon.entries["base"]
    places = np.arange(counts.sum()) + np.repeat(first - np.cumsum(counts) + counts, counts)
    rows, columns = np.repeat(np.arange(len(pairs)), counts), bases[sample.words["entry"].take(places, mode="clip")]
    return (sparse.csr_matrix((columns > 0, (rows, columns)), (len(pairs), len(bases))) > 0).astype(np.float32)


def choose_cues(fit: Fit, matches: np.ndarray, sample: Sample) -> tuple[str, ...]:
    """A greedy set cover, from the question's words and those like them. No cues means that all sentences are read."""
    if len(sample.analysis.sentences) < LEAST_CUE_SENTENCES or not len(matches):
        return ()
    lexicon, pairs = sample.lexicon, fit.candidates.pairs
    wanted = sparse.vstack([_words_around(some, sample) for some in (matches, fit.known.pairs)], "csr")
    worth = np.append(matches["confidence"] / matches["confidence"].sum(), fit.worth / fit.worth.sum()) / 2
    others = _words_around(pairs[:: len(pairs) // MOST_PAIRS + 1], sample)
    chosen = np.zeros(len(lexicon.entries), np.float32)
    chosen[lexicon.entries["base"][likeness_to(fit.relation.alike["question"], lexicon) > LEAST_LIKENESS]] = 1
    while (left := worth * (wanted @ chosen == 0)).sum() > 1 - COVERED:
        gains, costs = wanted.T @ left, others.T @ (others @ chosen == 0) / others.shape[0]
        if gains.max() < LEAST_GAIN:
            return ()
        chosen[np.argmax(np.where(gains >= LEAST_GAIN, gains / (costs + OVERHEAD), 0))] = 1
    if np.mean(others @ chosen > 0) > MOST_PASSED:
        return ()
    return tuple(sorted(lexicon.spellings[entry] for entry in np.flatnonzero(chosen)))
