"""A greedy linear tagger over hashed features: each token gets a part of speech or its place in a chunk."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Int, Record, kernel, prefetch, step
from harvest.text.linear import LANES, best_label, fetch_rows, lane_record

TAG_FEATURES = 16
LANE = lane_record(TAG_FEATURES, "history", "outside")
AHEAD = 200  # tokens


@step
def _look(token: Record) -> int:
    """A token's shape and usual tag, in 8 bits."""
    return np.int64(token.shape) << 4 | token.usual


@step
def tag_features(tokens: Array, i: int, first: int, end: int, history: int, outside: int) -> tuple[Int, ...]:
    """`history` holds the two tags before token `i`; `outside` is the latest word that was in no chunk."""
    this = tokens[i]
    before = tokens[i - 1 if i > first else 0]
    after, second, third = (
        tokens[i + 1 if i + 1 < end else 0],
        tokens[i + 2 if i + 2 < end else 0],
        tokens[i + 3 if i + 3 < end else 0],
    )
    shape, last = np.int64(this.shape) << 1 | (i == first), history & 15
    look, ahead = _look(this), _look(after)
    return (
        np.int64(this.word) << 5 | shape,
        np.int64(before.word) << 1 | (this.shape >= n.CAPITAL),
        np.int64(after.word) << 1 | (this.shape >= n.CAPITAL),
        np.int64(this.ending) << 5 | shape,
        np.int64(this.cluster) << 9 | shape << 4 | last,
        np.int64(after.cluster) << 9 | np.int64(after.shape) << 5 | shape,
        np.int64(before.cluster) << 9 | last << 5 | shape,
        np.int64(this.word) << 4 | last,
        np.int64(this.word) << 8 | ahead,
        history << 8 | look,
        last << 16 | look << 8 | ahead,
        look << 16 | ahead << 8 | _look(second),
        shape << 16 | np.int64(this.capital) << 12 | np.int64(after.capital) << 10 | np.int64(after.shape) << 4 | last,
        outside << 12 | look << 4 | last,
        np.int64(second.word) << 8 | np.int64(after.usual) << 4 | this.usual,
        np.int64(this.shape >= n.CAPITAL) << 28 | last << 24 | ahead << 16 | _look(second) << 8 | _look(third),
    )


@step
def remember(token: Record, history: int, outside: int) -> tuple[Int, Int]:
    """The context of the next token, once this one has its tag."""
    return (history << 4 | token.tag) & 255, outside if token.tag >= n.MORE_NP else np.int64(token.word)


@kernel
def _tag(tokens: Array, sentences: Array, weights: Array, lanes: Array) -> None:
    taken, is_busy = 0, True
    while is_busy:
        is_busy = False
        for lane in lanes:
            if lane.at < lane.end:
                token = tokens[lane.at]
                token.tag = best_label(weights, lane.rows)[0]
                lane.history, lane.outside = remember(token, lane.history, lane.outside)
                lane.at += 1
                prefetch(tokens, lane.at + AHEAD)
            while lane.at == lane.end and taken < len(sentences):
                lane.first = lane.at = sentences[taken].first
                lane.end, lane.history, lane.outside, taken = sentences[taken].end, 0, 0, taken + 1
            if lane.at < lane.end:
                features = tag_features(tokens, lane.at, lane.first, lane.end, lane.history, lane.outside)
                fetch_rows(weights, features, lane.rows)
                is_busy = True


def tag(tokens: np.ndarray, sentences: np.ndarray, weights: np.ndarray) -> None:
    """`Ada Brannick was a fine poet` -> NAME MORE_NAME AUX DET NP MORE_NP"""
    _tag(tokens, sentences, weights, np.zeros(LANES, LANE))
