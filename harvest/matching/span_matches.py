"""Where pairs of spans stand in the text, and what they stand for."""

import numpy as np
import pyarrow as pa

from harvest.matching.pairs import PAIR
from harvest.matching.words import AT_CHUNK, IN_PHRASE, Words
from harvest.text import notation as n


def slot_words(words: Words, found: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and last word of what each slot stands for: the name behind a pronoun, a town with its region."""
    symbols, hosts = words.analysis.symbols, words.hosts(found["last"][:, side])
    start, end = words.extent(hosts)
    is_whole = (start == found["first"][:, side]) & (end == found["last"][:, side])
    first, last = words.extent(symbols.take(hosts["ref"]))
    if side:
        ends = words.extent(symbols.take(hosts["tail"]))[1]
        holds_subject = (found["last"][:, 0] > last) & (found["first"][:, 0] <= ends)
        last = np.where((hosts["kind"] == n.PLACE) & (hosts["way"] == n.ITSELF) & ~holds_subject, ends, last)
    return np.where(is_whole, first, found["first"][:, side]), np.where(is_whole, last, found["last"][:, side])


def slot_kinds(words: Words, found: np.ndarray, side: int) -> np.ndarray:
    """A span has the kind of the chunk that it ends in, unless it is a name inside a noun phrase."""
    last = words.records.take(found["last"][:, side])
    kinds = words.analysis.symbols["kind"][words.hosts(found["last"][:, side])["ref"]]
    is_name = ~np.isin(last["closes"], (AT_CHUNK, IN_PHRASE)) & (last["shape"] >= n.CAPITAL)
    return np.where((kinds > n.NP) | (kinds == n.NUMBER), kinds, np.where(is_name, n.NAME, n.NP))


def cut_words(words: Words, first: np.ndarray, last: np.ndarray) -> pa.Array:
    return words.analysis.cut(words["start"][first], words["end"][last])


def byte_ranges(words: Words, found: np.ndarray) -> np.ndarray:
    """For each pair, the start and end of: its subject, the mention of that, its answer, and the mention of that."""
    subject, answer = (slot_words(words, found, side) for side in range(2))
    is_own = words.hosts(found["last"][:, 1])["way"] == n.ITSELF
    shown = found["first"][:, 1], np.where(is_own, answer[1], found["last"][:, 1])
    spans = subject, (found["first"][:, 0], found["last"][:, 0]), answer, shown
    return np.stack([edge for first, last in spans for edge in (words["start"][first], words["end"][last])], 1)


def as_chunk_pairs(words: Words, found: np.ndarray) -> np.ndarray:
    """The PAIR of the chunks that the spans end in. It has places in the view only if both are on one line of it."""
    view, pairs = words.analysis.view, np.zeros(len(found), PAIR)
    pairs["subject"], pairs["answer"] = words["symbol"][found["last"]].T
    pairs["relation"], pairs["status"] = found["relation"], found["status"]
    own, places = np.flatnonzero(view["inserted"] == 0)[::-1], np.zeros(len(words.analysis.symbols), np.int32)
    places[view["symbol"][own]] = own
    subject_at, answer_at = places[pairs["subject"]], places[pairs["answer"]]
    subject_line, answer_line = np.searchsorted(np.flatnonzero(view["kind"] == n.BOUNDARY), [subject_at, answer_at])
    is_shown = (subject_line == answer_line) & (subject_at > 0)
    pairs["subject_at"], pairs["answer_at"] = subject_at * is_shown, answer_at * is_shown
    return pairs
