"""Learn which spans can fill a slot, from every mention of the seeds against random spans of the sample."""

from dataclasses import dataclass

import numpy as np

from harvest.learning.examples import PLACES, Examples, join
from harvest.learning.regression import SMALLEST_WEIGHT
from harvest.learning.sample import Sample
from harvest.learning.table import Table, own_scores, quantile
from harvest.matching.slots import USUAL, describe_spans, spans_ending
from harvest.matching.words import NEVER

MOST_MENTIONS = 12  # of one seed, besides those in its statements
RANDOM_ENDS = 2000
RANDOM_WEIGHT = 25.0  # of all random spans, against that of all seeds
HEAVIEST_RANDOM = 0.3
MENTION_WEIGHT, MISS_WEIGHT = 1.0, 0.7  # of a seed's other mentions together, and of each span that just misses it
NEAR = 3  # words between the ends of a span and of one that just misses it
DAMPING, HIGHEST_FLOOR = 0.7, -3.5
MISSED, SLACK = 0.07, 0.5  # a span is looked at unless it scores this far below all but so many held-out seeds
PRIORS = {
    **{feature: (weight, 0.7) for feature, weight in USUAL.items()},
    "": (0.0, 0.5), "bias": (0.0, 5.0), "rarity": (0.0, 0.5), "vector": (0.0, 1.0), "class_vector": (0.0, 1.0),
    "usage": (0.0, 1.7), "word": (0.0, 1.0), "ending": (0.0, 0.7), "kind": (0.0, 1.0), "shape": (0.0, 0.7),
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


def _near_misses(sample: Sample, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Other spans that end inside one of these or a little after it, and which one each of them overlaps."""
    sources, lasts = np.nonzero(np.arange(-NEAR, NEAR + 1) + spans[:, 1:] >= spans[:, :1])
    lasts = np.minimum(spans[sources, 1] + lasts - NEAR, len(sample.words.records) - 1)
    kept = (sample.words["closes"][lasts] != NEVER) & (
        sample.sentence_of[lasts] == sample.sentence_of[spans[sources, 1]]
    )
    others = spans_ending(sample.words, np.unique(lasts[kept]))
    rows, places = join(others[:, 1], lasts[kept])
    others, sources = others[rows], sources[kept][places]
    is_miss = (others[:, 0] <= spans[sources, 1]) & ~np.isin(others @ PLACES, spans @ PLACES)
    return others[is_miss], sources[is_miss]


def _by_filler(groups: np.ndarray, fillers: np.ndarray) -> np.ndarray:
    """Seeds with the same words in the slot are held out together, so that each is scored as a new filler would be."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.unique(fillers[firsts], return_inverse=True)[1][numbers]


def learn_slot(sample: Sample, examples: Examples, side: int, worth: np.ndarray) -> SlotModel:
    """`worth` is the weight of each of the examples' pairs as a right one."""
    words, stated = sample.words, np.stack([examples.pairs[end][:, side] for end in ("first", "last")], 1)
    mentions = _some_mentions(examples.mentions[side], stated[:, 1])
    ends = np.flatnonzero((words["closes"] != NEVER) & (words["symbol"] > 0))
    random = spans_ending(words, np.sort(np.random.default_rng(0).choice(ends, min(RANDOM_ENDS, len(ends)), False)))
    random = random[~np.isin(random[:, 1], np.append(examples.mentions[side]["last"], stated[worth > 0, 1]))]
    known = np.concatenate([stated, np.stack([mentions["first"], mentions["last"]], 1)])
    misses, sources = _near_misses(sample, stated)
    features, heads = describe_spans(words, np.concatenate([known, misses, random]), sample.lexicon)

    counts = np.bincount(mentions["seed"])[mentions["seed"]]
    positive = np.append(worth, MENTION_WEIGHT / (counts + 1))
    # Seeds that share an answer say little more than one of them does.
    alike = np.unique(words["word"][heads[: len(known)]], return_inverse=True)[1]
    positive /= np.maximum(np.bincount(alike, positive) / (1 + MENTION_WEIGHT), 1)[alike] ** DAMPING
    groups = _by_filler(np.append(examples.groups, mentions["seed"]), words["word"][known] @ PLACES)
    each_random = min(RANDOM_WEIGHT * positive.sum() / max(len(random), 1), HEAVIEST_RANDOM)
    importance = np.concatenate([positive, MISS_WEIGHT * positive[sources], np.full(len(random), each_random)])
    groups, right = (
        np.concatenate([groups, groups[sources], np.full(len(random), -1)]),
        np.arange(len(heads)) < len(known),
    )

    usage = {"usage": sample.usage.vectors[sample.usage.rows(words["word"][heads])]}
    table = Table(features, right, PRIORS, sample.lexicon, usage)
    weights = table.fit(right, importance)
    held_out = own_scores(table.held_out(right, importance, groups, weights), groups)
    # Matching gives a word the score of the best span that ends at it, so an example must have that too.
    scores, ends_alike = held_out[: len(stated)].copy(), np.flatnonzero(misses[:, 1] == stated[sources, 1])
    np.maximum.at(scores, sources[ends_alike], held_out[len(known) + ends_alike])
    floor = min(quantile(scores, worth, MISSED) - SLACK, HIGHEST_FLOOR)
    return SlotModel(_with_usage(table.named(weights, sample.spellings), sample), round(floor, 2), scores)
