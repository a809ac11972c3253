"""Child processes that end with the service, however it ends."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Thread

from harvest.errors import HarvestError
from harvest.jobs.desk import Desk

log = logging.getLogger(__name__)

GRACE_SECONDS = 10
_DESK = "HARVEST_DESK"


class Child:
    def __init__(self, desk: Desk, module: str, *arguments: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-m", module, *arguments],
            stdin=subprocess.PIPE,
            cwd=desk.home,  # Python imports from its working folder, so that must be one where no upload can land
            env={**os.environ, _DESK: desk.to_json().decode()},
            start_new_session=True,
        )

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def stop(self) -> None:
        """With all that it started, such as Java."""
        with self._process:
            for sign in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(self._process.pid, sign)
                    self._process.wait(GRACE_SECONDS)
                    return


def join_service() -> Desk:
    """Called by a child. Its standard input closes when the service dies, and then it ends too."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(os.getpid(), signal.SIGTERM)

    desk = Desk.from_json(os.environ.pop(_DESK))
    Thread(target=watch, daemon=True).start()
    logging.basicConfig(format="%(message)s")
    return desk


def reason(desk: Desk, error: Exception) -> str:
    """What a client is told of a failure. Call it while handling the error."""
    if isinstance(error, HarvestError | OSError):
        return desk.files.shorten(str(error))
    log.exception("A job met an unexpected error.")
    return f"An unexpected {type(error).__name__} ended the work. The service's log has the details."
