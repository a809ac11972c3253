"""The stages that build on facts: the taxonomy, and by choice concepts and triples."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import SparkContext

from harvest.corpus import Tally
from harvest.corrections.sieve import Sieve
from harvest.facts.grouping import ENTITIES, FACTS
from harvest.kb.export import as_facts
from harvest.kb.folder import Version
from harvest.kb.places import Place, remove_folder
from harvest.kb.tables import count_rows, parts_of, read_part, write_part
from harvest.relations.relation import Relation
from harvest.spark.corpus import Corpus
from harvest.spark.extract import write_facts
from harvest.spark.progress import progress
from harvest.spark.workers import merged, spread
from harvest.taxonomy import rows
from harvest.taxonomy.abbreviations import find_abbreviations
from harvest.taxonomy.classes import Census, classes_of, take_census, taxonomy_rows
from harvest.taxonomy.contexts import PAIRS, Counts, commonest_terms, count_contexts, merge_terms
from harvest.taxonomy.triples import find_triples
from harvest.taxonomy.verbs import VerbCounts
from harvest.text.analysis import analyse
from harvest.text.model import shipped_model

BATCHES_PER_MERGE = 16
_PART = "knowledge-"


def _fact_parts(version: Version) -> list[Place]:
    return [part for part in parts_of(version.table("facts")) if _PART not in part.name]


def built_extras(version: Version) -> list[str]:
    return [extra for extra in rows.EXTRAS if extra in version.manifest().get("knowledge", ())]


def write_taxonomy(context: SparkContext, version: Version) -> dict[str, Any]:
    """What the manifest says of it."""

    def count(part: Place) -> Census:
        entities = pa.Table.from_batches(read_part(version.table("entities") / part.name), ENTITIES)
        return take_census(read_part(part), entities, shipped_model().lexicon)

    parts = _fact_parts(version)
    census = merged(spread(context, parts).map(count), Census.merge) if parts else Census()
    sizes, links = taxonomy_rows(census)
    write_part(version.table("facts"), f"{_PART}taxonomy", FACTS, [sizes, links])
    return {"format": rows.FORMAT, "classes": len(sizes), "links": len(links)}


def _sifted(triples: pa.Table, sieve: Sieve) -> pa.Table:
    if not sieve:
        return triples
    kept = [fact.id for batch in triples.to_batches() for fact in sieve.facts(as_facts(batch), 0)]
    return triples.filter(pc.is_in(triples["id"], pa.array(kept, pa.string())))


def _read_task(
    version: Version, extras: Collection[str], sieve: Sieve, number: int, batches: Iterator[pa.RecordBatch], _: Tally
) -> tuple[VerbCounts, pa.Table]:
    """Write a task's triples and its counts of contexts. Gives its verbs and terms."""
    model, verbs = shipped_model(), VerbCounts()
    counts: list[Counts] = []
    terms: list[pa.Table] = []

    def triples() -> Iterator[pa.Table]:
        for place, batch in enumerate(batches):
            analysis = analyse(batch["text"], batch["title"], model)
            if rows.CONCEPTS in extras:
                pairs, spellings = count_contexts(analysis, model.lexicon)
                counts.append(pairs)
                terms.append(spellings)
                if len(counts) > BATCHES_PER_MERGE:
                    counts[:], terms[:] = [Counts.merge(counts)], [merge_terms(terms)]
            if rows.TRIPLES in extras:
                found = pa.concat_tables(
                    [
                        find_triples(analysis, batch, model.lexicon, f"t{number}-{place}-"),
                        find_abbreviations(analysis, batch, f"a{number}-{place}-"),
                    ]
                )
                found = _sifted(found, sieve)
                yield found
                verbs.merge(VerbCounts.of(found))

    write_part(version.table("facts"), f"{_PART}triples-{number:05}", FACTS, triples())
    if rows.CONCEPTS in extras:
        write_part(version.table("contexts"), number, PAIRS, [Counts.merge(counts).table()])
    return verbs, merge_terms(terms)


def _kept_counts(terms: np.ndarray, part: Place) -> Counts:
    return Counts.of(pa.Table.from_batches(read_part(part), PAIRS)).only(terms)


def _write_concepts(context: SparkContext, version: Version, spellings: pa.Table, sieve: Sieve) -> dict[str, int]:
    from harvest.taxonomy.concepts import FEWEST_CONTEXTS, MOST_TERMS, concept_rows  # SciPy is slow to import

    terms = commonest_terms(spellings, FEWEST_CONTEXTS, MOST_TERMS)
    if sieve:
        terms = terms.filter(
            pa.array([not sieve.names_forgotten(text) for text in terms["text"].to_pylist()], pa.bool_())
        )
    keys = pa.array([rows.term_key(text) for text in terms["text"].to_pylist()], pa.string())
    contexts, facts = parts_of(version.table("contexts")), _fact_parts(version)
    kept = context.parallelize(contexts, len(contexts)).map(partial(_kept_counts, terms["term"].to_numpy()))
    counts = merged(kept, lambda a, b: Counts.merge([a, b]), BATCHES_PER_MERGE)
    classes = context.parallelize(facts, max(len(facts), 1)).flatMap(lambda part: classes_of(read_part(part), keys))
    tables = concept_rows(terms, counts, classes.collect(), shipped_model().lexicon)
    write_part(version.table("facts"), f"{_PART}concepts", FACTS, tables.values())
    remove_folder(version.table("contexts"))
    return {"terms": len(terms), "concepts": len(tables[rows.CONCEPT]), "inferred": len(tables[rows.INFERRED])}


def write_extras(
    context: SparkContext, corpus: Corpus, version: Version, extras: Collection[str], sieve: Sieve
) -> dict[str, Any]:
    """One more pass over the corpus, for both. Gives what the manifest says of them."""
    with progress(context, "Reading for " + " and ".join(extras), len(corpus.tasks)):
        found = corpus.map_tasks(context, partial(_read_task, version, extras, sieve))
        verbs, terms = merged(found, lambda a, b: (a[0].merge(b[0]), merge_terms([a[1], b[1]])), BATCHES_PER_MERGE)
    summary: dict[str, Any] = {}
    if rows.TRIPLES in extras:
        write_part(version.table("facts"), f"{_PART}verbs", FACTS, [verbs.suggestions()])
        summary["triples"] = verbs.triples.total()
    if rows.CONCEPTS in extras:
        summary |= _write_concepts(context, version, terms, sieve)
    return summary


def build_knowledge(
    spark: SparkContext,
    corpus: Corpus,
    version: Version,
    base: Version | None,
    relations: Sequence[Relation],
    extras: Collection[str],
    sieve: Sieve,
    timed: Callable[[str], AbstractContextManager[None]],
) -> dict[str, Any]:
    """All that follows matching. Gives what the manifest says of it."""
    with timed("grouping"):
        facts = write_facts(spark, relations, version, sum(map(count_rows, parts_of(version.table("matches")))), sieve)
    with timed("taxonomy"):
        knowledge = write_taxonomy(spark, version)
    if extras:
        with timed(" and ".join(extras)):
            knowledge |= write_extras(spark, corpus, version, extras, sieve)
    return {"knowledge": knowledge, "facts": {relation.name: facts[relation.name] for relation in relations}}
