"""Answer queries as one set of corrections leaves a store: its rows, its totals and its names."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from harvest import records
from harvest.corrections.notation import ADD, FORGET, WITHDRAW, Correction
from harvest.corrections.sieve import Sieve
from harvest.corrections.traces import without_traces
from harvest.gate.changes import Changes, about, find_changes
from harvest.relations.relation import THRESHOLD
from harvest.store.protocol import Catalogue, Store
from harvest.store.queries import Facts, Query, Rows

REFILL = 500  # rows asked for at once, when some of a page were sifted out
RECOUNTED = 1_000  # a total up to this is counted again, row by row
REMEMBERED_NAMES = 100_000


def pending_in(manifest: dict[str, Any], sieve: Sieve) -> list[Correction]:
    """The corrections that hide something which the run of this manifest did not leave out."""
    applied = manifest.get("corrections", {})
    return [line for line in sieve.corrections if applied.get(line.id) != line.key and line.action != ADD]


def may_lose_names(corrections: Iterable[Correction]) -> bool:
    """A name outlives its rejected facts, but not the text that it came from."""
    return any(line.action in (FORGET, WITHDRAW) for line in corrections)


class View:
    def __init__(self, store: Store, stored: Callable[[], Catalogue], sieve: Sieve) -> None:
        self._store, self._stored, self.sieve = store, stored, sieve
        self._pending = pending_in(stored().manifest, sieve) if sieve else []
        self._may_lose_names = may_lose_names(self._pending)
        self._has_vanished: dict[tuple[type, str], bool] = {}

    @cached_property
    def catalogue(self) -> Catalogue:
        relations = [without_traces(relation, self.sieve) for relation in self._stored().relations]
        return Catalogue(relations, self._stored().manifest)

    @cached_property
    def changes(self) -> Changes:
        """Found only when a count is asked for, and only until a run has applied the corrections."""
        return find_changes(self._store, self._stored().manifest, self.sieve, self._pending)

    def fetch(self, queries: Sequence[Query[Any]]) -> list[Rows[Any]]:
        pages = self._store.fetch(queries)
        return [self._filled(*both) for both in zip(queries, pages, strict=True)] if self.sieve else pages

    def _filled(self, query: Query[Any], page: Rows[Any]) -> Rows[Any]:
        """Reads on past the rows that are hidden."""
        total, asked, kept = page.total, query, list[Any]()
        while True:
            kept += self.sift(page, query.accepts)
            if len(kept) >= query.limit or len(page) < asked.limit or getattr(query, "near", None):
                return Rows.of(kept[: query.limit], total and self._total(query, total))
            asked = replace(query, after=page[-1].order, limit=max(query.limit, REFILL), counted=False)
            [page] = self._store.fetch([asked])

    def _total(self, query: Query[Any], stored: int) -> int:
        if stored <= RECOUNTED:
            [page] = self._store.fetch([replace(query, after=None, limit=stored, counted=False)])
            return len(self.sift(page, query.accepts))
        kind = records.TABLES[query.table]
        return stored - self.changes.lost_to(query, kind) if kind in (records.Fact, records.Triple) else stored

    def sift(self, rows: Sequence[Any], accepts: Callable[[Any], bool]) -> list[Any]:
        """Rows of one table. One that has changed must still be accepted."""
        if not self.sieve:
            return list(rows)
        kept = [left for row in rows if (left := self.sieve.row(row)) and (left is row or accepts(left))]
        if kept and self._pending and (adjust := _ADJUSTERS.get(type(kept[0]))):
            return adjust(self, kept)
        return kept

    def _vanished(self, kind: type, names: Iterable[str]) -> set[str]:
        """The entities or terms that the store has statements about, all of them hidden."""
        if not self._may_lose_names:
            return set()
        names, known = set(names), self._has_vanished
        if len(known) > REMEMBERED_NAMES:
            known = self._has_vanished = {}
        asked = {name: _uses(kind, name) for name in names if (kind, name) not in known}
        pages = iter(self._store.fetch([query for queries in asked.values() for query in queries]) if asked else ())
        for name, queries in asked.items():
            found = [(query, next(pages)) for query in queries]
            known[kind, name] = any(page for _, page in found) and not any(self._filled(*each) for each in found)
        return {name for name in names if known[kind, name]}

    def _entities(self, rows: list[records.Entity]) -> list[Any]:
        gone = self._vanished(records.Entity, (row.id for row in rows))
        return [row for row in rows if row.id not in gone]

    def _terms(self, rows: list[Any]) -> list[Any]:
        gone = self._vanished(str, (row.term for row in rows))
        return [row for row in rows if row.term not in gone]

    def _similar(self, rows: list[records.Similar]) -> list[Any]:
        gone = self._vanished(str, (other[0] for row in rows for other in row.others))
        return self._terms([row._replace(others=[o for o in row.others if o[0] not in gone]) for row in rows])

    def _concepts(self, rows: list[records.Concept]) -> list[Any]:
        gone = self._vanished(str, (member for row in rows for member in row.members))
        return [row._replace(members=[member for member in row.members if member not in gone]) for row in rows]

    def _yields(self, rows: list[records.Yield]) -> list[Any]:
        shift = Counter[tuple[str, str]]()
        for pair in self.changes.rows:
            for sign, fact in zip((-1, 1), pair, strict=True):
                if isinstance(fact, records.Fact) and fact.confidence >= THRESHOLD:
                    shift[fact.relation, fact.pattern] += sign
        left = [row._replace(facts=row.facts + shift.pop((row.relation, row.pattern), 0)) for row in rows]
        relations = {row.relation for row in rows}
        left += [records.Yield(*key, count) for key, count in shift.items() if key[0] in relations]
        return sorted((row for row in left if row.facts > 0), key=lambda row: row.order)

    def _verbs(self, rows: list[records.Verb]) -> list[Any]:
        lost = Counter(
            row.predicate for row, after in self.changes.rows if isinstance(row, records.Triple) and not after
        )
        left = (row._replace(facts=row.facts - lost[row.verb]) for row in rows)
        return [row._replace(matches=min(row.matches, row.facts)) for row in left if row.facts > 0]


def _uses(kind: type, name: str) -> list[Query[Any]]:
    by_id = [Facts(entities=[name], least_confidence=0), Facts(object_entities=[name], least_confidence=0)]
    return [replace(query, limit=1) for query in (by_id if kind is records.Entity else about([name], ()))]


# What is made of many statements, and so depends on more than its own row.
_ADJUSTERS: dict[type, Callable[[View, Any], list[Any]]] = {
    records.Entity: View._entities,
    records.Sense: View._terms,
    records.Inference: View._terms,
    records.Similar: View._similar,
    records.Concept: View._concepts,
    records.Yield: View._yields,
    records.Verb: View._verbs,
}
