"""The records that an export holds."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError
from harvest.gate.scanning import scan_corrected, sieve_of
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import scan_columns
from harvest.records import Fact
from harvest.relations.relation import THRESHOLD
from harvest.store.opening import is_search_url

BATCH = 200  # records; they keep the evidence that is read, which the garbage collector would walk again and again
MOST_KEPT = 20_000  # facts that a second pass need not read again


def exportable(location: str | Path) -> KnowledgeBase:
    if is_search_url(str(location)):
        raise HarvestError("Tables and exports are read from the knowledge base's folder, not from a search server.")
    return KnowledgeBase(location)


class Selection:
    """The current version and corrections, fixed now so that every pass of an export sees the same records.

    With no `relations`, it has the facts of all. `sieve` replaces the folder's corrections with an open store's.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        relations: Collection[str] = (),
        min_confidence: float = THRESHOLD,
        sieve: Sieve | None = None,
    ) -> None:
        self.version, self.chosen, self.min_confidence = kb.current(), list(relations), min_confidence
        self.relations = {relation.name: relation for relation in self.version.relations()}
        if unknown := set(relations) - self.relations.keys():
            raise HarvestError(f"There is no relation {min(unknown)}. There are: {', '.join(self.relations)}.")
        if not 0 <= min_confidence <= 1:
            raise HarvestError(f"The least confidence must be from 0 to 1, not {min_confidence}.")
        self._sieve = sieve_of(kb) if sieve is None else sieve
        self._kept: list[Fact] | None = None

    def batches(self, table: str) -> Iterator[list[Any]]:
        """The records of one of `records.TABLES`."""
        relations = self.chosen if table == "facts" and self.chosen else None
        for records in scan_corrected(self.version, self._sieve, table, self.min_confidence, relations):
            while records:
                yield records[:BATCH]
                del records[:BATCH]

    def facts(self) -> Iterator[Fact]:
        """Those of one entity are adjacent."""
        if self._kept is not None:
            yield from self._kept
            return
        seen, count = list[Fact](), 0
        for facts in self.batches("facts"):
            if (count := count + len(facts)) <= MOST_KEPT:
                seen += facts
            yield from facts
        self._kept = seen if count <= MOST_KEPT else None

    def entities(self, ids: Collection[str]) -> Iterator[tuple[str, str, str | None, str]]:
        """The id, name, qualifier and kind of some entities that its facts speak of."""
        wanted = pa.array(list(ids), pa.string())
        for part in scan_columns(
            self.version, "entities", dict.fromkeys(("id", "name", "qualifier", "kind"), pa.string())
        ):
            for row in zip(*part.filter(pc.is_in(part["id"], wanted)).to_pydict().values(), strict=True):
                if not (self._sieve and self._sieve.names_forgotten(row[1], row[2] or "")):
                    yield row
