"""The figures by which a person judges a learned relation and its patterns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from harvest.learning.calibration import LENIENCE, confidences
from harvest.learning.fitting import Fit
from harvest.learning.sample import Sample
from harvest.matching.spans import PATTERN, Hits, PairModel
from harvest.relations.lesson import Seed
from harvest.relations.relation import THRESHOLD, Pattern, Relation

SHOWN_SEEDS = 3
PRIOR_WEIGHT = 0.5  # a pattern with few matches is not credited with all their confidence


def _without_twins(relation: Relation, hits: Hits) -> Relation:
    """Of patterns that match the very same pairs, the one with fewest gaps takes over the others' weights."""
    rows, numbers = hits
    lots = np.random.default_rng(0).random(rows.max(initial=0) + 1)
    twins = defaultdict[float | str, list[Pattern]](list)
    for pattern, mark in zip(relation.patterns, np.bincount(numbers, lots[rows], len(relation.patterns)), strict=True):
        twins[mark if mark and pattern.origin != "any" else pattern.text].append(pattern)
    weights, kept = dict(relation.weights), []
    for patterns in twins.values():
        first = min(patterns, key=lambda pattern: (pattern.text.count("*"), len(pattern.text)))
        weight = round(sum(weights.pop(PATTERN + pattern.text, 0) for pattern in patterns), 3)
        weights |= {PATTERN + first.text: weight} if weight else {}
        kept.append(first)
    return replace(relation, patterns=tuple(kept), weights=weights)


def with_pattern_figures(relation: Relation, fit: Fit, sample: Sample, seeds: Sequence[Seed]) -> Relation:
    """A pattern's precision is the mean confidence of its pairs. One with no weight and a single seed is dropped."""
    examples, count, (rows, numbers) = fit.examples, len(relation.patterns), fit.hits
    matched = np.bincount(numbers, minlength=count)
    precisions = np.bincount(numbers, confidences(relation, fit)[rows], count) / (matched + PRIOR_WEIGHT)
    lines = max(len(sample.analysis.lines), 1)
    rows, numbers = PairModel(relation, sample.lexicon).find_hits(fit.known, sample.words)
    patterns = []
    for number, pattern in enumerate(relation.patterns):
        own = rows[numbers == number]
        right, wrong = (np.unique(examples.groups[own[examples.right[own] == side]]) for side in (True, False))
        shown = "; ".join(seeds[seed].subject for seed in right[right < len(seeds)][:SHOWN_SEEDS].tolist())
        precision, background = round(float(precisions[number]), 3), round(1e6 * int(matched[number]) / lines)
        patterns.append(
            replace(
                pattern, precision=precision, right=len(right), wrong=len(wrong), background=background, seeds=shown
            )
        )
    relation = _without_twins(replace(relation, patterns=tuple(patterns)), fit.hits)
    kept = (p for p in relation.patterns if PATTERN + p.text in relation.weights or p.origin == "any" or p.right > 1)
    return replace(relation, patterns=tuple(sorted(kept, key=lambda p: (-p.right * p.precision, p.text))))


def figures(matches: np.ndarray) -> dict[str, Any]:
    """The estimated precision and the number of the matches that are sure enough to list."""
    listed = matches["confidence"][matches["confidence"] >= THRESHOLD]
    precision = round(float(expit(logit(listed) - LENIENCE).mean()), 2) if len(listed) else None
    return {"precision": precision, "yield": len(listed)}
