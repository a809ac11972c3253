"""The figures by which a person judges a learned relation and its patterns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from harvest.learning.calibration import LENIENCE
from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.matching.spans import PATTERN, PairModel, find_hits
from harvest.relations.lesson import Seed
from harvest.relations.relation import THRESHOLD, Relation
from harvest.text import notation as n

SHOWN_SEEDS = 3
PRIOR_WEIGHT = 0.5  # a pattern with few matches is not credited with all their confidence


def with_pattern_figures(relation: Relation, fit: Fit, sample: Sample, seeds: Sequence[Seed]) -> Relation:
    """A pattern's precision is the mean confidence of the pairs that it matches. Those with no weight are dropped."""
    model, words, examples, count = (
        PairModel(relation, sample.lexicon),
        sample.words,
        fit.examples,
        len(relation.patterns),
    )
    rows, patterns = find_hits(model.automaton, fit.candidates, words)
    confidence = expit(model.log_odds(fit.candidates, words)[0])
    matched = np.bincount(patterns, minlength=count)
    precisions = np.bincount(patterns, confidence[rows], count) / (matched + PRIOR_WEIGHT)
    lines = max(np.count_nonzero(sample.analysis.view["kind"] == n.BOUNDARY), 1)
    rows, patterns = find_hits(model.automaton, fit.known, words)
    kept = []
    for number, pattern in enumerate(relation.patterns):
        if PATTERN + pattern.text in relation.weights or pattern.origin == "any":
            own = rows[(patterns == number) & examples.is_given[rows]]
            right, wrong = (np.unique(examples.groups[own[examples.right[own] == side]]) for side in (True, False))
            shown = "; ".join(seeds[seed].subject for seed in right[right < len(seeds)][:SHOWN_SEEDS].tolist())
            precision, background = round(float(precisions[number]), 3), round(1e6 * int(matched[number]) / lines)
            kept.append(
                replace(
                    pattern, precision=precision, right=len(right), wrong=len(wrong), background=background, seeds=shown
                )
            )
    return replace(
        relation, patterns=tuple(sorted(kept, key=lambda pattern: (-pattern.right * pattern.precision, pattern.text)))
    )


def figures(number: int, relation: Relation, matches: np.ndarray, fit: Fit) -> dict[str, Any]:
    """Of one round: its seeds, and the precision and number of the sample's matches that are sure enough to list."""
    examples, listed = fit.examples, matches["confidence"][matches["confidence"] >= THRESHOLD]
    return {
        "round": number,
        "seeds": len(examples.trust) - int(examples.is_verdict.sum()),
        "stated": len(np.unique(examples.groups[examples.right & ~examples.is_verdict])),
        "patterns": len(relation.patterns),
        "precision": round(float(expit(logit(listed) - LENIENCE).mean()), 2) if len(listed) else None,
        "yield": len(listed),
    }
