"""Read a search index of release 0.1, which has a document for each row and each entity."""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

from harvest.records import Entity
from harvest.relations.relation import THRESHOLD
from harvest.store.released.rows import Row
from harvest.store.released.tables import CONDITIONS, NEAR_NAMES, FactQuery, ReleasedTables
from harvest.store.search_store import WINDOW, ServerStore

_WEIGHTIEST = [{"weight": "desc"}, {"id": "asc"}]
_FACT, _ENTITY = itemgetter(*Row._fields), itemgetter(*Entity._fields)


def _facts_search(query: FactQuery) -> dict[str, Any]:
    conditions: list[dict[str, Any]] = [{"range": {"confidence": {"gte": query.least_confidence}}}]
    for name, column in CONDITIONS.items():
        if (wanted := getattr(query, name)) is not None:
            conditions.append({"terms": {column: list(wanted)}})
    conditions += [{"term": {"object_key.words": word}} for word in query.words]
    search = {"query": {"bool": {"filter": conditions}}, "sort": ["relation", "place", "id"]}
    return search | {"search_after": query.after} if query.after else search


class ReleasedSearch(ServerStore, ReleasedTables):
    def _search(self, search: dict[str, Any], limit: int) -> list[Any]:
        return self._send([search | {"size": min(limit, WINDOW), "track_total_hits": False}])[0]

    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        own = {"constant_score": {"filter": {"terms": {"key": list(names)}}}}
        query = {"bool": {"filter": {"terms": {"names": list(names)}}, "should": own}}
        found = self._search({"query": query, "sort": ["_score", *_WEIGHTIEST]}, limit)
        return [Entity._make(_ENTITY(source)) for source in found]

    def _starting(self, prefix: str, limit: int, fields: Sequence[str]) -> list[Any]:
        return self._search({"query": {"prefix": {"key": prefix}}, "sort": _WEIGHTIEST, "_source": fields}, limit)

    def complete(self, prefix: str, limit: int) -> list[Entity]:
        return [Entity._make(_ENTITY(source)) for source in self._starting(prefix, limit, Entity._fields)]

    def spellings(self, prefix: str) -> dict[str, str]:
        return {found["key"]: found["name"] for found in reversed(self._starting(prefix, NEAR_NAMES, ("key", "name")))}

    def facts(self, query: FactQuery) -> list[Row]:
        if any(getattr(query, name) is not None and not getattr(query, name) for name in CONDITIONS):
            return []
        facts = [Row._make(_FACT(source)) for source in self._search(_facts_search(query), query.limit)]
        if len(facts) == WINDOW < query.limit:
            last = facts[-1]
            facts += self.facts(replace(query, after=(last.relation, last.place, last.id), limit=query.limit - WINDOW))
        return facts

    def count(self, query: FactQuery) -> int:
        with self._reading():
            return int(self._client.count(index=self._index, query=_facts_search(query)["query"])["count"])

    def yields(self, relation: str) -> dict[str, int]:
        query = _facts_search(FactQuery(relations=[relation], least_confidence=THRESHOLD))["query"]
        page: dict[str, Any] = {"size": WINDOW, "sources": [{"text": {"terms": {"field": "pattern"}}}]}
        counts: dict[str, int] = {}
        while True:
            with self._reading():
                reply = self._client.search(
                    index=self._index,
                    size=0,
                    query=query,
                    aggs={"patterns": {"composite": page}},
                    allow_partial_search_results=False,
                )
            buckets = reply["aggregations"]["patterns"]["buckets"]
            counts |= {bucket["key"]["text"]: bucket["doc_count"] for bucket in buckets}
            if len(buckets) < WINDOW:
                return counts
            page["after"] = buckets[-1]["key"]
