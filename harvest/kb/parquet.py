"""Parquet files, as every stage writes and reads them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harvest.kb.arrays import DamagedFile
from harvest.kb.places import Place, writing

# Columns of few values are stored as numbers. For the others, looking each value up costs time and saves no room.
_FEW_VALUES = frozenset(
    ("relation", "qualifier", "head", "subject_kind", "object_kind", "kind", "way", "pattern", "patterns", "status")
) | {"unit", "position", "as_noun", "support", "verb", "predicate", "name", "noun", "date", "confidence", "compound"}


def _encoding(field: pa.Field) -> str | None:
    if field.name in _FEW_VALUES or field.name.endswith("_hash"):
        return None
    if field.type == pa.string():
        return "DELTA_LENGTH_BYTE_ARRAY"
    if field.name == "sentence":  # numbers that mostly rise by one
        return "DELTA_BINARY_PACKED"
    return "BYTE_STREAM_SPLIT" if pa.types.is_primitive(field.type) and field.type.bit_width >= 32 else None


def writer_of(file: Any, schema: pa.Schema, level: int = 3) -> pq.ParquetWriter:
    encodings = {field.name: encoding for field in schema if (encoding := _encoding(field))}
    return pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        compression_level=level,
        use_dictionary=[name for name in schema.names if name in _FEW_VALUES],
        column_encoding=encodings,
        write_statistics=False,
        write_page_checksum=True,
    )


def write_parquet(path: Place, schema: pa.Schema, tables: Iterable[pa.Table | pa.RecordBatch]) -> None:
    """The file appears only once it is whole, so a task may be tried again, or twice at once."""
    with writing(path) as file, writer_of(file, schema) as writer:
        for table in tables:
            writer.write(table)


def read_groups(path: Place, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """The tables that were written."""
    with path.open("rb") as file:
        try:
            parquet = pq.ParquetFile(file, pre_buffer=False, page_checksum_verification=True)
            for group in range(parquet.num_row_groups):
                yield parquet.read_row_group(group, columns, use_threads=False)
        except (pa.ArrowInvalid, OSError) as error:
            if isinstance(error, OSError) and "CRC" not in str(error) and "thrift" not in str(error).lower():
                raise
            raise DamagedFile(path, error) from error


def count_rows(path: Place) -> int:
    with path.open("rb") as file:
        return int(pq.read_metadata(file).num_rows)


def to_bytes(table: pa.Table) -> bytes:
    """A table as it travels through a shuffle. Parquet takes half the room of Arrow's own format."""
    with writer_of(sink := pa.BufferOutputStream(), table.schema, level=1) as writer:
        writer.write(table)
    return bytes(sink.getvalue())


def from_bytes(block: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(block), pre_buffer=False).read(use_threads=False)
