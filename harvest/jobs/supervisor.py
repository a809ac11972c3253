"""Start and stop the children that the ledgers call for. Of a service's workers, the one with the lock does this."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from filelock import FileLock, Timeout

from harvest.jobs import runs, teaching
from harvest.jobs.children import Child
from harvest.jobs.desk import Desk
from harvest.jobs.ledger import now

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25


def _died(status: int | None) -> str:
    return f"Its process ended with status {status}. If the machine ran out of memory, free some and try again."


class Supervisor:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._stopped = desk, Event()
        self._job: tuple[str, Child] | None = None
        self._tutor: Child | None = None

    def _mark_interrupted(self) -> None:
        with self._desk.jobs.editing() as jobs:
            for job in jobs.values():
                if job["state"] == runs.RUNNING:
                    job |= runs.ending(runs.INTERRUPTED, error="The service stopped during this job. Resume it.")

    def _tend_jobs(self) -> None:
        ledger = self._desk.jobs
        jobs = ledger.read()
        if self._job:
            key, child = self._job
            if child.status is None and jobs.get(key, {}).get("state") == runs.RUNNING:
                return
            child.stop()
            ledger.change(key, runs.RUNNING, **runs.ending(runs.FAILED, error=_died(child.status)))
            self._job = None
        if waiting := [key for key, job in jobs.items() if job["state"] == runs.QUEUED]:
            with ledger.editing() as jobs:
                if jobs.get(key := waiting[0], {}).get("state") == runs.QUEUED:
                    jobs[key] |= {"state": runs.RUNNING, "stage": "starting", "started": now()}
                    self._job = key, Child(self._desk, "harvest.jobs.runner", key)

    def _tend_tutor(self) -> None:
        if self._tutor and self._tutor.status is None:
            return
        ledger = self._desk.sessions
        waiting = [name for name, session in ledger.read().items() if session["state"] == teaching.WORKING]
        if self._tutor:
            self._tutor.stop()
            for name in waiting if self._tutor.status else ():
                ledger.change(name, state=teaching.FAILED, error=_died(self._tutor.status))
            self._tutor = None
        elif waiting:
            self._tutor = Child(self._desk, "harvest.jobs.tutor")

    def _lead(self) -> None:
        self._mark_interrupted()
        try:
            while not self._stopped.wait(POLL_SECONDS):
                self._tend_jobs()
                self._tend_tutor()
        finally:
            for child in filter(None, (self._job and self._job[1], self._tutor)):
                child.stop()
            self._job = self._tutor = None
            self._mark_interrupted()

    def _serve(self) -> None:
        lock, pause = FileLock(self._desk.home / "supervisor.lock", timeout=0), 0
        while not self._stopped.wait(pause):
            pause = 2
            try:
                with lock:
                    self._lead()
            except Timeout:
                continue
            except Exception:  # a full disk, say, which may pass
                log.exception("Jobs cannot be started.")

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._serve, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopped.set()
            thread.join()
