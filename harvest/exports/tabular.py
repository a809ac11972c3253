"""Rows as JSON Lines, CSV or Parquet."""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
import pyarrow.parquet as pq

from harvest.exports.rows import Row, Rows
from harvest.exports.schemas import EVIDENCE, FACTS
from harvest.exports.streams import Spout, Stream, csv_stream

_FORMULA_MARKS = frozenset("=+-@＝＋－＠")
_EVIDENCE = ("document", "url", "sentence", "pattern", "place", "fields")
# Programs read these by position, so new columns go at the end.
_FACT = (
    *("subject", "relation", "object", "value", "confidence", "support", "document", "url", "sentence", "pattern"),
    *("unit", "status", "entity", "object_entity", "qualifiers", "place", "fields"),
)


def jsonl(rows: Rows) -> Stream:
    for batch in rows.batches:
        yield b"".join([orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in batch])


def _text(nested: list[Any] | dict[str, Any]) -> str:
    if isinstance(nested, dict):
        return orjson.dumps(nested).decode()
    return "; ".join([item["text"] if isinstance(item, dict) else "" if item is None else str(item) for item in nested])


def _cells(values: Iterable[Any]) -> list[Any]:
    """A spreadsheet runs what starts like a formula, unless an apostrophe comes first."""
    flat = [_text(value) if type(value) in (list, dict) else value for value in values]
    return [f"'{cell}" if type(cell) is str and cell.lstrip()[:1] in _FORMULA_MARKS else cell for cell in flat]


def csv(rows: Rows) -> Stream:
    """Of the evidence, a row has the best sentence."""
    has_evidence = rows.schema.types[-1] == EVIDENCE
    names = [*rows.schema.names[:-1], *_EVIDENCE] if has_evidence else rows.schema.names
    names = list(_FACT) if rows.schema == FACTS else names

    def cells(row: Row) -> list[Any]:
        flat = row["evidence"][0] | row if has_evidence and row["evidence"] else row
        return _cells(map(flat.get, names))

    def lines() -> Iterator[list[Any]]:
        yield names
        for batch in rows.batches:
            yield from map(cells, batch)

    yield codecs.BOM_UTF8
    yield from csv_stream(lines())


def parquet(rows: Rows) -> Stream:
    with pq.ParquetWriter(spout := Spout(), rows.schema, compression="zstd") as writer:
        for table in rows.arrow_tables():
            writer.write(table)
            yield spout.drain()
    yield spout.drain()
