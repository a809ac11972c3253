"""Find seeds by their tokens, whatever the chunker makes of them."""

import re
from collections.abc import Iterable

import numpy as np

from harvest.matching.table import look_up, make_table
from harvest.text import notation as n
from harvest.text.analysis import read_tokens
from harvest.text.kernel import Array, Int, Record, kernel, step
from harvest.text.model import Lexicon

PREFIX = -1.0
LONGEST_PHRASE = 16  # tokens
OCCURRENCE = np.dtype([("phrase", "i4"), ("first", "i4"), ("last", "i4")])
_DATE = re.compile(r"(?:\d{1,2} )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (\d{3,4})")


def searched(text: str) -> str:
    """What to look for: a name without its article, a date by its year, which all its spellings share."""
    date = _DATE.search(text)
    return date[1] if date else re.sub(r"^(?:[Tt]he|an?) (?=.)", "", text)


@step
def _extend(key: int, token: Record, entries: Array) -> Int:
    word = entries[token.entry].lemma if token.entry else token.word
    return np.int64(np.uint64(key) * np.uint64(1_000_003) + np.uint64(word))


@kernel
def _prefix_keys(tokens: Array, firsts: Array, entries: Array, keys: Array) -> None:
    for phrase in range(len(firsts) - 1):
        key = 0
        for i in range(firsts[phrase], firsts[phrase + 1]):
            key = keys[i] = _extend(key, tokens[i], entries)


@kernel
def _find(tokens: Array, entries: Array, table: Array, capitals: Array, found: Array) -> int:
    count = 0
    for first in range(1, len(tokens)):
        key = 0
        for last in range(first, min(first + LONGEST_PHRASE, len(tokens))):
            key = _extend(key, tokens[last], entries)
            value = look_up(table, key)
            if value == 0 or (last > first and tokens[last].gap == n.PARAGRAPH_GAP):
                break
            phrase = int(value) - 1
            if value > 0 and count < len(found) and (tokens[first].shape >= n.CAPITAL or not capitals[phrase]):
                found[count].phrase, found[count].first, found[count].last = phrase, first, last
                count += 1
    return count


class Phrases:
    """Phrases that differ only in inflection or letter case share a number."""

    def __init__(self, texts: Iterable[str], lexicon: Lexicon) -> None:
        distinct = sorted(set(texts))
        _, tokens, firsts = read_tokens([searched(text) for text in distinct], lexicon)
        keys = np.zeros(len(tokens), np.int64)
        _prefix_keys(tokens, firsts, lexicon.entries, keys)
        values = dict.fromkeys(keys[1:].tolist(), PREFIX)
        self.numbers: dict[str, int] = {}
        self._capitals = np.ones(len(distinct), np.bool_)
        for number, (text, first, end) in enumerate(zip(distinct, firsts.tolist(), firsts[1:].tolist(), strict=False)):
            if end > first:
                key = int(keys[end - 1])
                values[key] = number + 1 if values[key] == PREFIX else values[key]
                number = int(values[key]) - 1
                self._capitals[number] &= tokens[first]["shape"] >= n.CAPITAL
            self.numbers[text] = number
        self._table, self._entries = make_table(values), lexicon.entries

    def __len__(self) -> int:
        return len(self._capitals)

    def find(self, tokens: np.ndarray) -> np.ndarray:
        found = np.empty(2 * len(tokens), OCCURRENCE)
        return found[: _find(tokens, self._entries, self._table, self._capitals, found)]
