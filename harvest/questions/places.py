"""Which places lie in which."""

from collections.abc import Iterable

from harvest.facts.names import name_key
from harvest.facts.offices import COUNTRIES
from harvest.questions.declarations import Declarations
from harvest.questions.entities import chosen
from harvest.questions.plans import Plan, together
from harvest.records import Fact
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD
from harvest.store.queries import Facts

MOST_STEPS, MOST_OUTER, SURE_OUTER = 3, 6, 2  # from a place outwards; read for each place; followed further
_COUNTRY_KEYS = frozenset(COUNTRIES.values())


def parts_of(place: str) -> list[str]:
    """ "Leeds, UK" -> ["leeds", "united kingdom"]"""
    return [COUNTRIES.get(key, key) for key in map(name_key, place.split(",")) if key]


def countries_among(keys: Iterable[str]) -> set[str]:
    return set(keys) & _COUNTRY_KEYS


def _outer(declared: Declarations, name: str, id: str | None) -> Plan[list[Fact]]:
    bearers = yield from chosen(name, id, False)
    ids, relations = bearers[0].ids if bearers else (), declared.having("contains")
    [facts] = yield [Facts(entities=ids, relations=relations, least_confidence=LEAST_ANSWER, limit=MOST_OUTER)]
    return list(facts)


def surroundings(declared: Declarations, place: str, id: str | None) -> Plan[dict[str, list[Fact] | None]]:
    """The keys of a place and of those around it, up to its country.

    Each has the sure facts that lead to it, or None where only a doubtful one does.
    """
    found: dict[str, list[Fact] | None] = {key: [] for key in parts_of(place)}
    # "Paris, Texas" is not the likeliest Paris, so without an id it is Texas that leads on.
    level: list[tuple[str, str | None, list[Fact]]] = [(place.rpartition(",")[2], id, [])]
    for _ in range(MOST_STEPS):
        level = [step for step in level if step[1] or not countries_among(parts_of(step[0]))]
        rows = yield from together(_outer(declared, name, id) for name, id, _ in level)
        further = []
        for (name, _, way), facts in zip(level, rows, strict=True):
            for number, fact in enumerate([] if countries_among(parts_of(name)) else facts):
                is_sure = fact.confidence >= THRESHOLD and number < SURE_OUTER
                new = [key for key in parts_of(fact.object) if found.get(key) is None]
                found |= {key: [*way, fact] if is_sure else None for key in new}
                if is_sure and new:
                    further.append((fact.object.rpartition(",")[2], fact.object_entity, [*way, fact]))
        level = further
    return found
