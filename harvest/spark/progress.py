"""Show how far a Spark action has got."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from pyspark import SparkContext
from tqdm import tqdm

POLL_SECONDS = 0.5


@contextmanager
def progress(context: SparkContext, title: str, tasks: int) -> Iterator[None]:
    """A bar on a terminal; elsewhere nothing."""
    tracker, finished = context.statusTracker(), Event()

    def follow(bar: tqdm) -> None:
        done: dict[int, int] = {}
        while not finished.wait(POLL_SECONDS):
            for stage in filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())):
                done[stage.stageId] = stage.numCompletedTasks
            bar.update(min(sum(done.values()), tasks) - bar.n)

    with tqdm(desc=title, total=tasks, unit="task", leave=False, disable=None) as bar:
        follower = Thread(target=follow, args=(bar,), daemon=True)
        if not bar.disable:
            follower.start()
        try:
            yield
        finally:
            finished.set()
            if follower.is_alive():
                follower.join()
