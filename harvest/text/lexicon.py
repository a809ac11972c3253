"""What is known of each common word."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from harvest.text.kernel import Array, kernel, prefetch, step
from harvest.text.notation import ENTRY, FLAGS, MALE, NAME, OFFICE, PERSON, PLACE, word_hash
from harvest.text.words import word_lists

SLOTS = 1 << 18
AHEAD = 12  # tokens
VECTOR_LENGTH = 64  # of each word vector that is not zero


@step
def find_entry(slots: Array, entries: Array, word: int) -> int:
    """The lexicon row of a word's hash, or 0."""
    slot = word & (SLOTS - 1)
    while (slots[slot] != 0) & (entries[slots[slot]].word != word):
        slot = (slot + 1) & (SLOTS - 1)
    return slots[slot]


@kernel
def look_up_words(tokens: Array, slots: Array, entries: Array) -> None:
    """Give each token what the lexicon knows of it. A word's slot is asked for well ahead, and then its entry."""
    last = len(tokens) - 1
    for i in range(1, len(tokens)):
        prefetch(tokens, i + 6 * AHEAD)
        prefetch(slots, tokens[min(i + 2 * AHEAD, last)].word & (SLOTS - 1))
        prefetch(entries, slots[tokens[min(i + AHEAD, last)].word & (SLOTS - 1)])
        token = tokens[i]
        token.entry = find_entry(slots, entries, token.word)
        entry = entries[token.entry]
        token.flags |= entry.flags
        token.cluster, token.usual, token.capital = entry.cluster, entry.usual, entry.capital


def _fill_slots(words: np.ndarray) -> np.ndarray:
    """In each round, the commonest word that wants a free slot gets it, and the others move on by one."""
    slots, rows = np.zeros(SLOTS, np.int32), np.arange(len(words) - 1, 0, -1)
    wanted = words[rows].astype(np.int64)
    while len(rows):
        wanted &= SLOTS - 1
        is_free = slots[wanted] == 0
        slots[wanted[is_free]] = rows[is_free]
        is_left = slots[wanted] != rows
        rows, wanted = rows[is_left], wanted[is_left] + 1
    return slots


class Lexicon:
    """What is known of each common word. Row 0 stands for all other words."""

    def __init__(self, spellings: list[str], entries: np.ndarray, vectors: np.ndarray) -> None:
        self.spellings, self.entries, self.vectors = spellings, entries, vectors
        self._words, self.slots = entries["word"], _fill_slots(entries["word"])
        entries["flags"] = 0
        for name, flag in FLAGS.items():
            entries["flags"][[self.entry(word) for word in word_lists()[name]]] |= flag
        entries["denotes"][[self.entry(word) for word in word_lists()["places"]]] = PLACE
        entries["gender"][[self.entry(word) for word in word_lists()["male"]]] = MALE
        entries["flags"][0] = entries["denotes"][0] = entries["gender"][0] = 0
        listed = [self.entry(word) for word in word_lists()["plurals"]]
        entries["base"][listed[::2]], entries["lemma"][listed[::2]] = listed[1::2], entries["word"][listed[1::2]]
        is_noun = (entries["capital"] < 3) & (entries["named"] != PERSON) & (entries["base"] == np.arange(len(entries)))
        is_noun &= (entries["usual"] != NAME) | (entries["calling"] > 0)
        entries["flags"][is_noun & (entries["denotes"] == PERSON)] |= OFFICE

    def entry(self, word: str) -> int:
        slot = wanted = word_hash(word)
        while (row := self.slots.item(slot % SLOTS)) and self._words.item(row) != wanted:
            slot += 1
        return int(row)

    def lemma(self, word: str) -> int:
        """The hash that all forms of this word share."""
        row = self.entry(word)
        return int(self.entries[row]["lemma"]) if row else word_hash(word)

    @cached_property
    def born_and_died(self) -> tuple[int, int]:
        return self.entry("born"), self.entry("died")

    @cached_property
    def callings(self) -> dict[str, float]:
        """From 0 to 1, how often each noun for a person is used to say what someone is."""
        rows = np.flatnonzero(self.entries["denotes"] == PERSON)
        return {self.spellings[row]: self.entries["calling"][row] / 255 for row in rows}

    @cached_property
    def lemma_spellings(self) -> dict[int, str]:
        return dict(zip(self.entries["word"].tolist(), self.spellings, strict=True))

    @cached_property
    def bases(self) -> pa.Array:
        """The spelling of each row's base form: "composers" -> "composer"."""
        return pa.array(self.spellings).take(self.entries["base"])


def with_listed_words(spellings: list[str], entries: np.ndarray, vectors: np.ndarray) -> Lexicon:
    """A word that was put in a list after training gets a row too, so that it can carry its flags."""
    listed = {word_hash(word): word for words in word_lists().values() for word in words}
    hashes = np.array(sorted(listed.keys() - entries["word"].tolist()), np.uint32)
    added = np.zeros(len(hashes), ENTRY)
    added["word"], added["lemma"], added["base"] = hashes, hashes, len(entries) + np.arange(len(added))
    spellings += [listed[word] for word in hashes.tolist()]
    return Lexicon(spellings, np.concatenate([entries, added]), np.pad(vectors, ((0, len(added)), (0, 0))))
