"""Making documents of Arrow columns, without turning their text into Python strings."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.documents import DOCUMENTS, NO_TEXT, digest_of
from harvest.corpus.fields import FieldPath, Layout
from harvest.corpus.source import Source


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind)


def to_documents(
    source: Source, batch: pa.RecordBatch, layout: Layout, mark: str, places: np.ndarray
) -> pa.RecordBatch:
    """The rows with text or a redirect. One without an id is named by its file, `mark` and its number in `places`."""
    columns = {role: _strings(source, batch, path) for role, path in layout.items()}
    text = columns["text"]
    nulls = pa.nulls(len(text), pa.string())
    ids = columns.get("id", nulls)
    if ids.null_count:
        default = pc.binary_join_element_wise(source.name, pa.array(places).cast(pa.string()), mark)
        unnamed = pc.if_else(pc.is_null(ids), text, nulls).cast(pa.binary()).to_pylist()
        columns["digest"] = pa.array([value and digest_of(value) for value in unnamed], pa.string())
        columns["id"] = pc.coalesce(ids, default)
    columns["file"] = pa.repeat(source.name, len(text))
    keep = pc.invert(pc.fill_null(pc.ascii_is_space(text), True))
    if "redirect" in columns:
        columns["redirect"] = pc.if_else(keep, nulls, columns["redirect"])
        columns["text"] = pc.if_else(keep, text, "")
        keep = pc.or_(keep, pc.is_valid(columns["redirect"]))
    batch = pa.record_batch([columns.get(name, nulls) for name in DOCUMENTS.names], schema=DOCUMENTS)
    if not keep.false_count:
        return batch
    source.tally.skip(NO_TEXT, f"{source.path}{mark}{places[pc.index(keep, False).as_py()]}", count=keep.false_count)
    return batch.filter(keep)


def _strings(source: Source, batch: pa.RecordBatch, path: FieldPath) -> pa.Array:
    """The field as valid strings, with empty ones as null."""
    column = batch.column(path[0])
    if path[1:]:
        column = pc.struct_field(column, list(path[1:]))
    if is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "\n")
    column = column.cast(pa.string(), safe=False)
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        values = column.cast(pa.binary()).to_pylist()
        column = pa.array([value and source.decode(value) for value in values], pa.string())
    empty = pc.equal(column, "")
    return pc.if_else(empty, None, column) if empty.true_count else column
