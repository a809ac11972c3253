"""A corpus as Spark tasks."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import pyarrow as pa
from pyspark import RDD, SparkContext

from harvest.corpus import Input, Piece, ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.corpus.tally import check_reading as check_reading
from harvest.corpus.tasks import TASK_BYTES as TASK_BYTES
from harvest.spark.workers import spread

T = TypeVar("T")


@dataclass(frozen=True)
class Corpus:
    """Tasks cover the inputs, except for the pieces that are `done`."""

    inputs: list[Input]
    options: ReadOptions
    task_bytes: int = TASK_BYTES
    done: Collection[Piece] = frozenset()

    @classmethod
    def find(cls, paths: Sequence[str], options: ReadOptions, task_bytes: int = TASK_BYTES) -> "Corpus":
        return cls(find_inputs(paths, options), options, task_bytes)

    @cached_property
    def tasks(self) -> list[list[Piece]]:
        covered: Counter[Input] = Counter()
        for piece in self.done:
            covered[piece.file] += piece.end - piece.start
        finished = {file for file, size in covered.items() if size == file.size}
        tasks = plan_tasks(self.inputs, self.options, self.task_bytes, finished)
        return [left for task in tasks if (left := [piece for piece in task if piece not in self.done])]

    def map_tasks(self, context: SparkContext, work: Callable[[int, Iterator[pa.RecordBatch], Tally], T]) -> "RDD[T]":
        """Run `work` on the number, documents and tally of each task."""
        options = self.options

        def run(task: tuple[int, list[Piece]]) -> T:
            tally = Tally()
            return work(task[0], read_documents(task[1], options, tally), tally)

        return spread(context, list(enumerate(self.tasks))).map(run)
