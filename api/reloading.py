"""Keep the service on the store's current version."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from starlette.datastructures import State

from harvest.errors import HarvestError
from harvest.jobs.erasing import clear_sessions
from harvest.kb.folder import NoVersionYet
from harvest.questions.answering import Answerer
from harvest.store.opening import open_store
from harvest.store.protocol import StoreUnavailable

log = logging.getLogger("harvest.service")

POLL_SECONDS = 1.0


class Reloader:
    """Sets `state.answerer`, and `state.trouble` while the store is away.

    A request takes the answerer once, so it ends on the version that it began with. A service that `may_wait`
    starts before the first run has finished.
    """

    def __init__(self, location: str, state: State, may_wait: bool = False) -> None:
        self._location, self._state = location, state
        self._retired: Answerer | None = None
        self._complaint: str | None = None
        self._cleared: object = None
        state.answerer = state.trouble = None
        try:
            self._open()
        except StoreUnavailable as error:  # a search server may start after us; any other mistake will not pass
            self._complain(error)
        except NoVersionYet as error:
            if not may_wait:
                raise
            self._complain(error)

    def _open(self) -> None:
        (store := open_store(self._location)).sieve()  # nothing is served without its corrections
        answerer = Answerer(store)
        if self._retired:
            self._retired.store.close()
        self._retired, self._state.answerer = self._state.answerer, answerer
        self._state.metrics.versions.inc()
        log.info("Serving version %s.", answerer.catalogue.manifest["version"])

    def _complain(self, error: Exception) -> None:
        """A new version that cannot be opened is no trouble while the old one serves."""
        is_away = isinstance(error, StoreUnavailable) or self._state.answerer is None
        self._state.trouble = str(error) if is_away else None
        if self._complaint != str(error):
            self._complaint = str(error)
            log.warning("%s", error, exc_info=not isinstance(error, HarvestError | OSError))

    def _clear_sessions(self) -> None:
        """Whenever they, the corrections or the version have changed."""
        desk, store = self._state.desk, self._state.answerer.store
        if desk and (sieve := store.sieve()) and (now := (sieve, desk.sessions.read())) != self._cleared:
            clear_sessions(desk, sieve, store.catalogue())
            self._cleared = now

    def refresh(self) -> None:
        try:
            if self._state.answerer is None or not self._state.answerer.store.is_current():
                self._open()
            self._clear_sessions()
        except Exception as error:  # whatever it is, the next poll must still happen
            self._complain(error)
        else:
            if self._state.trouble:
                log.info("The store is available.")
            self._state.trouble = self._complaint = None

    @contextmanager
    def polling(self) -> Iterator[None]:
        stopped = Event()

        def poll() -> None:
            while not stopped.wait(POLL_SECONDS):
                self.refresh()

        Thread(target=poll, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()
