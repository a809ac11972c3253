"""The table of entities and relations, held in memory so that its pages can be searched and sorted at once."""

import math
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.errors import HarvestError
from harvest.exports.selection import Selection
from harvest.exports.streams import chunked
from harvest.exports.table import Census, by_entity
from harvest.exports.values import DATE, TEXT, heading, number_of, year_in
from harvest.records import Fact
from harvest.text.words import fold

NAME = "name"  # sorts by the entity's name
_CELLS = pa.schema({"row": pa.int32(), "column": pa.string(), "text": pa.string(), "value": pa.string()})


def _magnitude(value: str | None, kind: str) -> float:
    """A number that sorts values of this kind; NaN for one of another kind."""
    if kind != DATE:
        number = number_of((value or "").partition("..")[0])
        return math.nan if number is None else number
    if (year := year_in(value or "")) is None:
        return math.nan
    return year * 10_000 + int("".join(filter(str.isdigit, (value or "").lstrip("-")[4:])).ljust(4, "0")[:4])


class Browser:
    def __init__(self, selection: Selection) -> None:
        census, entities, batches = Census(selection), list[tuple[str, str]](), []
        support: list[int] = []

        def cell(row: int, fact: Fact) -> tuple[int, str, str, str | None]:
            census.count(fact)
            return row, heading(fact), fact.object, fact.value

        for chunk in chunked(by_entity(selection)):
            cells = [cell(row, fact) for row, facts in enumerate(chunk, len(entities)) for fact in facts]
            batches.append(pa.record_batch(list(zip(*cells, strict=True)), _CELLS))
            entities += [(facts[0].entity, facts[0].subject) for facts in chunk]
            support += [sum(fact.support for fact in facts) for facts in chunk]
        self._relations, self._columns = selection.relations, {column.name: column for column in census.columns()}
        self._cells = pa.Table.from_batches(batches, _CELLS).combine_chunks()
        self._rows = self._cells["row"].to_numpy()
        self._entities = pa.array(entities, pa.struct({"entity": pa.string(), NAME: pa.string()}))
        self._folded = pa.array([fold(name) for _, name in entities], pa.string())
        self._by_name = pc.sort_indices(self._folded).to_numpy().astype(np.int64)
        self._members = {
            name: np.flatnonzero(pc.equal(self._cells["column"], name).to_numpy()) for name in self._columns
        }
        self._orders: dict[str, tuple[np.ndarray, np.ndarray]] = {
            NAME: (self._by_name, self._by_name[:0]),
            "": (self._by_name[np.argsort(-np.array(support, int)[self._by_name], kind="stable")], self._by_name[:0]),
        }

    def _order(self, sort: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have a value to sort by, in its order; and the other rows, by name."""
        if sort not in self._orders:
            members, kind = self._members[sort], self._columns[sort].type
            rows, firsts = np.unique(self._rows[members], return_index=True)
            best = self._cells.take(members[firsts])
            if kind == TEXT:
                keys = pc.utf8_lower(best["text"])
            else:
                keys = pa.array([_magnitude(value, kind) for value in best["value"].to_pylist()], from_pandas=True)
            filled = rows[pc.sort_indices(keys).to_numpy()[: len(keys) - keys.null_count]]
            self._orders[sort] = filled, self._by_name[~np.isin(self._by_name, filled)]
        return self._orders[sort]

    def _row(self, row: int, shown: Collection[str]) -> dict[str, Any]:
        first, end = np.searchsorted(self._rows, np.array([row, row + 1], self._rows.dtype))
        cells: dict[str, list[str]] = {}
        for cell in self._cells.slice(first, end - first).to_pylist():
            if cell["column"] in shown:
                cells.setdefault(cell["column"], []).append(cell["text"])
        return {**self._entities[row].as_py(), "cells": cells}

    def page(
        self, relations: Collection[str], search: str, sort: str, descending: bool, offset: int, limit: int
    ) -> dict[str, Any]:
        """Entities with a fact in one of the relations, or in any, whose names hold `search`."""
        if unknown := {*relations, *({sort} - {NAME, ""})} - self._relations.keys() - self._columns.keys():
            raise HarvestError(f"There is no relation {min(unknown)}. There are: {', '.join(self._relations)}.")
        shown = [
            name
            for name in self._columns
            if not relations
            or name in relations
            or (name not in self._relations and name.rpartition("_")[0] in relations)
        ]
        wanted = np.zeros(len(self._entities), bool)
        for name in shown:
            wanted[self._rows[self._members[name]]] = True
        if search := fold(search).strip():
            wanted &= pc.match_substring(self._folded, search).to_numpy(zero_copy_only=False)
        filled, empty = self._order(sort if sort in (*self._columns, NAME) else "")
        order = np.concatenate([filled[::-1] if descending else filled, empty])
        order = order[wanted[order]]
        return {
            "columns": [asdict(self._columns[name]) for name in shown],
            "rows": [self._row(int(row), shown) for row in order[offset : offset + limit]],
            "total": len(order),
        }
