"""Hand work to Spark's Python workers, and read their failures."""

import gc
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

import pyarrow as pa
from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import RDD, SparkContext
from pyspark.errors.exceptions.captured import CapturedException

from harvest.errors import HarvestError
from harvest.kb.folder import Version
from harvest.kb.receipts import code_fingerprint

T = TypeVar("T")
_OUR_ERRORS = ("harvest.errors.HarvestError: ", "harvest.store.protocol.StoreUnavailable: ")


@cache
def _settle() -> None:
    """Spark collects garbage after every task, and would walk all that the imports made each time."""
    gc.freeze()


def spread(context: SparkContext, items: Sequence[T]) -> "RDD[T]":
    """One task for each item, on workers that run the driver's code."""
    expected = code_fingerprint()

    def admit(given: Iterable[T]) -> Iterable[T]:
        if code_fingerprint() != expected:
            raise HarvestError("An executor has another release of Harvest than the driver. Install the same on both.")
        _settle()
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


def check_shared(version: Version) -> None:
    """An executor must not write a part to a disk of its own, where nothing else would find it."""
    if not version.patterns.exists():
        raise HarvestError(
            f"An executor cannot see {version.path}. On a cluster, keep the knowledge base under s3:// "
            "or in a folder that every machine mounts."
        )


def explain(error: Py4JError | CapturedException) -> HarvestError:
    """A worker's failure, without the stack traces that Spark wraps it in."""
    if not isinstance(error, Py4JJavaError | CapturedException):
        return HarvestError(
            "Spark's Java process has ended. Run the same command again to resume; "
            "if it ends again, give it more memory with --conf spark.driver.memory=4g."
        )
    text = str(error)
    for marker in _OUR_ERRORS:
        if marker in text:
            return HarvestError(text.split(marker)[1].split("\n\n")[0].split("\n\tat ")[0].strip())
    if "No module named 'harvest" in text:
        return HarvestError(
            "Harvest is not installed for the executors' Python. Set spark.pyspark.python to one that has it."
        )
    causes = [line for line in text.split("\n\tat ")[0].splitlines() if line and not line.startswith(" ")]
    return HarvestError(f"A Spark task failed: {causes[-1]}")
