"""The optional stage that clusters terms into concepts. It reads the corpus once more, for their contexts."""

from collections.abc import Callable, Sequence
from itertools import chain

import pyarrow as pa

from harvest.building.derived import Summarised
from harvest.concepts.contexts import PAIRS, Counts, commonest_terms, count_contexts, merge_terms
from harvest.corpus import Piece, Tally, read_documents
from harvest.corrections.sieve import Sieve
from harvest.facts.columns import term_keys, values
from harvest.kb.parquet import read_groups
from harvest.kb.places import Place, remove_folder
from harvest.kb.tables import parts_of, write_part
from harvest.kb.version import Version
from harvest.records import Record
from harvest.spark.corpus import Corpus
from harvest.spark.grouping import SCRATCH
from harvest.spark.workers import Spark, check_shared, reduce_tasks, run_tasks
from harvest.taxonomy.summaries import classes_of
from harvest.text.analysis import analyse
from harvest.text.model import shipped_model

BATCHES_PER_MERGE = 16


def _count_contexts(spark: Spark, corpus: Corpus, version: Version, sieve: Sieve) -> pa.Table:
    """Each task leaves a part of its counts. Gives the spellings of the terms."""
    options = corpus.options

    def count(task: tuple[int, list[Piece]]) -> pa.Table:
        check_shared(version)
        model, counts, terms = shipped_model(), list[Counts](), list[pa.Table]()
        for batch in read_documents(task[1], options, Tally()):
            kept = (
                sieve.table(pa.table(batch)).combine_chunks().to_batches() if sieve.sources or sieve.people else [batch]
            )
            for some in filter(len, kept):
                pairs, spellings = count_contexts(analyse(some["text"], some["title"], model), model.lexicon)
                counts.append(pairs)
                terms.append(spellings)
            if len(counts) > BATCHES_PER_MERGE:
                counts, terms = [Counts.merge(counts)], [merge_terms(terms)]
        write_part(version.table(SCRATCH), task[0], PAIRS, [Counts.merge(counts).table()])
        return merge_terms(terms)

    tasks = list(enumerate(corpus.tasks or [[]]))
    return reduce_tasks(spark, "Reading for concepts", count, tasks, lambda *both: merge_terms(both), BATCHES_PER_MERGE)


def find_concepts(
    spark: Spark,
    corpus: Corpus,
    version: Version,
    sieve: Sieve,
    files: Sequence[Summarised],
    summary: Callable[[Summarised], pa.Table],
) -> tuple[Sequence[list[Record]], dict[str, int]]:
    """The records of four tables, and what the manifest says of them."""
    from harvest.concepts.naming import FEWEST_CONTEXTS, MOST_TERMS, concept_records  # SciPy is slow to import

    terms = commonest_terms(_count_contexts(spark, corpus, version, sieve), FEWEST_CONTEXTS, MOST_TERMS)
    if sieve.people:
        terms = terms.filter(pa.array([not sieve.names_forgotten(text) for text in values(terms["text"])], pa.bool_()))
    numbers, keys = terms["term"].to_numpy(), term_keys(terms["text"])

    def kept(part: Place) -> Counts:
        return Counts.of(pa.concat_tables([PAIRS.empty_table(), *read_groups(part)])).only(numbers)

    parts = parts_of(version.table(SCRATCH))
    counts = reduce_tasks(spark, "Counting contexts", kept, parts, lambda *both: Counts.merge(both), BATCHES_PER_MERGE)
    remove_folder(version.table(SCRATCH))
    classes = run_tasks(spark, "Naming concepts", lambda file: classes_of(summary(file), keys), files)
    records = concept_records(terms, counts, chain.from_iterable(classes), shipped_model().lexicon)
    return records, {"terms": len(terms), "concepts": len(records[0]), "inferred": len(records[3])}
