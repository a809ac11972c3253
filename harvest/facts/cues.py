"""The telling words of a text, as numbers, by which a mention is compared with a page."""

from functools import cache

import numpy as np
import pyarrow as pa

from harvest.facts.columns import Column, bytes_of, whole
from harvest.facts.forms import NO_MODIFIER, VAGUE
from harvest.text.kernel import Array, Int, kernel
from harvest.text.words import word_lists

SHORTEST_WORD, STEM = 3, 6  # bytes
FNV_START, FNV_PRIME, LOW = 0x811C9DC5, 0x01000193, 0xFFFFFFFF
PLURAL = ord("s")


@kernel
def _stems(text: Array, offsets: Array, found: Array) -> Int:
    """`Poets of Norway` in row 2 -> the hashes of "poet" and "norway", each with 2 in its upper half."""
    count = 0
    for row in range(len(offsets) - 1):
        start = offsets[row]
        for at in range(offsets[row], offsets[row + 1] + 1):
            byte = text[at] if at < offsets[row + 1] else 0
            is_letter = 97 <= byte | 32 <= 122 or (byte >= 0xC3 and byte != 0xE2)  # 0xE2 opens dashes and quotes
            if is_letter or 48 <= byte <= 57 or (0x80 <= byte < 0xC0 and at > start):
                continue
            if at - start >= SHORTEST_WORD:
                stem = FNV_START
                for k in range(start, min(at - (text[at - 1] == PLURAL), start + STEM)):
                    stem = (stem ^ (text[k] | 32)) * FNV_PRIME & LOW
                found[count] = row << 32 | stem
                count += 1
            start = at + 1
    return count


def _all_words(texts: Column) -> np.ndarray:
    text, offsets = bytes_of(whole(texts).fill_null(""))
    found = np.empty(len(text) // SHORTEST_WORD + 1, np.int64)
    return found[: _stems(text.copy(), offsets, found)]


@cache
def _idle() -> np.ndarray:
    """A table by a word's last bits, which is many times as fast as a search."""
    table = np.zeros(1 << 20, bool)
    table[
        _all_words(pa.array([*NO_MODIFIER, *VAGUE, *word_lists(__package__, "forms.txt")["untelling"]])) % len(table)
    ] = True
    return table


def distinct(numbers: np.ndarray) -> np.ndarray:
    numbers = np.sort(numbers)
    return numbers[np.diff(numbers, prepend=-1) != 0]


def cues_of(texts: Column, owners: np.ndarray) -> np.ndarray:
    """The distinct words of each owner's texts, sorted: the owner is a number's upper half, and a word its lower."""
    words = _all_words(texts)
    words = words[~_idle()[words % len(_idle())]]
    return distinct(owners[words >> 32] << 32 | words & LOW)


def held(cues: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Whether each wanted number is among sorted ones."""
    if not len(cues):
        return np.zeros(len(wanted), bool)
    return np.asarray(cues[np.minimum(np.searchsorted(cues, wanted), len(cues) - 1)] == wanted)
