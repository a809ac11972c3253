"""Find seeds by their words, whatever the chunker makes of them."""

import re
from collections.abc import Iterable

import numpy as np

from harvest.matching.words import split_hyphens
from harvest.text import notation as n
from harvest.text.analysis import read_tokens
from harvest.text.kernel import Array, kernel
from harvest.text.model import Lexicon
from harvest.text.table import look_up, make_table
from harvest.text.terms import extend_key

PREFIX = -1.0
LONGEST_PHRASE = 24  # words
OCCURRENCE = np.dtype([("phrase", "i4"), ("first", "i4"), ("last", "i4")])
_DATE = re.compile(r"(?:\d{1,2} )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (?:\d\d?, )?(\d{3,4})")


def searched(text: str) -> str:
    """What to look for: a name without its article, a date by its year, which all its spellings share."""
    date = _DATE.fullmatch(text)
    return date[1] if date else re.sub(r"^(?:[Tt]he|an?) (?=.)", "", text)


def bare_words(text: np.ndarray, tokens: np.ndarray, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash, shape and token of each word that `spell_words` would give, without analysing the text."""
    split, stems, tails = split_hyphens(text, tokens, lexicon)
    lemmas = np.ascontiguousarray(lexicon.entries["lemma"])
    whole, stem, tail = (np.where(t["entry"], lemmas[t["entry"]], t["word"]) for t in (tokens, stems, tails))
    whole[split] = stem
    columns = (whole, tail), (tokens["shape"], tails["shape"]), (np.arange(len(tokens)), split)
    hashes, shapes, owners = (np.insert(column, split + 1, added) for column, added in columns)
    return hashes, shapes, owners


@kernel
def _prefix_keys(hashes: Array, firsts: Array, keys: Array) -> None:
    for phrase in range(len(firsts) - 1):
        key = 0
        for i in range(firsts[phrase], firsts[phrase + 1]):
            key = keys[i] = extend_key(key, hashes[i])


@kernel
def _find(hashes: Array, shapes: Array, table: Array, capitals: Array, found: Array) -> int:
    count = 0
    for first in range(1, len(hashes)):
        key = 0
        for last in range(first, min(first + LONGEST_PHRASE, len(hashes))):
            key = extend_key(key, hashes[last])
            value = look_up(table, key)
            if value == 0:
                break
            phrase = int(value) - 1
            if value > 0 and count < len(found) and (shapes[first] >= n.CAPITAL or not capitals[phrase]):
                found[count].phrase, found[count].first, found[count].last = phrase, first, last
                count += 1
    return count


class Phrases:
    """Phrases that differ only in inflection or letter case share a number.

    A name is found only with its capital, but "Hearing loss" and "Cisplatin" may just have opened a sentence.
    """

    def __init__(self, texts: Iterable[str], lexicon: Lexicon) -> None:
        distinct = sorted(set(texts))
        text, tokens, firsts = read_tokens([searched(text) for text in distinct], lexicon)
        hashes, shapes, owners = bare_words(text, tokens, lexicon)
        bounds, keys = np.searchsorted(owners, firsts), np.zeros(len(hashes), np.int64)
        _prefix_keys(hashes, bounds, keys)
        values = dict.fromkeys(keys[1:].tolist(), PREFIX)
        self.numbers: dict[str, int] = {}
        self._capitals = np.ones(len(distinct), np.bool_)
        for number, (phrase, first, end) in enumerate(
            zip(distinct, bounds.tolist(), bounds[1:].tolist(), strict=False)
        ):
            if end > first:
                key = int(keys[end - 1])
                values[key] = number + 1 if values[key] == PREFIX else values[key]
                number = int(values[key]) - 1
                is_known = end == first + 1 and tokens[owners[first]]["entry"]
                self._capitals[number] &= shapes[first] >= n.CAPITAL and (is_known or not phrase[1:].islower())
            self.numbers[phrase] = number
        self._table = make_table(values)

    def __len__(self) -> int:
        return len(self._capitals)

    def find(self, hashes: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        found = np.empty(2 * len(hashes), OCCURRENCE)
        return found[: _find(*map(np.ascontiguousarray, (hashes, shapes)), self._table, self._capitals, found)]
