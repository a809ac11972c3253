"""A file as an iterator of bytes, which can go to a disk, a pipe or an HTTP reply."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Stream: TypeAlias = Iterator[bytes]
CHUNK_ROWS = 200


def chunked(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, CHUNK_ROWS)), [])


def text_stream(lines: Iterable[str]) -> Stream:
    return ("".join(chunk).encode() for chunk in chunked(lines))


def csv_stream(rows: Iterable[Iterable[Any]]) -> Stream:
    for chunk in chunked(rows):
        csv.writer(text := io.StringIO()).writerows(chunk)
        yield text.getvalue().encode()


class Spout(io.RawIOBase):
    """A file for a library to write to, which gives up what it has been given so far."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._pending += data
        return len(data)

    def drain(self) -> bytes:
        data, self._pending = bytes(self._pending), bytearray()
        return data


def zip_stream(files: Mapping[str, Stream]) -> Stream:
    with zipfile.ZipFile(spout := Spout(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, stream in files.items():
            with archive.open(name, "w", force_zip64=True) as member:
                for chunk in stream:
                    member.write(chunk)
                    yield spout.drain()
    yield spout.drain()
