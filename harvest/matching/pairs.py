"""From hits to pairs of a subject and an answer, each under its best patterns."""

import numpy as np

from harvest.matching.automaton import family
from harvest.text import notation as n
from harvest.text.doubts import status_between
from harvest.text.kernel import Array, Record, kernel, prefetch, step

PAIR_REACH = 20  # places between a one-slot pattern's slot and its partner
LONGEST_LIST = 12
AHEAD = 4  # pairs
MOST_PAIRS = 256  # of one line
BOTH, ANSWER_CUE, SUBJECT_CUE = range(3)

# `strength` is the log odds of the precision. `subjects` and `answers` have a bit for each kind that can be a partner,
# and `statuses` one for each status that a match may have.
PATTERN = n.record(relation="i4", strength="f4", rarity="f4", subjects="i4", answers="i4", inside="i4", statuses="i4")
# `patterns` holds the best pattern with both slots, with the answer's and with the subject's, or -1. `subject_at` and
# `answer_at` are places in the view; `subject` and `answer` are symbols, and `*_member` their places in their lists.
# `modifier` is the token that answers, if that is only a word inside the chunk.
PAIR = np.dtype(
    [("patterns", "i4", 3)]
    + [(name, "i4") for name in ("relation", "subject_at", "answer_at", "subject", "answer", "modifier", "status")]
    + [("subject_member", "i2"), ("answer_member", "i2")]
)


@step
def prefetch_pair(pairs: Array, p: int, symbols: Array, tokens: Array) -> None:
    """Pairs lie far apart in a batch. Ask for the symbols of one well after pair `p`, and a nearer one's tokens."""
    later, nearer = pairs[min(p + 2 * AHEAD, len(pairs) - 1)], pairs[min(p + AHEAD, len(pairs) - 1)]
    for offset in range(-1, 3):
        prefetch(symbols, later.subject + offset)
        prefetch(symbols, later.answer + offset)
    for symbol in (symbols[nearer.subject], symbols[nearer.answer]):
        prefetch(tokens, symbol.first)
        prefetch(tokens, symbol.last)
        prefetch(symbols, symbol.ref)


@step
def _note(
    pairs: Array,
    count: int,
    patterns: Array,
    hit: Record,
    sort: int,
    view: Array,
    subject: int,
    answer: int,
) -> int:
    """Add a pair to those of its line, or improve it."""
    pattern, status = hit.pattern, max(hit.status, status_between(view, subject, answer))
    relation, i = patterns[pattern].relation, 0
    if not patterns[pattern].statuses >> status & 1:
        return count
    while i < count and (pairs[i].answer, pairs[i].subject, pairs[i].relation) != (
        view[answer].symbol,
        view[subject].symbol,
        relation,
    ):
        i += 1
    if i == len(pairs):
        return count
    pair = pairs[i]
    if i == count:
        pair.relation, pair.subject, pair.answer = relation, view[subject].symbol, view[answer].symbol
        pair.patterns[BOTH] = pair.patterns[ANSWER_CUE] = pair.patterns[SUBJECT_CUE] = -1
    is_better = pair.patterns[sort] < 0 or patterns[pattern].strength > patterns[pair.patterns[sort]].strength
    is_nearer = i == count or abs(subject - answer) < abs(pair.subject_at - pair.answer_at)
    if is_better if sort == BOTH else is_nearer and pair.patterns[BOTH] < 0:
        pair.subject_at, pair.answer_at, pair.status = subject, answer, status
    if is_better:
        pair.patterns[sort] = pattern
    return max(count, i + 1)


@step
def _expand(pair: Record, view: Array, symbols: Array, pairs: Array, count: int) -> int:
    """Append the pair for each member of the lists in its slots."""
    subject = pair.subject
    for subject_member in range(LONGEST_LIST):
        answer = pair.answer
        for answer_member in range(LONGEST_LIST):
            rank, other_rank = symbols[subject].rank, symbols[answer].rank or symbols[symbols[answer].tail].rank
            if symbols[subject].ref != symbols[answer].ref and (rank == other_rank or not (rank and other_rank)):
                at = min(count, len(pairs) - 1)
                pairs[at] = pair
                pairs[at].subject, pairs[at].subject_member = subject, subject_member
                pairs[at].answer, pairs[at].answer_member = answer, answer_member
                count += 1
            answer = symbols[answer].next
            if not answer or view[pair.answer_at].alone:
                break
        subject = symbols[subject].next
        if not subject or view[pair.subject_at].alone:
            break
    return count


@kernel
def _pair(hits: Array, patterns: Array, view: Array, symbols: Array, line: Array, pairs: Array) -> int:
    count = in_line = end = 0
    for i in range(len(hits) + 1):
        slot = max(hits[i].subject, hits[i].answer) if i < len(hits) else len(view)
        if slot > end:
            for k in range(in_line):
                count = _expand(line[k], view, symbols, pairs, count)
            if i == len(hits):
                break
            in_line, end = 0, slot
            while view[end].kind != n.BOUNDARY:
                end += 1
        hit, pattern = hits[i], patterns[hits[i].pattern]
        later, nearer = hits[min(i + 4 * AHEAD, len(hits) - 1)], hits[min(i + 2 * AHEAD, len(hits) - 1)]
        prefetch(view, later.subject)
        prefetch(view, later.answer)
        prefetch(symbols, view[nearer.subject].symbol)
        prefetch(symbols, view[nearer.answer].symbol)
        if hit.subject and hit.answer:
            in_line = _note(line, in_line, patterns, hit, BOTH, view, hit.subject, hit.answer)
        elif not symbols[view[slot].symbol].status:
            start = slot
            while view[start - 1].kind != n.BOUNDARY and slot - start < PAIR_REACH:
                start -= 1
            sort, wanted = (ANSWER_CUE, pattern.subjects) if hit.answer else (SUBJECT_CUE, pattern.answers)
            for at in range(start, min(end, slot + PAIR_REACH + 1)):
                if wanted >> family(view[at].kind) & 1 and at != slot and not symbols[view[at].symbol].status:
                    in_line = _note(line, in_line, patterns, hit, sort, view, hit.subject or at, hit.answer or at)
    return count


def make_pairs(hits: np.ndarray, patterns: np.ndarray, view: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    """`X is a poet and critic`, hit by two nested patterns -> (X, poet) and (X, critic), both under the better one."""
    line, count = np.zeros(MOST_PAIRS, PAIR), 4 * len(hits)
    while True:
        pairs = np.empty(count + 1, PAIR)
        count = _pair(hits, patterns, view, symbols, line, pairs)
        if count < len(pairs):
            return pairs[:count]
