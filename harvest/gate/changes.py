"""Find the stored rows that corrections change, to count them and to say beforehand what a correction hides."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from harvest.corrections.notation import DISABLE, FORGET, REJECT, WITHDRAW, Correction
from harvest.corrections.sieve import Sieve
from harvest.corrections.sources import Sources
from harvest.corrections.statements import without_qualifier
from harvest.facts.names import name_key, term_key
from harvest.records import Document
from harvest.store.protocol import Store
from harvest.store.queries import Documents, Facts, Query, Triples

R = TypeVar("R")
PAGE = 5_000
SMALL_STORE = 50_000  # matches and triples: up to here, every row is looked at
MOST_ROWS, MOST_DOCUMENTS = 50_000, 10_000  # in a larger store


def every_row(store: Store, query: Query[R]) -> Iterator[R]:
    page = replace(query, limit=PAGE, counted=False)
    while True:
        rows: Any = store.fetch([page])[0]
        yield from rows
        if len(rows) < PAGE:
            return
        page = replace(page, after=rows[-1].order)


def documents_of(store: Store, withdrawals: Sequence[Correction]) -> Iterator[Document]:
    """A site or a folder of URLs takes a pass over all documents, which a pinned document does not."""
    sources, names = Sources(withdrawals), [line.arguments[0] for line in withdrawals]
    digests = [digest for line in withdrawals for digest in line.pinned("digest")]
    is_wide = any(
        not line.pins and ("/" not in name or name[-1] == "/") for line, name in zip(withdrawals, names, strict=True)
    )
    queries = [Documents()] if is_wide else [Documents(ids=names), Documents(urls=names), Documents(digests=digests)]
    return (d for query in queries for d in every_row(store, query) if sources.hold(d.id, d.url, d.digest))


def about(names: Iterable[str], entities: Iterable[str]) -> list[Query[Any]]:
    """The facts and triples that have one of these as subject or object."""
    keys = sorted({name_key(without_qualifier(name)) for name in names})
    terms, ids = list(map(term_key, keys)), sorted({*entities, *keys})
    return [
        Facts(entities=ids, least_confidence=0),
        Facts(object_entities=ids, least_confidence=0),
        Facts(object_keys=keys, least_confidence=0),
        Triples(subject_keys=terms, least_confidence=0),
        Triples(object_keys=terms, least_confidence=0),
    ]


def _likely(store: Store, corrections: Sequence[Correction]) -> list[Query[Any]]:
    def given(action: str) -> list[Correction]:
        return [line for line in corrections if line.action == action]

    names = [name for line in given(FORGET) for name in (*line.arguments, *line.pinned("shared"))]
    names += [line.arguments[0] for line in given(REJECT)]
    queries = about(names, (entity for line in corrections for entity in line.pinned("entity"))) if names else []
    for relation, pattern in (line.arguments for line in given(DISABLE)):
        queries.append(Facts(relations=[relation], patterns=[pattern], least_confidence=0))
    if withdrawals := given(WITHDRAW):
        ids = [document.id for document in islice(documents_of(store, withdrawals), MOST_DOCUMENTS)]
        queries += [Facts(documents=ids, least_confidence=0), Triples(documents=ids, least_confidence=0)]
    return queries


@dataclass(frozen=True)
class Changes:
    """Each changed fact or triple, before and after. Unless it `is_exact`, there may be more."""

    rows: list[tuple[Any, Any | None]]
    is_exact: bool

    def lost_to(self, query: Query[Any], kind: type) -> int:
        """How many rows met the query before, and no longer do."""
        met = (after for before, after in self.rows if isinstance(before, kind) and query.accepts(before))
        return sum(after is None or not query.accepts(after) for after in met)


def find_changes(
    store: Store, manifest: dict[str, Any], sieve: Sieve, corrections: Sequence[Correction], most: int = MOST_ROWS
) -> Changes:
    """What a sieve does to the store's rows, as far as these of its corrections are the cause.

    In a large store each query gives the `most` rows, in one page, since a query by document is a scan.
    """
    if not corrections:
        return Changes([], True)
    is_small = manifest.get("matches", 0) + manifest.get("knowledge", {}).get("triples", 0) <= SMALL_STORE
    everything: list[Query[Any]] = [Facts(least_confidence=0), Triples(least_confidence=0)]
    pages = (
        (every_row(store, query) for query in everything)
        if is_small
        else (iter(store.fetch([replace(query, limit=most)])[0]) for query in _likely(store, corrections))
    )
    judged = ((row, sieve.row(row)) for page in pages for row in page)
    changed = {(type(row), row.id): (row, after) for row, after in judged if after is not row}
    return Changes(list(changed.values()), is_small)
