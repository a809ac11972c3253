"""Teach a shipped relation more. It keeps its patterns, and labels move its weights from where they are."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator
from scipy.special import logit

from harvest.learning.regression import design, most_likely, name_weights
from harvest.learning.sample import Sample
from harvest.matching.matcher import Matcher
from harvest.matching.matches import tabulate
from harvest.matching.weights import NAMES
from harvest.relations.lesson import Lesson
from harvest.relations.relation import THRESHOLD, Pattern, Relation, shipped_relations

SPREAD = 0.15  # how far a weight is expected to move: thousands of labels put it where it is
UNTRIED = 0.5  # the precision of a newly written pattern


def builds_on(lesson: Lesson) -> Relation | None:
    """The shipped relation whose matches the lesson's labels are about, if any."""
    return next((r for r in shipped_relations() if r.name == lesson.name), None) if lesson.labels else None


def refit_shipped(shipped: Relation, lesson: Lesson, sample: Sample) -> Relation:
    known = {pattern.text for pattern in shipped.patterns}
    patterns = (*shipped.patterns, *(Pattern(text, UNTRIED) for text in lesson.patterns if text not in known))
    relation = replace(
        shipped, patterns=patterns, wordings=lesson.wordings, backward=lesson.backward, **lesson.declared
    )
    matcher = Matcher([relation], sample.lexicon)
    scored = matcher.score(sample.analysis)
    matches, kept = tabulate(scored, matcher, sample.analysis, sample.documents)
    verdicts = lesson.labels.verdicts(matches)
    scored, right = scored[kept[verdicts >= 0]], verdicts[verdicts >= 0]
    is_listed = scored.confidence >= THRESHOLD
    precision = round(float(right[is_listed].mean()), 2) if is_listed.any() else None
    report = {"seeds": [], "verdicts": len(right), "precision": precision, "yield": int(is_listed.sum())}
    if not len(right):
        return replace(relation, report=report)
    table = design([scored], np.ones(len(NAMES), bool), np.ones(len(right)))
    # The last column holds the shipped scores, and its weight stays 1.
    matrix = sparse.hstack([table.matrix, logit(scored.confidence.clip(1e-4, 1 - 1e-4))[:, None]], "csr")
    means, deviations = np.zeros(matrix.shape[1]), np.full(matrix.shape[1], SPREAD)
    means[-1], deviations[-1] = 1, 1e-9
    moves = most_likely(aslinearoperator(matrix), right, np.ones(len(right)), means, deviations)[:-1]
    named = name_weights(moves, table.keys, sample.spellings, [pattern.text for pattern in patterns])
    moved = {name: round(relation.weights.get(name, 0) + move, 2) for name, move in named.items()}
    return replace(relation, weights={**relation.weights, **moved}, report=report)
