"""Whole tables of a knowledge base as corrections leave them, for exports and reviews."""

from collections.abc import Collection, Iterator

from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.gate.view import may_lose_names, pending_in
from harvest.kb.folder import KnowledgeBase, Version
from harvest.kb.notes import Notes
from harvest.kb.tables import scan
from harvest.records import Record


def sieve_of(kb: KnowledgeBase) -> Sieve:
    return Sieve(parse_corrections(Notes(kb.path).read(NOTE)), kb.current().relations())


def _vanished(version: Version, sieve: Sieve) -> set[str]:
    """The entities that only hidden facts speak of."""
    hidden, shown = set[str](), set[str]()
    for fact in (fact for batch in scan(version, "facts") for fact in batch):
        (shown if sieve.row(fact) else hidden).update((fact.entity, fact.object_entity))
    return hidden - shown


def scan_corrected(
    version: Version, sieve: Sieve, table: str, least_confidence: float = 0, relations: Collection[str] | None = None
) -> Iterator[list[Record]]:
    may_vanish = table == "entities" and may_lose_names(pending_in(version.manifest(), sieve))
    gone = _vanished(version, sieve) if may_vanish else ()
    for batch in scan(version, table, least_confidence, relations):
        if rows := [row for row in sieve.rows(batch, least_confidence) if not gone or row.id not in gone]:
            yield rows
