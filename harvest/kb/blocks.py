"""Read a table that is stored as lines of text in small compressed blocks, so that any row costs microseconds."""

import re
import threading
from collections.abc import Iterable
from functools import cached_property, lru_cache

import zstandard

from harvest.kb.arrays import Arrays, DamagedFile

FIELD, ITEM = "\x1f", "\x7f"  # between the cells of a row; between the items of a cell
ESCAPE = "\x1b"  # before a control character's letter: a line feed is ESCAPE J
CACHED_BLOCKS = 64
_CONTROL, _ESCAPED = re.compile("[\x00-\x1f]"), re.compile(f"{ESCAPE}(.)")


def escaped(text: str) -> str:
    return _CONTROL.sub(lambda found: ESCAPE + chr(ord(found[0]) + 64), text)


def unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(ord(found[1]) - 64), text)


class Blocks:
    """One table of a file. Threads may share it."""

    def __init__(self, file: Arrays, table: str) -> None:
        about = file.about[table]
        self.table, self.path = table, file.path
        self.rows: int = about["rows"]
        self.block_rows: int = about["block_rows"]
        self.columns: list[str] = about["columns"]
        self._content, self._starts = file[f"{table}.blocks"].data, file[f"{table}.starts"].data
        self._dictionary = file[f"{table}.dictionary"]
        self._lock = threading.Lock()
        self._lines = lru_cache(CACHED_BLOCKS)(lambda block: self._unpacked(block).split(b"\n"))

    @cached_property
    def _decompressor(self) -> zstandard.ZstdDecompressor:
        return zstandard.ZstdDecompressor(zstandard.ZstdCompressionDict(self._dictionary.tobytes()))

    def _unpacked(self, block: int) -> bytes:
        try:
            with self._lock:
                return self._decompressor.decompress(self._content[self._starts[block] : self._starts[block + 1]])
        except zstandard.ZstdError as error:
            raise DamagedFile(self.path, error) from error

    def text(self, blocks: Iterable[int] | None = None) -> bytes:
        """The lines of these blocks, or of all. One call unpacks them, which leaves other threads free to run."""
        content, starts = self._content, self._starts
        packed = content if blocks is None else b"".join([content[starts[at] : starts[at + 1]] for at in blocks])
        try:
            with self._lock:
                return self._decompressor.stream_reader(packed, read_across_frames=True).readall()
        except zstandard.ZstdError as error:
            raise DamagedFile(self.path, error) from error

    def cells(self, row: int) -> list[str]:
        line = self._lines(row // self.block_rows)[row % self.block_rows].decode()
        return [unescaped(cell) for cell in line.split(FIELD)] if ESCAPE in line else line.split(FIELD)
