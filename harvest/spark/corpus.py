"""A corpus as Spark tasks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark import RDD, SparkContext

from harvest.corpus import Input, Piece, ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.errors import HarvestError

T = TypeVar("T")
TASK_BYTES = 64 << 20
_OUR_ERROR = f"{HarvestError.__module__}.{HarvestError.__name__}: "


@dataclass(frozen=True)
class Corpus:
    inputs: list[Input]
    options: ReadOptions
    tasks: list[list[Piece]]

    @classmethod
    def find(cls, paths: Sequence[str], options: ReadOptions) -> "Corpus":
        inputs = find_inputs(paths, options)
        return cls(inputs, options, plan_tasks(inputs, options, TASK_BYTES))

    def map_tasks(self, context: SparkContext, work: Callable[[int, Iterator[pa.RecordBatch], Tally], T]) -> "RDD[T]":
        """Run `work` on the number, documents and tally of each task."""
        options = self.options

        def run(task: tuple[int, list[Piece]]) -> T:
            tally = Tally()
            return work(task[0], read_documents(task[1], options, tally), tally)

        return context.parallelize(list(enumerate(self.tasks)), max(len(self.tasks), 1)).map(run)


def explain(error: Py4JJavaError) -> HarvestError:
    """A worker's failure, without the stack traces that Spark wraps it in."""
    text = str(error)
    if _OUR_ERROR in text:
        return HarvestError(text.split(_OUR_ERROR)[1].split("\n\n")[0].split("\n\tat ")[0].strip())
    causes = [line for line in text.split("\n\tat ")[0].splitlines() if line and not line.startswith(" ")]
    return HarvestError(f"A Spark task failed: {causes[-1]}")
