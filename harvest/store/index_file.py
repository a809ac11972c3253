"""One SQLite file of the embedded index. It is written once, and never changed.

Postings lie in blocks. A block's key is its column's number followed by its last term, and no term is split, so the
first key that is not less than a term's leads to all of that term's postings.
"""

import json
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from harvest.errors import HarvestError
from harvest.kb.arrays import DamagedFile
from harvest.kb.places import writing
from harvest.store.postings import LAST_TERM, RANK_BITS, TERM_BITS

FORMAT = 3
BLOCK_POSTINGS, PAGE_BYTES = 96, 16384  # with many blocks to a page, little of it stays empty
MAPPED_BYTES = 1 << 40  # SQLite lowers this to the most that it can map
_SCHEMA = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA user_version = {FORMAT};
CREATE TABLE about (content TEXT NOT NULL, columns TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE arrays (name TEXT PRIMARY KEY, type TEXT NOT NULL, content BLOB NOT NULL);
CREATE TABLE postings (key INTEGER PRIMARY KEY, block BLOB NOT NULL);
"""
_BLOCK = "SELECT block FROM postings WHERE key >= ? ORDER BY key LIMIT 1"
_BLOCKS = (
    "SELECT block FROM postings WHERE key BETWEEN ? AND (SELECT min(key) FROM postings WHERE key >= ?) ORDER BY key"
)


def _blocks(column: int, postings: np.ndarray) -> Iterator[tuple[int, memoryview]]:
    """A common term has a block to itself, so that looking up its neighbours does not read it."""
    terms = postings >> np.uint64(RANK_BITS)
    marked = terms[::BLOCK_POSTINGS]
    starts, ends = terms.searchsorted(marked), terms.searchsorted(marked, "right")
    bounds = np.union1d(starts, ends[ends - starts > BLOCK_POSTINGS])
    bounds = bounds[(bounds > 0) & (bounds < len(terms))]
    lasts, cuts, content = [*terms[bounds - 1].tolist(), LAST_TERM], bounds.tolist(), postings.data
    for last, start, end in zip(lasts, [0, *cuts], [*cuts, len(terms)], strict=True):
        yield column << TERM_BITS | last, content[start:end]


def _checksum(database: sqlite3.Connection) -> int:
    """SQLite's own checks do not look inside a value."""
    checksum = 0
    for table, values in (("about", "content || columns"), ("arrays", "content"), ("postings", "block")):
        for key, value in database.execute(f"SELECT rowid, CAST({values} AS BLOB) FROM {table} ORDER BY rowid"):
            checksum = zlib.crc32(value, checksum ^ key % (1 << 32))
    return checksum


def write_index_file(
    path: Path, about: Mapping[str, Any], arrays: Mapping[str, np.ndarray], postings: Mapping[str, np.ndarray]
) -> None:
    try:
        with writing(path) as draft, closing(sqlite3.connect(draft.name)) as database, database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO about VALUES (?, ?, 0)", [json.dumps(about), json.dumps(list(postings))])
            rows = ((name, array.dtype.str, np.ascontiguousarray(array).data) for name, array in arrays.items())
            database.executemany("INSERT INTO arrays VALUES (?, ?, ?)", rows)
            for column, own in enumerate(postings.values()):
                database.executemany("INSERT INTO postings VALUES (?, ?)", _blocks(column, own))
            database.execute("UPDATE about SET checksum = ?", [_checksum(database)])
    except sqlite3.OperationalError as error:
        raise HarvestError(f"Cannot write {path}: {error}.") from error


class Database:
    """A SQLite file that never changes. Threads may share it, and it stays readable after it is deleted."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        try:
            self._connection = sqlite3.connect(
                f"{path.as_uri()}?immutable=1&mode=ro", uri=True, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise DamagedFile(path, error) from error
        self.close = weakref.finalize(self, self._connection.close)
        self._execute = self._connection.cursor().execute
        self.rows(f"PRAGMA mmap_size = {MAPPED_BYTES}")
        self.format: int = self.rows("PRAGMA user_version")[0][0]

    def rows(self, sql: str, values: Any = ()) -> list[Any]:
        try:
            with self._lock:
                return self._execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise DamagedFile(self.path, error) from error

    def verify(self) -> None:
        """Read every byte, and compare it with what was written. Release 0.1 wrote no checksum."""
        if (finding := self.rows("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise DamagedFile(self.path, finding)
        if self.format == FORMAT and self.rows("SELECT checksum FROM about") != [(_checksum(self._connection),)]:
            raise DamagedFile(self.path, "its content has changed")


class IndexFile:
    def __init__(self, database: Database) -> None:
        self.path, self._rows = database.path, database.rows
        if database.format != FORMAT:
            raise HarvestError(
                f"{self.path} has format {database.format}, and this release reads format {FORMAT}. "
                "`harvest load` builds it again."
            )
        try:
            [(about, columns)] = self._rows("SELECT content, columns FROM about")
            self.about: dict[str, Any] = json.loads(about)
            self._columns = {name: number << TERM_BITS for number, name in enumerate(json.loads(columns))}
        except ValueError as error:
            raise DamagedFile(self.path, error) from error

    def array(self, name: str) -> np.ndarray:
        """It is empty if none of that name was written."""
        for kind, content in self._rows("SELECT type, content FROM arrays WHERE name = ?", [name]):
            return np.frombuffer(content, kind)
        return np.zeros(0, np.uint32)

    def postings(self, column: str, first: int = 0, last: int = LAST_TERM) -> memoryview:
        """The blocks that hold the terms from `first` to `last`, as one."""
        start = self._columns[column]
        if first == last:
            return memoryview(self._rows(_BLOCK, (start | first,))[0][0]).cast("Q")
        return memoryview(b"".join([block for (block,) in self._rows(_BLOCKS, (start | first, start | last))])).cast(
            "Q"
        )
