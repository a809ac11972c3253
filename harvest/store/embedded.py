"""Read a knowledge base's own index."""

from harvest.kb.folder import KnowledgeBase
from harvest.store.protocol import Store
from harvest.store.sqlite import SqliteStore


def open_embedded(kb: KnowledgeBase) -> Store:
    return SqliteStore(kb)
