"""Fit the weights of all shipped relations to their labelled matches.

A doubtful pronoun or a headline misleads every relation alike. So those features are first fitted on all labels
together, and each relation's own fit starts from there (a two-level prior, as in Finkel and Manning 2009).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harvest.learning.regression import Design, design, fit, name_weights
from harvest.library.examples import Examples
from harvest.matching.features import MEASURES
from harvest.matching.weights import NAME_NUMBERS, NAME_SHIFT, NAMES
from harvest.relations.relation import Relation
from harvest.text.model import Lexicon

SHARED = (
    *(f"{slot}.{name}" for slot in ("subject", "answer") for name in ("way", "oddity", "closer", "role_lead")),
    *("subject.lone_word", "subject.name_tokens", "subject.member", "answer.member", "subject.after", "subject.before"),
    *("sentence", "sentence.length", "sentence.end", "sentence.capitals", "sentence.voice"),
    *("doubted", "names_between", "verbs_between", "commas_between"),
)
PRIORS = {
    "bias": (-1.0, 3.0),
    "pattern.strength": (0.3, 0.4),
    "subject.likeness": (0.0, 1.0),
    "answer.likeness": (0.0, 1.0),
}
SPREAD, SHARED_SPREAD, SHARED_PART = 0.5, 0.3, 0.5
LEAST_SUPPORT = 2  # examples that must have a feature
FOLDS = 5


def _weights(table: Design, examples: Examples, used: np.ndarray, relations: int) -> np.ndarray:
    """A row of weights for each relation, fitted on the examples that are `used`."""
    is_shared = np.isin(table.keys >> NAME_SHIFT, [NAME_NUMBERS[name] for name in SHARED])
    measures, features = np.ones(len(MEASURES), bool), slice(len(MEASURES), None)
    pooled = fit(table.matrix[:, np.append(measures, is_shared)], examples.verdicts, 1.0 * used, PRIORS, SHARED_SPREAD)
    weights = np.zeros((relations, table.matrix.shape[1]))
    weights[:, np.append(~measures, is_shared)] = SHARED_PART * pooled[features]
    for number, row in enumerate(weights):
        own = used & (examples.relations == number)
        seen = np.append(measures, is_shared | (table.matrix[own].getnnz(0)[features] >= LEAST_SUPPORT))
        row[seen] = fit(table.matrix[:, seen], examples.verdicts, 1.0 * own, PRIORS, SPREAD, row[seen][features])
    return weights


def _design(examples: Examples) -> Design:
    return design([examples.scored], np.ones(len(NAMES), bool), np.full(len(examples.verdicts), 1 / LEAST_SUPPORT))


def with_fitted_weights(relations: Sequence[Relation], examples: Examples, lexicon: Lexicon) -> list[Relation]:
    table, patterns = _design(examples), [pattern.text for relation in relations for pattern in relation.patterns]
    weights = _weights(table, examples, np.ones(len(examples.verdicts), bool), len(relations))
    return [
        replace(relation, weights=name_weights(row, table.keys, lexicon.lemma_spellings, patterns))
        for relation, row in zip(relations, weights, strict=True)
    ]


def held_out_log_odds(examples: Examples, relations: int) -> np.ndarray:
    """Each example's score under weights that were fitted without its document."""
    table, odds = _design(examples), np.zeros(len(examples.verdicts))
    folds = examples.matches["document"].combine_chunks().dictionary_encode().indices.to_numpy() % FOLDS
    for fold in range(FOLDS):
        rows = np.flatnonzero(folds == fold)
        scores = table.matrix[rows] @ _weights(table, examples, folds != fold, relations).T
        odds[rows] = scores[np.arange(len(rows)), examples.relations[rows]]
    return odds
