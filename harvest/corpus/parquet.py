"""Parquet, read column by column. A piece takes the row groups that fall in its share of the file."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harvest.corpus import limits
from harvest.corpus.columns import Columns
from harvest.corpus.source import Source
from harvest.errors import HarvestError

MAX_ROWS = 256  # read at a time; sizes in the footer understate text that repeats


def read(source: Source) -> Iterator[pa.RecordBatch]:
    with source.seekable() as stored:
        try:
            file = pq.ParquetFile(stored, buffer_size=limits.BLOCK_BYTES, pre_buffer=False)
        except pa.ArrowInvalid as error:
            raise HarvestError(f"it is cut short or is not Parquet ({error})") from error
        columns = Columns(source, file.schema_arrow)
        for index, row in _own_groups(file.metadata, source):
            group = file.metadata.row_group(index)
            rows = min(MAX_ROWS, 1 + limits.BLOCK_BYTES * group.num_rows // max(group.total_byte_size, 1))
            try:
                for batch in file.iter_batches(rows, [index], columns.names, use_threads=False):
                    source.count_expansion(batch.get_total_buffer_size())
                    yield columns.documents(batch, ":", row + np.arange(len(batch)))
                    row += len(batch)
            except (OSError, pa.ArrowException) as error:
                source.report_damage(f"row group {index + 1} cannot be read ({error})")


def _own_groups(metadata: pq.FileMetaData, source: Source) -> Iterator[tuple[int, int]]:
    """The index and first row number of each of this piece's row groups."""
    piece, before = source.piece, 0
    for index in range(metadata.num_row_groups):
        rows = metadata.row_group(index).num_rows
        if rows and piece.start <= before * piece.file.size // metadata.num_rows < piece.end:
            yield index, before + 1
        before += rows
