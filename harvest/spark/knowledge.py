"""All that follows matching: grouping, the taxonomy, and by choice concepts and the verbs of triples."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

from harvest.building.buckets import summary_path
from harvest.building.derived import census_of, count_verbs, read_summary, write_taxonomy
from harvest.corrections.sieve import Sieve
from harvest.kb.extras import CONCEPTS, TRIPLES
from harvest.kb.layout import FACTS
from harvest.kb.sources import sources_of
from harvest.kb.version import Version
from harvest.kb.writing import write_records
from harvest.records import Record
from harvest.relations.relation import Relation
from harvest.spark.concepts import find_concepts
from harvest.spark.corpus import Corpus
from harvest.spark.grouping import shares, write_facts
from harvest.spark.workers import Spark, reduce_tasks, slots
from harvest.taxonomy.classes import Census
from harvest.triples.verbs import VerbCounts

FORMAT = 2  # in format 1 the taxonomy was rows among the facts
TAXONOMY, EXTRAS = f"{FACTS}/taxonomy.rows", f"{FACTS}/extras.rows"


def build_knowledge(
    spark: Spark,
    corpus: Corpus,
    version: Version,
    base: Version | None,
    relations: Sequence[Relation],
    extras: Collection[str],
    sieve: Sieve,
    timed: Callable[[str], AbstractContextManager[None]],
) -> dict[str, Any]:
    """Gives what the manifest says of it. `base` is a whole version with the same relations and corrections, if any."""
    with timed("grouping"):
        layout = write_facts(spark, version, base, relations, sieve)
    with timed("taxonomy"):
        listed = (name for name in layout.files if name.startswith(f"{FACTS}/"))
        files = [(name, name in layout.settled) for name in listed if summary_path(version.path / name).exists()]
        count = partial(census_of, version.path, regrouped=layout.regrouped)
        census = reduce_tasks(spark, "Counting classes", count, shares(files, slots(spark)) or [[]], Census.merge)
        knowledge = {"format": FORMAT} | write_taxonomy(census, version.path, TAXONOMY)
    layout = replace(layout, recent=[*layout.recent, TAXONOMY])
    if extras:
        with timed(" and ".join(extras)):
            records: list[list[Record]] = []
            if TRIPLES in extras:
                count_triples = partial(count_verbs, sieve=sieve)
                verbs = reduce_tasks(spark, "Counting verbs", count_triples, sources_of(version), VerbCounts.merge)
                records.append(verbs.suggestions())
                knowledge["triples"] = verbs.triples.total()
            if CONCEPTS in extras:
                summary = partial(read_summary, version.path, regrouped=layout.regrouped)
                concepts, counts = find_concepts(spark, corpus, version, sieve, files, summary)
                records, knowledge = [*records, *concepts], knowledge | counts
            write_records(version.path / EXTRAS, records, len(layout.sources))
        layout = replace(layout, sources=[*layout.sources, EXTRAS], recent=[*layout.recent, EXTRAS])
    layout.write(version)
    facts = Counter[str]()
    for (relation, _), number in census.yields.items():
        facts[relation] += number
    return {"knowledge": knowledge, "facts": {relation.name: facts[relation.name] for relation in relations}}
