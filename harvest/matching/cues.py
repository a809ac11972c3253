"""Where a relation's cues stand. Spans are looked for only in their sentences, and paired only around them."""

from collections.abc import Sequence

import numpy as np

from harvest.matching.words import Words
from harvest.relations.relation import Relation
from harvest.text.model import Lexicon

MARGIN = 3  # words before and after a pair that count as around it


def windows(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last word around each pair."""
    first, last = pairs["first"], pairs["last"]
    return np.minimum(first[:, 0], first[:, 1]) - MARGIN, np.maximum(last[:, 0], last[:, 1]) + MARGIN


def are_cued(pairs: np.ndarray, places: np.ndarray) -> np.ndarray:
    first, last = windows(pairs)
    return np.asarray(np.searchsorted(places, first) < np.searchsorted(places, last, "right"))


class Cues:
    """The cues of up to eight relations, as a bit for each relation in each entry of the lexicon."""

    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self._bits, self._everywhere = np.zeros(len(lexicon.entries), np.uint8), 0
        for number, relation in enumerate(relations):
            is_cue = np.isin(lexicon.entries["lemma"], [lexicon.lemma(word) for word in relation.cues])
            self._bits[is_cue] |= 1 << number
            self._everywhere |= (not relation.cues) << number
        self._count = len(relations)

    def find(self, words: Words) -> tuple[np.ndarray, list[np.ndarray | None]]:
        """For each sentence, the bits of the relations that read it; for each relation, its cues' places or None."""
        bits = self._bits.take(words["entry"])
        places = np.flatnonzero(bits)
        bits, sentences = bits[places], words.analysis.sentences
        wanted = np.full(len(sentences), self._everywhere, np.uint8)
        np.bitwise_or.at(wanted, np.searchsorted(words.of_token[sentences["first"]], places, "right") - 1, bits)
        return wanted, [None if self._everywhere >> k & 1 else places[bits >> k & 1 == 1] for k in range(self._count)]
