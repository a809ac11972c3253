"""Read the Parquet files of a released version as records."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import values
from harvest.kb.parquet import read_groups
from harvest.kb.version import Version
from harvest.records import TABLES, Entity, Record, Yield
from harvest.relations.relation import THRESHOLD
from harvest.store.released.rows import CONVERTERS, Row, documents_in, table_of

BATCH_ROWS = 20_000
DERIVED = "derived"  # a part for the tables that were not stored


def released_parts(version: Version) -> list[str]:
    found = (f"{table}/{path.name}" for table in ("facts", "entities") for path in version.table(table).glob("part-*"))
    return [*sorted(found), DERIVED]


def _read(kind: Any, version: Version, part: str, wanted: pc.Expression | None = None) -> Iterator[list[Any]]:
    for table in read_groups(version.path / part):
        for batch in (table if wanted is None else table.filter(wanted)).to_batches(BATCH_ROWS):
            columns = (c.to_pylist() if pa.types.is_list(c.type) else values(c) for c in batch.select(kind._fields))
            yield list(map(kind._make, zip(*columns, strict=True)))


def _all(version: Version, tables: Collection[str], least: float) -> Iterator[Record]:
    parts = (part for part in released_parts(version) if part.startswith("facts/"))
    return (record for part in parts for batch in released_records(version, part, tables, least) for record in batch)


def _derived(version: Version, tables: Collection[str]) -> Iterator[list[Record]]:
    if "yields" in tables:
        counts = Counter((fact.relation, fact.pattern) for fact in _all(version, ["facts"], THRESHOLD))
        yield [Yield(*credited, count) for credited, count in counts.items()]
    if "documents" in tables:
        yield documents_in(_all(version, ["facts", "triples", "abbreviations"], 0))


def released_records(
    version: Version, part: str, tables: Collection[str], least: float, relations: Collection[str] | None = None
) -> Iterator[list[Record]]:
    """Batches that are each of one table."""
    if part == DERIVED:
        yield from filter(None, _derived(version, tables))
    elif part.startswith("entities/"):
        yield from _read(Entity, version, part) if "entities" in tables else ()
    elif not part.startswith("facts/part-knowledge-"):
        wanted = pc.field("confidence") >= least
        if relations is not None:
            wanted &= pc.field("relation").isin(pa.array(list(relations), pa.string()))
        for rows in _read(Row, version, part, wanted) if "facts" in tables else ():
            yield list(map(CONVERTERS["facts"], rows))
    elif others := [table for table in TABLES if table in tables and table in CONVERTERS and table != "facts"]:
        for rows in _read(Row, version, part, pc.field("confidence") >= least):
            yield from filter(None, ([CONVERTERS[t](row) for row in rows if table_of(row) == t] for t in others))
