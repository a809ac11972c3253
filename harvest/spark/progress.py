"""Say which stage a run is in, and how far it has got."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread

from pyspark import SparkContext
from tqdm import tqdm

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
# Called with `stage=` when one begins, and with `progress={"done": ..., "total": ...}` as its tasks end.
watcher: ContextVar[Callable[..., None] | None] = ContextVar("watcher", default=None)


def announce(stage: str) -> None:
    log.info("%s...", stage.capitalize())
    if tell := watcher.get():
        tell(stage=stage, progress=None)


@contextmanager
def progress(context: SparkContext, title: str, tasks: int) -> Iterator[None]:
    """Tells the watcher, and shows a bar on a terminal."""
    tracker, finished, tell = context.statusTracker(), Event(), watcher.get()

    def follow(bar: tqdm) -> None:
        by_stage: dict[int, int] = {}
        while not finished.wait(POLL_SECONDS):
            for stage in filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())):
                by_stage[stage.stageId] = stage.numCompletedTasks
            done = min(sum(by_stage.values()), tasks)
            bar.update(done - bar.n)
            if tell:
                tell(progress={"done": done, "total": tasks})

    with tqdm(desc=title, total=tasks, unit="task", leave=False, disable=None) as bar:
        follower = Thread(target=follow, args=(bar,), daemon=True)
        if tell or not bar.disable:
            follower.start()
        try:
            yield
        finally:
            finished.set()
            if follower.is_alive():
                follower.join()
