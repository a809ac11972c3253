"""Tokens to sentences."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, scratch, step

LONGEST_SENTENCE = 200  # tokens; a longer run is cut, which bounds all later work per sentence
LONGEST_ASIDE = 50  # tokens for which an open bracket holds a sentence together
LONGEST_DATELINE, LONGEST_PLACE, LONGEST_CLAUSE, LONGEST_SUBJECT = 14, 5, 16, 4  # tokens
AHEAD = 64  # tokens
COMMON_WORDS, MOST_RARE, FOREIGN_SHARE = 30_000, 4, 0.5
UNDERSCORE = n.word_hash("_")
WRAPPED_LINE = (55, 100)  # bytes in a line that an editor, not the writer, ended


@step
def _is_finite(token: Record) -> bool:
    return token.usual in (n.VERB, n.AUX) and token.shape == n.LOWER


@step
def _parts_two_clauses(tokens: Array, i: int, first: int, end: int) -> bool:
    """Whether a clause ends before `i` and a name and its verb follow: `... by Elizabeth I. Oxford is a city`."""
    verb = i
    while verb < min(end - 1, i + LONGEST_SUBJECT) and tokens[verb].shape >= n.CAPITAL:
        verb += 1
    if not _is_finite(tokens[verb]):
        return False
    for k in range(i - 2, max(first, i - LONGEST_CLAUSE), -1):
        token = tokens[k]
        if token.flags & (n.DOUBT | n.RELATIVE | n.SUBORDINATOR | n.CONJUNCTION) or (
            token.word == n.COMMA and k < i - 2
        ):
            break
        if _is_finite(token):
            subject = tokens[k - 1]
            is_noun = subject.shape >= n.CAPITAL or subject.usual >= n.MORE_NP
            return k < i - 2 and (is_noun or subject.usual in (n.PRON, n.WORD))
    return False


@step
def _ends_in_abbreviation(tokens: Array, i: int, first: int, end: int) -> bool:
    """Whether the period of the abbreviation before token `i` is a full stop too."""
    token, before, earlier = tokens[i], tokens[i - 1], tokens[i - 2]
    if token.shape != n.CAPITAL or before.flags & n.COURTESY:
        return False
    if token.flags & n.STARTER or (before.shape == n.INITIAL and earlier.flags & n.LETTERED):
        return True
    is_numeral = before.flags & n.NUMERAL and earlier.shape == n.CAPITAL
    if is_numeral and i > first + 3 and tokens[i - 3].flags & n.HONORIFIC:
        return True  # "King Charles I."
    may_end = is_numeral or before.flags & n.SUFFIX or before.shape == n.UPPER
    return may_end != 0 and _parts_two_clauses(tokens, i, first, end)


@step
def dateline_end(tokens: Array, entries: Array, first: int, end: int) -> int:
    """The first token after `SYDNEY (AAP) -`, `Denver, May 3 -`, `PERTH:` or `Rome (CNN)`, else `first`."""
    opener = tokens[first]
    is_place = (opener.shape == n.UPPER and opener.end - opener.start > 3) or opener.word == n.OPEN
    for i in range(first, min(first + LONGEST_DATELINE, end - 1)):
        token, after = tokens[i], tokens[i + 1]
        opens = after.shape >= n.CAPITAL or after.flags & n.QUOTE != 0
        is_credit = token.word == n.CLOSE and tokens[i - 1].shape >= n.CAPITAL and tokens[i - 2].word == n.OPEN
        if token.word in (n.DASH, UNDERSCORE) and (token.gap or token.end - token.start > 1 or is_place):
            return i + 1 if is_place and opens and (token.gap or after.gap or after.shape == n.CAPITAL) else first
        if token.word == n.COLON and opener.shape == n.UPPER and is_place and opens and i <= first + LONGEST_PLACE:
            return i + 1
        if is_credit and opens and (not after.gap or after.flags & n.STARTER or is_place):
            return i + 1
        if (
            token.shape in (n.LOWER, n.HYPHENATED)
            or token.flags & n.QUOTE
            or (token.flags & n.STOP and after.word != n.DASH)
        ):
            break
        is_place |= is_credit or (entries[token.entry].named == n.PLACE and (i == first or token.shape == n.UPPER))
    return first


@step
def _opens_sentence(tokens: Array, i: int, first: int, end: int, line_bytes: int, in_brackets: bool) -> bool:
    token, before = tokens[i], tokens[i - 1]
    if not (token.gap >= n.LINE_GAP) | (before.shape == n.MARK) | before.dotted:
        return False
    if token.gap in (n.NO_GAP, n.PARAGRAPH_GAP):
        return token.gap == n.PARAGRAPH_GAP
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
        return _ends_in_abbreviation(tokens, i, first, end)
    if token.shape == n.MARK:
        return stopped != 0 and token.flags & n.QUOTE != 0
    word = tokens[i - 2 if before.gap < n.PARAGRAPH_GAP else 0]
    is_label = word.end - word.start <= len("Fig") and token.shape < (n.FOREIGN if word.shape == n.CAPITAL else n.YEAR)
    return stopped != 0 and not is_label  # "No. 188"


@step
def _sum_up(tokens: Array, sentence: Record) -> None:
    flags = capitals = lower = rare = 0
    for token in tokens[sentence.first : sentence.end]:
        flags, capitals = flags | token.flags, capitals + (token.shape >= n.CAPITAL)
        lower += token.shape == n.LOWER
        rare += (token.shape == n.LOWER) & ((token.entry == 0) | (token.entry >= COMMON_WORDS))
    sentence.flags, sentence.capitals = flags, capitals
    sentence.is_foreign = rare > MOST_RARE and rare > FOREIGN_SHARE * lower


@kernel
def _split(tokens: Array, firsts: Array, entries: Array, sentences: Array) -> int:
    count = 0
    for document in range(len(firsts) - 1):
        first, end = firsts[document], firsts[document + 1]
        number, bracket, line_start = 0, -LONGEST_ASIDE, 0
        title_word = tokens[first].word if first < end and not tokens[first].gap else 0
        for i in range(first, end + 1):
            if i == end:
                ends = True
            elif number == 0:
                ends = tokens[i].gap == n.PARAGRAPH_GAP
            else:
                line_bytes = tokens[i - 1].end - line_start
                ends = i - first >= LONGEST_SENTENCE or _opens_sentence(
                    tokens, i, first, end, line_bytes, i - bracket < LONGEST_ASIDE
                )
            if ends:
                sentence = sentences[count]
                if number and tokens[first].gap >= n.LINE_GAP and tokens[first].word != title_word:
                    first = dateline_end(tokens, entries, first, i)
                sentence.first, sentence.end, sentence.document, sentence.number = first, i, document, number
                count, number, first, bracket = count + 1, number + 1, i, -LONGEST_ASIDE
                _sum_up(tokens, sentence)
            if i < end:
                prefetch(tokens, i + AHEAD)
                if tokens[i].gap >= n.LINE_GAP:
                    line_start = tokens[i].start
                if tokens[i].word == n.OPEN:
                    bracket = i
                elif tokens[i].word == n.CLOSE:
                    bracket = -LONGEST_ASIDE
    return count


def split_sentences(tokens: np.ndarray, firsts: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """The sentences of documents that each begin with a title, which may be empty, and a blank line.

    `Dr. Okafor, Ph.D., spoke. She left` -> `Dr. Okafor, Ph.D., spoke.` and `She left`

    A dateline belongs to no sentence.
    """
    sentences = scratch(len(tokens) + len(firsts), n.SENTENCE)
    return sentences[: _split(tokens, firsts, entries, sentences)]
