"""Build the embedded index."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.records import Entity, Fact
from harvest.store.protocol import Catalogue
from harvest.store.sqlite import FORMAT, NAME_SEPARATOR, PATTERN

_TABLES = f"""
PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
PRAGMA threads = 2; PRAGMA user_version = {FORMAT};
CREATE TABLE catalogue (name, content);
CREATE TABLE facts ({", ".join(Fact._fields)});
CREATE TABLE entities ({", ".join(Entity._fields)});
CREATE TABLE names (name, own, weight, entity);
"""
_INDEXES = f"""
CREATE INDEX by_entity ON facts (entity, relation, place);
CREATE INDEX by_relation ON facts (relation, place, confidence);
CREATE INDEX by_object_key ON facts (object_key, relation, place);
CREATE INDEX by_head ON facts (head, relation, place) WHERE head IS NOT NULL;
CREATE INDEX by_role ON facts (role) WHERE role IS NOT NULL;
CREATE INDEX by_pattern ON facts (relation, {PATTERN}, place, confidence);
CREATE INDEX by_id ON entities (id);
CREATE INDEX by_name ON names (name, own DESC, weight DESC, entity);
"""


def _insert(connection: sqlite3.Connection, table: str, columns: list[pa.Array]) -> None:
    rows = zip(*(column.to_numpy(zero_copy_only=False).tolist() for column in columns), strict=True)
    connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def build_index(
    path: Path, catalogue: Catalogue, facts: Iterable[pa.RecordBatch], entities: Iterable[pa.RecordBatch]
) -> None:
    """The file appears only once it is whole."""
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(_TABLES)
        stored = {
            "relations": [relation.to_files() for relation in catalogue.relations],
            "manifest": catalogue.manifest,
        }
        connection.executemany(
            "INSERT INTO catalogue VALUES (?, ?)", [(name, json.dumps(c)) for name, c in stored.items()]
        )
        for batch in facts:
            _insert(connection, "facts", batch.columns)
        for batch in entities:
            _insert(connection, "entities", [*batch.columns[:-1], pc.binary_join(batch["names"], NAME_SEPARATOR)])
            names, owners = (
                batch["names"].flatten(),
                batch.select(["key", "weight", "id"]).take(pc.list_parent_indices(batch["names"])),
            )
            _insert(connection, "names", [names, pc.equal(names, owners["key"]), owners["weight"], owners["id"]])
        connection.executescript(_INDEXES)
    draft.replace(path)
