"""Learn which spans can fill a slot, from every mention of the seeds against random spans of the sample."""

from dataclasses import dataclass

import numpy as np

from harvest.learning.examples import Examples
from harvest.learning.regression import SMALLEST_WEIGHT
from harvest.learning.sample import Sample
from harvest.learning.table import Table, own_scores, quantile
from harvest.matching.slots import USUAL, describe_spans, spans_ending
from harvest.matching.words import NEVER

MOST_MENTIONS = 12  # of one seed, besides those in its statements
RANDOM_ENDS = 2000
RANDOM_WEIGHT = 10.0  # of all random spans, against that of all seeds
HEAVIEST_RANDOM = 0.3
MENTION_WEIGHT, SEED_WEIGHT = 1.0, 1.0
DAMPING, MOST_WEIGHT, HIGHEST_FLOOR = 0.7, 1000.0, -2.5
MISSED, SLACK = 0.07, 0.5  # a span is looked at unless it scores this far below all but so many held-out seeds
PRIORS = {
    **{feature: (weight, 0.7) for feature, weight in USUAL.items()},
    "": (0.0, 0.5), "bias": (0.0, 5.0), "rarity": (0.0, 0.5), "vector": (0.0, 1.0), "class_vector": (0.0, 1.0),
    "usage": (0.0, 1.0), "word": (0.0, 1.0), "ending": (0.0, 0.7), "kind": (0.0, 1.0), "shape": (0.0, 0.7),
    "gender": (0.0, 1.0), "term": (0.0, 2.0), "before": (0.0, 0.5), "after": (0.0, 0.5), "role": (0.0, 0.2),
}  # fmt: skip


@dataclass(frozen=True)
class SlotModel:
    """`scores` are those of the examples' spans. That of a right one comes from a fit without its seed."""

    weights: dict[str, float]
    floor: float
    scores: np.ndarray


def _some_mentions(mentions: np.ndarray, stated: np.ndarray) -> np.ndarray:
    mentions = np.random.default_rng(0).permutation(mentions[mentions["is_clean"] & ~np.isin(mentions["last"], stated)])
    mentions = mentions[np.argsort(mentions["seed"], kind="stable")]
    return mentions[np.arange(len(mentions)) - np.searchsorted(mentions["seed"], mentions["seed"]) < MOST_MENTIONS]


def _with_usage(weights: dict[str, float], sample: Sample) -> dict[str, float]:
    """The usage of a word is known only here, so what it is worth goes into the word's own weight."""
    usage, spellings = sample.usage, sample.spellings
    worth = usage.vectors[:-1] @ np.array([weights.pop(f"usage#{k}") for k in range(usage.vectors.shape[1])])
    for row in np.flatnonzero(np.abs(worth) >= 5 * SMALLEST_WEIGHT).tolist():
        if spelt := spellings.get(int(usage.words[row])):
            weights[f"word={spelt}"] = round(weights.get(f"word={spelt}", 0) + float(worth[row]), 2)
    return weights


def learn_slot(sample: Sample, examples: Examples, side: int, worth: np.ndarray) -> SlotModel:
    """`worth` is the weight of each of the examples' pairs as a right one."""
    words, pairs = sample.words, examples.pairs
    mentions = _some_mentions(examples.mentions[side], pairs["last"][:, side])
    ends = np.flatnonzero((words["closes"] != NEVER) & (words["symbol"] > 0))
    random = spans_ending(words, np.sort(np.random.default_rng(0).permutation(ends)[:RANDOM_ENDS]))
    random = random[~np.isin(random[:, 1], examples.mentions[side]["last"])]
    known = np.concatenate([
        np.stack([pairs["first"][:, side], pairs["last"][:, side]], 1), np.stack([mentions["first"], mentions["last"]], 1)
    ])  # fmt: skip
    counts = np.bincount(mentions["seed"])[mentions["seed"]]
    positive = np.append(SEED_WEIGHT * worth, MENTION_WEIGHT * examples.trust[mentions["seed"]] / (counts + 1))
    features, heads = describe_spans(words, np.concatenate([known, random]), sample.lexicon)
    # Seeds that share an answer say little more than one of them does, and are held out together.
    groups = np.unique(words["word"][heads[: len(known)]], return_inverse=True)[1]
    positive /= np.maximum(np.bincount(groups, positive) / (SEED_WEIGHT + MENTION_WEIGHT), 1)[groups] ** DAMPING
    positive *= min(MOST_WEIGHT / positive.sum(), 1)
    importance = np.append(
        positive, np.full(len(random), min(RANDOM_WEIGHT * positive.sum() / max(len(random), 1), HEAVIEST_RANDOM))
    )
    groups = np.append(groups, np.full(len(random), -1))
    usage = {"usage": sample.usage.vectors[sample.usage.rows(words["word"][heads])]}
    table = Table(features, groups >= 0, PRIORS, sample.lexicon, usage)
    weights = table.fit(groups >= 0, importance)
    scores = own_scores(table.held_out(groups >= 0, importance, groups, weights), groups)[: len(pairs)]
    floor = min(quantile(scores, worth * examples.is_given, MISSED) - SLACK, HIGHEST_FLOOR)
    return SlotModel(_with_usage(table.named(weights, sample.spellings), sample), round(float(floor), 2), scores)
