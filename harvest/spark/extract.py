"""The extraction stage: documents to matches, and matches to facts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast, SparkContext

from harvest.corpus import Tally
from harvest.facts.grouping import ENTITIES, FACTS, group_matches
from harvest.facts.redirects import redirect_matches
from harvest.facts.shuffle import deal
from harvest.kb.folder import Version
from harvest.kb.places import Place
from harvest.kb.tables import parts_of, read_part, write_part
from harvest.matching.matcher import Matcher
from harvest.matching.matches import MATCHES, find_matches
from harvest.relations.relation import THRESHOLD, Relation
from harvest.spark.corpus import Corpus
from harvest.spark.progress import progress
from harvest.text.model import shipped_model

MATCHES_PER_BUCKET = 100_000


@lru_cache(1)
def _matcher(relations: "Broadcast[Sequence[Relation]]") -> Matcher:
    return Matcher(relations.value, shipped_model().lexicon)


def write_matches(
    context: SparkContext, corpus: Corpus, relations: Sequence[Relation], version: Version
) -> tuple[Tally, int]:
    """What was read, and how many matches it gave."""
    shared = context.broadcast(relations)

    def work(number: int, batches: Iterator[pa.RecordBatch], tally: Tally) -> tuple[Tally, int]:
        sizes = []

        def matches() -> Iterator[pa.RecordBatch]:
            for batch in batches:
                for found in (find_matches(batch, _matcher(shared), shipped_model()), redirect_matches(batch)):
                    sizes.append(len(found))
                    yield found

        write_part(version.table("matches"), number, MATCHES, filter(len, matches()))
        return tally, sum(sizes)

    def add(a: tuple[Tally, int], b: tuple[Tally, int]) -> tuple[Tally, int]:
        a[0].merge(b[0])
        return a[0], a[1] + b[1]

    with progress(context, "Matching", len(corpus.tasks)):
        return corpus.map_tasks(context, work).reduce(add)


def _pack(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write(table)
    return bytes(sink.getvalue())


def write_facts(context: SparkContext, relations: Sequence[Relation], version: Version, matches: int) -> Counter[str]:
    """The number of facts of each relation that reach the threshold."""
    parts = parts_of(version.table("matches"))
    buckets = 1 + matches // MATCHES_PER_BUCKET
    single_valued = [relation.name for relation in relations if not relation.many_answers]

    def scatter(part: Place) -> Iterator[tuple[int, bytes]]:
        for batch in read_part(part):
            for bucket, table in deal(pa.table(batch), buckets):
                yield bucket, _pack(table)

    def group(number: int, blocks: Iterable[tuple[int, bytes]]) -> Iterator[Counter[str]]:
        if tables := [pa.ipc.open_stream(block).read_all() for _, block in blocks]:
            facts, entities = group_matches(pa.concat_tables(tables), single_valued)
            write_part(version.table("facts"), number, FACTS, [facts])
            write_part(version.table("entities"), number, ENTITIES, [entities])
            yield Counter(facts["relation"].filter(pc.greater_equal(facts["confidence"], THRESHOLD)).to_pylist())

    dealt = context.parallelize(parts, len(parts)).flatMap(scatter).partitionBy(buckets, lambda bucket: bucket)
    with progress(context, "Grouping", len(parts) + buckets):
        return dealt.mapPartitionsWithIndex(group).fold(Counter(), lambda a, b: a + b)
