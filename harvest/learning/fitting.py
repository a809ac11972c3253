"""One fit of a relation to its examples: slot models, patterns, and the model over pairs."""

import re
from dataclasses import dataclass, replace

import numpy as np

from harvest.learning.examples import Examples
from harvest.learning.pair_model import learn_pairs, worth_of
from harvest.learning.sample import Sample
from harvest.learning.slot_model import learn_slot
from harvest.learning.suffixes import ANY_ROUTE, mine_patterns, route_terms
from harvest.learning.table import quantile
from harvest.matching.routes import distances, lay_out, pair_up, promise, trace
from harvest.matching.slots import SIDES, Slots
from harvest.matching.spans import Candidates, PairModel
from harvest.relations.pattern import show_pattern
from harvest.relations.relation import STATUSES, Pattern, Relation
from harvest.text import notation as n
from harvest.text.model import Lexicon

MOST_PATTERNS = 120
LEAST_WORTH = 0.1  # of a statement, for its route to be mined and its status to count
MISSED, SLACK = 0.05, 0.5  # a pair is looked at unless it promises this much less than all but so many seeds
PAIRS_PER_SENTENCE, ENOUGH_PAIRS = 4, 40_000


@dataclass(frozen=True)
class Fit:
    """A relation, and its scores for the sample's candidates and, held out, for the examples' pairs (`known`).

    `hits` has each candidate with each pattern that it matches.
    """

    relation: Relation
    candidates: Candidates
    hits: tuple[np.ndarray, np.ndarray]
    scores: np.ndarray
    examples: Examples
    known: Candidates
    held_out: np.ndarray
    worth: np.ndarray


def question_words(relation: Relation, lexicon: Lexicon) -> list[str]:
    """The nouns and verbs of the relation's name and first wording."""
    words = re.findall(r"[a-z]+", f"{relation.name} {re.sub('<[A-Z]+>', '', relation.wordings[0])}".lower())
    content = (n.VERB, n.PARTICIPLE, n.GERUND, n.NP, n.MORE_NP, n.NAME, n.ADJ)
    return [word for word in dict.fromkeys(words) if lexicon.entries[lexicon.entry(word)]["usual"] in content]


def _with_slots(relation: Relation, sample: Sample, examples: Examples) -> tuple[Relation, np.ndarray]:
    """The relation with its slot models and floors, and the examples' pairs with their scores."""
    pairs, weights, floors = examples.pairs.copy(), dict[str, float](), {}
    worth = worth_of(examples, 1 / (2 + distances(pairs)))
    for side, name in enumerate(SIDES):
        slot = learn_slot(sample, examples, side, worth)
        pairs["score"][:, side], floors[name] = slot.scores, slot.floor
        weights |= {f"{name}_span.{feature}": weight for feature, weight in slot.weights.items()}
    floors["pair"] = round(quantile(promise(pairs), worth, MISSED) - SLACK, 2)
    return replace(relation, weights=weights, floors=floors), pairs


def _candidates(relation: Relation, sample: Sample, known: np.ndarray) -> tuple[Relation, Candidates, Candidates]:
    """The sample's candidates and the known pairs, with their routes. Too many raise the floor for pairs."""
    subjects, answers = Slots([relation], sample.lexicon).find(sample.words)
    pairs = pair_up(subjects, answers, sample.words, relation.floors["pair"])
    if len(pairs) > (most := max(PAIRS_PER_SENTENCE * len(sample.analysis.sentences), ENOUGH_PAIRS)):
        floor = round(float(np.quantile(promise(pairs), 1 - most / len(pairs))), 2)
        relation, pairs = replace(relation, floors={**relation.floors, "pair": floor}), pairs[promise(pairs) >= floor]
    found, traced = (Candidates(some, trace(some, subjects, answers, sample.words)) for some in (pairs, known))
    return relation, found, traced


def _with_patterns(relation: Relation, sample: Sample, stating: Candidates, groups: np.ndarray) -> Relation:
    """The relation with the patterns and statuses of these statements."""
    lines = route_terms(lay_out(stating.pairs, stating.routes, sample.words), sample.spellings)
    mined = mine_patterns(list(zip(groups.tolist(), lines, strict=True)), MOST_PATTERNS)
    origins = dict.fromkeys(mined, "suffix") | dict.fromkeys(ANY_ROUTE, "any")
    return replace(
        relation,
        patterns=tuple(Pattern(show_pattern(terms), 0.5, origin=origin) for terms, origin in origins.items()),
        statuses=tuple(STATUSES[status] for status in np.unique([n.STATED, *stating.routes["status"]])),
    )


def fit_relation(blank: Relation, sample: Sample, examples: Examples) -> Fit:
    words, lexicon = sample.words, sample.lexicon
    relation, pairs = _with_slots(blank, sample, examples)
    relation, candidates, known = _candidates(relation, sample, pairs)
    worth = worth_of(examples, (known.routes["status"] < n.DENIED) / (1 + known.routes["length"]))
    relation = _with_patterns(relation, sample, known[worth >= LEAST_WORTH], examples.groups[worth >= LEAST_WORTH])
    model = PairModel(relation, lexicon)
    features, hits = model.describe(candidates, words)
    weights, held_out = learn_pairs(sample, examples, known, worth, candidates, model)
    model = model.with_weights({**relation.weights, **weights})
    scores = model.log_odds(candidates, features, hits)[0]
    return Fit(model.relation, candidates, hits, scores, examples, known, held_out, worth)
