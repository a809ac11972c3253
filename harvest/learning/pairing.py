"""Fit the linear model that says whether a pair states its relation.

It learns from the seeds' own sentences, from labelled matches where a lesson has them, and otherwise from a random
background. The background holds true pairs too, so those that score like seeds are set aside and the model is fitted
again (two-step learning from positive and unlabelled examples; Liu, Dai, Li, Lee and Yu 2003).
"""

from collections import ChainMap, Counter
from dataclasses import replace

import numpy as np
from scipy.special import expit

from harvest.learning.candidates import question_words
from harvest.learning.regression import design, fit, name_weights
from harvest.learning.sample import Marks, Sample
from harvest.matching.matcher import Matcher, Scored
from harvest.matching.matches import tabulate
from harvest.matching.weights import NAMES
from harvest.relations.lesson import Lesson, label_key
from harvest.relations.relation import Relation
from harvest.text import notation as n

LEAST_LABELS = 30
MOST_BACKGROUND = 30_000  # pairs
TYPICAL_WORDS = 30
# With a few dozen seeds, these would only learn the seeds by heart.
PERSONAL = ("word", "cluster", "first_word", "tokens", "class", "sentence", "role_lead", "way")
SPARSE_PRIORS = {
    "bias": (-7.0, 3.0),
    "pattern.strength": (0.5, 0.3),
    "answer.cue.strength": (0.3, 0.3),
    "subject.cue.strength": (0.1, 0.2),
    "rarity": (0.5, 0.5),
    "subject.likeness": (2.0, 1.5),
    "answer.likeness": (2.0, 1.5),
    "context.likeness": (1.0, 1.0),
}
LABELLED_PRIORS = {
    "bias": (-2.0, 3.0),
    "pattern.strength": (0.6, 0.5),
    "subject.likeness": (0.0, 1.0),
    "answer.likeness": (0.0, 1.0),
}
SPARSE_SPREAD, LABELLED_SPREAD = 0.6, 0.5
SEED_WEIGHT = 3.0
LIKE_A_SEED = 0.4  # of a typical seed's score
DISTANT_SHARE = 0.5  # the weight of all seed sentences against that of all labels


def typical_words(lesson: Lesson, marks: Marks) -> dict[str, list[str]]:
    """The nouns for what the seeds' subjects are, the heads of their answers, and the words of the question."""
    symbols, lexicon, statements = marks.sample.symbols, marks.sample.lexicon, marks.statements
    subjects, answers = (
        symbols[symbols["ref"][marks.sample.view["symbol"][statements[:, column]]]] for column in (1, 2)
    )
    is_noun = np.isin(lexicon.entries["denotes"][subjects["entry"]], (n.PLACE, n.ORG, n.NAME)) & (
        subjects["kind"] != n.PERSON
    )
    classes = np.where(
        subjects["described"] > 0, subjects["described"], subjects["entry"] * (is_noun | (subjects["kind"] == n.NP))
    )
    classes *= lexicon.entries["flags"][classes] & n.VAGUE == 0
    heads = marks.answer_entries

    def commonest(entries: np.ndarray) -> list[str]:
        counts = Counter(
            entry for _, entry in sorted(set(zip(statements[:, 0].tolist(), entries.tolist(), strict=True))) if entry
        )
        return [lexicon.spellings[entry] for entry, _ in counts.most_common(TYPICAL_WORDS)]

    return {
        "subject": commonest(classes),
        "answer": commonest(heads * (answers["kind"] >= n.NP) * (answers["kind"] <= n.ORG)),
        "context": question_words(lesson, lexicon),
    }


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
    keys = map(label_key, *(matches[name].to_pylist() for name in ("document", "sentence", "mention", "object")))
    labels = np.array([lesson.labels.get(key, -1) for key in keys], np.int64)
    return scored[kept[labels >= 0]], labels[labels >= 0] == 1


def _fit_sparse(
    seen: Scored, right: np.ndarray, seeds: np.ndarray, background: Scored
) -> tuple[np.ndarray, np.ndarray]:
    count = len(background.pairs)
    background = background[np.random.default_rng(0).permutation(count)[:MOST_BACKGROUND]]
    unknown, ones = np.zeros(len(background.pairs)), np.ones(len(right))
    wrong = np.minimum(10 * _shares(seeds, ~right, ones), 1)
    support = np.concatenate([0.51 * _shares(seeds, right, ones) + 0.1 * wrong, unknown + 0.05])
    table = design([seen, background], np.array([name.rpartition(".")[2] not in PERSONAL for name in NAMES]), support)
    labels, scores, counted = np.concatenate([right, unknown]), ones, unknown + 1
    for _ in range(3):
        # Not every line that holds a seed states it, so its weight goes to the lines that seem to.
        importance = np.concatenate([SEED_WEIGHT * _shares(seeds, right, scores) + wrong, counted])
        weights = fit(table.matrix, labels, importance, SPARSE_PRIORS, SPARSE_SPREAD)
        everything = expit(table.matrix @ weights)
        scores = everything[: len(right)]
        best = np.zeros(seeds.max() + 1)
        np.maximum.at(best, seeds[right], scores[right])
        counted = counted * (everything[len(right) :] < LIKE_A_SEED * np.median(best[best > 0]))
    return weights, table.keys


def _fit_labelled(
    seen: Scored, right: np.ndarray, seeds: np.ndarray, labelled: Scored, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    distant = _shares(seeds, right, np.ones(len(right))) + _shares(seeds, ~right, np.ones(len(right)))
    distant *= min(DISTANT_SHARE * len(labels) / max(distant.sum(), 1), 0.5)
    importance = np.concatenate([distant, np.ones(len(labels))])
    table = design([seen, labelled], np.ones(len(NAMES), bool), importance * 0.51)
    return fit(table.matrix, np.concatenate([right, labels]), importance, LABELLED_PRIORS, LABELLED_SPREAD), table.keys


def with_weights(relation: Relation, lesson: Lesson, marks: Marks, background: Sample, labelled: Sample) -> Relation:
    """The relation with its model, or without one if its patterns' precision is all there is to go by."""
    lexicon = marks.sample.lexicon
    relation = replace(relation, alike=typical_words(lesson, marks))
    matcher = Matcher([relation], lexicon)
    seen, right, seeds = _seed_examples(matcher.score(marks.sample.analysis), marks, lesson.many_answers)
    examples, labels = _labelled_examples(lesson, matcher, labelled)
    if len(labels) >= LEAST_LABELS:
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
