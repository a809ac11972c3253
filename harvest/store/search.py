"""Read an index in Elasticsearch or OpenSearch.

ALIAS points to the index of one version, which holds a document for each fact and entity, and the catalogue.
ALIAS.previous points to the version before it, and the index ALIAS.notes holds the notes.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import itemgetter
from typing import Any

import orjson
from elasticsearch import Elasticsearch, NotFoundError

from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.kb.notes import checked_name
from harvest.relations.relation import THRESHOLD
from harvest.store.protocol import CONDITIONS, NEAR_NAMES, Catalogue, FactQuery, StoreUnavailable
from harvest.store.released.tables import ReleasedTables
from harvest.store.round_trips import look_up
from harvest.store.search_notes import ServerNotes
from harvest.store.search_server import Address, cause_of, explained

FORMAT = 1
WINDOW = 10_000  # the most hits that a server gives for one search
TIMEOUT = 5.0  # seconds
_WANTED = [f"responses.{part}" for part in ("status", "error", "timed_out", "_shards.failed", "hits.hits._source")]
_WEIGHTIEST = [{"weight": "desc"}, {"id": "asc"}]
_FACT, _ENTITY = itemgetter(*Fact._fields), itemgetter(*Entity._fields)


def catalogue_id(piece: int) -> str:
    """The catalogue grows with the number of input files, so it is kept in pieces that no server finds too large."""
    return f"catalogue.{piece}" if piece else "catalogue"


def stamps(client: Elasticsearch, name: str) -> dict[str, dict[str, Any] | None]:
    """Each index that a name, alias or wildcard stands for, with what we wrote in its mapping if we made it."""
    try:
        found = client.indices.get_mapping(index=name)
    except NotFoundError:
        return {}
    return {index: about["mappings"].get("_meta", {}).get("harvest") for index, about in found.body.items()}


def _facts_search(query: FactQuery) -> dict[str, Any]:
    conditions: list[dict[str, Any]] = [{"range": {"confidence": {"gte": query.least_confidence}}}]
    for name, column in CONDITIONS.items():
        if (wanted := getattr(query, name)) is not None:
            conditions.append({"terms": {column: list(wanted)}})
    conditions += [{"term": {"object_key.words": word}} for word in query.words]
    search = {"query": {"bool": {"filter": conditions}}, "sort": ["relation", "place", "id"]}
    return search | {"search_after": query.after} if query.after else search


class SearchStore(ReleasedTables):
    def __init__(self, address: Address) -> None:
        self._alias, self._client = address.alias, address.connect(TIMEOUT)
        with explained():
            found = stamps(self._client, address.alias)
        if not found:
            raise StoreUnavailable(f"Nothing has been loaded into {address}. `harvest load KB --to URL` does that.")
        self._index, stamp = found.popitem()
        if found or not stamp:
            raise HarvestError(f"{address} was not made by `harvest load`.")
        if stamp["format"] != FORMAT:
            raise HarvestError(f"{address} has format {stamp['format']}, and this release reads format {FORMAT}.")
        self._pieces, self._notes = stamp.get("pieces", 1), ServerNotes(self._client, address.alias)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Once the store is open, no failure is the asker's fault."""
        try:
            with explained():
                yield
        except HarvestError as error:
            raise StoreUnavailable(str(error)) from None

    def _send(self, searches: Sequence[bytes]) -> list[list[Any]]:
        lines: Any = b"".join(b"{}\n%s\n" % search for search in searches)
        with self._reading():
            responses = self._client.msearch(index=self._index, searches=lines, filter_path=_WANTED)["responses"]
        for response in responses:  # part of an answer would pass for the whole
            if "error" in response or response["timed_out"] or response["_shards"]["failed"]:
                raise StoreUnavailable(f"A search failed ({cause_of(response.get('error'))}).")
        return [[hit["_source"] for hit in response.get("hits", {}).get("hits", ())] for response in responses]

    def _search(self, search: dict[str, Any], limit: int) -> list[Any]:
        return look_up(orjson.dumps(search | {"size": min(limit, WINDOW), "track_total_hits": False}), self._send)

    def catalogue(self) -> Catalogue:
        pieces: list[str] = []
        with self._reading():
            for piece in range(self._pieces):
                pieces.append(self._client.get(index=self._index, id=catalogue_id(piece))["_source"]["text"])
        return Catalogue.from_json(orjson.loads("".join(pieces)))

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

    def facts(self, query: FactQuery) -> list[Fact]:
        if any(getattr(query, name) is not None and not getattr(query, name) for name in CONDITIONS):
            return []
        facts = [Fact._make(_FACT(source)) for source in self._search(_facts_search(query), query.limit)]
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

    def read_note(self, name: str) -> str | None:
        name = checked_name(name)
        with self._reading():
            return self._notes.read(name)

    def change_note(self, name: str, change: Callable[[str | None], str]) -> None:
        with explained():
            self._notes.change(name, change)

    def is_current(self) -> bool:
        with self._reading():
            is_current = self._index in stamps(self._client, self._alias)
        if is_current:
            self.entities([""], 1)  # the server knows of an index some time before it can search it
        return is_current

    def close(self) -> None:
        self._client.close()
