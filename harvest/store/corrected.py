"""A store as its corrections leave it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError
from harvest.gate.changes import Changes, every_row
from harvest.gate.view import View
from harvest.store.protocol import Catalogue, Store
from harvest.store.queries import Query, Rows, Yields

log = logging.getLogger(__name__)

FRESH = 1.0  # seconds until a change that another process made is seen


class CorrectedStore:
    """Nothing stored changes, so a correction works at once, on any store and version, and can be undone.

    `trouble` is the mistake in the file of corrections, while an earlier state of it stays in force.
    """

    def __init__(self, store: Store) -> None:
        self.uncorrected, self.trouble = store, ""
        self._view: View | None = None
        self._stored = cache(store.catalogue)  # a store stays with its version
        self._text: str | None = None
        self._read_at = -math.inf
        self._lock = threading.Lock()

    def _current(self) -> View:
        if self._view is None or time.monotonic() - self._read_at > FRESH:
            with self._lock:  # a slow reading must not put an older text in the place of a newer one
                if self._view is None or time.monotonic() - self._read_at > FRESH:
                    self._view = self._follow(self.uncorrected.read_note(NOTE))
                    self._read_at = time.monotonic()
        return self._view

    def _follow(self, text: str | None) -> View:
        if self._view and text == self._text:
            return self._view
        try:
            corrections, self.trouble = parse_corrections(text), ""
        except HarvestError as error:
            if not self._view:
                raise
            log.error("%s The earlier corrections stay in force.", error)
            self._text, self.trouble = text, str(error)
            return self._view
        view = View(self.uncorrected, self._stored, Sieve(corrections, self._stored().relations if corrections else ()))
        self._text = text
        return view

    def sieve(self) -> Sieve:
        return self._current().sieve

    def changes(self) -> Changes:
        """The stored rows that corrections change, until a run has applied them."""
        return self._current().changes

    def fetch(self, queries: Sequence[Query[Any]]) -> list[Rows[Any]]:
        return self._current().fetch(queries)

    def catalogue(self) -> Catalogue:
        return self._current().catalogue

    def read_note(self, name: str) -> str | None:
        text = self.uncorrected.read_note(name)
        return self.sieve().note(text) if text and name != NOTE else text

    def change_note(self, name: str, change: Callable[[str | None], str]) -> None:
        self.uncorrected.change_note(name, change)
        self._read_at = -math.inf

    def is_current(self) -> bool:
        return self.uncorrected.is_current()

    def close(self) -> None:
        self.uncorrected.close()


def fact_counts(store: Store) -> dict[str, int]:
    """How many facts of each relation reach the threshold."""
    counts = {relation.name: 0 for relation in store.catalogue().relations}
    for row in every_row(store, Yields(relations=list(counts))):
        counts[row.relation] += row.facts
    return counts
