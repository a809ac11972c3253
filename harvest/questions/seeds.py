"""What the seeds of a taught relation lead one to expect of its facts.

A learned confidence is against all pairs in the corpus, of which few have the relation. Whoever asks knows that the
subject has it, so a less sure fact is worth giving, at its own confidence, if it looks like the seeds.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from harvest.facts.names import name_key
from harvest.questions.plans import Plan
from harvest.questions.ranking import repeats
from harvest.records import Entity, Fact
from harvest.relations.relation import Relation
from harvest.store.queries import Entities

LEAST_WHEN_ASKED, CLEAR_LEAD = 0.1, 1.25  # the confidence that such a fact needs; times that of any rival
LEAST_OF_PAIRED = 0.01  # one-slot patterns offer so many more pairs that all are less sure
RARE_SHAPE, RARE_KIND, MOST_SEEDS = 0.1, 0.2, 100
ANY_NAME = "name"  # the kind of an entity whose kind is not known


def _shape(text: str) -> str:
    return "number" if any(map(str.isdigit, text)) else "noun" if text.islower() else "name"


def _usual(values: Iterable[str], least_share: float) -> set[str]:
    counts = Counter(values)
    return {value for value, count in counts.items() if count >= least_share * counts.total()}


def _key(name: str) -> str:
    return name_key(name.partition(",")[0])


def _kinds(entities: Iterable[Entity]) -> set[str]:
    return _usual((entity.kind for entity in entities if entity.kind != ANY_NAME), RARE_KIND)


class Expectation:
    """`least` is the confidence that a fact needs."""

    def __init__(self, relation: Relation) -> None:
        seeds = relation.report["seeds"][:MOST_SEEDS]
        answers = [answer for seed in seeds for answer in seed["answers"][:1]]
        self.least = LEAST_OF_PAIRED if relation.is_paired else LEAST_WHEN_ASKED
        self._shapes = _usual(map(_shape, answers), RARE_SHAPE)
        self._keys = [name_key(seed["subject"]) for seed in seeds], list(map(_key, answers))
        self._kinds: list[set[str]] = []  # of subjects and of answers, once they have been looked up

    def is_like_an_answer(self, fact: Fact) -> bool:
        return _shape(fact.object) in self._shapes and fact.object_key != name_key(fact.subject)

    def doubtful(self, entity: Entity, facts: Sequence[Fact]) -> Plan[list[Fact]]:
        """Of an entity's facts, none of them sure, the one that may answer."""
        best = max(facts, key=lambda fact: fact.confidence, default=None)
        if best is None or best.confidence < self.least or not self.is_like_an_answer(best):
            return []
        rivals = (fact for fact in facts if not (repeats(fact, best) or repeats(best, fact)))
        if any(CLEAR_LEAD * rival.confidence > best.confidence for rival in filter(self.is_like_an_answer, rivals)):
            return []
        wanted = [[_key(best.object)], *(() if self._kinds else self._keys)]
        objects, *seeds = yield [Entities(keys=keys) for keys in wanted]
        self._kinds = self._kinds or list(map(_kinds, seeds))
        found = _kinds([entity]), _kinds(objects)
        is_usual = all(own & usual or not (own and usual) for own, usual in zip(found, self._kinds, strict=True))
        return [best] if is_usual else []
