"""The learning stage."""

from collections.abc import Sequence

import pyarrow as pa
from pyspark import SparkContext

from harvest.learning.gathering import Request, gather, merge
from harvest.learning.learner import learn
from harvest.learning.options import LearningOptions
from harvest.relations.lesson import Lesson
from harvest.relations.relation import Relation
from harvest.spark.corpus import Corpus
from harvest.spark.progress import progress
from harvest.text.model import shipped_model


def gather_passages(context: SparkContext, corpus: Corpus, request: Request) -> pa.Table:
    """One pass over the corpus. What reaches the driver is bounded by the request."""
    shared = context.broadcast(request)
    tables = corpus.map_tasks(context, lambda _, batches, __: gather(batches, shared.value, shipped_model().lexicon))
    with progress(context, "Finding seeds", len(corpus.tasks)):
        return tables.treeReduce(lambda a, b: merge([a, b], shared.value))


def learn_relations(
    context: SparkContext, corpus: Corpus, lessons: Sequence[Lesson], options: LearningOptions
) -> list[Relation]:
    return learn(lessons, lambda request: gather_passages(context, corpus, request), shipped_model(), options)
