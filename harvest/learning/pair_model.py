"""Learn which pairs of spans state a relation: from the seeds' statements against all other pairs, and from verdicts.

The other pairs hold true ones too, so the fit only ranks (Elkan and Noto 2008). Verdicts share its weights and have a
bias of their own.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from harvest.learning.examples import Examples, join
from harvest.learning.sample import Sample
from harvest.learning.table import Table, own_scores, shares
from harvest.matching.automaton import Automaton
from harvest.matching.span_features import describe_pairs
from harvest.matching.spans import PATTERN, Candidates, find_hits
from harvest.relations.pattern import Terms, show_pattern

MOST_OTHERS = 4000
OTHERS_WEIGHT = 10.0  # of all other pairs, against that of all seeds
HEAVIEST_OTHER = 0.5  # in a small corpus, one true pair that is no seed must not outweigh the seeds
RIVAL_WEIGHT = 1.0
VERDICT_WEIGHT = 1.0
REPEATS = 0.5
PRIORS = {
    "": (0.0, 0.4), "bias": (0.0, 5.0), "verdict": (1.5, 2.0), "pattern": (0.0, 0.7), "order": (0.0, 0.5),
    "subject": (0.7, 0.15), "answer": (0.7, 0.15), ".rivals": (-0.5, 0.3), "distance": (-0.3, 0.3), "route": (-0.5, 0.3),
    "verbs": (-0.2, 0.2), "marks": (-0.2, 0.2), "chunks": (-0.2, 0.2), "question": (1.0, 0.5),
    "question.nearby": (0.7, 0.5), ".vector": (0.0, 0.5), ".word": (0.0, 0.5),
}  # fmt: skip


@dataclass(frozen=True)
class PairFit:
    """`scores` are those of the examples, each from a fit without its group. `worth` is what each counted for."""

    weights: dict[str, float]
    scores: np.ndarray
    worth: np.ndarray


def overlaps(sample: Sample, pairs: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair with each known one of its sentence, and for each slot whether the two have much the same words."""
    rows, places = join(sample.sentence_of[pairs["last"][:, 0]], sample.sentence_of[known["last"][:, 0]])
    one, other, symbols = pairs.take(rows), known.take(places), sample.words["symbol"]
    shared = (one["first"] <= other["last"]) & (other["first"] <= one["last"])
    return rows, places, shared | (symbols[one["last"]] == symbols[other["last"]])


def _others(
    sample: Sample, candidates: Candidates, examples: Examples, worth: np.ndarray, guess: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Candidates that are no examples, with their weights and groups. Those that `guess` likes are drawn oftener."""
    rows, places, same = overlaps(sample, candidates.pairs, examples.pairs)
    is_free = ~np.isin(np.arange(len(candidates)), rows[same.all(1)])
    # What shares one slot with a right pair is seldom right too, unless it is in the same list.
    lists = sample.words["list"]
    own, other = lists[candidates.pairs["last"][rows]], lists[examples.pairs["last"][places]]
    same_list = (same | ((own == other) & (own > 0))).all(1)
    is_free[rows[same_list & examples.right[places]]] = False
    is_rival = same.any(1) & is_free[rows] & examples.right[places]
    rivals, sources = rows[is_rival], places[is_rival]
    liking = expit(guess) + 1e-9
    chances = np.minimum(MOST_OTHERS * (liking / liking.sum() + 1 / max(len(liking), 1)) / 2, 1)
    drawn = np.flatnonzero(is_free & (np.random.default_rng(0).random(len(chances)) < chances))
    weights = min(OTHERS_WEIGHT * worth.sum() / max(len(chances), 1), HEAVIEST_OTHER) / chances[drawn]
    rival_weights = RIVAL_WEIGHT * worth[sources] / np.sqrt(np.bincount(sources)[sources])
    groups = np.append(np.full(len(drawn), -1), examples.groups[sources])
    return np.append(drawn, rivals), np.append(weights, rival_weights), groups


def learn_pairs(
    sample: Sample, examples: Examples, known: Candidates, candidates: Candidates, patterns: list[Terms],
    asked: np.ndarray, worth: np.ndarray, guess: np.ndarray,
) -> PairFit:  # fmt: skip
    rows, weights, groups = _others(sample, candidates, examples, worth, guess)
    others = candidates[rows]
    both = Candidates(np.concatenate([known.pairs, others.pairs]), np.concatenate([known.routes, others.routes]))
    features = describe_pairs(both.pairs, both.routes, sample.words, asked)
    nothing = np.zeros(len(rows), bool)
    features.measures["verdict"] = np.append(examples.is_verdict, nothing)
    hits = find_hits(Automaton(patterns, sample.lexicon), both, sample.words)
    flags = (
        [PATTERN + show_pattern(terms) for terms in patterns],
        sparse.csr_matrix((np.ones(len(hits[0])), hits), (len(both), len(patterns))),
    )
    table = Table(features, np.arange(len(both)) < len(known), PRIORS, sample.lexicon, flags=flags)
    right, groups = np.append(examples.right, nothing), np.append(examples.groups, groups)
    importance = np.append(np.where(examples.is_verdict, VERDICT_WEIGHT, np.where(examples.right, worth, 0.5)), weights)
    fitted = table.fit(right, importance)
    scores = own_scores(table.held_out(right, importance, groups, fitted), groups)[: len(known)]
    named = table.named(fitted, sample.spellings)
    return PairFit(named, scores - named.pop("verdict") * examples.is_verdict, worth)


def worth_of(examples: Examples, liking: np.ndarray) -> np.ndarray:
    """Not every sentence that holds a seed states it, so a seed's weight goes to those that seem to."""
    liking = liking * examples.right
    best = np.zeros(len(examples.trust))
    np.maximum.at(best, examples.groups, liking)
    counts = np.bincount(examples.groups, liking, len(best)) / np.maximum(best, 1e-30)
    return np.asarray(
        shares(examples.groups, liking) * counts[examples.groups] ** REPEATS * examples.trust[examples.groups]
    )
