"""Choose the matches to ask about: mostly those near the edge of being listed, and some drawn at random."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.special import logit

from harvest.facts.grouping import evidence_of
from harvest.facts.names import name_key
from harvest.learning.examples import as_pairs
from harvest.learning.judged import locate
from harvest.learning.learner import Learned
from harvest.learning.pair_model import overlaps
from harvest.learning.sample import Sample
from harvest.matching.matches import tabulate_spans
from harvest.matching.vocabulary import with_stored_names
from harvest.records import fact_id
from harvest.relations.lesson import Lesson
from harvest.relations.relation import THRESHOLD

EDGE = 0.65  # the confidence at which a verdict teaches most
NOISE = 0.3
RANDOM_EVERY = 5  # one doubt in so many is any listed match, so that the estimate of precision rests on those too
SHORTLIST = 30  # matches looked at for each doubt
LIKE_ONE_CHOSEN = 0.3  # what a match loses for each doubt of its batch that has its pattern


def _as_fact(match: dict[str, Any]) -> dict[str, Any]:
    entity, evidence = name_key(match["subject"]), evidence_of(match)
    return {
        "id": fact_id(entity, match["relation"], name_key(match["object"])),
        **{name: match[name] for name in ("subject", "relation", "object", "value", "unit", "status")},
        "confidence": round(match["confidence"], 3),
        "entity": entity,
        "object_entity": None,
        "support": 1,
        "qualifiers": [qualifier | {"evidence": 0} for qualifier in evidence["qualifiers"]],
        "evidence": [evidence],
    }


def _known_ids(lesson: Lesson) -> set[str]:
    """Those of the facts that a seed or a verdict is about."""
    pairs = [(seed.subject, answer) for seed in lesson.seeds for answer in seed.answers + seed.wrong]
    pairs += [(v.sentence[slice(*v.subject)], v.sentence[slice(*v.object)]) for v in lesson.verdicts]
    return {fact_id(name_key(subject), lesson.name, name_key(answer)) for subject, answer in pairs}


class Doubts:
    """Remembers what it has offered."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._random = sample, np.random.default_rng(0)
        self._offered, self._ids = locate(sample, ())[0], set[str]()
        self._count = 0

    def _open(self, learned: Learned, lesson: Lesson) -> np.ndarray:
        """The matches that were neither offered nor judged, in these or much the same words."""
        before = [
            verdict._replace(subject=verdict.offered[0], object=verdict.offered[1])
            for verdict in lesson.verdicts
            if verdict.offered
        ]
        settled = np.concatenate([self._offered, locate(self._sample, [*lesson.verdicts, *before])[0]])
        rows, _, same = overlaps(self._sample, learned.matches, settled)
        return np.delete(learned.matches, rows[same.all(1)])

    def choose(self, learned: Learned, lesson: Lesson, count: int) -> list[dict[str, Any]]:
        sample, matches = self._sample, self._open(learned, lesson)
        confidence, lots = matches["confidence"].clip(1e-6, 1 - 1e-6), self._random.random(len(matches))
        wanted = NOISE * lots - np.abs(logit(confidence) - logit(EDGE))
        random = np.where(confidence >= THRESHOLD, 1 + lots, wanted)
        rows = np.union1d(*(np.argsort(-worth)[: SHORTLIST * count] for worth in (wanted, random)))
        table, kept = tabulate_spans(matches[rows], [learned.relation], sample.words, sample.documents, sample.lexicon)
        rows, facts = rows[kept], list(map(_as_fact, with_stored_names(table, sample.model).to_pylist()))
        known = _known_ids(lesson) | self._ids
        left = {at for at, fact in enumerate(facts) if fact["id"] not in known}
        chosen, used = list[int](), Counter[int]()
        while left and len(chosen) < count:
            self._count += 1
            worth = wanted if self._count % RANDOM_EVERY else random
            best = max(left, key=lambda at: worth[rows[at]] - LIKE_ONE_CHOSEN * used[matches["pattern"][rows[at]]])
            chosen.append(best)
            used[matches["pattern"][rows[best]]] += 1
            self._ids.add(facts[best]["id"])
            left = {at for at in left if facts[at]["id"] not in self._ids}
        offered = matches[rows[chosen]]
        self._offered = np.concatenate([self._offered, as_pairs(offered["first"], offered["last"])])
        return [facts[at] for at in chosen]
