"""Match the relations whose slots are spans of words: find the spans, pair them, and score each pair's route."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from harvest.matching.cues import CUE, Cues
from harvest.matching.readings import compile_patterns
from harvest.matching.rivals import contest, worth_keeping
from harvest.matching.routes import lay_out, pair_up, promise, trace
from harvest.matching.slots import JOINED, LANES, SIDES, Slots
from harvest.matching.span_features import describe_pairs, likeness_to
from harvest.matching.span_weights import Features, Linear
from harvest.matching.words import Words, spell_words
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon, Model

PATTERN, SCALE = "pattern=", "scale"
USUAL_PAIR_FLOOR = -8.0
# A pair of spans as a match. `pattern` counts from the relation's first.
SPAN_MATCH = np.dtype(
    [("first", "i4", 2), ("last", "i4", 2), ("confidence", "f8")]
    + [(name, "i4") for name in ("relation", "pattern", "status")]
)
Hits = tuple[np.ndarray, np.ndarray]  # the candidate and the pattern of each hit, once each, in order


@dataclass(frozen=True)
class Candidates:
    """Pairs of spans, in the order of their subjects, and the route of each."""

    pairs: np.ndarray
    routes: np.ndarray

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: np.ndarray) -> "Candidates":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Candidates(self.pairs.take(rows), self.routes.take(rows))


def _log_odds(chances: np.ndarray | float) -> np.ndarray:
    """Written out, as its inverse is below, because importing SciPy would slow the start of every extraction."""
    return np.asarray(2 * np.arctanh(2 * np.clip(chances, 1e-12, 0.99) - 1))


def find_candidates(subjects: np.ndarray, answers: np.ndarray, words: Words, relation: Relation) -> Candidates:
    pairs = pair_up(subjects, answers, words, relation.floors.get("pair", USUAL_PAIR_FLOOR))
    return Candidates(pairs, trace(pairs, subjects, answers, words))


class PairModel:
    """One relation's patterns and the weights for its pairs. Without weights, a match is as sure as its pattern."""

    def __init__(self, relation: Relation, lexicon: Lexicon) -> None:
        self._lexicon, self._automaton = lexicon, compile_patterns(relation.patterns, lexicon)
        self._precisions = np.array([pattern.precision for pattern in relation.patterns])
        self._ranked = np.lexsort((self._precisions, np.array([p.origin != "any" for p in relation.patterns])))
        self._asked = likeness_to(relation.alike.get("question", ()), lexicon)
        self._allowed = np.array([status in relation.statuses for status in n.STATUSES])
        self._weigh(relation)

    def _weigh(self, relation: Relation) -> None:
        others = (PATTERN, CUE, *(f"{side}_span." for side in SIDES))
        own = {name: weight for name, weight in relation.weights.items() if not name.startswith(others)}
        self.relation, self._linear = relation, Linear(own, self._lexicon)
        self._weights = np.array([relation.weights.get(PATTERN + p.text, 0) for p in relation.patterns])
        self._is_written = np.array([p.origin == "written" or not relation.weights for p in relation.patterns])

    def with_weights(self, weights: Mapping[str, float]) -> "PairModel":
        model = copy(self)
        model._weigh(replace(self.relation, weights=weights))
        return model

    def describe(self, candidates: Candidates, words: Words) -> tuple[Features, Hits]:
        features = describe_pairs(candidates.pairs, candidates.routes, words, self._lexicon, self._asked)
        return features, self.find_hits(candidates, words)

    def find_hits(self, candidates: Candidates, words: Words) -> Hits:
        lines = lay_out(candidates.pairs, candidates.routes, words)
        hits = self._automaton.find(lines)
        both = np.sort(lines["symbol"][hits["subject"]].astype(np.int64) << 32 | hits["pattern"])
        both = both[np.diff(both, prepend=-1) != 0]
        return both >> 32, both & n.HASH_MASK

    def log_odds(self, candidates: Candidates, features: Features, hits: Hits) -> tuple[np.ndarray, np.ndarray]:
        """The score of each candidate, and the surest pattern that it matches; minus infinity if it matches none."""
        rows, patterns = hits
        scores = np.bincount(rows, self._weights[patterns], len(candidates)) + self._linear.score(features)
        ranked, best = self._ranked, np.full(len(candidates), -1)
        np.maximum.at(best, rows, np.argsort(ranked)[patterns])
        is_fact, best = (best >= 0) & self._allowed[candidates.routes["status"]], ranked[best]
        # A person's pattern is trusted; among spans that it leaves open, the likeliest is chosen.
        trusted = _log_odds(self._precisions.clip(0.01))[best] + promise(candidates.pairs) / 1000
        scores = np.maximum(
            scores if self.relation.weights else -np.inf, np.where(self._is_written[best], trusted, -np.inf)
        )
        return np.where(is_fact, scores, -np.inf), best

    def matches(self, candidates: Candidates, words: Words, floor: float) -> np.ndarray:
        """The `scale` of the weights is the last thing to apply, so that calibrating changes no contest."""
        scale = self.relation.weights.get(SCALE, 1)
        scores, patterns = self.log_odds(candidates, *self.describe(candidates, words))
        rows, contested = contest(candidates.pairs, scores, words, float(_log_odds(floor)) / scale)
        confidence = 0.5 + np.tanh(np.where(self._is_written[patterns[rows]], scores[rows], scale * contested) / 2) / 2
        rows, confidence = rows[confidence >= floor], confidence[confidence >= floor]
        found, kept = np.zeros(len(rows), SPAN_MATCH), candidates[rows]
        found["first"], found["last"], found["status"] = kept.pairs["first"], kept.pairs["last"], kept.routes["status"]
        found["pattern"], found["confidence"] = patterns[rows], confidence
        return found


def _slot_models(relation: Relation) -> list[Relation]:
    """A written pattern must be tried in every sentence, and where no seeds say what a slot is, on longer spans too."""
    if not any(pattern.origin == "written" for pattern in relation.patterns):
        return [relation]
    joined = {f"{side}_span.{name}": weight for side in SIDES for name, weight in JOINED.items()}
    floors = {name: floor for name, floor in relation.floors.items() if name != "sentence"}
    return [replace(relation, floors=floors)] + [replace(relation, weights=joined)] * (not relation.spans)


class SpanMatcher:
    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self.relations, self._models = relations, [PairModel(relation, lexicon) for relation in relations]
        owned = [(number, each) for number, relation in enumerate(relations) for each in _slot_models(relation)]
        self._owners, scanned = [number for number, _ in owned], [each for _, each in owned]
        groups = (scanned[at : at + LANES // 2] for at in range(0, len(scanned), LANES // 2))
        self._passes = [(Cues(group, lexicon), Slots(group, lexicon)) for group in groups]

    def find(self, analysis: Analysis, model: Model, floor: float) -> tuple[Words, np.ndarray]:
        """The words, and the SPAN_MATCH of each pair of spans of them that is at least as sure as the floor."""
        words, parts = spell_words(analysis, model), []
        spans = [some for cues, slots in self._passes for some in slots.find(words, cues.find(words))]
        for number, pair_model in enumerate(self._models):
            own = [at for at, owner in enumerate(self._owners) if owner == number]
            subjects, answers = (_merged([spans[2 * at + side] for at in own]) for side in range(2))
            candidates = find_candidates(subjects, answers, words, pair_model.relation)
            parts.append(worth_keeping(pair_model.matches(candidates, words, floor), words))
            parts[-1]["relation"] = number
        return words, np.concatenate(parts)


def _merged(parts: list[np.ndarray]) -> np.ndarray:
    spans = np.concatenate(parts)
    return spans.take(np.lexsort((-spans["first"], spans["last"]))) if len(parts) > 1 else spans
