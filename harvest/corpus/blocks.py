"""Cutting a run of byte chunks into blocks of whole records.

A record ends with a separator, such as a newline. As in Hadoop's line reader, a byte range leaves everything up to
its first separator to the range before it and reads past its own end to finish its last record, so ranges that
cover a file read each record once.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from harvest.corpus import limits


class Block(NamedTuple):
    """Records with their separators. A record over the size limit comes as several blocks that are not `whole`."""

    offset: int
    data: bytes
    whole: bool = True


def cut_blocks(inside: Iterable[bytes], beyond: Iterable[bytes], start: int, separator: bytes) -> Iterator[Block]:
    """The blocks of the range that begins at byte `start`, given the chunks inside it and those beyond it."""
    chunks: Iterator[bytes] = chain(inside, _through_separator(iter(beyond), separator, []))
    offset = start
    if start:
        rest: list[bytes] = []
        offset += sum(map(len, _through_separator(chunks, separator, rest)))
        chunks = chain(rest, chunks)

    pending = bytearray()
    searched = 0
    whole = True
    for chunk in chunks:
        pending += chunk
        while len(pending) >= limits.BLOCK_BYTES:
            found = pending.rfind(separator, searched) if whole else pending.find(separator)
            if found < 0 and whole and len(pending) <= limits.RECORD_BYTES:
                searched = max(len(pending) - len(separator), 0)
                break
            end = found + len(separator) if found >= 0 else len(pending) - len(separator) + 1
            data = bytes(memoryview(pending)[:end])
            del pending[:end]
            yield Block(offset, data, whole and found >= 0)
            offset, searched, whole = offset + end, 0, found >= 0
    if not whole:
        record, ending, pending = pending.partition(separator)
        yield Block(offset, bytes(record + ending), False)
        offset += len(record + ending)
    if pending:
        yield Block(offset, bytes(pending))


def _through_separator(chunks: Iterator[bytes], separator: bytes, rest: list[bytes]) -> Iterator[bytes]:
    """Yield bytes up to and including the first separator, and leave the remainder of its chunk in `rest`."""
    carried = b""
    for chunk in chunks:
        joined = carried + chunk
        found = joined.find(separator)
        if found >= 0:
            end = found + len(separator) - len(carried)
            rest.append(chunk[end:])
            yield chunk[:end]
            return
        yield chunk
        carried = joined[max(len(joined) - len(separator) + 1, 0) :]
