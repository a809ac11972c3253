"""Documents in memory, written where Spark's tasks and the ordinary readers can read them."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import orjson
import pyarrow as pa

from harvest.errors import HarvestError
from harvest.given.documents import Texts, column_batches
from harvest.kb.places import Place
from harvest.kb.tables import write_part


def staged_table(texts: Texts, text_field: str | None, keep_fields: Sequence[str]) -> tuple[str, pa.Table]:
    """A table, and a name made from its content, so that the same texts are the same input to a later run."""
    tables, digest = [], hashlib.sha256()
    for columns in column_batches(texts, text_field, keep_fields):
        tables.append(pa.table(columns))
        digest.update(orjson.dumps({name: column.to_pylist() for name, column in columns.items()}))
    if not tables:
        raise HarvestError("The corpus is empty.")
    return digest.hexdigest()[:12], pa.concat_tables(tables, promote_options="default")


def write_staged(table: pa.Table, name: str, folder: Place) -> None:
    path = write_part(folder, name, table.schema, table.to_batches())
    if isinstance(path, Path):
        os.utime(path, (0, 0))  # a run takes a new time for new content
