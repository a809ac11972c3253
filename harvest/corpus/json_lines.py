"""JSON Lines: one record on each line.

Arrow parses a block whose records all fit the shape of its first. Any other block is parsed line by line.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.json

from harvest.corpus import limits
from harvest.corpus.blocks import Block
from harvest.corpus.columns import Columns
from harvest.corpus.documents import Document
from harvest.corpus.fields import NO_FIELD, RecordReader, choose_fields, choose_kept, field_paths, follow
from harvest.corpus.source import TOO_LARGE, Source
from harvest.errors import HarvestError

NOT_JSON = "line that is not valid JSON"

# A piece learns its first line number by counting the lines before it, which is only cheap in a small file.
# In a larger one that may be split, a record's place is its byte offset.
NUMBERED_BYTES = 64 * limits.MB
FEWEST_LINES = 50  # for Arrow to be worth starting
MOST_FIELDS = 100


def read(source: Source) -> Iterator[Document | pa.RecordBatch]:
    records = RecordReader(source)
    mark = ":" if source.codec or source.piece.file.size <= NUMBERED_BYTES else "@"
    last_bad = b""
    for block, starts, places in _lines(source, mark):
        last_bad = b""
        if not block.whole:
            source.tally.skip(TOO_LARGE, f"{source.path}{mark}{places[0]}")
        elif (batch := _parse_block(source, records, block.data, mark, places)) is not None:
            yield batch
        else:
            ends = [*starts[1:].tolist(), len(block.data)]
            for start, end, place in zip(starts.tolist(), ends, places.tolist(), strict=True):
                line = block.data[start:end]
                if line.isspace():
                    continue
                try:
                    record, last_bad = _parse_line(source, line), b""
                except (ValueError, RecursionError):
                    record, last_bad = None, line
                if documents := records.documents(record, f"{source.name}{mark}{place}"):
                    yield from documents
                else:
                    source.tally.skip(NOT_JSON if last_bad else NO_FIELD, f"{source.path}{mark}{place}")
    records.finish()
    if last_bad and not records.found_text and source.piece.size == source.piece.file.size:
        raise HarvestError("none of its lines is a JSON record; name its format with --format")
    if last_bad.lstrip().startswith(b"{") and not last_bad.endswith(b"\n"):
        raise HarvestError("its last line is cut short")


def _lines(source: Source, mark: str) -> Iterator[tuple[Block, np.ndarray, np.ndarray]]:
    """Each block, where its lines start in it, and their places in the file. A line over the limit comes once."""
    number = 0
    continued = False
    for block in source.blocks(b"\n"):
        if not number:
            before = source.chunks(0, block.offset) if mark == ":" and source.piece.start else ()
            number = 1 + sum(chunk.count(b"\n") for chunk in before)
        if block.whole and block.data.isspace():
            number += block.data.count(b"\n")
        elif block.data and not continued:
            newlines = np.flatnonzero(np.frombuffer(block.data, np.uint8)[:-1] == ord("\n"))
            starts = np.concatenate(([0], newlines + 1))
            yield block, starts, number + np.arange(len(starts)) if mark == ":" else block.offset + starts
            number += len(starts)
        continued = not block.data.endswith(b"\n")


def _parse_line(source: Source, line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        # Python itself writes NaN and lone surrogates, which orjson refuses.
        return json.loads(source.decode(line).rstrip().removesuffix(","), strict=False)


def _parse_block(
    source: Source, records: RecordReader, data: bytes, mark: str, places: np.ndarray
) -> pa.RecordBatch | None:
    """The block's documents, or None if parsing it line by line might give other ones."""
    if len(places) < FEWEST_LINES or len(data) > 4 * limits.BLOCK_BYTES:
        return None
    try:
        first = orjson.loads(data[: data.index(b"\n")])
        documents = records.documents(first, "")
        if not documents or not isinstance(first, dict):
            return None
        paths = list(field_paths(first))
        layout = choose_fields(paths, source.options.text_field)
        if len(paths) > MOST_FIELDS or "text" not in layout or documents[0].text != follow(first, layout["text"]):
            return None
        used = (*layout.values(), *choose_kept(paths, source.options).values())
        if any(type(follow(first, path)) not in (str, int, type(None)) for path in used):
            return None
        table = pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pyarrow.json.ParseOptions(pa.schema(_type_of(first)), unexpected_field_behavior="error"),
        )
    except (ValueError, RecursionError, pa.ArrowException):
        return None
    batches = table.to_batches()
    if len(batches) != 1 or len(table) != len(places) or table.column(layout["text"][0]).null_count:
        return None
    return Columns(source, table.schema).documents(batches[0], mark, places)


def _type_of(value: Any) -> pa.DataType:
    if isinstance(value, dict):
        return pa.struct([(key, _type_of(member)) for key, member in value.items()])
    if isinstance(value, list):
        return pa.list_(_type_of(value[0] if value else None))
    return {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}.get(type(value), pa.string())
