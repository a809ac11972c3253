"""The table of entities and relations, a page at a time.

An index in memory says which entities are on a page. What the page shows of them comes from the store.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.errors import HarvestError
from harvest.exports.table import Column, telling_first
from harvest.exports.values import DATE, TEXT, heading, magnitude, type_of
from harvest.facts.columns import among, changes, each_distinct, mask, whole
from harvest.gate.changes import every_row
from harvest.kb.tables import scan_columns
from harvest.kb.version import Version
from harvest.records import STATED, Fact
from harvest.store.corrected import CorrectedStore
from harvest.store.queries import Facts
from harvest.text.words import fold

NAME, BEST_KNOWN = "name", ""  # the orders that are no column's
TYPED_BY = 200  # facts of a column
_FIELDS = dict.fromkeys(("subject", "entity", "relation", "object", "value", "unit", "status"), pa.string()) | {
    "confidence": pa.float64(),
    "rank": pa.int32(),
    "support": pa.int32(),
}


class Browser:
    """For one version, whatever its corrections. A row is an entity, and a cell is one of its facts."""

    def __init__(self, version: Version, min_confidence: float) -> None:
        self._least, self._relations = min_confidence, {relation.name: relation for relation in version.relations()}
        parts = (
            part.filter(pc.field("confidence") >= min_confidence) for part in scan_columns(version, "facts", _FIELDS)
        )
        cells = pa.concat_tables([pa.schema(_FIELDS).empty_table(), *parts]).combine_chunks()
        opens = changes(cells, ("entity",))
        self._rows = (np.cumsum(opens) - 1).astype(np.int32)
        self._ids, self._names = (whole(cells[name]).filter(opens) for name in ("entity", "subject"))
        self._support = np.bincount(self._rows, cells["support"].to_numpy())
        self._cells = cells.select(["object", "value", "rank", "confidence"])
        self._columns: dict[str, tuple[Column, str, np.ndarray]] = {}  # with its relation and its cells
        status = pc.if_else(pc.equal(cells["status"], STATED), None, cells["status"])
        headings = whole(
            pc.binary_join_element_wise(cells["relation"], status, "_", null_handling="skip")
        ).dictionary_encode()
        for number, name in enumerate(headings.dictionary.to_pylist()):
            members = np.flatnonzero(headings.indices.to_numpy() == number).astype(np.int32)
            some = cells.take(members[:: len(members) // TYPED_BY + 1]).to_pylist()
            relation = self._relations[some[0]["relation"]]
            types = [type_of(cell["object"], cell["value"], cell["unit"], relation) for cell in some]
            column = Column(name, max(sorted(set(types)), key=types.count), relation.many_answers)
            self._columns[name] = column, relation.name, members
        self._sorted: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def prepare(self) -> None:
        """Work out every order now, rather than when it is first asked for."""
        nothing_hidden = np.zeros(len(self._rows), bool)
        for sort in (BEST_KNOWN, NAME, *self._columns):
            self._order(sort, False, nothing_hidden)
        pa.default_memory_pool().release_unused()

    @cached_property
    def _folded(self) -> pa.Array:
        is_accented = pc.invert(pc.string_is_ascii(self._names))
        folded = each_distinct(self._names.filter(is_accented), fold, pa.string())
        return pc.ascii_lower(pc.replace_with_mask(self._names, is_accented, folded))

    @cached_property
    def _by_name(self) -> np.ndarray:
        return np.asarray(pc.sort_indices(self._folded)).astype(np.int32)

    @cached_property
    def _by_support(self) -> np.ndarray:
        return np.argsort(-self._support, kind="stable").astype(np.int32)

    def _hidden(self, store: CorrectedStore) -> np.ndarray:
        """Whether each cell is known to be hidden by a correction that no run has applied yet."""
        hidden = np.zeros(len(self._rows), bool)
        gone = {
            (fact.entity, heading(fact), fact.object)
            for fact, left in store.changes().rows
            if isinstance(fact, Fact) and (not left or left.confidence < self._least)
        }
        if gone:
            touched = among(self._ids, {entity for entity, _, _ in gone})[self._rows]
            for name, (_, _, members) in self._columns.items():
                some = members[touched[members]]
                said = zip(
                    self._ids.take(self._rows[some]).to_pylist(),
                    self._cells["object"].take(some).to_pylist(),
                    strict=True,
                )
                hidden[some] = [(entity, name, text) in gone for entity, text in said]
        return hidden

    def _sort(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A column's cells by row, the most telling first; and those that have a value, in its order."""
        if name not in self._sorted:
            column, _, members = self._columns[name]
            cells = self._cells.take(members)
            if column.type == TEXT:
                keys = pc.utf8_lower(cells["object"])
            else:
                keys = each_distinct(cells["value"], lambda value: magnitude(value, column.type == DATE), pa.float64())
            telling = np.lexsort((-cells["confidence"].to_numpy(), cells["rank"].to_numpy(), self._rows[members]))
            self._sorted[name] = (
                members[telling],
                members[np.asarray(pc.sort_indices(keys))[: len(keys) - keys.null_count]],
            )
        return self._sorted[name]

    def _order(self, sort: str, descending: bool, hidden: np.ndarray) -> np.ndarray:
        """All rows. Those with nothing to sort by come last in either direction."""
        way = -1 if descending else 1
        if sort not in self._columns:
            return (self._by_name if sort == NAME else self._by_support)[::way]
        telling, valued = self._sort(sort)
        telling = telling[~hidden[telling]]
        is_first, is_filled = np.zeros(len(self._rows), bool), np.zeros(len(self._ids), bool)
        is_first[telling[np.diff(self._rows[telling], prepend=-1) != 0]] = True
        is_filled[filled := self._rows[valued[is_first[valued]]]] = True
        return np.concatenate([filled[::way], self._by_support[~is_filled[self._by_support]]])

    def _shown(self, store: CorrectedStore, ids: list[str], columns: Collection[str]) -> list[dict[str, Any]]:
        relations = sorted({self._columns[name][1] for name in columns})
        facts = every_row(store, Facts(entities=ids, relations=relations, least_confidence=self._least))
        rows: dict[str, dict[str, Any]] = {}
        for fact in telling_first(facts):
            row = rows.setdefault(fact.entity, {"entity": fact.entity, NAME: fact.subject, "cells": defaultdict(list)})
            if heading(fact) in columns:
                row["cells"][heading(fact)].append(fact.object)
        return [rows[key] for key in ids if key in rows]

    def page(
        self, store: CorrectedStore, relations: Collection[str], search: str, sort: str, descending: bool, part: slice
    ) -> dict[str, Any]:
        """Entities with a fact in one of the relations, or in any, whose names hold `search`."""
        if unknown := {*relations, *({sort} - {NAME, BEST_KNOWN})} - self._relations.keys() - self._columns.keys():
            raise HarvestError(f"There is no relation {min(unknown)}. There are: {', '.join(self._relations)}.")
        asked = list(relations) or sorted(self._relations)
        shown = {
            name: (column, members)
            for each in asked
            for name, (column, relation, members) in sorted(self._columns.items())
            if each in (name, relation)
        }
        hidden, wanted = self._hidden(store), np.zeros(len(self._ids), bool)
        for _, members in shown.values():
            wanted[self._rows[members[~hidden[members]]]] = True
        if search := fold(search).strip():
            wanted &= mask(pc.match_substring(self._folded, search))
        order = self._order(sort, descending, hidden)
        ids = self._ids.take((order := order[wanted[order]])[part]).to_pylist()
        rows = self._shown(store, ids, shown)
        columns = [asdict(column) for column, _ in shown.values()]
        return {"columns": columns, "rows": rows, "total": len(order) - len(ids) + len(rows)}
