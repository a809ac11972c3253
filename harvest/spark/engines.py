"""Tasks and a shuffle, on a SparkContext's RDDs, on a bare session's DataFrames, or in this process.

All carry only blocks, which are pairs of a number and some bytes, so a stage cannot tell which it runs on.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeAlias

import pyarrow as pa

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext
    from pyspark.sql import DataFrame, SparkSession

Block: TypeAlias = tuple[int, bytes]
Start: TypeAlias = Callable[[int, Any], Iterable[Block]]  # from a task's number and item
Regroup: TypeAlias = Callable[[int, list[bytes]], Iterable[Block]]  # from a number and all the bytes that bear it
_COLUMNS = "number long, content binary"


@dataclass(frozen=True)
class LocalBlocks:
    blocks: list[Block]

    @classmethod
    def start(cls, work: Start, items: Sequence[Any]) -> "LocalBlocks":
        return cls([block for number, item in enumerate(items) for block in work(number, item)])

    def regroup(self, work: Regroup, count: int) -> "LocalBlocks":
        groups = groupby(sorted(self.blocks, key=itemgetter(0)), itemgetter(0))
        return LocalBlocks([block for number, some in groups for block in work(number, [each for _, each in some])])

    def collect(self) -> list[Block]:
        return self.blocks


@dataclass(frozen=True)
class RddBlocks:
    rdd: "RDD[Block]"

    @classmethod
    def start(cls, context: "SparkContext", work: Start, items: Sequence[Any]) -> "RddBlocks":
        return cls(context.parallelize(list(enumerate(items)), len(items)).flatMap(lambda task: work(*task)))

    def regroup(self, work: Regroup, count: int) -> "RddBlocks":
        def run(number: int, blocks: Iterable[Block]) -> Iterable[Block]:
            contents = [content for _, content in blocks]
            return work(number, contents) if contents else ()

        return RddBlocks(self.rdd.partitionBy(count, lambda number: number).mapPartitionsWithIndex(run))

    def collect(self) -> list[Block]:
        return self.rdd.collect()


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[Any, ...]]:
    return (row for batch in batches for row in zip(*(column.to_pylist() for column in batch.columns), strict=True))


def _batches(blocks: Iterable[Block]) -> Iterator[pa.RecordBatch]:
    """A batch for each block, since Spark bounds batches by rows and blocks are large."""
    return (pa.record_batch({"number": [number], "content": [content]}) for number, content in blocks)


@dataclass(frozen=True)
class FrameBlocks:
    frame: "DataFrame"

    @classmethod
    def of(cls, frame: "DataFrame", work: Callable[[Iterable[pa.RecordBatch]], Iterable[Block]]) -> "FrameBlocks":
        return cls(frame.mapInArrow(lambda batches: _batches(work(batches)), _COLUMNS))

    @classmethod
    def start(cls, session: "SparkSession", work: Start, items: Sequence[Any]) -> "FrameBlocks":
        pickled = [pickle.dumps(item) for item in items]  # every task gets them all, and unpickles its own

        def run(batches: Iterable[pa.RecordBatch]) -> Iterator[Block]:
            for (number,) in _rows(batches):
                yield from work(number, pickle.loads(pickled[number]))

        return cls.of(session.range(0, len(items), 1, len(items)), run)

    def gathered(
        self, work: Callable[[int, list[bytes]], Iterable[pa.RecordBatch]], count: int, schema: Any
    ) -> "DataFrame":
        """The rows that `work` makes of each number's bytes. PySpark 3.5 has no `applyInArrow` for this."""

        def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for number, blocks in groupby(_rows(batches), itemgetter(0)):
                yield from work(number, [content for _, content in blocks])

        return self.frame.repartition(count, "number").sortWithinPartitions("number").mapInArrow(run, schema)

    def regroup(self, work: Regroup, count: int) -> "FrameBlocks":
        return FrameBlocks(self.gathered(lambda *numbered: _batches(work(*numbered)), count, _COLUMNS))

    def collect(self) -> list[Block]:
        return [(number, bytes(content)) for number, content in self.frame.collect()]


Blocks: TypeAlias = LocalBlocks | RddBlocks | FrameBlocks
