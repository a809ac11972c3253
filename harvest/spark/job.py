"""What a run is asked to do, and the Spark that it runs on."""

import logging
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pyspark.sql import SparkSession

from harvest.corpus import ReadOptions
from harvest.learning.options import LearningOptions
from harvest.relations.relation import Relation, read_relations
from harvest.relations.terms import read_terms, write_terms
from harvest.spark.corpus import TASK_BYTES, Corpus
from harvest.spark.session import spark_context
from harvest.spark.workers import InProcess, Spark, borrowed


@dataclass(frozen=True)
class Job:
    """What to read, what to learn and apply, and where to run. A command's option sets the field of the same name.

    A run keeps the taught relations, extras and terms that `out` has, except those named in `drop`, and with `add`
    its inputs too. `fresh` takes over no work from earlier runs. `to` is the URL of a search server to load.
    `relations` are given in memory, beside those in the folders `patterns`. `session` is the caller's own, to run on
    in place of `master`.
    """

    corpus: Sequence[str]
    out: str | Path | None = None
    seeds: Sequence[Path] = ()
    patterns: Sequence[Path] = ()
    terms: Path | None = None
    relations: Sequence[Relation] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    learning: LearningOptions = field(default_factory=LearningOptions)
    master: str | None = None
    conf: Mapping[str, str] = field(default_factory=dict)
    session: SparkSession | None = None
    keep_going: bool = False
    add: bool = False
    fresh: bool = False
    drop: Sequence[str] = ()
    to: str | None = None
    task_bytes: int = TASK_BYTES
    extras: Sequence[str] = ()  # of "concepts" and "triples"

    def find_corpus(self) -> Corpus:
        return Corpus.find(self.corpus, self.reading, self.task_bytes)

    def all_relations(self) -> list[Relation]:
        return [*(relation for folder in self.patterns for relation in read_relations(folder)), *self.relations]

    def stored_terms(self) -> bytes | None:
        return write_terms(read_terms(self.terms)) if self.terms else None

    @contextmanager
    def spark(self, log_file: Path | None = None, is_small: bool = False) -> Iterator[Spark]:
        """Import what needs Numba only inside this block, so that loading or compiling it overlaps Java's start.

        Work that `is_small` is one task, which Spark could not share out. It gets no Java unless the job asks for it.
        """
        if is_small and not (self.session or self.master or self.conf or "PYSPARK_GATEWAY_PORT" in os.environ):
            yield InProcess()
            return
        warm: Future[None] = Future()

        def warm_up() -> None:
            try:
                from harvest.spark.kernels import warm_kernels

                warm.set_result(warm_kernels())  # type: ignore[func-returns-value]
            except Exception as error:
                warm.set_exception(error)

        # A daemon, so that an error or Ctrl-C need not wait for the compiler.
        threading.Thread(target=warm_up, daemon=True).start()
        with borrowed(self.session) if self.session else _own_spark(self, log_file) as spark:
            warm.result()
            yield spark


def _is_no_interruption(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is KeyboardInterrupt)


@contextmanager
def _own_spark(job: Job, log_file: Path | None) -> Iterator[Spark]:
    """Ctrl-C ends it quietly. PySpark's handler would call Java in the middle of a call, and Py4J would log a trace."""
    handler = signal.getsignal(signal.SIGINT)
    logging.getLogger().addFilter(_is_no_interruption)
    with spark_context(job.master, job.conf, log_file) as context:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
        yield context
