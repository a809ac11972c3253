"""Read an index in Elasticsearch or OpenSearch.

ALIAS points to the index of one version, which holds a document for each record, and the catalogue.
ALIAS.previous points to the version before it, and the index ALIAS.notes holds the notes.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import orjson
from elasticsearch import Elasticsearch, NotFoundError

from harvest.errors import HarvestError
from harvest.kb.notes import checked_name
from harvest.records import Entity
from harvest.store import spelling
from harvest.store.protocol import Catalogue, Store, StoreUnavailable
from harvest.store.queries import Entities, Query, Rows
from harvest.store.search_documents import record_of, search_of
from harvest.store.search_notes import ServerNotes
from harvest.store.search_server import Address, cause_of, explained

FORMAT = 2  # in format 1 every kind of row had the shape of a fact
WINDOW = 10_000  # the most hits that a server gives for one search
TIMEOUT, TIMEOUT_PER_ROW = 5.0, 0.005  # seconds; an export's pages take far longer than a question's
_PARTS = ("status", "error", "timed_out", "_shards.failed", "hits.total.value", "hits.hits._source")
_WANTED = [f"responses.{part}" for part in _PARTS]


def _encoded(search: dict[str, Any]) -> bytes:
    """A question may hold half of a character, which nothing stored does."""
    return json.dumps(search, ensure_ascii=False).encode(errors="replace")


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


class ServerStore:
    """What does not depend on the format of the index."""

    def __init__(self, client: Elasticsearch, alias: str, index: str, stamp: dict[str, Any]) -> None:
        self._client, self._alias, self._index = client, alias, index
        self._pieces, self._notes = stamp.get("pieces", 1), ServerNotes(client, alias)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Once the store is open, no failure is the asker's fault."""
        try:
            with explained():
                yield
        except HarvestError as error:
            raise StoreUnavailable(str(error)) from None

    def _send(self, searches: Sequence[dict[str, Any]]) -> list[Rows[Any]]:
        """The documents that each search finds."""
        if not searches:
            return []
        lines: Any = b"".join(b"{}\n%s\n" % _encoded(search) for search in searches)
        rows = max(search.get("size", 0) for search in searches)
        client = self._client.options(request_timeout=TIMEOUT + TIMEOUT_PER_ROW * rows)
        with self._reading():
            responses = client.msearch(index=self._index, searches=lines, filter_path=_WANTED)["responses"]
        for response in responses:  # part of an answer would pass for the whole
            if "error" in response or response["timed_out"] or response["_shards"]["failed"]:
                raise StoreUnavailable(f"A search failed ({cause_of(response.get('error'))}).")
        found = (response.get("hits", {}) for response in responses)
        return [Rows.of((h["_source"] for h in f.get("hits", ())), f.get("total", {}).get("value")) for f in found]

    def catalogue(self) -> Catalogue:
        pieces: list[str] = []
        with self._reading():
            for piece in range(self._pieces):
                pieces.append(self._client.get(index=self._index, id=catalogue_id(piece))["_source"]["text"])
        return Catalogue.from_json(orjson.loads("".join(pieces)))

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
            self._send(
                [{"size": 0, "track_total_hits": False}]
            )  # the server knows of an index some time before it can search it
        return is_current

    def close(self) -> None:
        self._client.close()


def _sent_for(query: Query[Any]) -> list[Query[Any]]:
    if isinstance(query, Entities) and query.near is not None:
        return [Entities(starting=start, limit=spelling.CANDIDATES) for start in spelling.starts(query.near)]
    return [query] if all(query.lists().values()) else []


def _nearest(key: str, limit: int, pages: list[Rows[Entity]]) -> Rows[Entity]:
    bearers = {entity.key: entity for page in pages for entity in reversed(page)}
    return Rows(bearers[near] for near in spelling.nearest(key, bearers, limit))


class SearchStore(ServerStore):
    def fetch(self, queries: Sequence[Query[Any]]) -> list[Rows[Any]]:
        sent = list(map(_sent_for, queries))
        found = iter(self._send([search_of(query, min(query.limit, WINDOW)) for some in sent for query in some]))
        replies = []
        for query, some in zip(queries, sent, strict=True):
            pages = [self._whole(each, next(found)) for each in some]
            if isinstance(query, Entities) and query.near is not None:
                replies.append(_nearest(query.near, query.limit, pages))
            else:
                replies.append(pages[0] if pages else Rows.of((), 0 if query.counted else None))
        return replies

    def _whole(self, query: Query[Any], documents: Rows[Any]) -> Rows[Any]:
        """Only a page that is larger than the window takes further trips."""
        rows = Rows.of((record_of(query.table, document) for document in documents), documents.total)
        while len(documents) == WINDOW and len(rows) < query.limit:
            rest = replace(query, after=rows[-1].order, counted=False)
            [documents] = self._send([search_of(rest, min(query.limit - len(rows), WINDOW))])
            rows += (record_of(query.table, document) for document in documents)
        return rows


def open_search(address: Address) -> Store:
    client = address.connect(TIMEOUT)
    with explained():
        found = stamps(client, address.alias)
    if not found:
        raise StoreUnavailable(f"Nothing has been loaded into {address}. `harvest load KB --to URL` does that.")
    index, stamp = found.popitem()
    if found or not stamp:
        raise HarvestError(f"{address} was not made by `harvest load`.")
    if stamp["format"] == FORMAT:
        return SearchStore(client, address.alias, index, stamp)
    if stamp["format"] != 1:
        raise HarvestError(f"{address} has format {stamp['format']}, and this release reads formats 1 to {FORMAT}.")
    from harvest.store.released.search import ReleasedSearch

    return ReleasedSearch(client, address.alias, index, stamp)
