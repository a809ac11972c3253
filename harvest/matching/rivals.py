"""How pairs of spans compete: for the same words, for the same slot, and for the same subject."""

import numpy as np

from harvest.matching.words import Words
from harvest.relations.relation import LEAST_ANSWER
from harvest.text import notation as n
from harvest.text.kernel import Array, kernel

RIVALRY, REVERSAL = 0.6, 0.7
OUTSHONE = 0.6  # of the confidence of its subject's best match, which a doubtful one needs


@kernel
def _beat(pairs: Array, scores: Array, symbols: Array, is_beaten: Array) -> None:
    for i, one in enumerate(pairs):
        for k in range(i + 1, len(pairs)):
            other = pairs[k]
            if other.first[0] > one.last[0] and symbols[other.last[0]] != symbols[one.last[0]]:
                break
            overlaps = other.first[1] <= one.last[1] and one.first[1] <= other.last[1]
            if overlaps or symbols[other.last[1]] == symbols[one.last[1]]:
                is_beaten[i if scores[k] > scores[i] else k] = True


def winners(pairs: np.ndarray, scores: np.ndarray, words: Words) -> np.ndarray:
    """Whether each pair is the best of those whose slots overlap its own, or end in the same chunks."""
    is_beaten = np.zeros(len(pairs), bool)
    _beat(pairs, scores, words["symbol"], is_beaten)
    return ~is_beaten


def _fillers(pairs: np.ndarray, words: Words) -> np.ndarray:
    """For each slot, a number for what it stands for. Within a sentence, a name and its pronouns share one."""
    hosts = words.hosts(pairs["last"])
    return np.unique(hosts["sentence"].astype(np.int64) << 32 | hosts["ref"], return_inverse=True)[1].reshape(-1, 2)


def _best_of(keys: np.ndarray, odds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct keys, the best odds under each, and which of them each key is."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    best = np.zeros(len(distinct))
    np.maximum.at(best, numbers, odds)
    return distinct, best, numbers


def outdone(pairs: np.ndarray, scores: np.ndarray, words: Words) -> np.ndarray:
    """What each pair loses to its own reverse, and to pairs that share one slot and have no list join their others."""
    fillers, lists, odds = _fillers(pairs, words), words["list"][pairs["last"]], np.exp(scores.clip(-30, 30))
    units = np.where(lists > 0, -lists, fillers) & n.HASH_MASK
    keys, best, _ = _best_of(fillers[:, 0] << 32 | fillers[:, 1], odds)
    turned = fillers[:, 1] << 32 | fillers[:, 0]
    places = np.searchsorted(keys, turned).clip(0, max(len(keys) - 1, 0))
    loss = REVERSAL * np.log1p(best[places] * (keys[places] == turned) * (fillers[:, 0] != fillers[:, 1]) / odds)
    for side in range(2):
        keys, best, unit = _best_of(fillers[:, side] << 32 | units[:, 1 - side], odds)
        loss += RIVALRY * np.log1p((np.bincount(keys >> 32, best)[keys >> 32] - best).clip(0)[unit] / odds)
    return np.asarray(loss)


def contest(pairs: np.ndarray, scores: np.ndarray, words: Words, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the `winners` among the pairs that score over the floor, and their scores beside their rivals.

    A sentence states a fact once, however many words in it stand for the subject.
    """
    rows = np.flatnonzero(scores > floor)
    rows = rows[winners(pairs.take(rows), scores[rows], words)]
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    rows = np.sort(rows[np.unique(_fillers(pairs.take(rows), words) @ [1 << 32, 1], return_index=True)[1]])
    return rows, scores[rows] - outdone(pairs.take(rows), scores[rows], words)


def worth_keeping(found: np.ndarray, words: Words) -> np.ndarray:
    """A doubtful match is of use only as an answer, so it goes if its document has a far better one for the subject."""
    _, best, subjects = _best_of(words.hosts(found["last"][:, 0])["ref"], found["confidence"])
    return found[found["confidence"] >= np.minimum(OUTSHONE * best[subjects], LEAST_ANSWER)]
