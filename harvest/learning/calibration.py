"""From a fit's scores to the chance that a match is right.

The chance is a logistic curve of the score, whose slope and shift are fitted on scores that were held out. A verdict
says outright whether a match of its score is right. Seeds say less: they are a sample of the right matches, so their
scores must be spread as those of all matches are when each is weighed by its chance (Ward and others 2009). That shows
where the curve levels off only faintly, so a prior says how sure the matches are that score like the best seeds.
"""

from dataclasses import replace

import numpy as np
from scipy import optimize
from scipy.special import log_expit, logit, logsumexp

from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.learning.table import quantile
from harvest.matching.spans import winners
from harvest.relations.relation import THRESHOLD, Relation

BEST_SEEDS = 0.75  # the share of seeds that score under the best ones
BEST_ODDS, BEST_SPREAD = 0.9, 0.5  # log odds
SLOPE, SLOPE_SPREAD = 1.0, 0.25
LISTED_FROM = 0.5  # the chance from which a match is listed
LENIENCE = float(logit(THRESHOLD) - logit(LISTED_FROM))
BINS = 200


def fit_curve(fit: Fit, sample: Sample) -> tuple[float, float]:
    """The slope and the shift that make log odds of a score."""
    examples, scores = fit.examples, fit.held_out
    rows = np.flatnonzero(np.isfinite(fit.scores))
    found = fit.scores[rows[winners(fit.candidates.pairs.take(rows), fit.scores[rows], sample.words)]]
    worth = fit.worth * examples.is_given * ~examples.is_verdict
    best = quantile(scores, worth if worth.any() else fit.worth, BEST_SEEDS)
    counts, edges = np.histogram(np.append(found, best).clip(best - 12), BINS)
    worth = worth * (scores > best - 12)
    judged, signs = scores[examples.is_verdict] - best, 2 * examples.right[examples.is_verdict] - 1

    def loss(curve: np.ndarray) -> float:
        slope, odds = np.exp(curve[0]), curve[1]
        right = logsumexp(log_expit(slope * ((edges[1:] + edges[:-1]) / 2 - best) + odds), b=counts)
        of_seeds = worth @ (log_expit(slope * (scores - best) + odds) - right)
        of_verdicts = log_expit(signs * (slope * judged + odds)).sum()
        prior = ((curve[0] - np.log(SLOPE)) / SLOPE_SPREAD) ** 2 + ((odds - BEST_ODDS) / BEST_SPREAD) ** 2
        return float(prior / 2 - of_seeds - of_verdicts)

    log_slope, odds = optimize.minimize(loss, np.array([0, BEST_ODDS]), method="L-BFGS-B").x
    return float(np.exp(log_slope)), float(odds - np.exp(log_slope) * best)


def calibrate(fit: Fit, sample: Sample) -> Relation:
    """The relation with weights whose sum is the log odds of a match's confidence."""
    slope, shift = fit_curve(fit, sample)
    weights = {name: w if "_span." in name else round(slope * w, 3) for name, w in fit.relation.weights.items()}
    return replace(fit.relation, weights=weights | {"bias": round(weights["bias"] + shift + LENIENCE, 3)})
