"""Score candidate patterns on the seeds, and keep those that add something.

A match is credited to its best pattern, so patterns form a decision list: each is scored only on the matches that the
surer ones leave to it. Every seed has one vote, and the seed that a pattern came from has none.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from harvest.learning.sample import NO_SEED, Marks, Sample
from harvest.learning.suffixes import Terms, skeleton
from harvest.matching.automaton import Automaton
from harvest.relations.pattern import show_pattern
from harvest.relations.relation import Pattern

PRIOR, PRIOR_WEIGHT = 0.3, 2
LEAST_PRECISION, LEAST_CUE_PRECISION = 0.3, 0.15
MOST_PATTERNS, MOST_CUES = 200, 40
COMMONEST_CUE = 60_000  # matches per million lines
SMALLEST_BACKGROUND = 20_000  # lines; a smaller corpus is not allowed to make a pattern look common
SEEDS_PER_SUPPORT = 500  # for each so many seeds that are stated, a pattern needs one more
TYPICAL_PATTERNS = 5
TOLERANCE = 5  # how many times commoner than its share of the seeds suggests a pattern may be
SHOWN_SEEDS = 3


@dataclass(frozen=True)
class Trial:
    """A pattern's hits on the seeds: each one's seed, whether it is right, and what identifies its pair."""

    terms: Terms
    origin: str
    background: float
    seeds: np.ndarray
    right: np.ndarray
    pairs: np.ndarray

    @property
    def slots(self) -> tuple[str, ...]:
        return _slots(self.terms)

    def votes(self, among: np.ndarray | slice = slice(None)) -> tuple[float, float]:
        """The right and wrong votes. A seed's vote is split as its hits are."""
        voters = np.unique(self.seeds[among], return_inverse=True)[1]
        shares = np.bincount(voters, self.right[among]) / np.bincount(voters)
        return shares.sum() - shares.max(initial=0) * (self.origin != "written"), len(shares) - shares.sum()


def _slots(terms: Terms) -> tuple[str, ...]:
    return tuple(sorted(term.slot for term in terms if term.slot))


def _judge(hits: np.ndarray, marks: Marks) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A pattern with one slot is judged on lines that mention a seed, by whether the line holds the other's value."""
    lines, statements, symbols = marks.sample.lines, marks.statements, marks.sample.view["symbol"].astype(np.int64)
    seed_of_line, answer_of_line = np.full(lines[-1] + 1, NO_SEED), np.zeros(lines[-1] + 1, np.int64)
    seed_of_line[lines[marks.subject_places[0]]] = marks.subject_places[1]
    seed_of_line[lines[statements[:, 1]]], answer_of_line[lines[statements[:, 1]]] = statements[:, 0], statements[:, 2]
    seeds = np.where(hits["subject"] > 0, marks.seeds_in(hits["subject"]), seed_of_line[lines[hits["answer"]]])
    answers = np.where(hits["answer"] > 0, hits["answer"], answer_of_line[lines[hits["subject"]]])
    return seeds, marks.answers_in(seeds, answers), symbols[hits["answer"]] << 32 | symbols[hits["subject"]]


def _trials(candidates: Mapping[Terms, str], marks: Marks, background: Sample) -> list[Trial]:
    sample, automaton = marks.sample, Automaton(list(candidates), background.lexicon)
    has_seed = np.isin(sample.lines, sample.lines[marks.subject_places[0]])
    places = np.flatnonzero(has_seed | np.roll(has_seed, 1))
    hits = automaton.find(sample.view[places])
    for slot in ("subject", "answer"):
        hits[slot] = np.where(hits[slot] > 0, places[hits[slot]], 0)
    seeds, right, pairs = _judge(hits, marks)
    known = np.flatnonzero(seeds >= 0)
    known = known[np.argsort(hits["pattern"][known], kind="stable")]
    groups = np.split(known, np.searchsorted(hits["pattern"][known], np.arange(1, len(candidates))))
    view = background.view[:2_000_000]
    rates = (
        np.bincount(automaton.find(view)["pattern"], minlength=len(candidates))
        * 1e6
        / max(background.lines[len(view) - 1], SMALLEST_BACKGROUND)
    )
    return [
        Trial(terms, origin, rate, seeds[g], right[g], pairs[g])
        for (terms, origin), rate, g in zip(candidates.items(), rates, groups, strict=True)
    ]


def _smoothed(votes: Mapping[Terms, tuple[float, float]]) -> dict[Terms, float]:
    """Precision, backed off to that of a shorter pattern inside."""
    precisions: dict[Terms, float] = {}
    for terms in sorted(votes, key=lambda terms: (len(terms), terms != skeleton(terms))):
        inside = (shorter for shorter in (terms[1:], terms[:-1], skeleton(terms)) if _slots(shorter) == _slots(terms))
        prior = min((precisions[shorter] for shorter in inside if shorter in precisions), default=PRIOR)
        right, wrong = votes[terms]
        precisions[terms] = (right + PRIOR_WEIGHT * prior) / (right + wrong + PRIOR_WEIGHT)
    return precisions


def _open_share(
    surest: list[Trial], votes: Mapping[Terms, tuple[float, float]], asked: Collection[str]
) -> dict[Terms, float]:
    """How much of each pattern's precision is left when its subject may be anything.

    "X VERB by Y" is right about inventions, yet is mostly about something else. A pattern that means the relation is
    about as common in any text, for each seed that it finds, as the typical patterns are: those with a word of the
    question, or else the surest ones.
    """
    most = max(votes[trial.terms][0] for trial in surest)
    solid = [trial for trial in surest if votes[trial.terms][0] >= most / 4]
    with_word = [t for t in surest if votes[t.terms][0] >= most / 10 and any(term.word in asked for term in t.terms)]
    typical = (with_word or solid)[:TYPICAL_PATTERNS]
    cost = sum(trial.background + 5 for trial in typical) / sum(votes[trial.terms][0] + 1 for trial in typical)
    return {
        trial.terms: min(TOLERANCE * cost * (votes[trial.terms][0] + 1) / (trial.background + 1), 1) for trial in surest
    }


def score_patterns(
    candidates: Mapping[Terms, str], marks: Marks, background: Sample, many_answers: bool, asked: Collection[str] | None
) -> list[Pattern]:
    """With the words that are `asked`, precision is that with both slots open: no class checks need follow."""
    if not candidates:
        return []
    trials = _trials(candidates, marks, background)
    votes = {trial.terms: trial.votes() for trial in trials}
    precisions = _smoothed(votes)
    trials.sort(key=lambda t: (np.sqrt(0.1 / (sum(votes[t.terms]) + 1)) - precisions[t.terms], len(t.terms), t.terms))
    stated, whole = len(np.unique(marks.statements[:, 0])), [trial for trial in trials if len(trial.slots) == 2]
    shares = _open_share(whole, votes, asked) if asked is not None and whole else {}
    # Where a subject has many true answers, most are not among the seeds, so the best patterns set the scale.
    solid = [
        precisions[trial.terms]
        for trial in whole
        if sum(votes[trial.terms]) >= stated / 5 and shares.get(trial.terms, 1) == 1
    ]
    scale = min(max(solid, default=1) / 0.9, 1) if many_answers else 1
    kept: dict[tuple[str, ...], list[Pattern]] = {}
    covered: dict[tuple[str, ...], set[int]] = {}
    for trial in trials:
        is_whole, share = len(trial.slots) == 2, shares.get(trial.terms, 1) / scale
        least = LEAST_PRECISION if is_whole else LEAST_CUE_PRECISION
        taken, siblings = covered.setdefault(trial.slots, set()), kept.setdefault(trial.slots, [])
        if trial.origin != "written" and (
            precisions[trial.terms] * share < least
            or len(siblings) >= (MOST_PATTERNS if is_whole else MOST_CUES)
            or (not is_whole and trial.background > COMMONEST_CUE)
        ):
            continue
        left = np.array([pair not in taken for pair in trial.pairs.tolist()], bool)
        right, wrong = trial.votes(left)
        precision = (
            min(
                (right + PRIOR_WEIGHT * precisions[trial.terms]) / (right + wrong + PRIOR_WEIGHT),
                precisions[trial.terms],
            )
            * share
        )
        sources = [marks.seeds[seed] for seed in np.unique(trial.seeds[left & trial.right])]
        if trial.origin == "written" or (precision >= least and len(sources) > stated // SEEDS_PER_SUPPORT):
            shown = "; ".join([seed.subject for seed in sources if not seed.round][:SHOWN_SEEDS])
            counts = round(right), round(wrong), round(trial.background)
            siblings.append(
                Pattern(
                    show_pattern(trial.terms),
                    round(min(float(precision), 0.99), 3),
                    *counts,
                    origin=trial.origin,
                    seeds=shown,
                )
            )
            taken.update(trial.pairs.tolist())
    return sorted(
        (p for patterns in kept.values() for p in patterns), key=lambda p: (not p.has_both_slots, -p.right, p.text)
    )
