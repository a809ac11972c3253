"""Fit the linear model that says whether a pair states its relation.

It learns from the seeds' own sentences, from labelled matches where a lesson has them, and otherwise from a random
background. The background holds true pairs too, so those that score like seeds are set aside and the model is fitted
again (two-step learning from positive and unlabelled examples; Liu, Dai, Li, Lee and Yu 2003).
"""

from collections import ChainMap
from dataclasses import replace

import numpy as np
from scipy.special import expit

from harvest.errors import HarvestError
from harvest.learning.regression import Design, design, fit, name_weights
from harvest.learning.sample import Marks, Sample
from harvest.learning.typical import typical_words
from harvest.matching.features import MEASURES
from harvest.matching.matcher import Matcher, Scored
from harvest.matching.matches import tabulate
from harvest.matching.weights import NAME_NUMBERS, NAME_SHIFT, NAMES
from harvest.relations.lesson import Lesson
from harvest.relations.relation import Pattern, Relation

LEAST_LABELS, LABELS_TO_PRUNE = 30, 100
LEAST_RIGHT = 0.2  # of a pattern's labelled matches
MOST_BACKGROUND = 15_000  # pairs
# With a few dozen seeds, other features would only learn the seeds by heart.
GENERAL: tuple[str, ...] = (
    "kind",
    "role",
    "gender",
    "denotes",
    "before",
    "after",
    "opener",
    "member",
    "form",
    "governor",
)
GENERAL += ("pattern", "cue", "distance", "verbs_between", "agreement", "between")
SPARSE_PRIORS = {
    "bias": (-7.0, 3.0),
    "pattern.strength": (0.7, 0.15),
    "answer.cue.strength": (0.3, 0.3),
    "subject.cue.strength": (0.1, 0.2),
    "rarity": (0.5, 0.5),
    "subject.likeness": (2.0, 1.5),
    "answer.likeness": (2.0, 1.5),
    "answer.unlikeness": (-2.0, 1.0),
    "question.likeness": (1.5, 0.7),
    "context.likeness": (0.7, 0.7),
    "log_distance": (-0.6, 0.4),
    "names_between.count": (-0.4, 0.3),
    "subject.leads": (0.3, 0.5),
}
LABELLED_PRIORS = {
    "bias": (-2.0, 3.0),
    "pattern.strength": (0.6, 0.5),
    "subject.likeness": (0.0, 1.0),
    "answer.likeness": (0.0, 1.0),
}
SPARSE_SPREAD, LABELLED_SPREAD = 0.4, 0.5
CLASSES = ("subject.kind", "answer.kind", "answer.gender", "answer.denotes")
RARE_VALUE, UNSEEN_CLASS = 0.05, -1.2
SEED_WEIGHT = 5.0
CLASS_SHARE, COMMON_VALUE = 0.8, 0.15
WRONG_WEIGHT, BACKGROUND_WEIGHT, REFITS = 20, 0.4, 3
LIKE_A_SEED = 0.4  # of a typical seed's score
DISTANT_SHARE = 0.5  # the weight of all seed sentences against that of all labels


def _seed_examples(scored: Scored, marks: Marks, many_answers: bool) -> tuple[Scored, np.ndarray, np.ndarray]:
    """The pairs that the seeds can judge, whether each is right, and the seed that judges it."""
    pairs = scored.pairs
    seeds = marks.seeds_at(pairs["subject"])
    right = marks.holds(seeds, pairs["answer"])
    # A right answer with another subject of its line is a wrong pair.
    seed_of_answer = np.full(len(marks.sample.symbols), -1)
    seed_of_answer[pairs["answer"][right]] = seeds[right]
    rival = (
        (seeds < 0)
        & (seed_of_answer[pairs["answer"]] >= 0)
        & (pairs["subject_member"] == 0)
        & (marks.sample.symbols["next"][pairs["subject"]] == 0)
    )
    judged = right | rival | marks.holds(seeds, pairs["answer"], wrong=True)
    if not many_answers:
        judged |= seeds >= 0
    seeds = np.where(rival, seed_of_answer[pairs["answer"]], seeds)
    return scored[judged], right[judged], seeds[judged]


def _shares(seeds: np.ndarray, among: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each pair's part of its seed's total, so that a famous seed counts no more than an obscure one."""
    totals = np.bincount(seeds[among], scores[among], seeds.max(initial=0) + 1)
    return np.where(among, scores / np.maximum(totals[seeds], 1e-9), 0)


def _labelled_examples(lesson: Lesson, matcher: Matcher, labelled: Sample) -> tuple[Scored, np.ndarray]:
    scored = matcher.score(labelled.analysis)
    matches, kept = tabulate(scored, matcher, labelled.analysis, labelled.documents)
    verdicts = lesson.labels.verdicts(matches)
    return scored[kept[verdicts >= 0]], verdicts[verdicts >= 0] > 0.5


def _in_class(pairs: Scored, examples: Scored) -> np.ndarray:
    """Whether both slots of each pair are of kinds that the examples have, and about as like the typical words."""
    classes = [MEASURES.index(name) for name in ("subject.likeness", "answer.likeness")]
    fits = (pairs.measures[:, classes] >= CLASS_SHARE * np.quantile(examples.measures[:, classes], 0.4, axis=0)).all(1)
    fits &= pairs.measures[:, MEASURES.index("answer.unlikeness")] < 1
    for column in (NAMES.index(name) for name in CLASSES):
        values, counts = np.unique(examples.columns[:, column], return_counts=True)
        fits &= np.isin(pairs.columns[:, column], values[counts >= COMMON_VALUE * len(examples.pairs)])
    return fits


def _leanings(table: Design, positives: np.ndarray, rare: float) -> np.ndarray:
    """A class that next to no right pair belongs to starts out as evidence against a pair."""
    is_class = np.isin(table.keys >> NAME_SHIFT, [NAME_NUMBERS[name] for name in CLASSES])
    return UNSEEN_CLASS * is_class * (table.matrix[:, len(MEASURES) :].T @ positives < rare * positives.sum())


def _fit_sparse(
    seen: Scored, right: np.ndarray, seeds: np.ndarray, background: Scored
) -> tuple[np.ndarray, np.ndarray]:
    ones = np.ones(len(right))
    wrong = np.minimum(WRONG_WEIGHT * _shares(seeds, ~right, ones), 1)
    # Most of the background is plainly wrong, and a sample of that part stands for the rest.
    in_class, random = _in_class(background, seen[right]), np.random.default_rng(0).random(len(background.pairs))
    chances = np.minimum(MOST_BACKGROUND / np.where(in_class, in_class.sum() + 1, len(in_class)), 1)
    background, in_class, counted = (
        background[random < chances],
        in_class[random < chances],
        BACKGROUND_WEIGHT / chances[random < chances],
    )
    unknown = np.zeros(len(counted))
    support = np.concatenate([0.51 * _shares(seeds, right, ones) + 0.1 * wrong, unknown + 0.05])
    table = design([seen, background], np.array([name.rpartition(".")[2] in GENERAL for name in NAMES]), support)
    leanings = _leanings(table, np.concatenate([_shares(seeds, right, ones), unknown]), RARE_VALUE)
    labels, scores = np.concatenate([right, unknown]), ones
    for _ in range(REFITS):
        # Not every line that holds a seed states it, so its weight goes to the lines that seem to.
        importance = np.concatenate([SEED_WEIGHT * _shares(seeds, right, scores) + wrong, counted])
        weights = fit(table.matrix, labels, importance, SPARSE_PRIORS, SPARSE_SPREAD, leanings)
        everything = expit(table.matrix @ weights)
        scores = everything[: len(right)]
        best = np.zeros(seeds.max() + 1)
        np.maximum.at(best, seeds[right], scores[right])
        counted = counted * ~(in_class & (everything[len(right) :] > LIKE_A_SEED * np.median(best[best > 0])))
    return weights, table.keys


def _fit_labelled(
    seen: Scored, right: np.ndarray, seeds: np.ndarray, labelled: Scored, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    distant = _shares(seeds, right, np.ones(len(right))) + _shares(seeds, ~right, np.ones(len(right)))
    distant *= min(DISTANT_SHARE * len(labels) / max(distant.sum(), 1), 0.5)
    importance = np.concatenate([distant, np.ones(len(labels))])
    table = design([seen, labelled], np.ones(len(NAMES), bool), importance * 0.51)
    leanings = _leanings(table, importance * np.concatenate([right, labels]), RARE_VALUE / 3)
    return fit(
        table.matrix, np.concatenate([right, labels]), importance, LABELLED_PRIORS, LABELLED_SPREAD, leanings
    ), table.keys


def _vouched_for(relation: Relation, examples: Scored, labels: np.ndarray) -> tuple[Pattern, ...]:
    """The patterns that labelled matches, or else many seeds, speak for."""
    best = examples.pairs["patterns"].max(1)
    right, seen = (np.bincount(best, weights, len(relation.patterns)) for weights in (labels, None))

    def is_kept(number: int, pattern: Pattern) -> bool:
        if not pattern.has_both_slots or pattern.origin == "written":
            return True
        if seen[number]:
            return right[number] >= max(LEAST_RIGHT * seen[number], 1)
        return not relation.many_answers and pattern.right >= 5 and pattern.precision >= 0.8

    return tuple(pattern for number, pattern in enumerate(relation.patterns) if is_kept(number, pattern))


def with_weights(relation: Relation, lesson: Lesson, marks: Marks, background: Sample, labelled: Sample) -> Relation:
    """The relation with its model, or without one if its patterns' precision is all there is to go by."""
    lexicon = marks.sample.lexicon
    relation = replace(relation, alike=typical_words(lesson, marks, background.frequencies))
    matcher = Matcher([relation], lexicon)
    seen, right, seeds = _seed_examples(matcher.score(marks.sample.analysis), marks, lesson.many_answers)
    examples, labels = _labelled_examples(lesson, matcher, labelled)
    if len(labels) < min(LEAST_LABELS, len(lesson.labels) / 2) and len(lesson.labels) >= LEAST_LABELS:
        raise HarvestError(
            f"Only {len(labels)} of the {len(lesson.labels):,} labelled matches of {lesson.name} are in this corpus. "
            f"Learn from the corpus that was labelled, or remove {lesson.name}.labels."
        )
    if len(labels) >= LEAST_LABELS:
        if len(labels) >= LABELS_TO_PRUNE and len(vouched := _vouched_for(relation, examples, labels)) < len(
            relation.patterns
        ):
            return with_weights(replace(relation, patterns=vouched), lesson, marks, background, labelled)
        useful = np.flatnonzero(np.full(len(right), not lesson.many_answers))
        weights, keys = _fit_labelled(seen[useful], right[useful], seeds[useful], examples, labels)
    elif right.any() and lesson.one_slot is not False:
        weights, keys = _fit_sparse(seen, right, seeds, matcher.score(background.analysis))
    else:
        return replace(relation, alike={})
    words = ChainMap(lexicon.lemma_spellings, marks.sample.words)
    return replace(
        relation, weights=name_weights(weights, keys, words, [pattern.text for pattern in relation.patterns])
    )
