"""File objects for the libraries that need one, over bytes that arrive only once."""

import io
from collections.abc import Iterator
from typing import IO, Any

from harvest.corpus import limits
from harvest.errors import HarvestError


class ChunkFile(io.RawIOBase):
    """A run of chunks, read as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self._chunk.readinto(buffer)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
            size = self._chunk.readinto(buffer)
        return size


def as_file(chunks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(ChunkFile(chunks), limits.HEAD_BYTES)


class Replay(io.BufferedIOBase):
    """A stream whose start can be read again: once to recognise its format, and once to read it. It stays open."""

    KEPT = 4 * limits.MB

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._start = bytearray()
        self._position = self._taken = 0

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def tell(self) -> int:
        return self._position

    def seek(self, position: int, whence: int = 0) -> int:
        if self._taken > len(self._start):
            raise HarvestError("it cannot be read inside an archive; unpack it first")
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        assert size is not None and size >= 0
        data = bytes(self._start[self._position : self._position + size])
        if len(data) < size:
            try:
                fresh = self._stream.read(size - len(data))
            except HarvestError:
                raise
            except Exception as error:  # each kind of archive and compression has its own
                raise HarvestError(f"its data in the archive is cut short or corrupt ({error})") from error
            if self._taken < self.KEPT:
                self._start += fresh
            self._taken += len(fresh)
            data += fresh
        self._position += len(data)
        return data
