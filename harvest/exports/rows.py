"""Each kind of record as rows with a schema."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import pyarrow as pa

from harvest.errors import HarvestError
from harvest.exports.schemas import FACTS, STORED
from harvest.exports.selection import Selection

Row: TypeAlias = dict[str, Any]
GROUP_ROWS = 20_000


@dataclass(frozen=True)
class Rows:
    """`batches` can be read once."""

    schema: pa.Schema
    batches: Iterable[list[Row]]

    def arrow_tables(self) -> Iterator[pa.Table]:
        """Large enough to be row groups."""
        group, size = [], 0
        for rows in self.batches:
            group.append(pa.RecordBatch.from_pylist(rows, self.schema))
            if (size := size + len(rows)) >= GROUP_ROWS:
                yield pa.Table.from_batches(group).combine_chunks()
                group, size = [], 0
        yield pa.Table.from_batches(group, self.schema).combine_chunks()

    def to_arrow(self) -> pa.Table:
        return pa.concat_tables(self.arrow_tables())


def fact_rows(selection: Selection) -> Rows:
    return Rows(FACTS, ([fact.public() for fact in facts] for facts in selection.batches("facts")))


def stored_rows(selection: Selection, what: str) -> Rows:
    table, schema = STORED[what]
    if selection.chosen:
        raise HarvestError(f"Only facts and their table can be chosen by relation, not {what}.")
    if what == "triples" and what not in selection.version.manifest().get("knowledge", ()):
        raise HarvestError("The knowledge base has no triples. Build them with `harvest run --with triples`.")

    def row(record: Any, names: list[str] = schema.names) -> Row:
        return {name: list(record.evidence) if name == "evidence" else getattr(record, name) for name in names}

    return Rows(schema, (list(map(row, records)) for records in selection.batches(table)))
