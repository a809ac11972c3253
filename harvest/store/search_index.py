"""Load a version into a new index, and move the alias to it once every document is there."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import orjson
import pyarrow as pa
from elasticsearch import Elasticsearch

from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.kb.folder import fresh_name
from harvest.store.columns import first_patterns, values
from harvest.store.protocol import CONDITIONS, Catalogue, StoreUnavailable
from harvest.store.search import CATALOGUE, FORMAT, notes_index, stamps
from harvest.store.search_server import PASSING, Address, cause_of, explained, patiently

TIMEOUT = 120.0  # seconds
DOCUMENTS_PER_REQUEST = 2000  # about 2 MB
DOCUMENTS_PER_SHARD = 50_000_000
# A longer term would fail its document. No question is long enough to ask for one.
_KEYWORD = {"type": "keyword", "ignore_above": 32766 // 4}
_WORDS = {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}
_FIELDS: dict[str, Any] = {
    **dict.fromkeys((*Fact._fields, *Entity._fields, "text"), {"type": "object", "enabled": False}),  # noqa: RUF024
    **dict.fromkeys((*CONDITIONS.values(), "key", "names"), _KEYWORD | {"doc_values": False}),
    **dict.fromkeys(("relation", "pattern"), _KEYWORD),
    "object_key": _KEYWORD | {"doc_values": False, "fields": {"words": _WORDS}},
    "id": _KEYWORD | {"index": False},
    "confidence": {"type": "double"},
    "place": {"type": "long"},
    "weight": {"type": "double"},
}
_WHILE_LOADING = {"refresh_interval": "-1", "number_of_replicas": 0}
_WHILE_SERVING = {"refresh_interval": None, "auto_expand_replicas": "0-1"}


def documents_of(batch: pa.RecordBatch) -> Iterator[dict[str, Any]]:
    """`batch` holds facts or entities."""
    columns = {name: values(batch[name]) for name in batch.column_names}
    if "evidence" in columns:
        columns["pattern"] = values(first_patterns(batch).dictionary_decode())
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _send(client: Elasticsearch, index: str, waiting: list[bytes]) -> None:
    """Leaves in `waiting` the documents that the server had no room for."""
    lines: Any = b"".join(waiting)
    reply = client.bulk(index=index, operations=lines, filter_path=["errors", "items.*.status", "items.*.error"])
    if not reply["errors"]:
        return
    failed = [(line, item["index"]) for line, item in zip(waiting, reply["items"], strict=True)]
    failed = [(line, item) for line, item in failed if "error" in item]
    for _, item in failed:
        if item["status"] not in PASSING:
            raise HarvestError(f"The search server refused a document ({cause_of(item['error'])}).")
    waiting[:] = [line for line, _ in failed]
    raise StoreUnavailable(f"The search server is not taking documents ({cause_of(failed[0][1]['error'])}).")


@dataclass(frozen=True)
class Draft:
    """An index that is being filled. It can be sent to other processes."""

    address: Address
    index: str

    def fill(self, part: str, batches: Iterable[pa.RecordBatch]) -> None:
        """A document's id is its part and row, so sending a part again doubles nothing."""
        documents, prefix = (document for batch in batches for document in documents_of(batch)), part.encode()
        lines = (
            b'{"index":{"_id":"%s-%x"}}\n%s\n' % (prefix, row, orjson.dumps(document))
            for row, document in zip(count(), documents)
        )
        with self.address.connect(TIMEOUT) as client:
            while waiting := list(islice(lines, DOCUMENTS_PER_REQUEST)):
                patiently(lambda: _send(client, self.index, waiting))


def _mappings(address: Address, fields: Mapping[str, Any]) -> dict[str, Any]:
    return {"dynamic": "strict", "_meta": {"harvest": {"format": FORMAT, "alias": address.alias}}, "properties": fields}


def _previous(address: Address) -> str:
    return f"{address.alias}.previous"


def _ours(client: Elasticsearch, address: Address, name: str) -> str | None:
    """The index behind one of our names. If someone else made it, we keep our hands off."""
    found = stamps(client, name)
    if any(not stamp or stamp["alias"] != address.alias for stamp in found.values()):
        raise HarvestError(f"{name} is in use at {address.server}, and Harvest did not make it. Choose another alias.")
    return next(iter(found), None)


def check_destination(address: Address) -> None:
    """Raise now what would otherwise end a load."""
    with address.connect(TIMEOUT) as client, explained():
        client.info()
        for name in (address.alias, _previous(address), notes_index(address.alias)):
            _ours(client, address, name)


def _move_alias(client: Elasticsearch, address: Address, index: str) -> None:
    """In one step. An alias has at most one write index, so of two loads that move it at once, one is refused."""
    current, previous = _ours(client, address, address.alias), _ours(client, address, _previous(address))
    if current == index:  # an earlier try got through, and its reply did not
        return
    actions: list[dict[str, Any]] = [{"add": {"index": index, "alias": address.alias, "is_write_index": True}}]
    if previous:
        actions.append({"remove": {"index": previous, "alias": _previous(address)}})
    if current:
        actions.append({"remove": {"index": current, "alias": address.alias}})
        actions.append({"add": {"index": current, "alias": _previous(address), "is_write_index": True}})
    client.indices.update_aliases(actions=actions)


def _remove_unused(client: Elasticsearch, address: Address, newest: str) -> None:
    """Later indexes belong to loads that are still going on."""
    found = stamps(client, f"{address.alias}.v*")
    kept = {*stamps(client, address.alias), *stamps(client, _previous(address))}
    for index, stamp in found.items():
        if stamp and stamp["alias"] == address.alias and index <= newest and index not in kept:
            client.indices.delete(index=index, ignore_unavailable=True)


def _count(client: Elasticsearch, index: str) -> int:
    refreshed, counted = client.indices.refresh(index=index), client.count(index=index)
    if refreshed["_shards"]["failed"] or counted["_shards"]["successful"] < counted["_shards"]["total"]:
        raise StoreUnavailable("Some shards of the new index are not available.")
    return int(counted["count"])


def _add_notes(client: Elasticsearch, address: Address, notes: Mapping[str, str]) -> list[str]:
    """Gives the names of the notes that the server keeps its own text of."""
    index, kept = notes_index(address.alias), []
    if not _ours(client, address, index):
        settings = {"number_of_shards": 1, "auto_expand_replicas": "0-1"}
        client.indices.create(index=index, settings=settings, mappings=_mappings(address, {"text": _FIELDS["text"]}))
    for name, text in notes.items():
        # A note that was edited through the service no longer equals the copy that the last load left beside it.
        found = client.mget(index=index, ids=[name, f"{name}.loaded"])["docs"]
        served, loaded = (document.get("_source", {}).get("text") for document in found)
        if served not in (None, loaded, text):
            kept.append(name)
            continue
        for key in (name, f"{name}.loaded"):
            client.index(index=index, id=key, document={"text": text})
    return kept


@contextmanager
def new_index(address: Address, catalogue: Catalogue, documents: int) -> Iterator[Draft]:
    """An index to fill with this many documents. It is served if the block ends normally, and deleted if not."""
    index = f"{address.alias}.v{fresh_name().lower()}"
    settings = {**_WHILE_LOADING, "number_of_shards": 1 + documents // DOCUMENTS_PER_SHARD}
    with address.connect(TIMEOUT) as client:
        with explained():
            client.indices.create(index=index, settings=settings, mappings=_mappings(address, _FIELDS))
        try:
            stored = {"text": orjson.dumps(catalogue.to_json()).decode()}
            patiently(lambda: client.index(index=index, id=CATALOGUE, document=stored))
            yield Draft(address, index)
            if (found := patiently(lambda: _count(client, index)) - 1) != documents:
                raise HarvestError(f"{found:,} of {documents:,} documents arrived, so {address} was left as it was.")
            patiently(lambda: client.indices.put_settings(index=index, settings=_WHILE_SERVING))
        except BaseException:
            with suppress(HarvestError), explained():  # otherwise the next load removes it
                client.indices.delete(index=index, ignore_unavailable=True)
            raise
        patiently(lambda: _move_alias(client, address, index))
        patiently(lambda: _remove_unused(client, address, index))


def copy_notes(address: Address, notes: Mapping[str, str]) -> list[str]:
    """Gives the names of those not copied, because they were edited on the server since they were last loaded."""
    with address.connect(TIMEOUT) as client:
        return patiently(lambda: _add_notes(client, address, notes))


def roll_back(address: Address) -> str:
    """Swap the current index with the one before it, and give the name of the one that is now served."""
    with address.connect(TIMEOUT) as client, explained():
        if not (previous := _ours(client, address, _previous(address))):
            raise HarvestError(f"{address} has no earlier version.")
        _move_alias(client, address, previous)
    return previous
