"""What a search server's notes need before its alias moves to another index, by a load or a rollback."""

from collections.abc import Collection, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from elasticsearch import Elasticsearch

from harvest.corrections.notation import NOTE, Correction, keep_pins, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.gate.changes import about, every_row
from harvest.gate.succession import Said, followable, followed
from harvest.store.protocol import Store, StoreUnavailable
from harvest.store.queries import Documents, Facts, Query, Triples
from harvest.store.search_notes import ServerNotes
from harvest.store.search_server import Address
from harvest.store.search_store import open_search


def _sentences(
    store: Store,
    subjects: dict[str, set[str]],
    document: Collection[str] = (),
    digest: Collection[str] = (),
    sentence: Collection[str] = (),
) -> set[Said]:
    """An index cannot be searched by sentence, so `subjects` gathers whom each one that was found is about."""
    ids = [*document, *(found.id for found in every_row(store, Documents(digests=list(digest))))]
    queries: list[Query[Any]] = [Facts(documents=ids, least_confidence=0), Triples(documents=ids, least_confidence=0)]
    queries += about((name for text in sentence for name in subjects[text]), ())
    found = set[Said]()
    for row in (row for query in queries for row in every_row(store, query)):
        for item in row.evidence:
            if item["document"] in document or item["digest"] in digest or item["sentence"] in sentence:
                found.add(Said(item["document"], item["digest"], None, item["sentence"]))
                subjects.setdefault(item["sentence"], set()).add(row.subject)
    return found


def _pins(old: Store, new: Store, corrections: Iterable[Correction]) -> dict[str, Correction]:
    """A run has followed the lines that it applied, so only the others are looked for."""
    applied, subjects = new.catalogue().manifest.get("corrections", {}), dict[str, set[str]]()
    try:
        lines = followable([line for line in corrections if applied.get(line.id) != line.key], old.catalogue().manifest)
    except StoreUnavailable:  # a damaged index is a reason to leave it
        return {}
    return followed(lines, partial(_sentences, old, subjects), partial(_sentences, new, subjects)) if lines else {}


def prepare_notes(client: Elasticsearch, address: Address, served: str, index: str) -> None:
    """Withdrawals follow their documents into `index`, and the other notes lose the people whom it has erased."""
    notes = ServerNotes(client, address.alias)
    if not (corrections := parse_corrections(notes.read(NOTE), f"{NOTE} at {address}")):
        return
    with (
        closing(open_search(replace(address, alias=served))) as old,
        closing(open_search(replace(address, alias=index))) as new,
    ):
        keep_pins(notes.change, corrections, _pins(old, new, corrections))
        forgotten = new.catalogue().manifest.get("forgotten", ())
    Sieve([line for line in corrections if line.key in forgotten], ()).clear_notes(notes.names(), notes.change)
