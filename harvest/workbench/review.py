"""Draw facts for a person to judge."""

from collections.abc import Collection
from hashlib import blake2b

import numpy as np
import orjson
import pyarrow.compute as pc

from harvest.corrections.sieve import full_subject
from harvest.facts.records import Fact
from harvest.kb.export import as_facts, read_batches, stored_sieve
from harvest.kb.folder import KnowledgeBase
from harvest.relations.match_labels import sentence_key
from harvest.workbench.labels import Label


def draw_sample(location: str, relations: Collection[str], size: int, least: float, draw: int) -> list[Fact]:
    """`size` random facts of each relation, shuffled together.

    A fact's lot depends only on its id and on `draw`. So two people get the same facts, a larger sample holds the
    smaller one, and after a new run most labels still belong to the sample.
    """
    kb = KnowledgeBase(location)
    sieve = stored_sieve(kb)
    drawn: dict[str, list[tuple[int, Fact]]] = {}

    def lot(fact: str, salt: str = "") -> int:
        return int.from_bytes(blake2b(f"{draw}{salt} {fact}".encode(), digest_size=7).digest())

    for batch in read_batches(kb, relations or [relation.name for relation in kb.current().relations()], least):
        for relation in pc.unique(batch["relation"]).to_pylist():
            rows, kept = batch.filter(pc.field("relation") == relation), drawn.setdefault(relation, [])
            lots = np.array([lot(fact) for fact in rows["id"].to_pylist()])
            for chosen in np.array_split(np.argsort(lots), -(-len(lots) // size)):
                if len(kept) == size and lots[chosen[0]] > kept[-1][0]:
                    break
                kept += [(lot(f.id), f) for f in sieve.facts(as_facts(rows.take(chosen)), least) if f.pattern]
                kept[:] = sorted(kept, key=lambda item: item[0])[:size]
    return sorted((fact for kept in drawn.values() for _, fact in kept), key=lambda fact: lot(fact.id, "order"))


def label_of(fact: Fact, reviewer: str, verdict: str) -> Label:
    """The verdict on a fact as its first sentence states it."""
    shown = orjson.loads(fact.evidence)[0]
    mention = shown["sentence"][shown["subject_start"] : shown["subject_end"]]
    match = sentence_key(shown["document"], shown["sentence"], mention, fact.object)[:3]
    return Label(reviewer, verdict, full_subject(fact), fact.relation, fact.object, fact.entity, fact.id, *match)
