"""From what a user calls a store to the store."""

from collections.abc import Sequence
from pathlib import Path

from harvest.kb.folder import POINTER, KnowledgeBase
from harvest.kb.notes import Notes
from harvest.relations.relation import Relation, read_relations, shipped_relations
from harvest.store.protocol import Store
from harvest.store.sqlite import SqliteStore


def open_store(location: str | Path) -> Store:
    return SqliteStore(KnowledgeBase(Path(location)).current().index, Notes(Path(location)))


def relations_at(location: str | None) -> Sequence[Relation]:
    """The relations of a store or of a folder of patterns; by default the shipped ones."""
    if location is None:
        return shipped_relations()
    if (Path(location) / POINTER).exists():
        return read_relations(KnowledgeBase(Path(location)).current().patterns)
    return read_relations(Path(location))
