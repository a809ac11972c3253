"""Score candidate patterns on the seeds, and keep those that add something.

A match is credited to its best pattern, so patterns form a decision list: each is scored only on the matches that the
surer ones leave to it. Every seed has one vote, and the seed that a pattern came from has none.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from harvest.learning.sample import NO_SEED, Marks, Sample
from harvest.learning.suffixes import CONTEXT, Terms, skeleton
from harvest.matching.automaton import Automaton
from harvest.relations.pattern import show_pattern
from harvest.relations.relation import Pattern

PRIOR, RESTATED_PRIOR, PRIOR_WEIGHT = 0.3, 0.9, 2
LEAST_PRECISION, LEAST_CUE_PRECISION = 0.2, 0.08
MOST_PATTERNS, MOST_CUES = 120, 40
COMMONEST_CUE = 400_000  # matches per million lines
SMALLEST_BACKGROUND = 20_000  # lines; a smaller corpus is not allowed to make a pattern look common
SEEDS_PER_SUPPORT = 300  # for each so many seeds that are stated, a pattern needs one more
TYPICAL_PATTERNS = 5
TOLERANCE = 5  # how many times commoner than its share of the seeds suggests a pattern may be
UNTESTED = ("written", "worded", "restated")  # these came from no seed, and are kept whatever the seeds say
SHOWN_SEEDS = 3
FEW_SEEDS = 100
DOUBT = 0.3  # the variance of one vote, widened
TYPICAL_PRECISION = 0.85
Votes = Mapping[Terms, tuple[float, float]]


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
        return shares.sum() - shares.max(initial=0) * (self.origin not in UNTESTED), len(shares) - shares.sum()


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


def _may_be_right(seeds: np.ndarray, places: np.ndarray, marks: Marks) -> np.ndarray:
    """Whether each answer is a noun for the same kind of thing as its seed's answers: "author" beside "poet"."""
    lexicon, sample = marks.sample.lexicon, marks.sample
    heads = ([lexicon.entry(answer.split()[-1]) for answer in seed.answers] for seed in marks.seeds)
    kinds = np.array([np.bitwise_or.reduce(1 << lexicon.entries["denotes"][rows].astype(int)) for rows in heads])
    denoted = sample.symbols["denotes"][sample.view["symbol"][places]]
    return (denoted > 0) & (kinds[seeds] >> denoted & 1 == 1)


def _trials(candidates: Mapping[Terms, str], marks: Marks, background: Sample, many_answers: bool) -> list[Trial]:
    sample, automaton = marks.sample, Automaton(list(candidates), background.lexicon)
    has_seed = np.isin(sample.lines, sample.lines[marks.subject_places[0]])
    places = np.flatnonzero(has_seed | np.roll(has_seed, 1))
    hits = automaton.find(sample.view[places])
    for slot in ("subject", "answer"):
        hits[slot] = np.where(hits[slot] > 0, places[hits[slot]], 0)
    seeds, right, pairs = _judge(hits, marks)
    known = np.flatnonzero(seeds >= 0)
    if many_answers:  # half of the plausible answers that no seed lists are taken to be true
        right = np.maximum(right, _may_be_right(seeds, hits["answer"], marks) / 2)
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


def _inside(terms: Terms) -> list[Terms]:
    """The shorter or more general patterns that this one adds a condition to."""
    trimmed = (terms[start : len(terms) - end] for start in range(CONTEXT + 2) for end in range(CONTEXT + 2))
    forms = (form for shorter in trimmed for form in (shorter, skeleton(shorter)))
    return [form for form in forms if form != terms and _slots(form) == _slots(terms)]


def _smoothed(votes: Votes) -> dict[Terms, float]:
    """Precision, backed off to that of a shorter pattern inside."""
    precisions: dict[Terms, float] = {}
    for terms in sorted(votes, key=lambda terms: (len(terms), terms != skeleton(terms))):
        prior = min((precisions[shorter] for shorter in _inside(terms) if shorter in precisions), default=PRIOR)
        precisions[terms] = _backed_off(*votes[terms], prior)
    return precisions


def _backed_off(right: float, wrong: float, prior: float) -> float:
    return float((right + PRIOR_WEIGHT * prior) / (right + wrong + PRIOR_WEIGHT))


def _open_shares(surest: list[Trial], votes: Votes, asked: Collection[str]) -> dict[Terms, float]:
    """How much of each pattern's precision is left when its subject may be anything.

    "X VERB by Y" is right about inventions, yet is mostly about something else. A pattern that means the relation is
    about as common in any text, for each seed that it finds, as the typical patterns are: those with a word of the
    question, or else the best supported ones.
    """
    supported = sorted(surest, key=lambda t: -(votes[t.terms][0] ** 2) / (sum(votes[t.terms]) + PRIOR_WEIGHT))
    with_word = [t for t in supported if votes[t.terms][0] > 1 and any(term.word in asked for term in t.terms)]
    typical = (with_word or supported)[:TYPICAL_PATTERNS]
    cost = sum(trial.background + 5 for trial in typical) / sum(votes[trial.terms][0] + 1 for trial in typical)
    return {t.terms: min(TOLERANCE * cost * (votes[t.terms][0] + 1) / (t.background + 1), 1) for t in surest}


def _decision_list(
    trials: list[Trial], worth: Mapping[Terms, float], scale: Mapping[Terms, float], marks: Marks
) -> list[Pattern]:
    """Of trials with the same slots, surest first, those that are good enough on what is left to them."""
    is_whole = len(trials[0].slots) == 2
    least, most = (LEAST_PRECISION, MOST_PATTERNS) if is_whole else (LEAST_CUE_PRECISION, MOST_CUES)
    support = 1 + (marks.stated > FEW_SEEDS) + marks.stated // SEEDS_PER_SUPPORT
    kept, taken = list[Pattern](), set[int]()
    for trial in trials:
        precision, is_untested = worth[trial.terms], trial.origin in UNTESTED
        too_common = not is_whole and trial.background > COMMONEST_CUE
        if not is_untested and (precision * scale[trial.terms] < least or len(kept) >= most or too_common):
            continue
        left = np.array([pair not in taken for pair in trial.pairs.tolist()], bool)
        right, wrong = trial.votes(left)
        precision = min(_backed_off(right, wrong, precision), precision) * scale[trial.terms]
        sources = [marks.seeds[seed] for seed in np.unique(trial.seeds[left & (trial.right == 1)])]
        if is_untested or (precision >= least and len(sources) >= support):
            shown = "; ".join([seed.subject for seed in sources if not seed.round][:SHOWN_SEEDS])
            figures = round(min(precision, 0.99), 3), round(right), round(wrong), round(trial.background)
            kept.append(Pattern(show_pattern(trial.terms), *figures, origin=trial.origin, seeds=shown))
            taken.update(trial.pairs.tolist())
    return sorted(kept, key=lambda pattern: (-pattern.right, pattern.text))


def score_patterns(
    candidates: Mapping[Terms, str], marks: Marks, background: Sample, many_answers: bool, asked: Collection[str] | None
) -> list[Pattern]:
    """With the words that are `asked`, precision is that with both slots open: no class checks need follow."""
    trials = _trials(candidates, marks, background, many_answers) if candidates else []
    votes = {trial.terms: trial.votes() for trial in trials}
    worth = _smoothed(votes)
    worth |= {t.terms: _backed_off(*votes[t.terms], RESTATED_PRIOR) for t in trials if t.origin == "restated"}
    at_least = {terms: worth[terms] - np.sqrt(DOUBT / (sum(votes[terms]) + 1)) for terms in votes}
    whole = [trial for trial in trials if len(trial.slots) == 2]
    shares = _open_shares(whole, votes, asked) if asked is not None and whole else {}
    # Where a subject has many true answers, most are not among the seeds, so the best supported pattern sets the scale.
    best = max(whole, key=lambda trial: votes[trial.terms][0] * worth[trial.terms], default=None)
    lift = max(TYPICAL_PRECISION / worth[best.terms], 1) if many_answers and best else 1
    scale = {terms: float(shares.get(terms, 1) * lift) for terms in votes}

    def earns_its_length(trial: Trial) -> bool:
        rivals = (worth[shorter] * scale[shorter] for shorter in _inside(trial.terms) if shorter in worth)
        return trial.origin in UNTESTED or at_least[trial.terms] * scale[trial.terms] > max(rivals, default=-1)

    by_slots: dict[tuple[str, ...], list[Trial]] = {}
    for trial in sorted(
        filter(earns_its_length, trials), key=lambda t: (-at_least[t.terms] * scale[t.terms], len(t.terms), t.terms)
    ):
        by_slots.setdefault(trial.slots, []).append(trial)
    ordered = sorted(by_slots, key=lambda slots: (-len(slots), slots))
    return [pattern for slots in ordered for pattern in _decision_list(by_slots[slots], worth, scale, marks)]
