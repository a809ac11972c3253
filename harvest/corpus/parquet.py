"""Parquet, read column by column. A piece takes the row groups that fall in its share of the file."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harvest.corpus import limits
from harvest.corpus.columns import is_list, to_documents
from harvest.corpus.compression import check_expansion
from harvest.corpus.fields import FieldPath, NoTextField, choose_fields
from harvest.corpus.source import Source
from harvest.errors import HarvestError

MAX_ROWS = 256  # read at a time; sizes in the footer understate text that repeats


def read(source: Source) -> Iterator[pa.RecordBatch]:
    with source.seekable() as stored:
        try:
            file = pq.ParquetFile(stored, buffer_size=limits.BLOCK_BYTES, pre_buffer=False)
        except pa.ArrowInvalid as error:
            raise HarvestError(f"it is cut short or is not Parquet ({error})") from error
        layout = choose_fields(_paths(file.schema_arrow), source.options.text_field)
        if "text" not in layout:
            raise NoTextField(file.schema_arrow.names, source.options.text_field)
        names = [".".join(path) for path in layout.values()]
        produced = 0
        for index, row in _own_groups(file.metadata, source):
            group = file.metadata.row_group(index)
            rows = min(MAX_ROWS, 1 + limits.BLOCK_BYTES * group.num_rows // max(group.total_byte_size, 1))
            try:
                for batch in file.iter_batches(rows, [index], names, use_threads=False):
                    produced += batch.get_total_buffer_size()
                    check_expansion(produced, source.piece.file.size)
                    yield to_documents(source, batch, layout, ":", row + np.arange(len(batch)))
                    row += len(batch)
            except (OSError, pa.ArrowException) as error:
                source.report_damage(f"row group {index + 1} cannot be read ({error})")


def _paths(schema: pa.Schema) -> Iterator[FieldPath]:
    for field in schema:
        if pa.types.is_struct(field.type):
            yield from ((field.name, inner.name) for inner in field.type if _is_printable(inner.type))
        elif _is_printable(field.type):
            yield (field.name,)


def _is_printable(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(kind.value_type if is_list(kind) else kind)


def _own_groups(metadata: pq.FileMetaData, source: Source) -> Iterator[tuple[int, int]]:
    """The index and first row number of each of this piece's row groups."""
    piece, before = source.piece, 0
    for index in range(metadata.num_row_groups):
        rows = metadata.row_group(index).num_rows
        if rows and piece.start <= before * piece.file.size // metadata.num_rows < piece.end:
            yield index, before + 1
        before += rows
