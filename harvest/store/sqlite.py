"""Read the embedded index."""

import json
import sqlite3
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.kb.notes import Notes
from harvest.relations.relation import THRESHOLD, Relation
from harvest.store.protocol import Catalogue, FactQuery

FORMAT = 1
NAME_SEPARATOR = "\n"
_ENTITY = ", ".join(f"entities.{name}" for name in Entity._fields)
PATTERN = "json_extract(evidence, '$[0].pattern')"
# Each condition's column, which has an index. The most selective come first.
_CONDITIONS = {
    "entities": "entity",
    "roles": "role",
    "object_keys": "object_key",
    "heads": "head",
    "patterns": "pattern",
    "relations": "relation",
}


def _marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))


def _entity(row: tuple[Any, ...]) -> Entity:
    return Entity(*row[:5], bool(row[5]), row[6], row[7].split(NAME_SEPARATOR))  # type: ignore[call-arg]


class SqliteStore:
    def __init__(self, path: Path, notes: Notes) -> None:
        self._notes = notes
        self._lock = threading.Lock()
        try:
            self._connection = sqlite3.connect(
                f"{path.resolve().as_uri()}?immutable=1&mode=ro", uri=True, check_same_thread=False
            )
            [(version,)] = self._rows("PRAGMA user_version")
        except sqlite3.Error as error:
            raise HarvestError(f"Cannot open the index {path}: {error}. `harvest load` builds it.") from error
        if version != FORMAT:
            raise HarvestError(f"{path} has format {version}, and this release reads format {FORMAT}. Upgrade Harvest.")

    def _rows(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    def catalogue(self) -> Catalogue:
        stored = {name: json.loads(content) for name, content in self._rows("SELECT name, content FROM catalogue")}
        return Catalogue([Relation.from_files(files) for files in stored["relations"]], stored["manifest"])

    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        found = (
            f"SELECT entity FROM names WHERE name IN ({_marks(names)}) ORDER BY own DESC, weight DESC, entity LIMIT ?"
        )
        rows = self._rows(f"SELECT {_ENTITY} FROM ({found}) JOIN entities ON id = entity", [*names, limit * len(names)])
        entities = {row[0]: _entity(row) for row in rows}.values()
        return sorted(entities, key=lambda entity: (entity.key not in names, -entity.weight, entity.id))[:limit]

    def complete(self, prefix: str, limit: int) -> list[Entity]:
        found = "SELECT entity FROM names WHERE name >= ? AND name < ? AND own ORDER BY weight DESC, entity LIMIT ?"
        sql = f"SELECT {_ENTITY} FROM ({found}) JOIN entities ON id = entity ORDER BY weight DESC, id"
        return [_entity(row) for row in self._rows(sql, [prefix, prefix + "\U0010ffff", limit])]

    def facts(self, query: FactQuery) -> list[Fact]:
        conditions, indexes = ["confidence >= ?"], []
        values: list[Any] = [query.least_confidence]
        for field, column in _CONDITIONS.items():
            if (wanted := getattr(query, field)) is not None:
                if not wanted:
                    return []
                conditions.append(f"{PATTERN if column == 'pattern' else column} IN ({_marks(wanted)})")
                values += wanted
                indexes.append(column)
        if query.after:
            conditions.append("(relation, place, id) > (?, ?, ?)")
            values += query.after
        source = f"facts INDEXED BY by_{indexes[0] if indexes else 'relation'}"
        sql = f"SELECT * FROM {source} WHERE {' AND '.join(conditions)} ORDER BY relation, place, id LIMIT ?"
        return list(map(Fact._make, self._rows(sql, [*values, query.limit])))

    def yields(self, relation: str) -> dict[str, int]:
        sql = f"SELECT {PATTERN}, count(*) FROM facts INDEXED BY by_pattern WHERE relation = ? AND confidence >= ?"
        return dict(self._rows(f"{sql} GROUP BY 1", [relation, THRESHOLD]))

    def read_note(self, name: str) -> str | None:
        return self._notes.read(name)

    def write_note(self, name: str, text: str) -> None:
        self._notes.write(name, text)

    def close(self) -> None:
        self._connection.close()
