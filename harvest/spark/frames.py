"""The stages as functions over DataFrames, for a program that has a SparkSession of its own."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from harvest.corpus import DOCUMENTS, Tally
from harvest.corpus.documents import batch_documents
from harvest.errors import HarvestError
from harvest.facts.grouping import FACTS, group_matches
from harvest.facts.shuffle import cap_evidence, deal, with_keys
from harvest.learning.learner import learn
from harvest.learning.options import LearningOptions
from harvest.matching.matches import MATCHES
from harvest.relations.lesson import read_lessons
from harvest.relations.relation import Relation, shipped_relations
from harvest.spark.extract import match_batches, single_valued
from harvest.spark.learn import gather_from
from harvest.text.model import shipped_model


def _as_documents(frame: DataFrame) -> DataFrame:
    if "text" not in frame.columns:
        raise HarvestError(f"The documents need a column named text. They have: {', '.join(frame.columns)}.")
    given = {name: sql.col(name) if name in frame.columns else sql.lit(None) for name in DOCUMENTS.names}
    given["id"] = sql.coalesce(given["id"].cast("string"), sql.md5(given["text"].cast("string")))
    columns = [column.cast("string").alias(name) for name, column in given.items()]
    return frame.select(*columns).where(sql.col("text").isNotNull())


def _bounded(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    return batch_documents((batch.cast(DOCUMENTS) for batch in batches), Tally())


def learn_relations(
    documents: DataFrame, seeds: Sequence[str | Path], options: LearningOptions | None = None
) -> list[Relation]:
    """Learn from seed files. `documents` has a column `text`, and may have `id`, `title`, `url` and `date`."""

    def serialise(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (pa.record_batch({"batch": [batch.serialize().to_pybytes()]}) for batch in _bounded(batches))

    packed = _as_documents(documents).mapInArrow(serialise, "batch binary").rdd
    batches = packed.map(lambda row: pa.ipc.read_record_batch(pa.py_buffer(row[0]), DOCUMENTS))
    lessons = read_lessons([Path(path) for path in seeds])
    return learn(lessons, lambda request: gather_from(batches, request), shipped_model(), options or LearningOptions())


def find_matches(documents: DataFrame, relations: Sequence[Relation] | None = None) -> DataFrame:
    """One row for each statement of a relation; by default, of the shipped ones."""
    shared = documents.sparkSession.sparkContext.broadcast(shipped_relations() if relations is None else relations)
    return _as_documents(documents).mapInArrow(
        lambda batches: match_batches(_bounded(batches), shared), from_arrow_schema(MATCHES)
    )


def group_facts(matches: DataFrame, relations: Sequence[Relation] | None = None, buckets: int = 200) -> DataFrame:
    """One row for each fact, with its evidence as JSON. Give a bucket to every 100,000 to 500,000 matches."""
    single = single_valued(shipped_relations() if relations is None else relations)
    keyed = cap_evidence(with_keys(MATCHES.empty_table())).schema

    def scatter(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for bucket, table in deal(pa.table(batch).cast(MATCHES), buckets):
                numbered = table.select(keyed.names).append_column("bucket", pa.repeat(bucket, len(table)))
                yield from numbered.to_batches()

    def group(table: pa.Table) -> pa.Table:
        return group_matches(table.drop_columns("bucket").cast(keyed), single)[0]

    schema = from_arrow_schema(keyed.append(pa.field("bucket", pa.int64())))
    dealt = matches.select(*MATCHES.names).mapInArrow(scatter, schema)
    return dealt.groupBy("bucket").applyInArrow(group, from_arrow_schema(FACTS))
