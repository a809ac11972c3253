"""The one document type, and the cleaning and batching that every reader's output goes through."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus import limits
from harvest.corpus.tally import Tally
from harvest.corpus.tidying import REPLACEMENT, readable, tidy, untidy_rows

NO_TEXT = "document without text"
UNREADABLE = "sentence with an unreadable character"
ROW_OVERHEAD = 64  # so that rows with little or no text still fill a batch


class Document(NamedTuple):
    """A newline in `text` separates paragraphs. A redirect has the alias as its title, and no text.

    A reader that streams one long document yields it in parts, of which all but the first are `continued`.
    `place` is where a person would look for it (see `places`), and `fields` is a JSON object of the fields to keep.
    A document without an id of its own has a `digest`, which stays the same wherever the document moves.
    `file` is the name of the input that it came from.
    """

    id: str
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    redirect: str | None = None
    place: str | None = None
    fields: str | None = None
    digest: str | None = None
    file: str | None = None
    continued: bool = False


_COLUMNS = ("id", "title", "url", "date", "text", "redirect", "place", "fields", "digest", "file")
DOCUMENTS = pa.schema([(name, pa.string()) for name in _COLUMNS])
TEXT = DOCUMENTS.get_field_index("text")

_SURROGATE = re.compile("[\ud800-\udfff]")
_CUTS = (b"\n", b". ", b" ")


def digest_of(content: bytes | memoryview | str) -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def in_parts(document: Document, paragraphs: Iterable[str]) -> Iterator[Document]:
    """The document with these paragraphs as its text, in parts that each fit a row."""
    lines: list[str] = []
    size = 0
    for line in filter(None, paragraphs):
        if lines and size + len(line) > limits.ROW_BYTES // 2:
            yield document._replace(text="\n".join(lines))
            document, lines, size = document._replace(continued=True), [], 0
        lines.append(line)
        size += len(line) + 1
    yield document._replace(text="\n".join(lines))


def with_asides(document: Document, paragraphs: Iterable[tuple[str | None, str]]) -> Iterator[Document]:
    """The paragraphs without a place as one text, then each note or box alone: no pronoun points into or out of one."""
    asides: dict[str, list[str]] = {}

    def body() -> Iterator[str]:
        for place, text in paragraphs:
            if not place:
                yield text
            elif text:
                asides.setdefault(place, []).append(text)

    continued = False
    for part in in_parts(document, body()):
        if part.text or not asides:
            continued = True
            yield part
    for place, lines in asides.items():
        yield document._replace(text="\n".join(lines), title=None, place=place, continued=continued)
        continued = True


def batch_documents(items: Iterable[Document | pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
    """Clean, count and regroup documents, which come one by one or as batches with the columns of `DOCUMENTS`."""
    pending: list[pa.RecordBatch] = []
    room = limits.BATCH_BYTES
    for batch in _as_batches(items, tally):
        batch = _cut_long_rows(_clean(batch, tally))
        offsets = offsets_of(batch.column(TEXT))
        tally.text_bytes += int(offsets[-1] - offsets[0])
        costs = offsets + ROW_OVERHEAD * np.arange(len(offsets))
        first = 0
        while first < len(batch):
            last = int(np.searchsorted(costs, costs[first] + room, side="right")) - 1
            last = max(last, first if pending else first + 1)
            pending.append(batch.slice(first, last - first))
            room -= int(costs[last] - costs[first])
            first = last
            if last < len(batch):
                yield _join(pending)
                pending, room = [], limits.BATCH_BYTES
    if pending:
        yield _join(pending)


def _as_batches(items: Iterable[Document | pa.RecordBatch], tally: Tally) -> Iterator[pa.RecordBatch]:
    rows: list[Document] = []
    size = 0
    for item in items:
        if isinstance(item, Document):
            tally.documents += not (item.redirect or item.continued)
            rows.append(item)
            size += len(item.text) + ROW_OVERHEAD
            if size < limits.BLOCK_BYTES:
                continue
        if rows:
            yield _from_rows(rows)
            rows, size = [], 0
        if not isinstance(item, Document):
            tally.documents += item.column("redirect").null_count
            yield item
    if rows:
        yield _from_rows(rows)


def _from_rows(rows: list[Document]) -> pa.RecordBatch:
    columns = dict(zip(Document._fields, zip(*rows, strict=True), strict=True))
    return pa.record_batch([_strings(columns[name]) for name in DOCUMENTS.names], schema=DOCUMENTS)


def _strings(values: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:
        return pa.array([value and _SURROGATE.sub("\ufffd", value) for value in values], pa.string())


def offsets_of(column: pa.Array) -> np.ndarray:
    return np.frombuffer(column.buffers()[1], np.int32, len(column) + 1, column.offset * 4)


def _clean(batch: pa.RecordBatch, tally: Tally) -> pa.RecordBatch:
    """Tidy texts and titles. In other fields turn NUL into a space, and shorten overlong ones."""

    def clean_text(row: int, text: str) -> str:
        if REPLACEMENT not in text:
            return text
        count = sum(REPLACEMENT in part for line in text.split("\n") for part in line.split(". "))
        tally.skip(UNREADABLE, batch["id"][row].as_py(), count=count)
        return readable(text)

    def clean_name(row: int, name: str) -> str | None:
        return None if REPLACEMENT in name else name

    columns = dict(zip(_COLUMNS, batch.columns, strict=True))
    columns["text"] = _changed(columns["text"], clean_text)
    for name in ("id", "title", "url", "date", "redirect"):
        if (column := columns[name]).null_count == len(column):
            continue
        if name in ("title", "redirect"):
            column = pc.utf8_trim_whitespace(
                pc.replace_substring_regex(_changed(column, clean_name), r"\s\s+|[\t\n]", " ")
            )
        elif b"\0" in _content(column):
            column = pc.replace_substring(column, "\0", " ")
        is_long = _longest(column) > limits.FIELD_CHARACTERS
        columns[name] = pc.utf8_slice_codeunits(column, 0, limits.FIELD_CHARACTERS) if is_long else column
    return pa.record_batch(list(columns.values()), schema=DOCUMENTS)


def _content(column: pa.Array) -> bytes:
    offsets = offsets_of(column)
    return column.buffers()[2][offsets[0] : offsets[-1]].to_pybytes() if offsets[-1] else b""


def _longest(column: pa.Array) -> int:
    offsets = offsets_of(column)
    return int((offsets[1:] - offsets[:-1]).max(initial=0))


def _changed(column: pa.Array, change: Callable[[int, str], str | None]) -> pa.Array:
    """The column with its untidy rows tidied, and then changed."""
    content, offsets = _content(column), offsets_of(column) - offsets_of(column)[0]
    parts, done = [], 0
    for row, rules in sorted(untidy_rows(content, offsets).items()):
        old = content[offsets[row] : offsets[row + 1]].decode()
        if (new := change(row, tidy(old, rules))) != old and column[row].is_valid:
            parts += [column.slice(done, row - done), pa.array([new], pa.string())]
            done = row + 1
    return pa.concat_arrays([*parts, column.slice(done)]) if parts else column


def _cut_long_rows(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Give a long document several rows, alike in all but their text."""
    if _longest(batch.column(TEXT)) <= limits.ROW_BYTES:
        return batch
    parts = [list(_cut_text(text)) for text in batch.column(TEXT).cast(pa.binary()).to_pylist()]
    rows = np.repeat(np.arange(len(parts)), [len(each) for each in parts])
    columns = [column.take(rows) for column in batch.drop_columns("text").columns]
    columns.insert(TEXT, pa.array([part for each in parts for part in each], pa.string()))
    return pa.record_batch(columns, schema=DOCUMENTS)


def _cut_text(text: bytes) -> Iterator[bytes]:
    """Cut after a paragraph if possible, or else after a sentence, a word or a character."""
    start = 0
    while len(text) - start > limits.ROW_BYTES:
        end = start + limits.ROW_BYTES
        for mark in _CUTS:
            found = text.rfind(mark, start + limits.ROW_BYTES // 2, end)
            if found >= 0:
                end = found + len(mark)
                break
        while text[end] & 0xC0 == 0x80:
            end -= 1
        yield text[start:end]
        start = end
    yield text[start:]


def _join(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    """One batch with buffers of its own, which start at offset zero."""
    columns = zip(*(batch.columns for batch in batches), strict=True)
    return pa.record_batch([pa.concat_arrays(parts) for parts in columns], schema=DOCUMENTS)
