"""New seeds from what a fit is sure of (Brin 1998).

A model that is taught its own matches only drifts. So a new seed teaches through its other sentences: the slots learn
from each mention of its subject and answer, and the routes from each other place that holds both.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harvest.learning.examples import Examples, find_examples
from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.learning.table import quantile
from harvest.matching.span_matches import cut_words, slot_words
from harvest.matching.spans import winners
from harvest.relations.lesson import Seed

ROUNDS = 0
SURE = 0.6  # the share of held-out seeds that a match must outscore
MOST_SEEDS = 200
TRUST = 0.3


def with_new_seeds(
    fit: Fit, sample: Sample, seeds: Sequence[Seed], judged: np.ndarray, verdicts: np.ndarray
) -> tuple[Examples, np.ndarray]:
    """The examples with those of new seeds, and which of their pairs are the matches that gave those seeds."""
    words, least = sample.words, quantile(fit.held_out, fit.worth * fit.examples.is_given, SURE)
    rows = np.flatnonzero(fit.scores > least)
    rows = rows[winners(fit.candidates.pairs.take(rows), fit.scores[rows], words)]
    sure = fit.candidates.pairs.take(rows[np.argsort(-fit.scores[rows], kind="stable")])
    texts = zip(*(cut_words(words, *slot_words(words, sure, side)).to_pylist() for side in range(2)), strict=True)
    given = {(seed.subject.casefold(), answer.casefold()) for seed in seeds for answer in (*seed.answers, *seed.wrong)}
    found = {(subject.casefold(), answer.casefold()): Seed(subject, (answer,)) for subject, answer in texts}
    new = [seed for key, seed in found.items() if key not in given][:MOST_SEEDS]
    examples = find_examples(sample, [*seeds, *new], judged, verdicts)
    examples.trust[len(seeds) : len(seeds) + len(new)] = TRUST
    places = np.array([1 << 32, 1])
    return replace(examples), np.isin(examples.pairs["last"] @ places, sure["last"] @ places) & ~examples.is_given
