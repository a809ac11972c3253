"""Parquet, read column by column. A piece takes the row groups that fall in its share of the file."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harvest.corpus import limits
from harvest.corpus.compression import check_expansion
from harvest.corpus.documents import DOCUMENTS, NO_TEXT
from harvest.corpus.fields import FieldPath, NoTextField, choose_fields
from harvest.corpus.source import Source
from harvest.errors import HarvestError

MAX_ROWS = 1024  # read at a time; sizes in the footer understate text that repeats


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
                    columns = {role: _strings(source, batch, path) for role, path in layout.items()}
                    yield _documents(source, columns, row)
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
    return not pa.types.is_nested(kind.value_type if _is_list(kind) else kind)


def _is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind)


def _own_groups(metadata: pq.FileMetaData, source: Source) -> Iterator[tuple[int, int]]:
    """The index and first row number of each of this piece's row groups."""
    piece, before = source.piece, 0
    for index in range(metadata.num_row_groups):
        rows = metadata.row_group(index).num_rows
        if rows and piece.start <= before * piece.file.size // metadata.num_rows < piece.end:
            yield index, before + 1
        before += rows


def _strings(source: Source, batch: pa.RecordBatch, path: FieldPath) -> pa.Array:
    column = batch.column(path[0])
    if path[1:]:
        column = pc.struct_field(column, path[1])
    if _is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "\n")
    column = column.cast(pa.string(), safe=False)
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        values = column.cast(pa.binary()).to_pylist()
        return pa.array([value and source.decode(value) for value in values], pa.string())
    return column


def _documents(source: Source, columns: dict[str, pa.Array], row: int) -> pa.RecordBatch:
    text = columns["text"]
    nulls = pa.nulls(len(text), pa.string())
    ids = columns.get("id", nulls)
    if ids.null_count:
        columns["id"] = pc.coalesce(ids, pa.array([f"{source.name}:{row + index}" for index in range(len(text))]))
    keep = pc.fill_null(pc.and_(pc.not_equal(text, ""), pc.invert(pc.ascii_is_space(text))), False)
    if "redirect" in columns:
        columns["redirect"] = pc.if_else(keep, nulls, columns["redirect"])
        columns["text"] = pc.if_else(keep, text, "")
        keep = pc.or_(keep, pc.is_valid(columns["redirect"]))
    batch = pa.record_batch([columns.get(name, nulls) for name in DOCUMENTS.names], schema=DOCUMENTS)
    if not keep.false_count:
        return batch
    source.skip(NO_TEXT, row + pc.index(keep, False).as_py(), keep.false_count)
    return batch.filter(keep)
