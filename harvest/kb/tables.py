"""The Parquet tables of a version."""

from collections.abc import Collection, Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from harvest.kb.folder import Version
from harvest.kb.places import Place, writing
from harvest.records import Record
from harvest.store.protocol import Catalogue
from harvest.store.released.rows import converted
from harvest.store.sqlite_index import build_index

BATCH_ROWS = 50_000


def part_path(folder: Place, number: int | str) -> Place:
    return folder / f"part-{number:0>5}.parquet"


def write_part(
    folder: Place, number: int | str, schema: pa.Schema, tables: Iterable[pa.Table | pa.RecordBatch]
) -> Place:
    """The part appears only once it is whole, so a task may be tried again, or twice at once."""
    path = part_path(folder, number)
    with (
        writing(path) as file,
        pq.ParquetWriter(file, schema, compression="zstd", write_statistics=False, use_dictionary=False) as writer,
    ):
        for table in tables:
            writer.write(table)
    return path


def parts_of(folder: Place) -> list[Place]:
    return sorted(folder.glob("part-*.parquet"), key=str)


def count_rows(path: Place) -> int:
    with path.open("rb") as file:
        return int(pq.read_metadata(file).num_rows)


def read_part(path: Place) -> Iterator[pa.RecordBatch]:
    with path.open("rb") as file:
        yield from pq.ParquetFile(file, pre_buffer=False).iter_batches(BATCH_ROWS, use_threads=False)


def read_table(folder: Place) -> Iterator[pa.RecordBatch]:
    for path in parts_of(folder):
        yield from read_part(path)


def catalogue_of(version: Version) -> Catalogue:
    return Catalogue(version.relations(), version.manifest())


def index_version(version: Version) -> None:
    build_index(
        version.index, catalogue_of(version), read_table(version.table("facts")), read_table(version.table("entities"))
    )


def source_files(version: Version, name: str) -> list[Place]:
    """The files that a matching task leaves, besides its receipt."""
    return [part_path(version.table("matches"), name)]


def scan(
    version: Version, table: str, least_confidence: float = 0, relations: Collection[str] | None = None
) -> Iterator[list[Record]]:
    """A table's rows in batches, before corrections. An entity's facts are adjacent."""
    for batch in read_table(version.table("entities" if table == "entities" else "facts")):
        if rows := converted(batch, table, least_confidence, relations):
            yield rows
