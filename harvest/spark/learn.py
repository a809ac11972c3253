"""The learning stage."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import pyarrow as pa

from harvest.corpus import Piece, Tally, read_documents
from harvest.corpus.tally import check_reading
from harvest.learning.gathering import Request, gather, merge
from harvest.learning.learner import check_seeds, learn, request_for
from harvest.learning.options import LearningOptions
from harvest.learning.sample import Sample
from harvest.matching.vocabulary import model_for
from harvest.relations.lesson import Lesson
from harvest.relations.relation import Relation
from harvest.spark.corpus import Corpus
from harvest.spark.workers import Spark, pack, reduce_tasks, share, slots, unpack
from harvest.text.model import shipped_model

TASKS_AT_ONCE = 8  # a task sends back as many passages whatever it read, so this stage makes longer ones
FAN_IN = 6


def gather_passages(spark: Spark, corpus: Corpus, request: Request, keep_going: bool = True) -> pa.Table:
    """One pass over the corpus. What reaches the driver is bounded by the request, whatever the corpus."""
    tasks, options, shared = corpus.tasks, corpus.options, share(spark, request)
    count = min(len(tasks), max(slots(spark), math.ceil(len(tasks) / TASKS_AT_ONCE)))

    def work(pieces: list[Piece]) -> tuple[bytes, Tally]:
        tally = Tally()
        passages = gather(read_documents(pieces, options, tally), shared.value, shipped_model().lexicon)
        return pack(passages, "zstd"), tally

    def join(a: tuple[bytes, Tally], b: tuple[bytes, Tally]) -> tuple[bytes, Tally]:
        return pack(merge((unpack(a[0]), unpack(b[0])), shared.value), "zstd"), a[1].merge(b[1])

    shares = [list(chain.from_iterable(tasks[first::count])) for first in range(count)]
    passages, tally = reduce_tasks(spark, "Finding seeds", work, shares or [[]], join, FAN_IN)
    check_reading(tally, keep_going)
    return unpack(passages)


def learn_relations(
    spark: Spark,
    corpus: Corpus,
    lessons: Sequence[Lesson],
    options: LearningOptions,
    keep_going: bool = True,
    terms: bytes | None = None,
) -> list[Relation]:
    return learn(lessons, lambda asked: gather_passages(spark, corpus, asked, keep_going), model_for(terms), options)


def find_seeds(
    spark: Spark, corpus: Corpus, lessons: Sequence[Lesson], keep_going: bool, terms: bytes | None = None
) -> dict[str, list[dict[str, Any]]]:
    """For each relation, how often the corpus states each of its seeds, or why it does not."""
    request = request_for(lessons, LearningOptions(background=0))
    sample = Sample(gather_passages(spark, corpus, request, keep_going), model_for(terms))
    return {lesson.name: check_seeds(lesson, sample) for lesson in lessons}
