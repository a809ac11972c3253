"""Match the relations whose slots are spans of words: find the spans, pair them, and score each pair's route."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from harvest.matching.cues import Cues, are_cued
from harvest.matching.readings import compile_patterns
from harvest.matching.routes import lay_out, pair_up, promise, trace
from harvest.matching.slots import JOINED, LANES, SIDES, Slots
from harvest.matching.span_features import describe_pairs, likeness_to
from harvest.matching.span_weights import Features, Linear
from harvest.matching.words import Words, spell_words
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, kernel
from harvest.text.model import Lexicon, Model

PATTERN, SCALE = "pattern=", "scale"
RIVALRY = 0.5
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


def find_candidates(
    subjects: np.ndarray, answers: np.ndarray, words: Words, relation: Relation, cues: np.ndarray | None
) -> Candidates:
    pairs = pair_up(subjects, answers, words, relation.floors.get("pair", USUAL_PAIR_FLOOR))
    if cues is not None:
        pairs = pairs.take(np.flatnonzero(are_cued(pairs, cues)))
    return Candidates(pairs, trace(pairs, subjects, answers, words))


@kernel
def _beat(pairs: Array, scores: Array, symbols: Array, is_beaten: Array) -> None:
    for i, one in enumerate(pairs):
        for k in range(i + 1, len(pairs)):
            other = pairs[k]
            if other.first[0] > one.last[0] and symbols[other.last[0]] != symbols[one.last[0]]:
                break
            overlaps = other.first[1] <= one.last[1] and one.first[1] <= other.last[1]
            if overlaps or symbols[other.last[1]] == symbols[one.last[1]]:
                is_beaten[i if scores[k] > scores[i] else k] = True


def winners(pairs: np.ndarray, scores: np.ndarray, words: Words) -> np.ndarray:
    """Whether each pair is the best of those whose slots overlap its own, or end in the same chunks."""
    is_beaten = np.zeros(len(pairs), bool)
    _beat(pairs, scores, words["symbol"], is_beaten)
    return ~is_beaten


def outdone(pairs: np.ndarray, scores: np.ndarray, words: Words) -> np.ndarray:
    """What each pair loses to those that share one of its slots, unless a list joins their other slots."""
    own, loss = words.records.take(pairs["last"]), np.zeros(len(pairs))
    refs = words.analysis.symbols["ref"][own["symbol"]].astype(np.int64)
    units, odds = np.where(own["list"] > 0, -own["list"], refs) & n.HASH_MASK, np.exp(scores.clip(-30, 30))
    for side in range(2):
        keys, unit = np.unique(own["symbol"][:, side].astype(np.int64) << 32 | units[:, 1 - side], return_inverse=True)
        best, slot = np.zeros(len(keys)), np.cumsum(np.diff(keys >> 32, prepend=-1) != 0)
        np.maximum.at(best, unit, odds)
        loss += RIVALRY * np.log1p((np.bincount(slot, best)[slot] - best).clip(0)[unit] / odds)
    return loss


def contest(pairs: np.ndarray, scores: np.ndarray, words: Words, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the `winners` among the pairs that score over the floor, and their scores beside their rivals."""
    rows = np.flatnonzero(scores > floor)
    rows = rows[winners(pairs.take(rows), scores[rows], words)]
    return rows, scores[rows] - outdone(pairs.take(rows), scores[rows], words)


class PairModel:
    """One relation's patterns and the weights for its pairs. Without weights, a match is as sure as its pattern."""

    def __init__(self, relation: Relation, lexicon: Lexicon) -> None:
        self._lexicon, self._automaton = lexicon, compile_patterns(relation.patterns, lexicon)
        self._precisions = np.array([pattern.precision for pattern in relation.patterns])
        self._ranked = np.lexsort((self._precisions, [pattern.origin != "any" for pattern in relation.patterns]))
        self._asked = likeness_to(relation.alike.get("question", ()), lexicon)
        self._allowed = np.array([status in relation.statuses for status in n.STATUSES])
        self._weigh(relation)

    def _weigh(self, relation: Relation) -> None:
        others = (PATTERN, *(f"{side}_span." for side in SIDES))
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
    return [replace(relation, cues=())] + [replace(relation, weights=joined)] * (not relation.spans)


class SpanMatcher:
    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self.relations, self._models = relations, [PairModel(relation, lexicon) for relation in relations]
        owned = [(number, each) for number, relation in enumerate(relations) for each in _slot_models(relation)]
        self._owners, scanned = [number for number, _ in owned], [each for _, each in owned]
        groups = (scanned[at : at + LANES // 2] for at in range(0, len(scanned), LANES // 2))
        self._passes = [(Cues(group, lexicon), Slots(group, lexicon)) for group in groups]

    def find(self, analysis: Analysis, model: Model, floor: float) -> tuple[Words, np.ndarray]:
        """The words, and the SPAN_MATCH of each pair of spans of them that is at least as sure as the floor."""
        words, spans, places, parts = spell_words(analysis, model), [], [], []
        for cues, slots in self._passes:
            wanted, found = cues.find(words)
            spans, places = spans + slots.find(words, wanted), places + found
        for number, pair_model in enumerate(self._models):
            own = [at for at, owner in enumerate(self._owners) if owner == number]
            subjects, answers = (_merged([spans[2 * at + side] for at in own]) for side in range(2))
            candidates = find_candidates(subjects, answers, words, pair_model.relation, places[own[0]])
            parts.append(pair_model.matches(candidates, words, floor))
            parts[-1]["relation"] = number
        return words, np.concatenate(parts)


def _merged(parts: list[np.ndarray]) -> np.ndarray:
    spans = np.concatenate(parts)
    return spans.take(np.lexsort((-spans["first"], spans["last"]))) if len(parts) > 1 else spans
