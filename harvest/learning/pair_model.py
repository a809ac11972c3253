"""Learn which pairs of spans state a relation: from the seeds' statements against all other pairs, and from verdicts.

The other pairs hold true ones too, so the fit only ranks (Elkan and Noto 2008). Verdicts share its weights. They have a
bias of their own, held nearly fixed, or it would explain away a run of wrong ones.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from harvest.learning.examples import Examples, as_pairs, join
from harvest.learning.sample import Sample
from harvest.learning.table import Table, own_scores, shares
from harvest.matching.routes import promise
from harvest.matching.spans import PATTERN, Candidates, PairModel

MOST_OTHERS = 4000
OTHERS_WEIGHT = 10.0  # of all other pairs, against that of all seeds
HEAVIEST_OTHER = 0.2  # in a small corpus, one true pair that is no seed must not outweigh the seeds
VERDICT_WEIGHT = 3.0
REPEATS = 0.5  # a seed that is stated n times counts n to this power
PRIORS = {
    "": (0.0, 0.55), "bias": (0.0, 5.0), "verdict": (0.5, 0.1), "pattern": (0.0, 0.5), "order": (0.0, 0.5),
    "subject": (1.0, 0.1), "answer": (1.0, 0.1), ".rivals": (-0.5, 0.3),
    ".gender": (0.0, 0.8), ".head": (0.0, 0.3), ".ending": (0.0, 0.3), ".rarity": (0.0, 0.3),
    "distance": (-0.3, 0.3), "route": (-0.4, 0.3), "verbs": (-0.2, 0.2), "marks": (-0.2, 0.2), "chunks": (-0.2, 0.2),
    "conjunctions": (-0.5, 0.3), "prepositions": (-0.1, 0.2), "ends_loosely": (-0.3, 0.4),
    "question": (1.0, 0.5), "question.nearby": (0.4, 0.5), ".question": (0.0, 0.7), ".vector": (0.0, 0.45),
    "one_list": (-1.5, 0.7), "one_chunk": (-0.5, 0.7), "one_head": (-1.0, 0.7),
    ".possessive": (-0.7, 0.7), ".continued": (-0.3, 0.4), ".in_phrase": (-0.3, 0.4), ".opens_clause": (-0.7, 0.4),
}  # fmt: skip


def overlaps(sample: Sample, pairs: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair with each known one of its sentence, and for each slot whether the two have much the same words."""
    rows, places = join(sample.sentence_of[pairs["last"][:, 0]], sample.sentence_of[known["last"][:, 0]])
    one, other, symbols = pairs.take(rows), known.take(places), sample.words["symbol"]
    shared = (one["first"] <= other["last"]) & (other["first"] <= one["last"])
    return rows, places, shared | (symbols[one["last"]] == symbols[other["last"]])


def _others(
    sample: Sample, candidates: Candidates, examples: Examples, worth: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Candidates that are no examples, with their weights and groups. Those of more `promise` are drawn oftener."""
    rows, places, same = overlaps(sample, candidates.pairs, examples.pairs)
    is_free = ~np.isin(np.arange(len(candidates)), rows[same.all(1)])
    # What shares one slot with a right pair is seldom right too, unless it is in the same list.
    lists = sample.words["list"]
    own, other = lists[candidates.pairs["last"][rows]], lists[examples.pairs["last"][places]]
    same_list = (same | ((own == other) & (own > 0))).all(1)
    is_free[rows[same_list & examples.right[places]]] = False
    is_rival = same.any(1) & is_free[rows] & examples.right[places]
    rivals, sources = rows[is_rival], places[is_rival]
    # Nor is a right pair the other way round.
    turned = as_pairs(examples.pairs["first"][:, ::-1], examples.pairs["last"][:, ::-1])
    rows, places, same = overlaps(sample, candidates.pairs, turned)
    is_rival = same.all(1) & is_free[rows] & examples.right[places]
    rivals, sources = np.append(rivals, rows[is_rival]), np.append(sources, places[is_rival])
    liking = expit(promise(candidates.pairs)) + 1e-9
    chances = np.minimum(MOST_OTHERS * (liking / liking.sum() + 1 / max(len(liking), 1)) / 2, 1)
    drawn = np.flatnonzero(is_free & (np.random.default_rng(0).random(len(chances)) < chances))
    weights = min(OTHERS_WEIGHT * worth.sum() / max(len(chances), 1), HEAVIEST_OTHER) / chances[drawn]
    rival_weights = worth[sources] / np.sqrt(np.bincount(sources)[sources])
    groups = np.append(np.full(len(drawn), -1), examples.groups[sources])
    return np.append(drawn, rivals), np.append(weights, rival_weights), groups


def learn_pairs(
    sample: Sample, examples: Examples, known: Candidates, worth: np.ndarray, candidates: Candidates, model: PairModel
) -> tuple[dict[str, float], np.ndarray]:
    """Weights for the model, and the score of each example from a fit without its group."""
    rows, weights, groups = _others(sample, candidates, examples, worth)
    others, nothing = candidates[rows], np.zeros(len(rows), bool)
    both = Candidates(np.concatenate([known.pairs, others.pairs]), np.concatenate([known.routes, others.routes]))
    features, hits = model.describe(both, sample.words)
    features.measures["verdict"] = np.append(examples.is_verdict, nothing)
    names = [PATTERN + pattern.text for pattern in model.relation.patterns]
    flags = names, sparse.csr_matrix((np.ones(len(hits[0])), hits), (len(both), len(names)))
    table = Table(features, np.arange(len(both)) < len(known), PRIORS, sample.lexicon, flags=flags)
    right, groups = np.append(examples.right, nothing), np.append(examples.groups, groups)
    importance = np.append(np.where(examples.is_verdict, VERDICT_WEIGHT, np.where(examples.right, worth, 0.5)), weights)
    fitted = table.fit(right, importance)
    scores = own_scores(table.held_out(right, importance, groups, fitted), groups)[: len(known)]
    named = table.named(fitted, sample.spellings)
    return named, scores - named.pop("verdict") * examples.is_verdict


def worth_of(examples: Examples, liking: np.ndarray) -> np.ndarray:
    """Not every sentence that holds a seed states it, so a seed's weight goes to those that seem to."""
    liking = liking * examples.right
    best = np.zeros(examples.count)
    np.maximum.at(best, examples.groups, liking)
    counts = np.bincount(examples.groups, liking, len(best)) / np.maximum(best, 1e-30)
    return np.asarray(shares(examples.groups, liking) * counts[examples.groups] ** REPEATS)
