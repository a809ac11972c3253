"""Read a knowledge base's own index."""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from operator import attrgetter
from typing import Any

import numpy as np

from harvest.errors import HarvestError
from harvest.kb.arrays import DamagedFile
from harvest.kb.folder import KnowledgeBase
from harvest.kb.layout import FACTS, MATCHES, Files
from harvest.kb.notes import Notes
from harvest.kb.rows import SOURCE_STEP
from harvest.kb.version import Version
from harvest.records import TABLES, Entity
from harvest.store import spelling
from harvest.store.index_file import Database, IndexFile
from harvest.store.protocol import Catalogue, Store, StoreUnavailable
from harvest.store.queries import Documents, Entities, Query, Rows
from harvest.store.segments import KINDS, Segment

RELEASED_FORMAT = 2
SETTLED, RECENT = "index-settled", "index-recent"
_ORDER = attrgetter("order")


class LocalStore:
    """What does not depend on the format of the index."""

    def __init__(self, kb: KnowledgeBase, version: Version) -> None:
        self._kb, self._notes, self._version = kb, Notes(kb.path), version

    def read_note(self, name: str) -> str | None:
        return self._notes.read(name)

    def change_note(self, name: str, change: Callable[[str | None], str]) -> None:
        self._notes.change(name, change)

    def is_current(self) -> bool:
        return self._kb.current() == self._version


class EmbeddedStore(LocalStore):
    """All files are opened when it opens, so it goes on answering while later runs delete them."""

    def __init__(self, kb: KnowledgeBase, version: Version, head: IndexFile) -> None:
        super().__init__(kb, version)
        self._head = head
        for folder in (FACTS, MATCHES):
            self._version.table(folder)  # which checks it against the manifest
        self._files = Files(self._version.path, head.about["sources"])
        self._segments: dict[str, list[Any]] = {table: [] for table in TABLES}
        for name in head.about["segments"]:
            for table in (file := IndexFile(Database(version.index.with_name(name)))).about:
                void = head.array(f"{name}/{table}")
                self._segments[table].append(KINDS.get(table, Segment)(file, table, self._files, void))

    def catalogue(self) -> Catalogue:
        return Catalogue.from_json(self._head.about["catalogue"])

    def fetch(self, queries: Sequence[Query[Any]]) -> list[Rows[Any]]:
        try:
            return [self._answer(query) for query in queries]
        except DamagedFile as error:
            raise StoreUnavailable(str(error)) from error

    def _answer(self, query: Any) -> Rows[Any]:
        if type(query) is Entities and query.near is not None:
            return self._near(query.near, query.limit)
        lists, segments, rows, total = query.lists(), self._segments[query.table], Rows(), 0  # type: ignore[var-annotated]
        cited = self._sentences_of(lists["documents"]) if "documents" in lists else None
        for segment in segments:
            found, count = segment.find(query, lists, None if cited is None else _citing(segment, cited))
            rows += found
            total += count
        if len(segments) > 1:
            rows[:] = sorted(rows, key=_ORDER)[: query.limit]
        if query.counted:
            rows.total = total
        return rows

    def _near(self, key: str, limit: int) -> Rows[Entity]:
        candidates, segments = set[str](), self._segments["entities"]
        for start in spelling.starts(key):
            found = [segment.keys(start, spelling.CANDIDATES) for segment in segments]
            if len(segments) > 1:
                weighed = (
                    (s.order_of(rank), near) for s, keys in zip(segments, found, strict=True) for rank, near in keys
                )
                found = [nsmallest(spelling.CANDIDATES, weighed)]
            candidates.update([near for keys in found for _, near in keys])
        keys = spelling.nearest(key, candidates, limit)
        return Rows(self._answer(Entities(keys=[near], limit=1))[0] for near in keys)

    def _sentences_of(self, documents: Sequence[str]) -> np.ndarray:
        query, numbers = Documents(ids=documents), [np.zeros(0, np.int64)]
        sources = {self._files.tables(name)["documents"]: at for at, name in enumerate(self._head.about["sources"])}
        for segment in self._segments["documents"]:
            for rank in (rank for ranks in segment.ranks(query, query.lists()) for rank in ranks.tolist()):
                *_, first, count = segment.cells(rank)
                numbers.append(np.arange(int(count)) + int(first) + sources[segment.file_of(rank)] * SOURCE_STEP)
        return np.concatenate(numbers)

    def close(self) -> None:
        self._segments = {table: [] for table in TABLES}
        self._files = Files(self._version.path, [])


def _citing(segment: Segment, sentences: np.ndarray) -> np.ndarray:
    """The ranks of the rows that have one of these sentences as evidence. Only corrections ask, so no index helps."""
    from harvest.kb.citing import cites  # PyArrow is slow to import

    if not len(sentences):
        return sentences
    return segment.ranks_of(np.concatenate([cites(blocks, sentences) for blocks in segment.blocks]))


def open_embedded(kb: KnowledgeBase) -> Store:
    if not (version := kb.current()).index.exists():
        raise HarvestError(f"{kb.path} has no index. `harvest load {kb.path}` builds it.")
    if (head := Database(version.index)).format != RELEASED_FORMAT:
        return EmbeddedStore(kb, version, IndexFile(head))
    from harvest.store.released.sqlite import ReleasedSqlite

    return ReleasedSqlite(kb, version, head)
