"""Load a version into a new index, and move the alias to it once every document is there."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import orjson
from elasticsearch import ApiError, BadRequestError, Elasticsearch

from harvest.errors import HarvestError
from harvest.gate.switching import prepare_notes
from harvest.kb.folder import fresh_name
from harvest.kb.tables import Batch
from harvest.store.protocol import Catalogue, StoreUnavailable
from harvest.store.search_documents import FIELDS, document_of
from harvest.store.search_notes import ServerNotes, notes_index
from harvest.store.search_server import PASSING, Address, cause_of, explained, patiently
from harvest.store.search_store import FORMAT, catalogue_id, stamps

TIMEOUT = 120.0  # seconds
DOCUMENTS_PER_REQUEST = 2000  # about 2 MB
DOCUMENTS_PER_SHARD = 50_000_000
CATALOGUE_PIECE = 100_000  # characters
# A cluster that spans zones wants a copy in each, and a serverless one takes no such setting at all.
_COPIES: tuple[dict[str, str], ...] = ({"auto_expand_replicas": "0-1"}, {"auto_expand_replicas": "0-2"}, {})


def _send(client: Elasticsearch, index: str, waiting: list[bytes]) -> None:
    """Leaves in `waiting` the documents that the server had no room for."""
    lines: Any = b"".join(waiting)
    wanted = ["errors", "items.*.status", "items.*.error"]
    reply = client.bulk(index=index, operations=lines, require_alias=True, filter_path=wanted)
    if not reply["errors"]:
        return
    failed = [(line, next(iter(item.values()))) for line, item in zip(waiting, reply["items"], strict=True)]
    failed = [(line, item) for line, item in failed if "error" in item]
    for _, item in failed:
        if item["status"] not in PASSING:
            raise HarvestError(f"The search server refused a document ({cause_of(item['error'])}).")
    waiting[:] = [line for line, _ in failed]
    raise StoreUnavailable(f"The search server is not taking documents ({cause_of(failed[0][1]['error'])}).")


@dataclass(frozen=True)
class Draft:
    """An index that is being filled. It can be sent to other processes.

    Writes go through an alias that ends with the load, so a late task neither changes the index nor makes it again.
    """

    address: Address
    alias: str
    is_copy: bool = False  # it started with the documents of an earlier index

    def fill(self, batches: Iterable[Batch]) -> None:
        """A document's id stands for its content, so sending a batch again doubles nothing."""
        lines = (
            b'{"index":{"_id":"%s"}}\n%s\n' % (mark, orjson.dumps(document_of(record)))
            for marks, records in batches
            for mark, record in zip(marks, records, strict=True)
        )
        self._send_all(lines)

    def remove(self, marks: Iterable[bytes]) -> None:
        self._send_all(b'{"delete":{"_id":"%s"}}\n' % mark for mark in marks)

    def _send_all(self, lines: Iterator[bytes]) -> None:
        with self.address.connect(TIMEOUT) as client:
            while waiting := list(islice(lines, DOCUMENTS_PER_REQUEST)):
                patiently(lambda: _send(client, self.alias, waiting))


def _create(
    client: Elasticsearch, address: Address, index: str, fields: Mapping[str, Any], shards: int = 1, **stamp: Any
) -> None:
    """With the first of our layouts that the server takes, or else with its own."""
    stamp |= {"format": FORMAT, "alias": address.alias}
    mappings = {"dynamic": "strict", "_meta": {"harvest": stamp}, "properties": fields}
    for copies in _COPIES:
        with suppress(BadRequestError):
            client.indices.create(index=index, settings={"number_of_shards": shards, **copies}, mappings=mappings)
            return
    client.indices.create(index=index, mappings=mappings)


def _copy(client: Elasticsearch, address: Address, source: str, index: str, **stamp: Any) -> bool:
    """Whether the server made a copy. It links the source's files, which takes no time; a serverless one cannot."""
    earlier = stamps(client, source).get(source)
    try:
        settings = client.indices.get_settings(index=source, flat_settings=True)[source]["settings"]
        kept = {name: settings[name] for name in ("index.auto_expand_replicas",) if name in settings}
        client.indices.put_settings(index=source, settings={"index.blocks.write": True})
        client.indices.clone(index=source, target=index, settings={"index.blocks.write": None, **kept})
    except ApiError:
        client.indices.delete(index=index, ignore_unavailable=True)
        return False
    client.indices.put_mapping(index=index, meta={"harvest": stamp | {"format": FORMAT, "alias": address.alias}})
    for piece in range(stamp["pieces"], (earlier or {}).get("pieces", 1)):
        client.delete(index=index, id=catalogue_id(piece))
    return True


def served_version(address: Address) -> tuple[str, str | None]:
    """The index that is served, if any, and the name of the version that it was loaded from."""
    with address.connect(TIMEOUT) as client, explained():
        found = stamps(client, address.alias)
    ours = ((index, stamp.get("version")) for index, stamp in found.items() if stamp and stamp["format"] == FORMAT)
    return next(ours, ("", None))


def _previous(address: Address) -> str:
    return f"{address.alias}.previous"


def _ours(client: Elasticsearch, address: Address, name: str) -> str | None:
    """The index behind one of our names. If someone else made it, we keep our hands off."""
    found = stamps(client, name)
    if any(not stamp or stamp["alias"] != address.alias for stamp in found.values()):
        raise HarvestError(f"{name} is in use at {address.server}, and Harvest did not make it. Choose another alias.")
    return next(iter(found), None)


def check_destination(address: Address) -> None:
    """Raise now what would otherwise end a load, by making one that is empty and never served."""
    with address.connect(TIMEOUT) as client:
        with explained():
            client.info()
            for name in (address.alias, _previous(address), notes_index(address.alias)):
                _ours(client, address, name)
        with _filling(client, address, index := _new_name(address), Catalogue([], {}), 0):
            pass
        patiently(lambda: client.indices.delete(index=index, ignore_unavailable=True))


def _forgotten(client: Elasticsearch, index: str) -> set[str]:
    """The keys of the `forget` corrections whose sentences an index is known not to hold."""
    return set((stamps(client, index)[index] or {}).get("forgotten", ()))


def _move_alias(client: Elasticsearch, address: Address, index: str, keep_current: bool = False) -> None:
    """In one step. An alias has at most one write index, so of two loads that move it at once, one is refused.

    The index before is kept, unless it holds someone whom the new one has erased.
    """
    current, previous = _ours(client, address, address.alias), _ours(client, address, _previous(address))
    if current == index:  # an earlier try got through, and its reply did not
        return
    if current:
        prepare_notes(client, address, current, index)
    actions: list[dict[str, Any]] = [{"add": {"index": index, "alias": address.alias, "is_write_index": True}}]
    if previous:
        actions.append({"remove": {"index": previous, "alias": _previous(address)}})
    if current:
        actions.append({"remove": {"index": current, "alias": address.alias}})
    if current and (keep_current or _forgotten(client, index) <= _forgotten(client, current)):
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


def _add_notes(client: Elasticsearch, address: Address, notes: Mapping[str, str], origin: str) -> None:
    if not _ours(client, address, index := notes_index(address.alias)):
        _create(client, address, index, {"text": FIELDS["text"]})
    for name, text in notes.items():
        ServerNotes(client, address.alias).take(name, text, origin)


def _new_name(address: Address) -> str:
    return f"{address.alias}.v{fresh_name().lower()}"


@contextmanager
def _filling(
    client: Elasticsearch, address: Address, index: str, catalogue: Catalogue, documents: int, source: str = ""
) -> Iterator[Draft]:
    """The index is whole if the block ends normally, and is deleted if not."""
    text = orjson.dumps(catalogue.to_json()).decode()
    pieces = [text[start : start + CATALOGUE_PIECE] for start in range(0, len(text), CATALOGUE_PIECE)]
    stamp = {"pieces": len(pieces), "forgotten": sorted(catalogue.manifest.get("forgotten", ()))}
    stamp["version"] = catalogue.manifest.get("version")
    with explained():
        if not (is_copy := bool(source) and _copy(client, address, source, index, **stamp)):
            _create(client, address, index, FIELDS, 1 + documents // DOCUMENTS_PER_SHARD, **stamp)
    draft = Draft(address, f"{index}.filling", is_copy)
    try:
        patiently(lambda: client.indices.put_alias(index=index, name=draft.alias))
        patiently(lambda: client.indices.put_settings(index=index, settings={"refresh_interval": "-1"}))
        for number, piece in enumerate(pieces):
            patiently(partial(client.index, index=index, id=catalogue_id(number), document={"text": piece}))
        yield draft
        patiently(lambda: client.options(ignore_status=404).indices.delete_alias(index=index, name=draft.alias))
        if (found := patiently(lambda: _count(client, index)) - len(pieces)) != documents:
            raise HarvestError(f"{found:,} of {documents:,} documents arrived, so {address} was left as it was.")
        patiently(lambda: client.indices.put_settings(index=index, settings={"refresh_interval": None}))
    except BaseException:
        with suppress(HarvestError), explained():  # otherwise the next load removes it
            client.indices.delete(index=index, ignore_unavailable=True)
        raise


@contextmanager
def new_index(
    address: Address, catalogue: Catalogue, documents: int, notes: Mapping[str, str] | None = None, source: str = ""
) -> Iterator[Draft]:
    """An index to fill with this many documents. It is served, once its notes are in force, if the block ends well.

    It starts as a copy of the index `source`, where the server can make one.
    """
    index = _new_name(address)
    with address.connect(TIMEOUT) as client:
        with _filling(client, address, index, catalogue, documents, source) as draft:
            yield draft
            patiently(lambda: _add_notes(client, address, notes or {}, catalogue.manifest.get("origin", "")))
        patiently(lambda: _move_alias(client, address, index))
        patiently(lambda: _remove_unused(client, address, index))


def roll_back(address: Address) -> str:
    """Swap the current index with the one before it, and give the name of the one that is now served."""
    with address.connect(TIMEOUT) as client, explained():
        if not (previous := _ours(client, address, _previous(address))):
            raise HarvestError(f"{address} has no earlier version.")
        _move_alias(client, address, previous, keep_current=True)
    return previous
