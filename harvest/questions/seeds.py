"""What the seeds of a taught relation lead one to expect of its facts.

A learned confidence is against all pairs in the corpus, of which few have the relation. Whoever asks knows that the
subject has it, so a less sure fact is worth giving, at its own confidence, if it looks like the seeds.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from harvest.facts.names import name_key
from harvest.questions.entities import PERSON
from harvest.questions.plans import Plan, together
from harvest.questions.ranking import repeats
from harvest.records import Entity, Fact
from harvest.relations.relation import Relation
from harvest.store.queries import Entities, Facts

LEAST_WHEN_ASKED, CLEAR_LEAD = 0.05, 1.25  # the confidence that such a fact needs; times that of any rival
LEAST_OF_PAIRED = 0.01  # one-slot patterns offer so many more pairs that all are less sure
# What it takes if its kind tells little: a person, any name or noun; a number, or a noun that a seed's answer has.
LEAST_UNTOLD, LEAST_TOLD = 0.3, 0.1
MOST_COMPARED = 6
RARE_SHAPE, RARE_KIND, MOSTLY = 0.1, 0.2, 0.7
MOST_SEEDS, BEARERS_EACH = 100, 4
BORN = "born"  # the kind of one whose birth is on record, which is surer than "person"
ANY_NAME = "name"  # the kind of an entity whose kind is not known


def _shapes(text: str) -> set[str]:
    """ "Danish goalkeeper" and "Arno river" look alike, and may be either a noun or a name."""
    if any(map(str.isdigit, text)):
        return {"number"}
    return {"noun"} if text.islower() else {"noun", "name"} if text.rpartition(" ")[2].islower() else {"name"}


def _usual_shapes(texts: Iterable[str]) -> set[str]:
    counts = Counter(min(_shapes(text)) for text in texts)
    return {shape for shape, count in counts.items() if count >= RARE_SHAPE * counts.total()}


def _keys(name: str) -> list[str]:
    """In "Cork, Ireland", either part tells the kind."""
    return list(dict.fromkeys(map(name_key, (name, *name.split(", ")))))


def _kinds(keys: Sequence[str], births: Sequence[str]) -> Plan[dict[str, set[str]]]:
    """The kinds of entity that bear each key. `births` are the relations that begin a life."""
    most = BEARERS_EACH * len(keys)
    entities, facts = yield [Entities(keys=keys, limit=most), Facts(entities=keys, relations=births, limit=most)]
    kinds = {fact.entity: {BORN} for fact in facts}
    for entity in entities:
        kinds.setdefault(entity.key, set()).update({entity.kind} - {ANY_NAME})
    return kinds


def _usual_kinds(keys: Sequence[str], births: Sequence[str]) -> Plan[set[str]]:
    found = [kinds for kinds in (yield from _kinds(keys, births)).values() if kinds]
    counts = Counter(kind for kinds in found for kind in kinds)
    usual = {kind for kind, count in counts.items() if count >= RARE_KIND * len(found)}
    return usual | {BORN} if counts[PERSON] >= MOSTLY * len(found) > 0 else usual


def _fits(kinds: set[str], usual: set[str]) -> bool | None:
    """None if that cannot be told."""
    return bool(kinds & usual) and (BORN in usual or BORN not in kinds) if kinds and usual else None


class Expectation:
    """`least` is the confidence that a fact needs."""

    def __init__(self, relation: Relation, births: Sequence[str]) -> None:
        seeds = relation.report["seeds"][:MOST_SEEDS]
        answers = [answer for seed in seeds for answer in seed["answers"][:1]]
        self.least = LEAST_OF_PAIRED if relation.is_paired else LEAST_WHEN_ASKED
        self._shapes, self._subject_shapes = _usual_shapes(answers), _usual_shapes(seed["subject"] for seed in seeds)
        self._seeds = [name_key(seed["subject"]) for seed in seeds], list(map(name_key, answers))
        self._answer_words = {key.rpartition(" ")[2] for key in self._seeds[1]}
        self._births = births
        self._kinds: list[set[str]] = []  # of subjects and of answers, once they have been looked up

    def is_like_a_subject(self, fact: Fact) -> bool:
        return not self._subject_shapes.isdisjoint(_shapes(fact.subject))

    def is_like_an_answer(self, fact: Fact) -> bool:
        return not self._shapes.isdisjoint(_shapes(fact.object)) and fact.object_key != name_key(fact.subject)

    def _needed(self, fact: Fact, kinds: Mapping[str, set[str]], usual: set[str]) -> float | None:
        """The confidence that a fact needs for the kind of its answer. None for one that is unlike the seeds'."""
        if "name" not in (shapes := self._shapes & _shapes(fact.object)):
            is_told = "number" in shapes or not self._answer_words.isdisjoint(fact.object_key.split())
            return LEAST_TOLD if is_told else LEAST_UNTOLD
        fits = _fits(next(filter(None, map(kinds.get, _keys(fact.object))), set()), usual)
        return LEAST_UNTOLD if fits is None else LEAST_UNTOLD * (PERSON in usual) if fits else None

    def doubtful(self, entity: Entity, facts: Sequence[Fact]) -> Plan[list[Fact]]:
        """Of an entity's facts, none of them sure, the one that may answer."""
        likely = [fact for fact in facts if fact.confidence >= self.least and self.is_like_an_answer(fact)]
        if not (likely := sorted(likely, key=lambda fact: -fact.confidence)[:MOST_COMPARED]):
            return []
        plans: list[Plan[Any]] = [
            _kinds([entity.id, *(k for fact in likely for k in _keys(fact.object))], self._births)
        ]
        plans += () if self._kinds else (_usual_kinds(keys, self._births) for keys in self._seeds)
        kinds, *usual = yield from together(plans)
        self._kinds = subjects, answers = self._kinds or usual
        if _fits(({entity.kind} | kinds.get(entity.id, set())) - {ANY_NAME}, subjects) is False:
            return []

        needs = {fact.id: self._needed(fact, kinds, answers) for fact in likely}
        likely = [fact for fact in likely if needs[fact.id] is not None]
        if not (best := next((fact for fact in likely if fact.confidence >= (needs[fact.id] or 0)), None)):
            return []
        rivals = (fact for fact in likely if not (repeats(fact, best) or repeats(best, fact)))
        return [best] if all(CLEAR_LEAD * rival.confidence <= best.confidence for rival in rivals) else []
