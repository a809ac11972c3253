"""From a fit's scores to the chance that a match is right.

The chance is a logistic curve of the score. Seeds say only what is right, so they give no more than a guess at where
the curve passes one half. Each verdict says outright whether a match of its score is right, and moves the curve.
"""

from dataclasses import replace

import numpy as np
from scipy import optimize
from scipy.special import expit, log_expit, logit

from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.learning.table import quantile
from harvest.matching.matcher import SPAN_FLOOR
from harvest.matching.rivals import contest, outdone
from harvest.matching.spans import SCALE
from harvest.relations.relation import THRESHOLD, Relation

# The guess: a fit to 30 seeds scores an even chance at about EVEN, and higher if seeds that it never saw score high.
# More seeds let the fit see more true pairs among the others, which lowers all its scores.
EVEN, USUAL_SEEDS, BY_SEEDS, BY_MEDIAN, BY_ENRICHMENT = -0.2, 30, -0.6, 0.3, 0.7
EVEN_SPREAD, SLOPE, SLOPE_SPREAD = 0.8, 0.75, 0.2
WEAK_SEEDS, MARGIN, MOST_GROWTH = 0.15, 1.0, 2.5
LARGE, CAUTION = 30, 1.1  # a corpus of so many samples raises the guess by so much
LEAST_SCORE = -9.0
LENIENCE = float(logit(THRESHOLD))  # a match is listed from an even chance on
KEPT = LENIENCE - float(logit(SPAN_FLOOR))


def _enrichment(is_random: np.ndarray, scores: np.ndarray) -> float:
    """The logarithm of how much commoner good pairs are in the sample than in its random documents."""
    good, share = expit(2 * scores), max(is_random.mean(), 1e-3)
    return max(float(np.log((good.sum() + 1) / (good[is_random].sum() / share + 1))), 0)


def _guess(found: np.ndarray, is_random: np.ndarray, seeds: np.ndarray, worth: np.ndarray) -> float:
    """The score of an even chance, by the scores that were `found` in the sample and those of held-out seeds."""
    median = np.mean([quantile(seeds, worth, share) for share in (0.35, 0.45, 0.55, 0.65)])
    even = EVEN + BY_MEDIAN * median + BY_SEEDS * np.log(max(worth.sum(), 1) / USUAL_SEEDS)
    even += BY_ENRICHMENT * _enrichment(is_random, found) if len(found) else 0
    # Where little else scores like even the weak seeds, all that does is the relation.
    low, random = quantile(seeds, worth, WEAK_SEEDS) - MARGIN, found[is_random]
    is_apart = np.sum(random > low) <= MOST_GROWTH * np.sum(random > median - MARGIN / 4)
    return float(min(even, low) if is_apart and low > even - 4 * MARGIN else even)


def _caution(sample: Sample, median: float) -> float:
    """A large corpus is mostly about other things, so a match needs more, even if the seeds score low."""
    return float(min(-np.log(sample.share) / np.log(LARGE), 1) * (CAUTION - BY_MEDIAN * min(median, 0)))


def fit_curve(fit: Fit, sample: Sample) -> tuple[float, float]:
    """The slope of the log odds, and the score at which they are 0."""
    examples, words = fit.examples, sample.words
    rows, found = contest(fit.candidates.pairs, fit.scores, words, LEAST_SCORE)
    pairs = fit.candidates.pairs.take(rows)
    losses = outdone(np.concatenate([fit.known.pairs, pairs]), np.append(fit.held_out, fit.scores[rows]), words)
    scores, worth = fit.held_out - losses[: len(fit.known)], fit.worth * ~examples.is_verdict
    is_random = sample.is_random[sample.document_of(pairs["last"][:, 0])]
    worth = worth if worth.sum() >= 2 else fit.worth
    caution = _caution(sample, quantile(scores, worth, 0.5))
    guess = _guess(found, is_random, scores, worth) + caution
    slope = KEPT / (KEPT / SLOPE + caution)  # flatter, so that the same matches are kept to answer questions
    judged, signs = scores[examples.is_verdict], 2 * examples.right[examples.is_verdict] - 1

    def loss(curve: np.ndarray) -> float:
        prior = ((curve[0] - np.log(slope)) / SLOPE_SPREAD) ** 2 + ((curve[1] - guess) / EVEN_SPREAD) ** 2
        return float(prior / 2 - log_expit(signs * np.exp(curve[0]) * (judged - curve[1])).sum())

    log_slope, even = optimize.minimize(loss, np.array([np.log(slope), guess]), method="L-BFGS-B").x
    return float(np.exp(log_slope)), float(even)


def calibrate(fit: Fit, sample: Sample) -> Relation:
    """The relation with a bias and a scale that make a score the log odds of a match's confidence."""
    slope, even = fit_curve(fit, sample)
    bias = fit.relation.weights["bias"] - even + LENIENCE / slope
    return replace(fit.relation, weights={**fit.relation.weights, SCALE: round(slope, 3), "bias": round(bias, 3)})


def confidences(calibrated: Relation, fit: Fit) -> np.ndarray:
    """Of each of the fit's candidates, before its rivals count."""
    shift = calibrated.weights["bias"] - fit.relation.weights["bias"]
    return np.asarray(expit(calibrated.weights[SCALE] * (fit.scores + shift)))
