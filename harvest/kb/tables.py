"""A version's tables: read them whole, and index them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from harvest.facts.columns import among, each_distinct, is_in, short_hashes
from harvest.facts.names import key_of
from harvest.kb.arrays import Arrays
from harvest.kb.blocks import Blocks
from harvest.kb.layout import MATCHES, Files, Layout
from harvest.kb.packing import unpack
from harvest.kb.parquet import read_groups, write_parquet
from harvest.kb.places import Place, S3Path
from harvest.kb.version import Version
from harvest.kb.writing import write_records
from harvest.records import TABLES, Record
from harvest.store.index_file import Database
from harvest.store.indexing import build_index
from harvest.store.protocol import Catalogue
from harvest.store.released.parts import released_parts, released_records

BATCH_ROWS = 20_000
CONVERTED = "index-converted.rows"
Batch = tuple[list[bytes], list[Record]]  # marks and records
MARK = "S24"  # hexadecimal digits
_OWNERS = {"facts": ("subject", "entity"), "entities": ("name", "key")}  # the second is stored as a copy of the first
_COPIED = {"facts": ("subject", "object", "object_key"), "entities": ("name", "key")}  # what other cells may repeat


def part_path(folder: Place, number: int | str) -> Place:
    return folder / f"part-{number:0>5}.parquet"


def write_part(
    folder: Place, number: int | str, schema: pa.Schema, tables: Iterable[pa.Table | pa.RecordBatch]
) -> Place:
    write_parquet(path := part_path(folder, number), schema, tables)
    return path


def parts_of(folder: Place) -> list[Place]:
    return sorted(folder.glob("part-*.parquet"), key=str)


def source_files(version: Version, name: str) -> list[Place]:
    """The files that a matching task left, besides its receipt."""
    kinds = ("parquet", "rows", "pages", "triples", "abbreviations")
    return [path for kind in kinds if (path := version.table(MATCHES) / f"part-{name}.{kind}").exists()]


def catalogue_of(version: Version) -> Catalogue:
    return Catalogue(version.relations(), version.manifest())


def _keys_of(blocks: Blocks) -> np.ndarray:
    """The short hash of the key that each fact or entity was grouped under."""
    owners = unpack(blocks, dict.fromkeys(_OWNERS[blocks.table], pa.string())).column(1)
    return short_hashes(each_distinct(owners, key_of, pa.string()))


_fetched = lru_cache(1)(Files)


def _sources(folder: Place, names: Sequence[str]) -> Files:
    """Every part cites every source, so a process that reads several parts fetches the sources from S3 only once."""
    return _fetched(folder, tuple(names)) if isinstance(folder, S3Path) else Files(folder, names)


class Tables:
    """A version's rows before corrections, in parts that can be read one by one and in any process."""

    def __init__(self, version: Version) -> None:
        self._version, self._layout = version, Layout.read(version)
        version.table(MATCHES)  # which checks that folder too

    def parts(self) -> list[str]:
        return self._layout.files if self._layout else released_parts(self._version)

    def _rows(
        self, part: str, blocks: Blocks, least: float = 0, relations: Collection[str] | None = None
    ) -> np.ndarray:
        assert self._layout
        wanted = np.ones(blocks.rows, bool)
        if blocks.table in _OWNERS and part in self._layout.settled and len(self._layout.regrouped):
            wanted &= ~is_in(_keys_of(blocks), self._layout.regrouped)
        tests = {"confidence": pa.float64()} if least and "confidence" in blocks.columns else {}
        tests |= {"relation": pa.string()} if relations is not None and blocks.table == "facts" else {}
        cells = unpack(blocks, tests) if tests else {}
        if "confidence" in tests:
            wanted &= cells["confidence"].to_numpy() >= least
        if "relation" in tests:
            wanted &= among(cells["relation"], relations)
        return np.flatnonzero(wanted)

    def count(self, part: str) -> int:
        if not self._layout:
            return sum(map(len, self.read([part])))
        tables = Files(self._version.path, []).tables(part)
        return sum(len(self._rows(part, blocks)) for table, blocks in tables.items() if table in TABLES)

    def columns(self, table: str, types: Mapping[str, pa.DataType]) -> Iterator[pa.Table]:
        """Plain fields of a table, a part at a time, with no Python object for each row."""
        if not self._layout:
            for records in self.read(self.parts(), [table]):
                yield pa.table({name: [getattr(row, name) for row in records] for name in types}, pa.schema(types))
            return
        for part in self.parts():
            if (blocks := Files(self._version.path, []).tables(part).get(table)) and blocks.rows:
                needed = {name: pa.string() for name in _COPIED.get(table, ())} | dict(types)
                yield unpack(blocks, needed).select(list(types)).take(self._rows(part, blocks))

    def _marked_rows(
        self, part: str, keys: np.ndarray | None = None
    ) -> Iterator[tuple[Blocks, np.ndarray, np.ndarray]]:
        """The rows of each table of a part, and their marks. With `keys`, only the rows under those."""
        for table, blocks in Files(self._version.path, []).tables(part).items():
            if table in (TABLES if keys is None else _OWNERS) and blocks.rows:
                rows = self._rows(part, blocks)
                rows = rows if keys is None else rows[is_in(_keys_of(blocks)[rows], keys)]
                lines, start = blocks.text().split(b"\n"), table.encode()
                yield blocks, rows, np.array([xxh3_128_hexdigest(start + lines[row]) for row in rows.tolist()], MARK)

    def marks(self, part: str, keys: np.ndarray | None) -> np.ndarray:
        return np.concatenate([np.zeros(0, MARK), *(marks for _, _, marks in self._marked_rows(part, keys))])

    def marked(self, part: str, only: np.ndarray | None = None) -> Iterator[Batch]:
        """The rows of a part, each with a mark that no other row of the version has.

        A mark is a hash of the stored row, so it stays the same in a version that only adds to this one.
        """
        if not self._layout:
            numbers = (f"{xxh3_128_hexdigest(part.encode())[:16]}-{number:x}".encode() for number in count())
            yield from ((list(islice(numbers, len(records))), records) for records in self.read([part]))
            return
        sources = _sources(self._version.path, self._layout.sources)
        for blocks, rows, marks in self._marked_rows(part):
            wanted = np.arange(len(rows)) if only is None else np.flatnonzero(np.isin(marks, only))
            for start in range(0, len(wanted), BATCH_ROWS):
                some = wanted[start : start + BATCH_ROWS]
                yield (
                    marks[some].tolist(),
                    list(map(sources.decoder(blocks.table), map(blocks.cells, rows[some].tolist()))),
                )

    def read(
        self,
        parts: Iterable[str],
        tables: Collection[str] = TABLES,
        least_confidence: float = 0,
        relations: Collection[str] | None = None,
    ) -> Iterator[list[Record]]:
        """Batches that are each of one table."""
        if not self._layout:
            for part in parts:
                yield from released_records(self._version, part, tables, least_confidence, relations)
            return
        sources = _sources(self._version.path, self._layout.sources)
        for part in parts:
            for table, blocks in Files(self._version.path, []).tables(part).items():
                rows = self._rows(part, blocks, least_confidence, relations).tolist() if table in tables else []
                for start in range(0, len(rows), BATCH_ROWS):
                    yield list(map(sources.decoder(table), map(blocks.cells, rows[start : start + BATCH_ROWS])))


def scan(
    version: Version, table: str, least_confidence: float = 0, relations: Collection[str] | None = None
) -> Iterator[list[Record]]:
    """A table's rows in batches, before corrections. An entity's facts are adjacent."""
    tables = Tables(version)
    return tables.read(tables.parts(), [table], least_confidence, relations)


def scan_columns(version: Version, table: str, types: Mapping[str, pa.DataType]) -> Iterator[pa.Table]:
    """Fields of a table's rows, before corrections. An entity's facts are adjacent, and empty text is null."""
    return Tables(version).columns(table, types)


def verify_file(path: Place) -> None:
    """Read a whole table or index, and raise `DamagedFile` unless it is as it was written."""
    if path.name.endswith((".rows", ".arrays")):
        Arrays(path).verify()
    elif path.name.endswith(".sqlite") and isinstance(path, Path):
        Database(path).verify()
    elif path.name.endswith((".parquet", ".summary", ".pages", ".triples", ".abbreviations")):
        for _ in read_groups(path):
            pass


def index_version(version: Version) -> None:
    """The index of a version of release 0.1 comes with a copy of its tables in today's format."""
    path = version.index.parent
    if not (layout := Layout.read(version)):
        tables = Tables(version)
        write_records(path / CONVERTED, tables.read(tables.parts(), TABLES.keys() - {"documents"}))
        layout = Layout([CONVERTED], [], [CONVERTED])
    build_index(version.index, layout, catalogue_of(version), keep_settled=not version.is_published)
