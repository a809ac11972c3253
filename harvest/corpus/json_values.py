"""JSON arrays of records, and records that span lines, read without holding the whole file."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.fields import NO_FIELD, RecordReader
from harvest.corpus.source import Source, why_undecodable
from harvest.errors import HarvestError

LONGEST_TOKEN = 16  # an error this near the end of what has been read may only mean that more is to come

_BETWEEN_VALUES = re.compile(r"[\s,\[\]\0]*")


def read(source: Source) -> Iterator[Document]:
    records = RecordReader(source)
    for number, value in enumerate(_values(source), 1):
        name = f"{source.name}:{number}"
        if documents := records.documents(value, name):
            yield from documents
        elif inner := _wrapped_records(value):
            for index, record in enumerate(inner, 1):
                if documents := records.documents(record, f"{name}.{index}"):
                    yield from documents
                else:
                    source.skip(NO_FIELD)
        else:
            source.skip(NO_FIELD)
    records.finish()


def _wrapped_records(value: Any) -> list[Any]:
    """The records in {"data": [...]}, or in an object that maps ids to records."""
    if not isinstance(value, dict):
        return []
    listed = [item for member in value.values() if isinstance(member, list) for item in member if type(item) is dict]
    return listed or [{"id": key, **member} for key, member in value.items() if isinstance(member, dict)]


def _values(source: Source) -> Iterator[Any]:
    """Each value that is not inside an object. Arrays around them are stepped into, never built."""
    decoder = json.JSONDecoder(strict=False)
    texts = codecs.iterdecode(source.chunks(), "utf-8-sig")
    text, position, lines_before, open_arrays, more = "", 0, 0, 0, True
    while True:
        gap = _BETWEEN_VALUES.match(text, position)
        assert gap
        open_arrays += gap[0].count("[") - gap[0].count("]")
        position = gap.end()
        try:
            value, end = decoder.raw_decode(text, position)
            if end < len(text) or not more:
                position = end
                yield value
                continue
        except json.JSONDecodeError as error:
            if not error.msg.startswith("Unterminated") and error.pos < len(text) - LONGEST_TOKEN:
                raise HarvestError(f"not valid JSON at line {lines_before + error.lineno}: {error.msg}") from error
        except RecursionError as error:
            raise HarvestError("its JSON is nested too deeply") from error
        if not more:
            break
        lines_before += text.count("\n", 0, position)
        rest = text[position:]
        if len(rest) > limits.RECORD_BYTES:
            raise HarvestError(f"one JSON value is over {limits.RECORD_BYTES // limits.MB} MB; save it as JSON Lines")
        # Doubling keeps the time spent on parsing an unfinished value again linear.
        fresh = _take(texts, max(limits.BLOCK_BYTES, min(len(rest), limits.RECORD_BYTES - len(rest))))
        text, position, more = rest + fresh, 0, bool(fresh)
    if position < len(text) or open_arrays > 0:
        raise HarvestError("its JSON is cut short")


def _take(texts: Iterator[str], size: int) -> str:
    parts = []
    try:
        while size > 0 and (part := next(texts, "")):
            parts.append(part)
            size -= len(part)
    except UnicodeDecodeError as error:
        raise HarvestError(why_undecodable(error)) from error
    return "".join(parts)
