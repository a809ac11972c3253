"""Samples and copies of a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus import ReadOptions, Tally, find_inputs, plan_tasks, read_documents
from harvest.corpus.documents import batch_documents

TASK_BYTES = 32 << 20


def tasks_of(paths: Sequence[str | Path]) -> list[Iterator[pa.RecordBatch]]:
    options = ReadOptions()
    tasks = plan_tasks(find_inputs([str(path) for path in paths], options), options, TASK_BYTES)
    return [read_documents(task, options, Tally()) for task in tasks]


def text_bytes(batches: Iterable[pa.RecordBatch]) -> int:
    return sum(pc.sum(pc.binary_length(batch["text"]), min_count=0).as_py() for batch in batches)


def thin(batches: Iterable[pa.RecordBatch], share: float, seed: int = 0) -> Iterator[pa.RecordBatch]:
    """A random share of the documents. A smaller share is part of every larger one."""
    random = np.random.default_rng(seed)
    return (batch.filter(random.random(len(batch)) < share) for batch in batches)


def sample(paths: Sequence[str | Path], size: float) -> list[pa.RecordBatch]:
    """Random documents of about `size` bytes in all, in batches as a reader makes them."""
    whole = sum(map(text_bytes, tasks_of(paths)))
    chosen = thin((batch for task in tasks_of(paths) for batch in task), size / whole)
    return list(batch_documents(filter(len, chosen), Tally()))


def write_json_lines(batches: Iterable[pa.RecordBatch], path: Path) -> None:
    """Compressed as the path's suffix says."""
    with pa.output_stream(path) as file:
        for batch in batches:
            rows = batch.select(["id", "title", "url", "date", "text"]).to_pylist()
            file.write(b"".join(orjson.dumps(row) + b"\n" for row in rows))
