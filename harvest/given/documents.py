"""Texts in memory, as batches of documents. Neither pandas nor PySpark is imported to tell what was given."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.documents import DOCUMENTS
from harvest.corpus.fields import choose_fields
from harvest.errors import HarvestError

if TYPE_CHECKING:
    import pandas as pd

Texts: TypeAlias = (
    "Iterable[str | None] | Iterable[Mapping[str, Any]] | pd.Series | pd.DataFrame "
    "| pa.Array | pa.ChunkedArray | pa.Table"
)
Columns: TypeAlias = dict[str, Any]
ROWS_AT_ONCE = 256  # few enough that books, too, stay within what one Arrow array can hold
_LIKE_A_PATH = re.compile(r"\S*|.*\.\w{1,8}")


def is_pandas(given: object, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(given, getattr(sys.modules["pandas"], kind))


def is_spark_frame(given: object) -> bool:
    return type(given).__module__.startswith("pyspark.sql") and type(given).__name__ == "DataFrame"


def named_paths(corpus: object) -> list[str] | None:
    """The paths, if that is what the corpus is. A string of several words that names no file is a text."""
    if isinstance(corpus, str | os.PathLike):
        return [os.fspath(corpus)]
    if not isinstance(corpus, list | tuple) or not all(isinstance(item, str | os.PathLike) for item in corpus):
        return None
    exists = os.path.exists  # Path would raise on a long text
    if all(not isinstance(item, str) or (item and _LIKE_A_PATH.fullmatch(item)) or exists(item) for item in corpus):
        return [os.fspath(item) for item in corpus]
    if file := next((i for i in corpus if not isinstance(i, str) or (len(i) < 256 and os.path.isfile(i))), None):  # noqa: PTH113
        raise HarvestError(f"The corpus mixes paths, such as {file}, with texts or missing folders. Give one kind.")
    return None


def roles_of(names: Sequence[str], text_field: str | None) -> dict[str, str]:
    """Which column holds the text, id, title, URL and date."""
    roles = {role: path[0] for role, path in choose_fields([(name,) for name in names], text_field).items()}
    if "text" not in roles:
        missing = f"no column {text_field!r}" if text_field else "no text column"
        raise HarvestError(f"The documents have {missing}. Name one of these as the text: {', '.join(names)}.")
    return roles


def _text_of(value: Any, is_text: bool) -> str | None:
    if value is None or value != value:  # pandas marks what is missing with NaN or NaT
        return None
    if is_text and not isinstance(value, str):
        raise HarvestError(f"A document's text must be a string, not {type(value).__name__}: {value!r:.80}")
    if isinstance(value, float) and value.is_integer():  # a column of whole numbers with a gap in it
        value = int(value)
    return str(value).encode("utf-8", "replace").decode()


def _strings(values: Any, is_text: bool) -> pa.Array:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
        values = values.dictionary_decode() if isinstance(values, pa.DictionaryArray) else values
        if not pa.types.is_nested(values.type) and (not is_text or "string" in str(values.type)):
            return values.cast(pa.string())
        values = values.to_pylist()
    elif is_pandas(values, "Series"):
        values = values.astype(object).where(values.notna(), None).tolist()
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError):
        return pa.array([_text_of(value, is_text) for value in values], pa.string())


def _pandas_slices(frame: "pd.DataFrame") -> Iterator[tuple[Columns, Any]]:
    is_labelled = not frame.index.equals(sys.modules["pandas"].RangeIndex(len(frame)))
    for first in range(0, len(frame), ROWS_AT_ONCE):
        part = frame.iloc[first : first + ROWS_AT_ONCE]
        yield {str(name): column for name, column in part.items()}, part.index.tolist() if is_labelled else None


def _slices(texts: Any, text_name: str) -> Iterator[tuple[Columns, Any]]:
    """Some rows at a time: their columns, and any labels that an index gives them."""
    if is_pandas(texts, "Series") or is_pandas(texts, "DataFrame"):
        yield from _pandas_slices(texts.to_frame(text_name) if texts.ndim == 1 else texts)
    elif isinstance(texts, pa.Array | pa.ChunkedArray | pa.Table | pa.RecordBatch):
        table = texts if hasattr(texts, "column_names") else pa.table({text_name: texts})
        for first in range(0, len(table), ROWS_AT_ONCE):
            yield dict(zip(table.column_names, table.slice(first, ROWS_AT_ONCE).columns, strict=True)), None
    elif is_spark_frame(texts):
        raise HarvestError("This function does not take a Spark DataFrame. Use harvest.spark.extract, or toPandas().")
    elif isinstance(texts, Iterable) and not isinstance(texts, bytes | Mapping):
        rest = iter(texts)
        while rows := list(islice(rest, ROWS_AT_ONCE)):
            records = [row if isinstance(row, Mapping) else {text_name: row} for row in rows]
            names = dict.fromkeys(name for record in records for name in record)
            yield {str(name): [record.get(name) for record in records] for name in names}, None
    else:
        raise HarvestError(f"Documents are strings, or a list, Series or table of them, not {type(texts).__name__}.")


def column_batches(texts: Texts, text_field: str | None, keep_fields: Sequence[str] = ()) -> Iterator[Columns]:
    """Arrays of strings under the names of their roles, with the columns to keep under their own."""
    for columns, labels in _slices(texts, text_field or "text"):
        chosen = {role: columns[name] for role, name in roles_of(list(columns), text_field).items()}
        if labels:
            chosen.setdefault("id", labels)
        chosen = {name: columns[name] for name in keep_fields if name in columns} | chosen
        yield {name: _strings(values, name == "text") for name, values in chosen.items()}


def as_documents(columns: Columns) -> pa.RecordBatch:
    """A missing text is an empty one."""
    columns = columns | {"text": columns["text"].fill_null("")}
    nulls = pa.nulls(len(columns["text"]), pa.string())
    return pa.record_batch([columns.get(name, nulls) for name in DOCUMENTS.names], schema=DOCUMENTS)


def document_batches(texts: Texts, text_field: str | None, title: str | None) -> Iterator[pa.RecordBatch]:
    """A document with no id is named by its position."""
    first = 0
    for columns in column_batches(texts, text_field):
        count = len(columns["text"])
        positions = pa.array(np.arange(first, first := first + count)).cast(pa.string())
        columns["id"] = pc.coalesce(columns.get("id", positions), positions)
        if title:
            columns.setdefault("title", _strings([title] * count, False))
        yield as_documents(columns)
