"""From what a user calls a store to the store."""

from collections.abc import Sequence
from pathlib import Path

from harvest.kb.folder import POINTER, KnowledgeBase
from harvest.relations.relation import Relation, read_relations, shipped_relations
from harvest.store.protocol import Store
from harvest.store.sqlite import SqliteStore


def open_store(location: str | Path) -> Store:
    return SqliteStore(KnowledgeBase(location))


def relations_at(location: str | None) -> Sequence[Relation]:
    """The relations of a store or of a folder of patterns; by default the shipped ones."""
    if location is None:
        return shipped_relations()
    if (Path(location) / POINTER).exists():
        return KnowledgeBase(location).current().relations()
    return read_relations(Path(location))
