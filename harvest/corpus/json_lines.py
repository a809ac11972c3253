"""JSON Lines: one record on each line."""

import json
from collections.abc import Iterator
from typing import Any

import orjson

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.fields import NO_FIELD, RecordReader
from harvest.corpus.source import TOO_LARGE, Source
from harvest.errors import HarvestError

NOT_JSON = "line that is not valid JSON"

# A piece learns its first line number by counting the lines before it, which is only cheap in a small file.
# In a larger one that may be split, a record's place is its byte offset.
NUMBERED_BYTES = 64 * limits.MB


def read(source: Source) -> Iterator[Document]:
    records = RecordReader(source)
    problem = None
    for place, line in _lines(source):
        problem = None
        try:
            document = records.document(_parse(source, line), source.name + place)
        except (ValueError, RecursionError):
            problem = NOT_JSON if line else TOO_LARGE
        else:
            if document:
                yield document
                continue
        source.tally.skip(problem or NO_FIELD, source.path + place)
    records.finish()
    if problem == NOT_JSON and not line.endswith(b"\n"):
        raise HarvestError("its last line is cut short")
    if problem == NOT_JSON and not records.found_text and source.piece.size == source.piece.file.size:
        raise HarvestError("none of its lines is a JSON record; name its format with --format")


def _parse(source: Source, line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        # Python itself writes NaN and lone surrogates, which orjson refuses.
        return json.loads(source.decode(line), strict=False)


def _lines(source: Source) -> Iterator[tuple[str, bytes]]:
    """Each line that is not blank, with its place as ":line" or "@byte". A line over the size limit comes empty."""
    numbered = source.codec or source.piece.file.size <= NUMBERED_BYTES
    number = None
    continued = False
    for offset, data, whole in source.blocks(b"\n"):
        if number is None:
            before = source.chunks(0, offset) if numbered and source.piece.start else ()
            number = sum(chunk.count(b"\n") for chunk in before)
        start = 0
        while start < len(data):
            end = data.find(b"\n", start) + 1 or len(data)
            line = data[start:end] if whole else b""
            number += not continued
            if not continued and not line.isspace():
                yield f":{number}" if numbered else f"@{offset + start}", line
            start = end
        continued = not data.endswith(b"\n")
