"""From what a user calls a store to the store."""

from collections.abc import Sequence
from pathlib import Path

from harvest.corrections.traces import without_traces
from harvest.kb.folder import POINTER, KnowledgeBase
from harvest.kb.places import place
from harvest.relations.relation import Relation, read_relations, shipped_relations
from harvest.store.corrected import CorrectedStore
from harvest.store.embedded import open_embedded


def is_search_url(location: str | Path) -> bool:
    return str(location).startswith(("http://", "https://", "opensearch+"))


def open_store(location: str | Path) -> CorrectedStore:
    if is_search_url(location):
        from harvest.store.search_server import Address
        from harvest.store.search_store import open_search  # its client is slow to import

        return CorrectedStore(open_search(Address.parse(str(location))))
    return CorrectedStore(open_embedded(KnowledgeBase(location)))


def relations_at(location: str | None) -> Sequence[Relation]:
    """The relations of a store or of a folder of patterns; by default the shipped ones."""
    if location is None:
        return shipped_relations()
    if is_search_url(location):
        return open_store(location).catalogue().relations
    if (place(location) / POINTER).exists():
        from harvest.gate.scanning import sieve_of  # PyArrow is slow to import

        version, sieve = KnowledgeBase(location).current(), sieve_of(KnowledgeBase(location))
        return [without_traces(r, sieve) for r in version.relations()]
    return read_relations(Path(location))
