"""The extraction stage: documents to matches, and matches to facts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast, SparkContext

from harvest.corpus import Piece, Tally, read_documents
from harvest.corrections.matches import sift_matches
from harvest.corrections.sieve import Sieve
from harvest.facts.grouping import ENTITIES, FACTS, group_matches
from harvest.facts.redirects import redirect_matches
from harvest.facts.shuffle import deal
from harvest.kb.folder import Version
from harvest.kb.places import Place
from harvest.kb.receipts import Receipt, part_name
from harvest.kb.tables import parts_of, read_part, write_part
from harvest.matching.matcher import Matcher
from harvest.matching.matches import MATCHES, find_matches
from harvest.relations.relation import THRESHOLD, Relation
from harvest.spark.corpus import Corpus
from harvest.spark.progress import progress
from harvest.spark.workers import check_shared, pack, spread, unpack
from harvest.text.model import shipped_model

# Every batch of matches sends a block to every bucket, so both grow with the corpus, as far as a worker's memory goes.
SMALLEST_BUCKET, LARGEST_BUCKET, USUAL_BUCKETS = 100_000, 500_000, 200


@lru_cache(1)
def _matcher(relations: "Broadcast[Sequence[Relation]]") -> Matcher:
    return Matcher(relations.value, shipped_model().lexicon)


def match_batches(
    batches: Iterable[pa.RecordBatch], relations: "Broadcast[Sequence[Relation]]"
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield from filter(len, (find_matches(batch, _matcher(relations), shipped_model()), redirect_matches(batch)))


def write_matches(
    context: SparkContext,
    corpus: Corpus,
    relations: Sequence[Relation],
    version: Version,
    recipe: str,
    terms: bytes | None = None,
    triples: bool = False,
) -> tuple[Tally, int]:
    """What was read, and how many matches it gave. Each task leaves a part and then its receipt."""
    shared, options = context.broadcast(relations), corpus.options

    def work(pieces: list[Piece]) -> tuple[Tally, int]:
        check_shared(version)
        tally, sizes = Tally(), []

        def matches() -> Iterator[pa.RecordBatch]:
            for found in match_batches(read_documents(pieces, options, tally), shared):
                sizes.append(len(found))
                yield found

        write_part(version.table("matches"), part_name(recipe, pieces), MATCHES, matches())
        Receipt(recipe, pieces, tally, sum(sizes)).write(version)
        return tally, sum(sizes)

    with progress(context, "Matching", len(corpus.tasks)):
        return spread(context, corpus.tasks).map(work).reduce(lambda a, b: (a[0].merge(b[0]), a[1] + b[1]))


def _in_tables(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.Table]:
    pending: list[pa.RecordBatch] = []
    for batch in batches:
        pending.append(batch)
        if sum(map(len, pending)) >= rows:
            yield pa.Table.from_batches(pending)
            pending = []
    if pending:
        yield pa.Table.from_batches(pending)


def single_valued(relations: Sequence[Relation]) -> list[str]:
    return [relation.name for relation in relations if not relation.many_answers]


def write_facts(
    context: SparkContext, relations: Sequence[Relation], version: Version, matches: int, sieve: Sieve
) -> Counter[str]:
    """The number of facts of each relation that reach the threshold."""
    parts, single = parts_of(version.table("matches")), single_valued(relations)
    size = min(max(matches // USUAL_BUCKETS, SMALLEST_BUCKET), LARGEST_BUCKET)
    buckets = 1 + matches // size
    shares = [parts[first::buckets] for first in range(min(buckets, len(parts)))]

    def scatter(share: list[Place]) -> Iterator[tuple[int, bytes]]:
        for table in _in_tables((batch for part in share for batch in read_part(part)), size):
            for bucket, dealt in deal(sift_matches(table, sieve), buckets):
                yield bucket, pack(dealt)

    def group(number: int, blocks: Iterable[tuple[int, bytes]]) -> Iterator[Counter[str]]:
        if tables := [unpack(block) for _, block in blocks]:
            check_shared(version)
            facts, entities = group_matches(pa.concat_tables(tables), single)
            write_part(version.table("facts"), number, FACTS, [facts])
            write_part(version.table("entities"), number, ENTITIES, [entities])
            yield Counter(facts["relation"].filter(pc.greater_equal(facts["confidence"], THRESHOLD)).to_pylist())

    dealt = spread(context, shares).flatMap(scatter).partitionBy(buckets, lambda bucket: bucket)
    with progress(context, "Grouping", len(shares) + buckets):
        return dealt.mapPartitionsWithIndex(group).fold(Counter(), lambda a, b: a + b)
