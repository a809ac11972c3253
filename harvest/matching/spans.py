"""Match the relations whose slots are spans of words: find the spans, pair them, and score each pair's route."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from harvest.matching.automaton import Automaton
from harvest.matching.readings import compile_patterns
from harvest.matching.routes import lay_out, pair_up, promise, trace
from harvest.matching.slots import LANES, SIDES, Slots
from harvest.matching.span_features import describe_pairs, likeness_to
from harvest.matching.span_weights import Linear
from harvest.matching.words import Words, spell_words
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, kernel
from harvest.text.model import Lexicon, Model

PATTERN = "pattern="
USUAL_PAIR_FLOOR = -8.0
# A pair of spans as a match. `pattern` counts from the relation's first.
SPAN_MATCH = np.dtype(
    [("first", "i4", 2), ("last", "i4", 2), ("confidence", "f8")]
    + [(name, "i4") for name in ("relation", "pattern", "status")]
)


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


def find_candidates(subjects: np.ndarray, answers: np.ndarray, words: Words, relation: Relation) -> Candidates:
    pairs = pair_up(subjects, answers, words, relation.floors.get("pair", USUAL_PAIR_FLOOR))
    return Candidates(pairs, trace(pairs, subjects, answers, words))


def find_hits(automaton: Automaton, candidates: Candidates, words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The candidate and the pattern of each hit, once each, in order."""
    lines = lay_out(candidates.pairs, candidates.routes, words)
    hits = automaton.find(lines)
    both = np.sort(lines["symbol"][hits["subject"]].astype(np.int64) << 32 | hits["pattern"])
    both = both[np.diff(both, prepend=-1) != 0]
    return both >> 32, both & n.HASH_MASK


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


class PairModel:
    """One relation's patterns and the weights for its pairs. Without weights, a match is as sure as its pattern."""

    def __init__(self, relation: Relation, lexicon: Lexicon) -> None:
        self.relation = relation
        self.automaton = compile_patterns(relation.patterns, lexicon)
        others = (PATTERN, *(f"{side}_span." for side in SIDES))
        self._linear = Linear({name: w for name, w in relation.weights.items() if not name.startswith(others)}, lexicon)
        self._weights = np.array([relation.weights.get(PATTERN + p.text, 0) for p in relation.patterns])
        self._precisions = np.array([pattern.precision for pattern in relation.patterns])
        self._is_written = np.array([p.origin == "written" or not relation.weights for p in relation.patterns])
        self._asked = likeness_to(relation.alike.get("question", ()), lexicon)
        self._allowed = np.array([status in relation.statuses for status in n.STATUSES])

    def log_odds(self, candidates: Candidates, words: Words) -> tuple[np.ndarray, np.ndarray]:
        """The score of each candidate, and the surest pattern that it matches; minus infinity if it matches none."""
        rows, patterns = find_hits(self.automaton, candidates, words)
        scores, best = np.bincount(rows, self._weights[patterns], len(candidates)), np.full(len(candidates), -1)
        order = np.argsort(self._precisions[patterns], kind="stable")
        best[rows[order]] = patterns[order]
        if self.relation.weights:
            scores = scores + self._linear.score(
                describe_pairs(candidates.pairs, candidates.routes, words, self._asked)
            )
        else:
            scores = np.full(len(candidates), -np.inf)
        # A person's pattern is trusted; among spans that it leaves open, the likeliest is chosen.
        trusted = logit(np.clip(self._precisions[best], 0.01, 0.99)) + promise(candidates.pairs) / 1000
        scores = np.where(self._is_written[best], np.maximum(scores, trusted), scores)
        return np.where((best >= 0) & self._allowed[candidates.routes["status"]], scores, -np.inf), best

    def matches(self, candidates: Candidates, words: Words, floor: float) -> np.ndarray:
        scores, patterns = self.log_odds(candidates, words)
        rows = np.flatnonzero(scores > logit(floor))
        rows = rows[winners(candidates.pairs.take(rows), scores[rows], words)]
        found, kept = np.zeros(len(rows), SPAN_MATCH), candidates[rows]
        found["first"], found["last"], found["status"] = kept.pairs["first"], kept.pairs["last"], kept.routes["status"]
        found["pattern"], found["confidence"] = patterns[rows], expit(scores[rows])
        return found


class SpanMatcher:
    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self.relations, self._models = relations, [PairModel(relation, lexicon) for relation in relations]
        self._slots = [Slots(relations[at : at + LANES // 2], lexicon) for at in range(0, len(relations), LANES // 2)]

    def find(self, analysis: Analysis, model: Model, floor: float) -> tuple[Words, np.ndarray]:
        """The words, and the SPAN_MATCH of each pair of spans of them that is at least as sure as the floor."""
        words = spell_words(analysis, model)
        spans, parts = [some for slots in self._slots for some in slots.find(words)], []
        for number, pair_model in enumerate(self._models):
            candidates = find_candidates(spans[2 * number], spans[2 * number + 1], words, pair_model.relation)
            parts.append(pair_model.matches(candidates, words, floor))
            parts[-1]["relation"] = number
        return words, np.concatenate(parts)
