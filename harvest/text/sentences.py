"""Tokens to sentences."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, kernel, scratch, step

LONGEST_SENTENCE = 200  # tokens; a longer run is cut, which bounds all later work per sentence
LONGEST_ASIDE = 50  # tokens for which an open bracket holds a sentence together
WRAPPED_LINE = (55, 100)  # bytes in a line that an editor, not the writer, ended


@step
def _opens_sentence(tokens: Array, i: int, line_bytes: int, in_brackets: bool) -> bool:
    token, before = tokens[i], tokens[i - 1]
    if token.gap == n.PARAGRAPH_GAP:
        return True
    if token.gap == n.NO_GAP:
        return False
    closes = before.gap == n.NO_GAP and (before.flags & n.QUOTE or before.word in (n.CLOSE, n.APOSTROPHE))
    stopped = before.flags & n.STOP or (closes and tokens[i - 2].flags & n.STOP)
    is_lower = token.shape in (n.LOWER, n.HYPHENATED)
    if token.gap == n.LINE_GAP and not stopped:
        wrapped = WRAPPED_LINE[0] <= line_bytes <= WRAPPED_LINE[1] and before.shape >= n.CAPITAL
        joined = before.flags & n.JOINER and before.shape < n.CAPITAL
        return not (is_lower or joined or token.word == n.OPEN or (wrapped and not token.flags & n.STARTER))
    if token.gap == n.LINE_GAP:
        return True
    if in_brackets or is_lower:
        return False
    if before.dotted:
        return token.shape == n.CAPITAL and token.flags & n.STARTER != 0 and not before.flags & n.COURTESY
    if token.shape == n.MARK:
        return stopped != 0 and token.flags & n.QUOTE != 0
    word = tokens[i - 2 if before.gap < n.PARAGRAPH_GAP else 0]
    return stopped != 0 and (token.shape >= n.YEAR or word.end - word.start > 3)


@kernel
def _split(tokens: Array, firsts: Array, sentences: Array) -> int:
    count = 0
    for document in range(len(firsts) - 1):
        first, end = firsts[document], firsts[document + 1]
        number, bracket, line_start = 0, -LONGEST_ASIDE, 0
        for i in range(first, end + 1):
            if i == end:
                ends = True
            elif number == 0:
                ends = tokens[i].gap == n.PARAGRAPH_GAP
            else:
                line_bytes = tokens[i - 1].end - line_start
                ends = i - first >= LONGEST_SENTENCE or _opens_sentence(
                    tokens, i, line_bytes, i - bracket < LONGEST_ASIDE
                )
            if ends:
                sentence = sentences[count]
                sentence.first, sentence.end, sentence.document, sentence.number = first, i, document, number
                count, number, first, bracket = count + 1, number + 1, i, -LONGEST_ASIDE
            if i < end:
                if tokens[i].gap >= n.LINE_GAP:
                    line_start = tokens[i].start
                if tokens[i].word == n.OPEN:
                    bracket = i
                elif tokens[i].word == n.CLOSE:
                    bracket = -LONGEST_ASIDE
    return count


def split_sentences(tokens: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """The sentences of documents that each begin with a title, which may be empty, and a blank line.

    `Dr. Okafor, Ph.D., spoke. She left` -> `Dr. Okafor, Ph.D., spoke.` and `She left`
    """
    sentences = scratch(len(tokens) + len(firsts), n.SENTENCE)
    return sentences[: _split(tokens, firsts, sentences)]
