"""Making documents of Arrow columns, without turning their text into Python strings."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.documents import DOCUMENTS, NO_TEXT, digest_of, offsets_of
from harvest.corpus.fields import FieldPath, NoTextField, choose_fields, choose_kept, kept_json
from harvest.corpus.source import Source

_BLANKS = np.isin(np.arange(256), list(b" \t\n\v\f\r"))


class Columns:
    """The columns of one schema that make a document."""

    def __init__(self, source: Source, schema: pa.Schema) -> None:
        self._source = source
        paths = list(_paths(schema))
        self.layout = choose_fields(paths, source.options.text_field)
        source.note_fields(paths, self.layout)
        if "text" not in self.layout:
            raise NoTextField(schema.names, source.options.text_field)
        self._kept = choose_kept(paths, source.options)
        self.names = [".".join(path) for path in dict.fromkeys((*self.layout.values(), *self._kept.values()))]

    def documents(self, batch: pa.RecordBatch, mark: str, places: np.ndarray) -> pa.RecordBatch:
        """The rows with text or a redirect. One without an id is named by its file, `mark` and its number."""
        source = self._source
        columns = {role: self._strings(batch, path) for role, path in self.layout.items()}
        text, nulls = columns["text"], pa.nulls(len(batch), pa.string())
        if (ids := columns.get("id", nulls)).null_count:
            default = pc.binary_join_element_wise(source.name, pa.array(places).cast(pa.string()), mark)
            columns |= {"id": pc.coalesce(ids, default), "digest": _digests(text, ids)}
        if self._kept:
            rows = zip(*(self._strings(batch, path).to_pylist() for path in self._kept.values()), strict=True)
            columns["fields"] = pa.array([kept_json(dict(zip(self._kept, row, strict=True))) for row in rows])
        columns["file"] = pa.repeat(source.file, len(batch))
        keep = pc.invert(pc.fill_null(pc.ascii_is_space(text), True)) if _may_be_blank(text) else None
        if "redirect" in columns and (redirects := columns.pop("redirect")) and keep is not None:
            columns |= {"redirect": pc.if_else(keep, nulls, redirects), "text": pc.if_else(keep, text, "")}
            keep = pc.or_(keep, pc.is_valid(columns["redirect"]))
        batch = pa.record_batch([columns.get(name, nulls) for name in DOCUMENTS.names], schema=DOCUMENTS)
        if keep is None or not keep.false_count:
            return batch
        first = places[pc.index(keep, False).as_py()]
        source.tally.skip(NO_TEXT, f"{source.path}{mark}{first}", count=keep.false_count)
        return batch.filter(keep)

    def _strings(self, batch: pa.RecordBatch, path: FieldPath) -> pa.Array:
        """The field as valid strings, with empty ones as null."""
        column = batch.column(path[0])
        if path[1:]:
            column = pc.struct_field(column, list(path[1:]))
        if _is_list(column.type):
            column = pc.binary_join(column.cast(pa.list_(pa.string())), "\n")
        if column.type != pa.string():
            column = column.cast(pa.string(), safe=False)
        try:
            column.validate(full=True)
        except pa.ArrowInvalid:
            values = column.cast(pa.binary()).to_pylist()
            column = pa.array([value and self._source.decode(value) for value in values], pa.string())
        is_empty = np.diff(offsets_of(column)) == 0
        return pc.if_else(is_empty, None, column) if is_empty.sum() > column.null_count else column


def _may_be_blank(text: pa.Array) -> bool:
    return bool(text.null_count or _BLANKS[np.frombuffer(text.buffers()[2], np.uint8)[offsets_of(text)[:-1]]].any())


def _digests(text: pa.Array, ids: pa.Array) -> pa.Array:
    content, spans = memoryview(text.buffers()[2] or b""), pairwise(offsets_of(text).tolist())
    rows = zip(ids.is_null().to_pylist(), spans, strict=True)
    return pa.array([digest_of(content[a:b]) if unnamed else None for unnamed, (a, b) in rows], pa.string())


def _paths(schema: pa.Schema) -> Iterator[FieldPath]:
    for field in schema:
        if pa.types.is_struct(field.type):
            yield from ((field.name, inner.name) for inner in field.type if _is_printable(inner.type))
        elif _is_printable(field.type):
            yield (field.name,)


def _is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind)


def _is_printable(kind: pa.DataType) -> bool:
    return not pa.types.is_nested(kind.value_type if _is_list(kind) else kind)
