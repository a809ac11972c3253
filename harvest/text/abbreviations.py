"""Abbreviations that a document defines: `acute renal failure (ARF)`.

The long form is found as by Schwartz and Hearst (2003), but may be a single word, and starts at a token.
"""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.spans import fix_chunk, is_free, is_in_description

SHORTEST, LONGEST = 2, 10  # bytes of a short form
MOST_DEFINED = 64  # the latest abbreviations of a document that are remembered
UPPER_A, UPPER_Z, DIGIT_0, DIGIT_9 = map(ord, "AZ09")
LOWER_CASE = 32


@step
def _is_short_form(text: Array, token: Record) -> bool:
    if not SHORTEST <= token.end - token.start <= LONGEST or token.flags & (n.NUMERAL | n.ERA):
        return False
    capitals = 0
    for at in range(token.start, token.end):
        capitals += UPPER_A <= text[at] <= UPPER_Z
    return capitals > 1


@step
def _is_spelt(byte: int) -> bool:
    return UPPER_A <= byte & ~LOWER_CASE <= UPPER_Z or DIGIT_0 <= byte <= DIGIT_9


@step
def _may_be_in_long_form(token: Record) -> bool:
    is_link = token.word in (n.COMMA, n.DASH, n.GENITIVE) or token.flags & n.CONJUNCTION != 0
    return (token.shape != n.MARK or is_link) and token.tag != n.AUX


@step
def long_form_start(text: Array, tokens: Array, short: Record, first: int, last: int) -> int:
    """From the right, each letter of the short form must occur, and its first one at the start of a word. Else 0."""
    wanted, size = np.int64(short.end - 1), short.end - short.start
    for i in range(last, max(first, last + 1 - min(size + 5, 2 * size)) - 1, -1):
        token = tokens[i]
        if token.word == short.word or not _may_be_in_long_form(token):
            break
        for at in range(token.end - 1, token.start - 1, -1):
            while wanted > short.start and not _is_spelt(text[wanted]):
                wanted -= 1
            if text[at] | LOWER_CASE != text[wanted] | LOWER_CASE:
                continue
            if wanted > short.start:
                wanted -= 1
            elif (at == token.start or not _is_spelt(text[at - 1])) and not n.PREP <= token.tag <= n.CONJ:
                return i
    return 0


@step
def _fix_long_form(tokens: Array, start: int, last: int, first: int) -> None:
    is_name = tokens[start].shape >= n.CAPITAL and tokens[last].shape >= n.CAPITAL
    is_part = tokens[start].tag == n.MORE_NAME or (not is_name and is_in_description(tokens, start, first))
    if not is_part and is_free(tokens, start, last + 1):
        fix_chunk(tokens, start, last + 1, n.NAME if is_name else n.NP)


@kernel
def _find(text: Array, tokens: Array, sentences: Array, entries: Array, found: Array) -> int:
    count = 0
    for sentence in sentences:
        for i in range(sentence.first + 2, sentence.end - 1 if sentence.number and sentence.flags & n.BRACKET else 0):
            if tokens[i - 1].word != n.OPEN or tokens[i + 1].word != n.CLOSE or not _is_short_form(text, tokens[i]):
                continue
            last = i - 2 - (tokens[i - 2].flags & n.QUOTE != 0)
            start = long_form_start(text, tokens, tokens[i], sentence.first, last)
            is_person = tokens[start].capital == 3 and entries[tokens[start].entry].gender and last == start + 1
            if start and not is_person:  # "Ida Holm (IL)"
                _fix_long_form(tokens, start, last, sentence.first)
                found[count].short, found[count].first, found[count].last = i, start, last
                count += 1
    return count


def find_abbreviations(text: np.ndarray, tokens: np.ndarray, sentences: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Each definition, in order. Its long form becomes one chunk."""
    found = scratch(len(tokens) // 3 + 1, n.ABBREVIATED)
    return found[: _find(text, tokens, sentences, entries, found)]


@step
def _refer_to_long_form(
    symbol: Record, tokens: Array, found: Array, long_forms: Array, oldest: int, known: int
) -> None:
    token = tokens[symbol.first]
    for k in range(known - 1, max(oldest, known - MOST_DEFINED) - 1, -1):
        short = tokens[found[k].short]
        if short.word == token.word and short.shape == token.shape:
            if long_forms[k] and found[k].short < symbol.first:
                symbol.ref, symbol.way = long_forms[k], n.BY_ABBREVIATION
            break


@kernel
def _expand(symbols: Array, lines: Array, tokens: Array, sentences: Array, found: Array, long_forms: Array) -> None:
    known = oldest = spelt = (
        0  # definitions `oldest` to `known` - 1 are in force; `spelt` has a bit for each one's word
    )
    for line in lines:
        sentence = sentences[line.sentence]
        if not sentence.number:
            while known < len(found) and found[known].last < sentence.first:
                known += 1
            oldest, spelt = known, 0
        if known == oldest and (known == len(found) or found[known].last >= sentence.end):
            continue
        for i in range(line.first, line.end):
            symbol = symbols[i]
            if not n.NP <= symbol.kind <= n.ORG or symbol.way:
                continue
            while known < len(found) and found[known].last <= symbol.last:
                is_long_form = symbol.last == found[known].last and symbol.first <= found[known].first
                spelt |= 1 << (tokens[found[known].short].word & 63)
                long_forms[known], known = i if is_long_form else 0, known + 1
            if symbol.first == symbol.last and spelt >> (tokens[symbol.first].word & 63) & 1:
                _refer_to_long_form(symbol, tokens, found, long_forms, oldest, known)


def expand_abbreviations(symbols: Array, lines: Array, tokens: Array, sentences: Array, found: Array) -> None:
    """After `acute renal failure (ARF)`, each `ARF` of the document points at the long form's symbol."""
    _expand(symbols, lines, tokens, sentences, found, np.empty(len(found), np.int64))
