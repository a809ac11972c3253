"""Which sentences are worth a relation's search. Each word is a cue of some weight, and a sentence has their sum."""

from collections.abc import Mapping, Sequence

import numpy as np

from harvest.matching.span_weights import Linear, name_key
from harvest.matching.words import Words
from harvest.relations.relation import Relation
from harvest.text.kernel import Array, kernel
from harvest.text.model import Lexicon

CUE = "cue."  # opens the names of these weights
RELATIONS = 8  # that one pass serves


@kernel
def _want(entries: Array, bounds: Array, worth: Array, floors: Array, sums: Array, wanted: Array) -> None:
    for sentence in range(len(wanted)):
        for lane in range(RELATIONS):
            sums[lane] = 0
        for i in range(bounds[0, sentence], bounds[1, sentence]):
            for lane in range(RELATIONS):
                sums[lane] += worth[entries[i], lane]
        for lane in range(RELATIONS):
            if sums[lane] >= floors[lane]:
                wanted[sentence] |= 1 << lane


def _by_entry(weights: Mapping[str, float], lexicon: Lexicon) -> np.ndarray:
    model = Linear({name[len(CUE) :]: w for name, w in weights.items() if name.startswith(CUE)}, lexicon)
    own = model.weights_of(name_key("word") | lexicon.entries["lemma"].astype(np.int64))
    return np.asarray(own + model.by_entry.get("vector", 0))


class Cues:
    """The cues of up to RELATIONS relations. One that has no floor for sentences wants them all."""

    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self._worth = np.zeros((len(lexicon.entries), RELATIONS), np.float32)
        self._floors = np.full(RELATIONS, np.inf, np.float32)
        for lane, relation in enumerate(relations):
            self._floors[lane] = relation.floors.get("sentence", -np.inf)
            if "sentence" in relation.floors:
                self._worth[:, lane] = _by_entry(relation.weights, lexicon)

    def find(self, words: Words) -> np.ndarray:
        """For each sentence, a bit for each relation that wants it."""
        sentences = words.analysis.sentences
        bounds, wanted = words.of_token[[sentences["first"], sentences["end"]]], np.zeros(len(sentences), np.uint8)
        entries, sums = np.ascontiguousarray(words["entry"]), np.zeros(RELATIONS, np.float32)
        _want(entries, bounds, self._worth, self._floors, sums, wanted)
        return wanted
