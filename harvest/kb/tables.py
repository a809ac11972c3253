"""The Parquet tables of a version."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harvest.kb.folder import Version
from harvest.relations.relation import read_relations
from harvest.store.protocol import Catalogue
from harvest.store.sqlite_index import build_index

BATCH_ROWS = 50_000


def write_part(folder: Path, number: int, schema: pa.Schema, tables: Iterable[pa.Table | pa.RecordBatch]) -> Path:
    folder.mkdir(exist_ok=True)
    path = folder / f"part-{number:05}.parquet"
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=False, use_dictionary=False) as writer:
        for table in tables:
            writer.write(table)
    return path


def read_part(path: Path) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        yield from file.iter_batches(BATCH_ROWS, use_threads=False)


def read_table(folder: Path) -> Iterator[pa.RecordBatch]:
    for path in sorted(folder.glob("part-*.parquet")):
        yield from read_part(path)


def catalogue_of(version: Version) -> Catalogue:
    return Catalogue(read_relations(version.patterns), version.manifest())


def index_version(version: Version) -> None:
    build_index(
        version.index, catalogue_of(version), read_table(version.table("facts")), read_table(version.table("entities"))
    )
