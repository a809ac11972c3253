"""The user's terms: a table of them, and a pass that makes each occurrence one chunk.

The table has a key for each term and for each of its beginnings, so a search costs one look-up for most tokens,
however many terms there are.
"""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Int, kernel, step
from harvest.text.lexicon import Lexicon
from harvest.text.spans import fix_chunk, is_in_description
from harvest.text.table import empty_table, look_up, put
from harvest.text.tokens import Texts, read_tokens, token_at

BEGINNING = -1.0
SHAPES = 16  # a term's value is its number times this, plus the least shape that its first token must have
PLURAL_ENDING = ord("s") & 31


@step
def extend_key(key: int, word: int) -> Int:
    """The key of a run of words, from that of all but the last."""
    return np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(word))


@kernel
def _fill(tokens: Array, firsts: Array, table: Array) -> None:
    for row in range(len(firsts) - 1):
        first, end, key = firsts[row], firsts[row + 1], 0
        for i in range(first, end):
            key = extend_key(key, tokens[i].word)
            if i == end - 1 and look_up(table, key) <= 0:
                # "Apple" and "WHO" are terms only with their capitals.
                is_ordinary = i == first and tokens[i].entry and tokens[i].capital < 3 and tokens[i].shape >= n.CAPITAL
                put(table, key, (row + 1) * SHAPES + (min(tokens[i].shape, n.UPPER) if is_ordinary else 0))
            elif not look_up(table, key):
                put(table, key, BEGINNING)


def term_table(terms: Texts, lexicon: Lexicon) -> np.ndarray:
    """Of terms that differ only in case or accents, the first counts."""
    _, tokens, firsts = read_tokens(terms, lexicon)
    table = empty_table(len(tokens))
    _fill(tokens, firsts, table)
    return table


@step
def _longest_term(tokens: Array, entries: Array, start: int, end: int, table: Array) -> tuple[int, int]:
    """The number and end of the longest term that opens at `start`, in the singular or plural; or two zeros."""
    term = stop = key = 0
    for i in range(start, end):
        token, beginning = tokens[i], key
        key = extend_key(beginning, token.word)
        value = exact = look_up(table, key)
        if exact <= 0 and token.ending & 31 == PLURAL_ENDING and token.entry:
            value = look_up(table, extend_key(beginning, entries[token.entry].lemma))
        if value > 0 and tokens[start].shape >= int(value) % SHAPES:
            term, stop = int(value) // SHAPES, i + 1
        if not exact:
            break
    return term, stop


@step
def _is_other_word(tokens: Array, start: int, stop: int, end: int) -> bool:
    """The verb `lead` is not the term, and nor is the `Paris` of `Paris Hilton`."""
    token, after = tokens[start], token_at(tokens, stop, end)
    if stop == start + 1 and token.shape != n.UPPER and token.entry and n.WORD < token.tag < n.MORE_NP:
        return n.WORD < token.usual < n.MORE_NP and token.usual != n.GERUND
    if token.shape != n.CAPITAL:
        return False
    is_inside = token.tag == n.MORE_NAME and tokens[start - 1].shape == n.CAPITAL
    return is_inside or (after.tag == n.MORE_NAME and after.shape == n.CAPITAL)


@kernel
def _mark(tokens: Array, sentences: Array, entries: Array, table: Array) -> None:
    for sentence in sentences:
        i = np.int64(sentence.first)
        while i < sentence.end:
            term, stop = _longest_term(tokens, entries, i, sentence.end, table)
            if not term or _is_other_word(tokens, i, stop, sentence.end):
                i += 1
                continue
            if not is_in_description(tokens, i, sentence.first):
                fix_chunk(tokens, i, stop, n.NAME)
            for k in range(i, stop):
                tokens[k].term = term
            i = stop


def mark_terms(tokens: np.ndarray, sentences: np.ndarray, entries: np.ndarray, table: np.ndarray | None) -> None:
    """With the term `loss of hearing`: `caused loss of hearing` -> VERB NAME MORE_NAME MORE_NAME"""
    if table is not None:
        _mark(tokens, sentences, entries, table)


@kernel
def _spelt_terms(tokens: Array, firsts: Array, entries: Array, table: Array, rows: Array) -> None:
    for row in range(len(rows)):
        term, stop = _longest_term(tokens, entries, firsts[row], firsts[row + 1], table)
        rows[row] = term if stop == firsts[row + 1] else 0


def term_rows(texts: Texts, table: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    _, tokens, firsts = read_tokens(texts, lexicon)
    rows = np.empty(len(texts), np.int32)
    _spelt_terms(tokens, firsts, lexicon.entries, table, rows)
    return rows
