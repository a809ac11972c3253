"""Build the embedded index.

Evidence is most of a fact, so it is compressed row by row, with a Zstandard dictionary trained on the first rows.
"""

import json
import os
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, count
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import zstandard

from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.store.columns import first_patterns, values
from harvest.store.protocol import NEAR_NAMES, Catalogue
from harvest.store.sqlite import FORMAT, LAST_CHARACTER, NAME_SEPARATOR, NEAREST

T = TypeVar("T")
DICTIONARY_BYTES, TRAINING_ROWS = 32_000, 3000
ROWS_PER_INSERT = 50
SHORTEST_CROWD = 3  # characters in a prefix

# SQLite sorts in runs the size of its cache, and small runs are faster.
_TABLES = f"""
PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -4000;
PRAGMA threads = 2; PRAGMA user_version = {FORMAT};
CREATE TABLE catalogue (name, content);
CREATE TABLE facts ({", ".join(Fact._fields)}, pattern);
CREATE TABLE patterns (text PRIMARY KEY, number) WITHOUT ROWID;
CREATE TABLE entities ({", ".join(Entity._fields)});
CREATE TEMP TABLE unsorted_names (name, borrowed, lightness, id, entity);
CREATE TABLE names (name, borrowed, lightness, id, entity, PRIMARY KEY (name, borrowed, lightness, id)) WITHOUT ROWID;
CREATE TABLE crowds (prefix UNIQUE, keys, names);
"""
_INDEXES = """
CREATE INDEX by_entity ON facts (entity, relation);
CREATE INDEX by_relation ON facts (relation, place, confidence);
CREATE INDEX by_object_key ON facts (object_key, relation, place);
CREATE INDEX by_head ON facts (head, relation, place, object_key) WHERE head IS NOT NULL;
CREATE INDEX by_role ON facts (role) WHERE role IS NOT NULL;
CREATE INDEX by_pattern ON facts (relation, pattern, place, confidence);
"""
_BY_KEY = "CREATE INDEX by_key ON entities (key, weight, name);"
_SORT_NAMES = "INSERT OR IGNORE INTO names SELECT * FROM unsorted_names ORDER BY 1, 2, 3, 4;"
_COPY = "".join(f"INSERT INTO {name} SELECT * FROM side.{name};" for name in ("entities", "names", "crowds"))


def _insert(connection: sqlite3.Connection, table: str, columns: list[list[Any]]) -> None:
    """Many rows to a statement, which takes half the time of one each."""
    row, flat = f"({', '.join('?' * len(columns))})", chain.from_iterable(zip(*columns, strict=True))
    whole, rest = divmod(len(columns[0]), ROWS_PER_INSERT)
    for statements, rows in ((whole, ROWS_PER_INSERT), (1, rest)):
        if rows:
            groups = zip(*[flat] * (rows * len(columns)), strict=False)
            sql = f"INSERT INTO {table} VALUES {', '.join([row] * rows)}"
            connection.executemany(sql, (next(groups) for _ in range(statements)))


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item in another thread. Decoding, searching and compressing leave the interpreter free."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _dictionary(evidence: list[Any]) -> bytes:
    if len(evidence) < TRAINING_ROWS:
        return b"".join(evidence[:10])[:DICTIONARY_BYTES]
    sample = evidence[:: len(evidence) // TRAINING_ROWS]
    return zstandard.train_dictionary(DICTIONARY_BYTES, sample, k=200, d=8, level=1).as_bytes()


def _insert_facts(connection: sqlite3.Connection, batches: Iterable[pa.RecordBatch]) -> bytes:
    """Gives the dictionary."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    dictionary = b""

    def prepare(batch: pa.RecordBatch) -> tuple[pa.RecordBatch, pa.DictionaryArray, Any]:
        nonlocal dictionary
        evidence = values(batch["evidence"].cast(pa.binary()))
        dictionary = dictionary or _dictionary(evidence)
        compressor = zstandard.ZstdCompressor(1, zstandard.ZstdCompressionDict(dictionary), write_dict_id=False)
        return batch, first_patterns(batch), compressor.multi_compress_to_buffer(evidence)

    for batch, patterns, frames in _one_ahead(map(prepare, filter(len, batches))):
        packed = [frames[row].tobytes() for row in range(len(batch))]
        numbered = pa.array([numbers[text] for text in patterns.dictionary.to_pylist()], pa.int64())
        columns = [packed if name == "evidence" else values(batch[name]) for name in Fact._fields]
        _insert(connection, "facts", [*columns, values(numbered.take(patterns.indices).fill_null(-1))])
    connection.executemany("INSERT INTO patterns VALUES (?, ?)", numbers.items())
    return dictionary


def _insert_entities(connection: sqlite3.Connection, batches: Iterable[pa.RecordBatch]) -> None:
    first_row = 1
    for batch in batches:
        joined = pc.binary_join(batch["names"], NAME_SEPARATOR)
        _insert(connection, "entities", [values(joined if name == "names" else batch[name]) for name in Entity._fields])
        names, rows = batch["names"].flatten(), pc.list_parent_indices(batch["names"])
        owners = batch.select(["key", "weight", "id"]).take(rows)
        order = [pc.not_equal(names, owners["key"]), pc.negate(owners["weight"]), owners["id"]]
        _insert(connection, "unsorted_names", [values(column) for column in (names, *order, pc.add(rows, first_row))])
        first_row += len(batch)


def _insert_crowds(connection: sqlite3.Connection, prefix: str, length: int) -> None:
    """Keep the `spellings` of every prefix that too many keys share for them to be sorted at each question."""
    sql = "SELECT substr(key, 1, ?) FROM entities WHERE key >= ? AND key < ? GROUP BY 1 HAVING count(*) > ?"
    for (crowded,) in connection.execute(sql, [length, prefix, prefix + LAST_CHARACTER, NEAR_NAMES]).fetchall():
        if len(crowded) == length:
            near = dict(reversed(connection.execute(NEAREST, [crowded, crowded + LAST_CHARACTER]).fetchall()))
            keys = sorted(near)
            joined = [
                NAME_SEPARATOR.join(keys),
                NAME_SEPARATOR.join(near[key].replace(NAME_SEPARATOR, " ") for key in keys),
            ]
            connection.execute("INSERT INTO crowds VALUES (?, ?, ?)", [crowded, *joined])
            _insert_crowds(connection, crowded, length + 1)


def _build_entities(path: Path, batches: Iterable[pa.RecordBatch]) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(_TABLES)
        _insert_entities(connection, batches)
        connection.executescript(_BY_KEY + _SORT_NAMES)
        _insert_crowds(connection, "", SHORTEST_CROWD)
        connection.commit()


def build_index(
    path: Path, catalogue: Catalogue, facts: Iterable[pa.RecordBatch], entities: Iterable[pa.RecordBatch]
) -> None:
    """The file appears only once it is whole. A file has one writer, so entities go to a second one meanwhile."""
    draft, side = (path.with_name(f".{path.name}.{secrets.token_hex(4)}") for _ in range(2))
    try:
        with closing(sqlite3.connect(draft)) as connection, ThreadPoolExecutor(1) as pool:
            connection.executescript(_TABLES + _BY_KEY)
            stored = {"catalogue": json.dumps(catalogue.to_json()), "dictionary": _insert_facts(connection, facts)}
            connection.executemany("INSERT INTO catalogue VALUES (?, ?)", stored.items())
            built = pool.submit(_build_entities, side, entities)
            connection.executescript(_INDEXES)
            built.result()
            connection.execute("ATTACH ? AS side", [str(side)])
            connection.executescript(_COPY)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except sqlite3.OperationalError as error:
        raise HarvestError(f"Cannot write the index {path}: {error}.") from error
    finally:
        draft.unlink(missing_ok=True)
        side.unlink(missing_ok=True)
