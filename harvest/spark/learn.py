"""The learning stage."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import pyarrow as pa
from pyspark import RDD, SparkContext

from harvest.corpus import Piece, Tally, read_documents
from harvest.learning.gathering import Request, gather, merge
from harvest.learning.learner import PASSAGES_PER_SEED, learn, seed_findings
from harvest.learning.options import LearningOptions
from harvest.learning.sample import Sample, mark
from harvest.relations.lesson import Lesson
from harvest.relations.relation import Relation
from harvest.spark.corpus import Corpus, check_reading
from harvest.spark.progress import progress
from harvest.spark.workers import merged, pack, spread, unpack
from harvest.text.model import shipped_model

TASKS_AT_ONCE = 8  # a task sends back as many passages whatever it read, so this stage makes longer ones
FAN_IN = 6


def gather_from(batches: "RDD[pa.RecordBatch]", request: Request) -> pa.Table:
    """What reaches the driver is bounded by the request, whatever the corpus."""
    shared = batches.context.broadcast(request)
    tables = batches.mapPartitions(lambda some: [pack(gather(some, shared.value, shipped_model().lexicon), "zstd")])
    with progress(batches.context, "Finding seeds", tables.getNumPartitions()):
        return unpack(merged(tables, lambda *both: pack(merge(map(unpack, both), shared.value), "zstd"), FAN_IN))


class TallySum:
    """How Spark adds up the tallies of tasks."""

    def zero(self, _: Tally) -> Tally:
        return Tally()

    def addInPlace(self, total: Tally, more: Tally) -> Tally:
        return total.merge(more)


def gather_passages(context: SparkContext, corpus: Corpus, request: Request, keep_going: bool = True) -> pa.Table:
    """One pass over the corpus."""
    tasks, options = corpus.tasks, corpus.options
    count = min(len(tasks), max(context.defaultParallelism, math.ceil(len(tasks) / TASKS_AT_ONCE)))
    total = context.accumulator(Tally(), TallySum())  # type: ignore[arg-type]

    def read(pieces: list[Piece]) -> Iterator[pa.RecordBatch]:
        tally = Tally()
        yield from read_documents(pieces, options, tally)
        total.add(tally)

    shares = [list(chain.from_iterable(tasks[first::count])) for first in range(count)]
    passages = gather_from(spread(context, shares).flatMap(read), request)
    check_reading(total.value, keep_going)
    return passages


def learn_relations(
    context: SparkContext, corpus: Corpus, lessons: Sequence[Lesson], options: LearningOptions, keep_going: bool = True
) -> list[Relation]:
    return learn(
        lessons, lambda request: gather_passages(context, corpus, request, keep_going), shipped_model(), options
    )


def find_seeds(
    context: SparkContext, corpus: Corpus, lessons: Sequence[Lesson], keep_going: bool
) -> dict[str, list[dict[str, Any]]]:
    """For each relation, how often the corpus states each of its seeds, or why it does not."""
    request = Request(tuple(seed for lesson in lessons for seed in lesson.seeds), PASSAGES_PER_SEED)
    sample = Sample(gather_passages(context, corpus, request, keep_going), shipped_model())
    return {lesson.name: seed_findings(mark(sample, lesson.seeds)) for lesson in lessons}
