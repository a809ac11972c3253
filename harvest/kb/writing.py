"""Turn records, or tables of their fields, into stored rows."""

from collections.abc import Iterable, Sequence
from typing import Any, get_origin

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import with_columns
from harvest.kb.blocks import ITEM
from harvest.kb.citing import TEXTS, Texts, citations
from harvest.kb.packing import Packer, write_packed
from harvest.kb.places import Place
from harvest.kb.rows import SOURCE_STEP
from harvest.records import OFFSETS, TABLE_NAMES, TABLES, Document, Entity, Evidence, Record

_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_EVIDENCE = pa.schema(
    dict.fromkeys((*TEXTS, "pattern", "qualifiers"), pa.string()) | dict.fromkeys(OFFSETS, pa.int32())
)


def _json(value: Any) -> str | None:
    return orjson.dumps(value).decode() if value else None


def entity_rows(entities: pa.Table) -> pa.Table:
    """From entities whose `names` lack their own key."""
    return with_columns(entities, names=pc.binary_join(entities["names"], ITEM))


def rows_of(table: str, records: Sequence[Record]) -> pa.Table:
    """All their cells but those of the evidence."""
    columns = {}
    for at, (name, kind) in enumerate(TABLES[table].__annotations__.items()):
        cells = [record[at] for record in records]
        if (TABLES[table], name) == (Entity, "names"):
            cells = [ITEM.join(name for name in entity.names if name != entity.key) for entity in records]
        elif get_origin(kind) is list:
            cells = [_json(cell) or "[]" for cell in cells]
        if name != "evidence":
            columns[name] = pa.array(cells, _TYPES.get(kind, pa.string()))
    return pa.table(columns)


def _cited(evidence: Sequence[Sequence[Evidence]], texts: Texts, source: int) -> dict[str, pa.Array]:
    items = [e | {name: _json(e.get(name)) for name in ("fields", "qualifiers")} for each in evidence for e in each]
    table, counts = pa.Table.from_pylist(items, _EVIDENCE), np.array(list(map(len, evidence)), np.int64)
    return citations(
        with_columns(table, sentence=texts.numbers(table) + source * SOURCE_STEP), np.cumsum(counts) - counts
    )


def write_records(target: Place, batches: Iterable[Sequence[Record]], source: int = 0) -> None:
    """One file with all these tables, which is also that `source` of their sentences, and so lists their documents.

    Each batch is of one table, and facts must come in the order of their entities and objects.
    """
    texts, packers = Texts(), dict[str, Packer]()
    for records in batches:
        if records and not isinstance(records[0], Document):
            rows = rows_of(table := TABLE_NAMES[type(records[0])], records)
            if "evidence" in records[0]._fields:
                rows = with_columns(rows, **_cited([record.evidence for record in records], texts, source))
            packers.setdefault(table, Packer(table)).add(rows)
    write_packed(target, [*texts.packers, *packers.values()])
