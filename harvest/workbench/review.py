"""Draw facts for a person to judge."""

from collections.abc import Collection
from hashlib import blake2b
from itertools import islice

from harvest.corrections.sieve import full_subject
from harvest.gate.scanning import scan_corrected, sieve_of
from harvest.kb.folder import KnowledgeBase
from harvest.records import Fact
from harvest.relations.match_labels import sentence_key
from harvest.workbench.labels import Label


def draw_sample(location: str, relations: Collection[str], size: int, least: float, draw: int) -> list[Fact]:
    """`size` random facts of each relation, shuffled together.

    A fact's lot depends only on its id and on `draw`. So two people get the same facts, a larger sample holds the
    smaller one, and after a new run most labels still belong to the sample.
    """
    kb, drawn = KnowledgeBase(location), dict[str, list[Fact]]()
    version = kb.current()

    def lot(fact: Fact, salt: str = "") -> int:
        return int.from_bytes(blake2b(f"{draw}{salt} {fact.id}".encode(), digest_size=7).digest())

    names = relations or [relation.name for relation in version.relations()]
    for batch in scan_corrected(version, sieve_of(kb), "facts", least, names):
        for fact in batch:
            drawn.setdefault(fact.relation, []).append(fact)
        for kept in drawn.values():
            kept[:] = islice((fact for fact in sorted(kept, key=lot) if fact.pattern), size)
    return sorted((fact for kept in drawn.values() for fact in kept), key=lambda fact: lot(fact, "order"))


def label_of(fact: Fact, reviewer: str, verdict: str) -> Label:
    """The verdict on a fact as its first sentence states it."""
    shown = fact.evidence[0]
    mention = shown["sentence"][shown["subject_start"] : shown["subject_end"]]
    match = sentence_key(shown["document"], shown["sentence"], mention, fact.object)[:3]
    return Label(reviewer, verdict, full_subject(fact), fact.relation, fact.object, fact.entity, fact.id, *match)
