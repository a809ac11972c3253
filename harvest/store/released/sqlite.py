"""Read the SQLite index of release 0.1."""

import json
import threading
from collections.abc import Sequence
from typing import Any

import zstandard

from harvest.kb.arrays import DamagedFile
from harvest.kb.folder import KnowledgeBase
from harvest.kb.version import Version
from harvest.records import Entity
from harvest.relations.relation import THRESHOLD
from harvest.store.embedded import LocalStore
from harvest.store.index_file import Database
from harvest.store.protocol import Catalogue, StoreUnavailable
from harvest.store.released.rows import Row
from harvest.store.released.tables import CONDITIONS, NEAR_NAMES, FactQuery, ReleasedTables

NAME_SEPARATOR, LAST_CHARACTER = "\n", "\U0010ffff"
_IN_RANGE = "FROM entities WHERE key >= ? AND key < ? ORDER BY weight DESC, id LIMIT"
NEAREST = f"SELECT key, name {_IN_RANGE} {NEAR_NAMES}"
_ENTITY = ", ".join(f"entities.{name}" for name in Entity._fields)
_FACT = ", ".join(Row._fields)
_EVIDENCE = Row._fields.index("evidence")


def _marks(values: Sequence[Any]) -> str:
    return ", ".join("?" * len(values))


def _entity(row: tuple[Any, ...]) -> Entity:
    return Entity(*row[:5], bool(row[5]), row[6], row[7].split(NAME_SEPARATOR))  # type: ignore[call-arg]


class ReleasedSqlite(LocalStore, ReleasedTables):
    def __init__(self, kb: KnowledgeBase, version: Version, database: Database) -> None:
        super().__init__(kb, version)
        self._lock, self._database = threading.Lock(), database
        dictionary = zstandard.ZstdCompressionDict(self._stored("dictionary"))
        self._unpack = zstandard.ZstdDecompressor(dictionary).decompress

    def _rows(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        try:
            return self._database.rows(sql, values)
        except DamagedFile as error:
            raise StoreUnavailable(str(error)) from error

    def _stored(self, name: str) -> Any:
        return self._rows("SELECT content FROM catalogue WHERE name = ?", [name])[0][0]

    def catalogue(self) -> Catalogue:
        return Catalogue.from_json(json.loads(self._stored("catalogue")))

    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        # Each name's bearers lie in order, so a common surname costs no more than a rare one.
        sql = (
            f"SELECT {_ENTITY} FROM names JOIN entities ON entities.rowid = entity WHERE names.name = ? "
            "ORDER BY borrowed, lightness, names.id LIMIT ?"
        )
        entities = {row[0]: _entity(row) for name in names for row in self._rows(sql, (name, limit))}.values()
        return sorted(entities, key=lambda entity: (entity.key not in names, -entity.weight, entity.id))[:limit]

    def complete(self, prefix: str, limit: int) -> list[Entity]:
        return list(map(_entity, self._rows(f"SELECT * {_IN_RANGE} ?", [prefix, prefix + LAST_CHARACTER, limit])))

    def spellings(self, prefix: str) -> dict[str, str]:
        for keys, names in self._rows("SELECT keys, names FROM crowds WHERE prefix = ?", [prefix]):
            return dict(zip(keys.split(NAME_SEPARATOR), names.split(NAME_SEPARATOR), strict=True))
        return dict(reversed(self._rows(NEAREST, [prefix, prefix + LAST_CHARACTER])))

    def _selection(self, query: FactQuery) -> tuple[str, list[Any]]:
        conditions, indexes = ["confidence >= ?"], []
        values: list[Any] = [query.least_confidence]
        for field, column in CONDITIONS.items():
            if (wanted := getattr(query, field)) is not None:
                if column == "pattern":
                    sql = f"SELECT number FROM patterns WHERE text IN ({_marks(wanted)})"
                    wanted = [number for (number,) in self._rows(sql, wanted)]
                if not wanted:
                    return "facts WHERE 0", []
                conditions.append(f"{column} IN ({_marks(wanted)})")
                values += wanted
                indexes.append(column)
        for word in query.words:
            conditions.append("instr(' ' || object_key || ' ', ?)")
            values.append(f" {word} ")
        if query.after:
            conditions.append("(relation, place, id) > (?, ?, ?)")
            values += query.after
        source = f"facts INDEXED BY by_{indexes[0] if indexes else 'relation'}"
        return f"{source} WHERE {' AND '.join(conditions)}", values

    def count(self, query: FactQuery) -> int:
        selection, values = self._selection(query)
        return int(self._rows(f"SELECT count(*) FROM {selection}", values)[0][0])

    def facts(self, query: FactQuery) -> list[Row]:
        selection, values = self._selection(query)
        sql = f"SELECT {_FACT} FROM {selection} ORDER BY relation, place, id LIMIT ?"
        rows = self._rows(sql, [*values, query.limit])
        with self._lock:  # the decompressor serves one thread at a time
            return [
                Row._make((*row[:_EVIDENCE], self._unpack(row[_EVIDENCE]).decode(), *row[_EVIDENCE + 1 :]))
                for row in rows
            ]

    def yields(self, relation: str) -> dict[str, int]:
        counts = "SELECT pattern, count(*) AS n FROM facts INDEXED BY by_pattern WHERE relation = ? AND confidence >= ?"
        sql = f"SELECT text, n FROM patterns JOIN ({counts} GROUP BY 1) ON pattern = number"
        return dict(self._rows(sql, [relation, THRESHOLD]))

    def close(self) -> None:
        self._database.close()
