"""The graph of entities, whose edges are the listed facts that have an `object_entity`."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from harvest.errors import HarvestError
from harvest.questions.entities import full_name, public
from harvest.questions.listing import FACT_ORDER
from harvest.questions.paging import Page, cursor, order_in
from harvest.questions.plans import Plan, together
from harvest.questions.profiles import near_names, required
from harvest.records import Fact
from harvest.store.queries import Entities, Facts

Named = tuple[str | None, str | None]  # a name or an id
MOST_STEPS, MOST_EDGES, MOST_PATHS = 6, 3000, 200  # in a path; read in each direction at each step; compared
OUT, IN = "out", "in"


def _entities(ids: Sequence[str]) -> Plan[dict[str, dict[str, Any]]]:
    [found] = yield [Entities(ids=sorted(set(ids)), limit=len(ids))]
    return {entity.id: public(entity) for entity in found}


def neighbours(
    name: str | None, id: str | None, relation: str | None, after: str | None, limit: int
) -> Plan[dict[str, Any]]:
    """The entity's own facts come first, and then those that have it as their object."""
    if not (bearers := (yield from required(name, id))):
        return {"entity": None, **(yield from near_names(name)), **Page[Any]().public("neighbours")}
    place = order_in(after, (str, *FACT_ORDER)) or (OUT,)
    ids, is_inward = bearers[0].ids, place[0] == IN
    both: dict[str, Any] = {"relations": [relation] if relation else None, "limit": limit + 1, "counted": True}
    outward, inward = yield [
        Facts(entities=ids, linked=True, after=None if is_inward else place[1:] or None, **both),
        Facts(object_entities=ids, after=place[1:] if is_inward else None, **both),
    ]
    edges = [(OUT, fact.object_entity, fact) for fact in outward if not is_inward]
    edges += [(IN, fact.entity, fact) for fact in inward]
    entities = yield from _entities([other for _, other, _ in edges[:limit]])
    shown = [
        {"entity": entities[other], "direction": direction, "fact": fact.public()}
        for direction, other, fact in edges[:limit]
        if other in entities
    ]
    following = cursor((edges[limit - 1][0], *edges[limit - 1][2].order)) if len(edges) > limit else None
    page = Page(shown, outward.total + inward.total, following)
    return {"entity": public(bearers[0].entity), "suggestions": [], "near": [], **page.public("neighbours")}


class _Search:
    """Breadth first from one end. `reached` has, for each entity, the edges that lead to it from the level before."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.frontier, self.is_complete = list(ids), True
        self.reached: dict[str, list[tuple[str, Fact]]] = {id: [] for id in ids}

    def widen(self) -> Plan[None]:
        outward, inward = yield [
            Facts(entities=self.frontier, linked=True, limit=MOST_EDGES),
            Facts(object_entities=self.frontier, limit=MOST_EDGES),
        ]
        self.is_complete &= max(len(outward), len(inward)) < MOST_EDGES
        level: dict[str, dict[str, Fact]] = {}
        edges = [(f.entity, f.object_entity, f) for f in outward] + [(f.object_entity, f.entity, f) for f in inward]
        for near, far, fact in sorted(edges, key=lambda edge: -edge[2].confidence):
            if far not in self.reached:
                level.setdefault(far, {}).setdefault(near, fact)
        self.reached |= {far: list(ways.items()) for far, ways in level.items()}
        self.frontier = sorted(level)

    def ways_to(self, id: str) -> Iterator[tuple[list[str], list[Fact]]]:
        if not self.reached[id]:
            yield [id], []
        for before, fact in self.reached[id]:
            yield from (([*ids, id], [*facts, fact]) for ids, facts in self.ways_to(before))


def _sureness(facts: Sequence[Fact]) -> float:
    return round(math.prod(fact.confidence for fact in facts), 3)


def paths(source: Named, target: Named, steps: int, limit: int) -> Plan[dict[str, Any]]:
    """Search from both ends, always widening the smaller frontier. Of the shortest paths, the surest come first."""
    if not 1 <= steps <= MOST_STEPS:
        raise HarvestError(f"A path may have 1 to {MOST_STEPS} steps, not {steps}.")
    ends = yield from together([required(*source), required(*target)])
    reply: dict[str, Any] = {"paths": [], "complete": True, "reason": None, "suggestions": [], "near": []}
    reply |= {
        side: public(end[0].entity) if end else None for side, end in zip(("source", "target"), ends, strict=True)
    }
    for (name, id), end in zip((source, target), ends, strict=True):
        if not end:
            return reply | {"reason": f'Nothing is known about "{id or name}".', **(yield from near_names(name))}
    first, last = searches = [_Search(end[0].ids) for end in ends]
    for _ in range(steps):
        if first.reached.keys() & last.reached.keys() or not (first.frontier and last.frontier):
            break
        yield from min(searches, key=lambda search: len(search.frontier)).widen()
    joined = (
        (ids + back[-2::-1], facts + later[::-1])
        for middle in sorted(first.reached.keys() & last.reached.keys())
        for ids, facts in first.ways_to(middle)
        for back, later in last.ways_to(middle)
    )
    found = sorted(islice(joined, MOST_PATHS), key=lambda path: (len(path[0]), -_sureness(path[1])))[:limit]
    entities = yield from _entities([id for ids, _ in found for id in ids])
    reply["complete"] = first.is_complete and last.is_complete
    reply["paths"] = [
        {"entities": [entities[id] for id in ids], "facts": [f.public() for f in facts], "confidence": _sureness(facts)}
        for ids, facts in found
        if all(id in entities for id in ids)
    ]
    if not reply["paths"]:
        names = " and ".join(full_name(end[0].entity) for end in ends)
        bounded = "" if reply["complete"] else f", among the first {MOST_EDGES:,} facts at each step"
        reply["reason"] = f"No path of up to {steps} facts joins {names}{bounded}."
    return reply
