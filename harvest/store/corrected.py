"""A store as its corrections leave it."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.store.protocol import Catalogue, FactQuery, Store

log = logging.getLogger(__name__)

FRESH = 1.0  # seconds until a change that another process made is seen
REFILL = 500  # facts asked for at once, when some of a page were sifted out


class CorrectedStore:
    """Nothing stored changes, so a correction works at once, on any store and version, and can be undone."""

    def __init__(self, store: Store) -> None:
        self.uncorrected = store
        self._sieve: Sieve | None = None
        self._yields = cache(store.yields)  # a store stays with its version
        self._text: str | None = None
        self._read_at = -math.inf

    def sieve(self) -> Sieve:
        """A file with a mistake in it is an error, unless an earlier state of it can stay in force."""
        if self._sieve is None or time.monotonic() - self._read_at > FRESH:
            text = self.read_note(NOTE)
            if self._sieve is None or text != self._text:
                try:
                    corrections = parse_corrections(text)
                except HarvestError as error:
                    if self._sieve is None:
                        raise
                    log.error("%s The earlier corrections stay in force.", error)
                else:
                    self._sieve = Sieve(corrections, self.catalogue().relations if corrections else ())
            self._text, self._read_at = text, time.monotonic()
        return self._sieve

    def _entities(self, find: Callable[[int], list[Entity]], limit: int) -> list[Entity]:
        sieve, asked = self.sieve(), limit
        while len(kept := sieve.entities(found := find(asked))) < limit and len(found) == asked < REFILL:
            asked *= 4
        return kept[:limit]

    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        return self._entities(lambda asked: self.uncorrected.entities(names, asked), limit)

    def complete(self, prefix: str, limit: int) -> list[Entity]:
        return self._entities(lambda asked: self.uncorrected.complete(prefix, asked), limit)

    def spellings(self, prefix: str) -> dict[str, str]:
        sieve, near = self.sieve(), self.uncorrected.spellings(prefix)
        return {key: name for key, name in near.items() if not sieve.names_forgotten(key, name)} if sieve else near

    def facts(self, query: FactQuery) -> list[Fact]:
        if not (sieve := self.sieve()):
            return self.uncorrected.facts(query)
        kept, page = list[Fact](), query
        while True:
            found = self.uncorrected.facts(page)
            kept += sieve.facts(found, query.least_confidence)
            if len(kept) >= query.limit or len(found) < page.limit:
                return kept[: query.limit]
            page = replace(query, after=(found[-1].relation, found[-1].place, found[-1].id), limit=REFILL)

    def yields(self, relation: str) -> dict[str, int]:
        return self._yields(relation)

    def catalogue(self) -> Catalogue:
        return self.uncorrected.catalogue()

    def read_note(self, name: str) -> str | None:
        return self.uncorrected.read_note(name)

    def change_note(self, name: str, change: Callable[[str | None], str]) -> None:
        self.uncorrected.change_note(name, change)
        self._read_at = -math.inf

    def is_current(self) -> bool:
        return self.uncorrected.is_current()

    def close(self) -> None:
        self.uncorrected.close()
