"""Answer today's queries from a released index, by the look-ups that it was built for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from harvest import records
from harvest.facts.names import key_of
from harvest.records import Entity
from harvest.relations.relation import THRESHOLD
from harvest.store import queries, spelling
from harvest.store.protocol import Catalogue
from harvest.store.queries import Query, Rows, page_of
from harvest.store.released.rows import CONVERTERS, MARK, RELATIONS, VERB, Row, documents_in, table_of

PAGE = 10_000
MOST_NAMESAKES = 100  # that have one name as their own
# The released condition that stands for each column of the tables that were kept among the facts.
_CONDITIONS = {
    **dict.fromkeys(("subject_key", "short_key", "kind", "name", "id", "key"), "entities"),
    **dict.fromkeys(("object_key", "long_key", "parent"), "object_keys"),
    "head": "heads",
}
NEAR_NAMES = 200
# The column that each condition of a released query tests. The most selective come first.
CONDITIONS = {
    "entities": "entity",
    "roles": "role",
    "object_keys": "object_key",
    "heads": "head",
    "patterns": "pattern",
    "relations": "relation",
}


@dataclass(frozen=True)
class FactQuery:
    """Rows that meet every condition given. `after` is the relation, place and id of the last one seen."""

    entities: Sequence[str] | None = None
    relations: Sequence[str] | None = None
    object_keys: Sequence[str] | None = None
    heads: Sequence[str] | None = None
    roles: Sequence[str] | None = None
    words: Sequence[str] = ()  # all of which `object_key` must hold
    least_confidence: float = THRESHOLD
    after: tuple[str, int, str] | None = None
    limit: int = 100
    patterns: Sequence[str] | None = None  # of the first evidence


class ReleasedTables(ABC):
    """A released index knows no `object_entity`, completes a name only from its start, and lists ties by their ids."""

    @abstractmethod
    def catalogue(self) -> Catalogue: ...

    @abstractmethod
    def facts(self, query: FactQuery) -> list[Row]: ...

    @abstractmethod
    def count(self, query: FactQuery) -> int: ...

    @abstractmethod
    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        """The entities that any of these keys finds: those whose own key it is first, then by weight."""

    @abstractmethod
    def complete(self, prefix: str, limit: int) -> list[Entity]: ...

    @abstractmethod
    def spellings(self, prefix: str) -> dict[str, str]: ...

    @abstractmethod
    def yields(self, relation: str) -> dict[str, int]: ...

    def fetch(self, batch: Sequence[Query[Any]]) -> list[Rows[Any]]:
        return [self._answer(query) for query in batch]

    def _answer(self, query: Query[Any]) -> Rows[Any]:
        if not all(query.lists().values()):
            return page_of(query, ())
        match query:
            case queries.Facts():
                return self._facts(query)
            case queries.Entities():
                return self._entities(query) if query.near is None else self._near(query.near, query.limit)
            case queries.Yields():
                counts = (
                    (name, *each) for name in query.relations or self._relations for each in self.yields(name).items()
                )
                return page_of(query, map(records.Yield._make, counts))
            case queries.Documents():
                return page_of(query, self._documents)
            case queries.Triples() if query.lists().keys() == {"verb"} and not query.counted:
                return page_of(query, self._of_verbs(query))
        return page_of(query, self._others(query))

    @cached_property
    def _relations(self) -> list[str]:
        return [relation.name for relation in self.catalogue().relations]

    @cached_property
    def _documents(self) -> list[records.Document]:
        return documents_in(map(CONVERTERS["facts"], self._all(FactQuery(least_confidence=0, limit=PAGE))))

    def _all(self, query: FactQuery) -> Iterator[Row]:
        while True:
            yield from (page := self.facts(query))
            if len(page) < query.limit:
                return
            query = replace(query, after=(page[-1].relation, page[-1].place, page[-1].id), limit=PAGE)

    def _facts(self, query: queries.Facts) -> Rows[records.Fact]:
        if query.linked or query.object_entities:
            return page_of(query, ())
        relations = [name for name in query.relations or self._relations if not name.startswith(MARK)]
        every = FactQuery(query.entities, relations, query.object_keys, query.heads, query.roles, query.words)
        every = replace(every, least_confidence=query.least_confidence, patterns=query.patterns, limit=query.limit or 1)

        def found(released: FactQuery) -> Iterator[records.Fact]:
            return filter(query.accepts, map(CONVERTERS["facts"], self._all(released)))

        total = None
        if query.counted:
            total = sum(1 for _ in found(every)) if query.documents or query.words else self.count(every)
        if query.after:
            relation, rank, entity, key = query.after
            every = replace(every, after=(relation, rank, records.fact_id(entity, relation, key)))
        return Rows.of(islice(found(every), query.limit), total)

    def _entities(self, query: queries.Entities) -> Rows[records.Entity]:
        most = PAGE if query.after or query.counted else query.limit
        if own := query.keys or [key_of(entity) for entity in query.ids or ()]:
            found = [entity for key in dict.fromkeys(own) for entity in self._own(key)]
        elif query.names:
            found = self.entities(query.names, most + MOST_NAMESAKES)
        else:
            found = self.complete(query.starting or "", most)
        return page_of(query, found)

    def _own(self, key: str) -> list[Entity]:
        """The bearers of a surname follow those whose whole name it is, so a short page mostly does."""
        most = 4
        while len(own := [entity for entity in self.entities([key], most) if entity.key == key]) == most:
            most *= 8
        return own

    def _near(self, key: str, limit: int) -> Rows[records.Entity]:
        keys = spelling.nearest(key, {near for start in spelling.starts(key) for near in self.spellings(start)}, limit)
        return Rows(self.entities([near], 1)[0] for near in keys)

    def _of_verbs(self, query: queries.Triples) -> Iterator[records.Triple]:
        """Each verb's triples lie in their order, so a page of each is enough."""
        for verb in dict.fromkeys(query.verbs or ()):
            after = query.after and (VERB + verb, int(query.after[0] * 1000), query.after[1])
            rows = self._all(
                FactQuery(None, [VERB + verb], least_confidence=0, after=after or None, limit=query.limit + 1)
            )
            yield from islice(self._of_table("triples", rows), query.limit + 1)

    def _others(self, query: Query[Any]) -> Iterator[Any]:
        lists = query.lists()
        keys: Any = {_CONDITIONS[name]: [MARK + key for key in lists[name]] for name in lists.keys() & _CONDITIONS}
        if query.table in RELATIONS:
            keys["relations"] = [RELATIONS[query.table]]
        elif "verb" in lists:
            keys["relations"] = [VERB + verb for verb in lists["verb"]]
        else:
            keys["after"] = (VERB, 0, "")
        return self._of_table(query.table, self._all(FactQuery(**keys, least_confidence=0, limit=PAGE)))

    @staticmethod
    def _of_table(table: str, rows: Iterable[Row]) -> Iterator[Any]:
        return (CONVERTERS[table](row) for row in rows if table_of(row) == table)
