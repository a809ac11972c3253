"""DataFrames of documents, in the caller's own session. Nothing here needs a SparkContext or changes a setting."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain
from pathlib import Path
from typing import Any
from weakref import WeakSet

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from harvest.corpus import Tally
from harvest.corpus.documents import batch_documents
from harvest.errors import HarvestError
from harvest.extraction import EXTRACTED, Extractor
from harvest.facts.grouping import FACTS, group_matches
from harvest.facts.shuffle import deal
from harvest.given.documents import as_documents, document_batches, is_spark_frame, roles_of
from harvest.given.relations import FilePath, Patterns, given_relations, given_terms
from harvest.kb.places import Place, write_text
from harvest.kb.receipts import code_fingerprint
from harvest.kb.tables import write_part
from harvest.learning.gathering import Request, gather, merge
from harvest.learning.learner import learn
from harvest.learning.options import LearningOptions
from harvest.matching.matches import MATCHES
from harvest.matching.vocabulary import model_for
from harvest.relations.lesson import Lesson, read_lessons
from harvest.relations.relation import THRESHOLD, Relation, shipped_relations
from harvest.spark.engines import Block, FrameBlocks
from harvest.spark.matching import match_batches
from harvest.spark.workers import Shared, admit_worker, borrowed, check_visible, pack, run_tasks, share, unpack

_checked: WeakSet[SparkSession] = WeakSet()


def _check_cluster(session: SparkSession) -> None:
    """One tiny task, so that a missing package or another version is explained now, not in a later action."""
    if session not in _checked:
        with borrowed(session):
            run_tasks(session, "Checking", bool, [True])
        _checked.add(session)


def _columns(frame: DataFrame, text: str | None, keep_fields: Sequence[str] = ()) -> DataFrame:
    """String columns named after their roles. A document with no id is named by the MD5 of its text."""
    roles = roles_of(frame.columns, text)
    if (kind := frame.schema[roles["text"]].dataType.typeName()) not in ("string", "varchar", "char", "void"):
        raise HarvestError(f"The column {roles['text']} must hold strings, not {kind}.")
    sources = {name: name for name in keep_fields if name in frame.columns} | roles
    given = {role: frame[f"`{name.replace('`', '``')}`"].cast("string") for role, name in sources.items()}
    given["id"] = sql.coalesce(given.get("id", sql.lit(None)), sql.md5(given["text"]))
    return frame.select(*(column.alias(name) for name, column in given.items()))


def _documents(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Spark bounds batches by rows, and the kernels need them bounded by bytes."""
    columns = ({name: batch[name].cast(pa.string()) for name in batch.schema.names} for batch in batches)
    return batch_documents(map(as_documents, columns), Tally())


@lru_cache(1)
def _extractor(given: Shared[tuple[list[Relation], bytes | None]]) -> Extractor:
    return Extractor(*given.value)


def extract(
    frame: DataFrame,
    text: str | None = None,
    patterns: Patterns = (),
    min_confidence: float = THRESHOLD,
    *,
    terms: FilePath | None = None,
) -> DataFrame:
    """A row for each fact of each document, as `harvest.extract` gives them. `frame` may be a stream.

    `text` names the column of text, if it has no usual name. Columns such as `id`, `title` and `url` are used too.
    """
    session, expected = frame.sparkSession, code_fingerprint()
    documents, given = _columns(frame, text), share(session, (given_relations(patterns), given_terms(terms)))
    _check_cluster(session)

    def find(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        admit_worker(expected)
        for batch in batches:
            yield pa.RecordBatch.from_pylist(_extractor(given).facts(_documents([batch]), min_confidence), EXTRACTED)

    return documents.mapInArrow(find, from_arrow_schema(EXTRACTED))


def stage_frame(frame: DataFrame, text: str | None, keep_fields: Sequence[str], folder: Place) -> None:
    """Each partition becomes a Parquet file in the folder, written by its executor."""
    if frame.isStreaming:
        raise HarvestError("A knowledge base needs a table that ends. For a stream, use harvest.spark.extract.")
    documents = _columns(frame, text, keep_fields)
    schema, marker = pa.schema(dict.fromkeys(documents.columns, pa.string())), folder / ".driver"
    _check_cluster(frame.sparkSession)
    write_text(marker, "")

    def write(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rest = iter(batches)
        for first in rest:
            check_visible(marker)
            tables = (batch.select(schema.names).cast(schema) for batch in chain([first], rest))
            write_part(folder, first[-1][0].as_py(), schema, tables)
            yield pa.record_batch({"written": [True]})

    with borrowed(frame.sparkSession):
        if not documents.select("*", sql.spark_partition_id()).mapInArrow(write, "written boolean").collect():
            raise HarvestError("The DataFrame is empty.")


def _gather_frame(documents: DataFrame, request: Request) -> pa.Table:
    """The driver merges one partition's passages at a time, so what it holds is bounded by the request."""
    shared = share(documents.sparkSession, request)

    def find(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        passages = gather(_documents(batches), shared.value, model_for(None).lexicon)
        yield pa.record_batch({"passages": [pack(passages, "zstd")]})

    with borrowed(documents.sparkSession):
        # The shuffle lets the partitions be searched at once, although they are fetched one by one.
        rows = documents.mapInArrow(find, "passages binary").repartition(16).toLocalIterator()
        nothing = gather([], request, model_for(None).lexicon)
        return reduce(lambda so_far, row: merge([so_far, unpack(bytes(row[0]))], request), rows, nothing)


def learn_from(
    corpus: Any, lessons: Sequence[Lesson], options: LearningOptions, text: str | None, terms: bytes | None
) -> list[Relation]:
    """From a DataFrame, on its executors; or from texts in memory, here."""
    model = model_for(terms)
    if is_spark_frame(corpus):
        documents = _columns(corpus, text)
        _check_cluster(corpus.sparkSession)
        return learn(lessons, lambda request: _gather_frame(documents, request), model, options)
    batches = list(batch_documents(document_batches(corpus, text, None), Tally()))
    return learn(lessons, lambda request: gather(batches, request, model.lexicon), model, options)


def learn_relations(
    documents: DataFrame, seeds: Sequence[str | Path], options: LearningOptions | None = None
) -> list[Relation]:
    """Learn from seed files. `documents` has a column `text`, and may have `id`, `title`, `url` and `date`."""
    return learn_from(documents, read_lessons([Path(path) for path in seeds]), options or LearningOptions(), None, None)


def find_matches(documents: DataFrame, relations: Sequence[Relation] | None = None) -> DataFrame:
    """One row for each statement of a relation; by default, of the shipped ones."""
    shared: Any = share(documents.sparkSession, shipped_relations() if relations is None else relations)
    return _columns(documents, None).mapInArrow(
        lambda batches: match_batches(_documents(batches), shared), from_arrow_schema(MATCHES)
    )


def group_facts(matches: DataFrame, relations: Sequence[Relation] | None = None, buckets: int = 200) -> DataFrame:
    """One row for each fact, with evidence as JSON and no linked entities. Give a bucket to 300,000 matches."""
    shared = share(matches.sparkSession, shipped_relations() if relations is None else relations)

    def scatter(batches: Iterable[pa.RecordBatch]) -> Iterator[Block]:
        for batch in batches:
            yield from ((bucket, pack(table)) for bucket, table in deal(pa.table(batch).cast(MATCHES), buckets))

    def group(_: int, contents: list[bytes]) -> list[pa.RecordBatch]:
        return group_matches(pa.concat_tables(map(unpack, contents)), shared.value).table().to_batches()

    return FrameBlocks.of(matches.select(*MATCHES.names), scatter).gathered(group, buckets, from_arrow_schema(FACTS))
