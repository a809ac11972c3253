"""Hand work to Spark's Python workers: the only ways in which a stage uses Spark."""

import gc
import math
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import Any, Protocol, TypeAlias, TypeVar

import pyarrow as pa
import pyspark
from py4j.protocol import Py4JError
from pyspark import RDD, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from harvest.errors import HarvestError
from harvest.kb.folder import Version
from harvest.kb.places import Place
from harvest.kb.receipts import code_fingerprint
from harvest.spark.engines import Block, Blocks, FrameBlocks, LocalBlocks, RddBlocks, Start
from harvest.spark.failures import OTHER_RELEASE, version_advice
from harvest.spark.failures import explain as explain
from harvest.spark.progress import progress

T = TypeVar("T")
R = TypeVar("R")
V = TypeVar("V", covariant=True)


class InProcess:
    """Stands in for Spark where the work would end before Java had started."""


Spark: TypeAlias = SparkContext | SparkSession | InProcess  # our own context, the user's session, or neither


class Shared(Protocol[V]):
    @property
    def value(self) -> V: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class _Carried:
    """A session has no broadcasts, so the value goes along with the function. Equal values are one key of a cache."""

    pickled: bytes

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.pickled)


def share(spark: Spark, value: T) -> Shared[T]:
    """A value that every task needs. The result can be hashed, so a worker can cache what it builds from it."""
    return spark.broadcast(value) if isinstance(spark, SparkContext) else _Carried(pickle.dumps(value))


def slots(spark: Spark) -> int:
    """How many tasks run at once. A session does not say, so there its own width for shuffles stands in."""
    if isinstance(spark, SparkContext):
        return spark.defaultParallelism
    if isinstance(spark, InProcess):
        return 1
    width = str(spark.conf.get("spark.sql.shuffle.partitions"))
    return int(width) if width.isdigit() else os.cpu_count() or 1


def running_session() -> SparkSession | None:
    """The session that the caller has started, if any. Spark allows a process only one context."""
    if context := SparkContext._active_spark_context:
        return SparkSession.getActiveSession() or SparkSession(context)
    return SparkSession.getActiveSession()


@contextmanager
def borrowed(session: SparkSession) -> Iterator[SparkSession]:
    """The user's own session, which is neither changed nor stopped. A task's failure comes out as a `HarvestError`."""
    try:
        yield session
    except Py4JError as error:
        raise explain(error) from error
    except PySparkException as error:
        raise HarvestError(f"{explain(error)}{version_advice(pyspark.__version__, session.version)}") from error


@cache
def _settle() -> None:
    """Spark collects garbage after every task, and would walk all that the imports made each time."""
    gc.freeze()


def admit_worker(expected: str) -> None:
    """Called on a worker, with the driver's `code_fingerprint`."""
    if code_fingerprint() != expected:
        raise HarvestError(OTHER_RELEASE)
    _settle()


def _start(spark: Spark, work: Start, items: Sequence[Any]) -> Blocks:
    if isinstance(spark, InProcess):
        return LocalBlocks.start(work, items)
    expected = code_fingerprint()

    def admitted(number: int, item: Any) -> Iterable[Block]:
        admit_worker(expected)
        return work(number, item)

    if isinstance(spark, SparkContext):
        return RddBlocks.start(spark, admitted, items)
    return FrameBlocks.start(spark, admitted, items)


def _results(spark: Spark, title: str, tasks: int, blocks: Blocks) -> list[Any]:
    shown: AbstractContextManager[None] = (
        progress(spark, title, tasks) if isinstance(spark, SparkContext) else nullcontext()
    )
    with shown:
        return [pickle.loads(content) for _, content in sorted(blocks.collect(), key=lambda block: block[0])]


def run_tasks(spark: Spark, title: str, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """One task for each item. The results come in the items' order."""
    if not items:
        return []
    blocks = _start(spark, lambda number, item: [(number, pickle.dumps(work(item)))], items)
    return _results(spark, title, len(items), blocks)


def reduce_tasks(
    spark: Spark, title: str, work: Callable[[T], R], items: Sequence[T], merge: Callable[[R, R], R], fan_in: int = 32
) -> R:
    """One task for each item, merged up a tree, so that nobody receives more than `fan_in` results."""
    count = len(items)
    step = fan_in if count > fan_in else 1
    blocks = _start(spark, lambda number, item: [(number // step, pickle.dumps(work(item)))], items)
    while count > fan_in:
        count = math.ceil(count / fan_in)

        def combine(number: int, contents: list[bytes], step: int = fan_in if count > fan_in else 1) -> list[Block]:
            return [(number // step, pickle.dumps(reduce(merge, map(pickle.loads, contents))))]

        blocks = blocks.regroup(combine, count)
    merged_result: R = reduce(merge, _results(spark, title, len(items), blocks))
    return merged_result


def shuffle(
    spark: Spark,
    title: str,
    scatter: Callable[[T], Iterable[Block]],
    items: Sequence[T],
    group: Callable[[int, list[bytes]], R],
    buckets: int,
) -> list[R]:
    """`scatter` deals each item's bytes to numbered buckets, and `group` gets each bucket that was dealt any."""
    if not items:
        return []
    dealt = _start(spark, lambda _, item: scatter(item), items)
    grouped = dealt.regroup(lambda bucket, contents: [(bucket, pickle.dumps(group(bucket, contents)))], buckets)
    return _results(spark, title, len(items) + buckets, grouped)


def spread(context: SparkContext, items: Sequence[T]) -> "RDD[T]":
    """One task for each item, on workers that run the driver's code."""
    expected = code_fingerprint()

    def admit(given: Iterable[T]) -> Iterable[T]:
        admit_worker(expected)
        return given

    return context.parallelize(items, max(len(items), 1)).mapPartitions(admit)


def merged(results: "RDD[T]", merge: Callable[[T, T], T], fan_in: int = 32) -> T:
    """Merge up a tree, so that the driver receives about `fan_in` results however many tasks there are."""
    return results.treeReduce(merge, math.ceil(math.log(max(results.getNumPartitions(), 2), fan_in)))


def pack(table: pa.Table, compression: str = "lz4") -> bytes:
    """A table as it travels through the JVM, which holds several copies of each."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write(table)
    return bytes(sink.getvalue())


def unpack(block: bytes) -> pa.Table:
    return pa.ipc.open_stream(block).read_all()


def check_visible(place: Place) -> None:
    """An executor must not write a part to a disk of its own, where nothing else would find it."""
    if not place.exists():
        raise HarvestError(
            f"An executor cannot see {place.parent}. On a cluster, keep the knowledge base under s3:// "
            "or in a folder that every machine mounts."
        )


def check_shared(version: Version) -> None:
    check_visible(version.patterns)
