"""Find every occurrence of many runs of code points in one pass (Aho and Corasick 1975).

Most of a text is in no run. A quick filter leaves that out, so that the automaton reads only what might be.
"""

from collections.abc import Collection, Iterable
from itertools import chain

import ahocorasick
import numpy as np

from harvest.text.kernel import Array, Int, kernel, row_of, scratch, step

OTHER, NEVER = 1, 2  # code points that are in no run
CODE_BITS, ENDING = 21, 3  # the filter looks at a run's last three codes
SLOTS_PER_RUN = 64
_CODE = np.dtype(np.int32)


@step
def _slot(lengths: Array, third: int, second: int, last: int) -> Int:
    return row_of(((third << CODE_BITS) + second << CODE_BITS - 4) + last, 0, len(lengths))


@kernel
def _note_endings(endings: Array, lengths: Array) -> None:
    for i in range(len(endings)):
        slot = _slot(lengths, endings[i, 0], endings[i, 1], endings[i, 2])
        lengths[slot] = max(lengths[slot], endings[i, ENDING])


@kernel
def _squeeze(codes: Array, lengths: Array, kept: Array, places: Array) -> int:
    """From the back, copy the stretches that end as some run does, with OTHER between them. Gives where they start."""
    at, owed = len(codes) - 1, 0
    for i in range(len(codes) - 1, -1, -1):
        third, second, last = codes[max(i - 2, 0)], codes[max(i - 1, 0)], codes[i]
        length = max(lengths[_slot(lengths, 0, 0, last)], lengths[_slot(lengths, 0, second, last)])
        was_copying, owed = owed > 0, max(owed - 1, length, lengths[_slot(lengths, third, second, last)])
        kept[at], places[at] = last if owed else OTHER, i
        at -= was_copying | (owed > 0)
    return at + 1


class Runs:
    """Runs are distinct strings. A node's children are searched in turn, so the `commonest` code points go first."""

    def __init__(self, runs: Collection[str], commonest: Iterable[int]) -> None:
        self._automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        for point in (OTHER, *commonest):
            self._automaton.add_word(chr(point) + chr(NEVER), 0)
        for number, run in enumerate(runs):
            self._automaton.add_word(run, number)
        self._automaton.make_automaton()
        endings = [(*map(ord, run[-ENDING:].rjust(ENDING, "\0")), len(run)) for run in runs]
        self._lengths = np.zeros(SLOTS_PER_RUN << len(runs).bit_length(), np.uint8)
        _note_endings(np.array(endings, np.int64).reshape(-1, ENDING + 1), self._lengths)

    def find(self, codes: np.ndarray) -> np.ndarray:
        """The place of the last code and the run's number, for each occurrence: by place, and then longest first."""
        kept, places = scratch(len(codes), _CODE), scratch(len(codes), _CODE)
        start = _squeeze(codes, self._lengths, kept, places)
        found = self._automaton.iter(str(kept[start:].data, "utf-32-le"))
        runs = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 2)
        runs[:, 0] = places[start:][runs[:, 0]]
        return runs
