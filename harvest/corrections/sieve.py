"""What corrections leave of rows: of a store's records at once, and of a run's matches for good."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from harvest import records
from harvest.corrections.notation import DISABLE, FORGET, NOTE, REJECT, WITHDRAW, Change, Correction
from harvest.corrections.people import People
from harvest.corrections.rejections import Rejections
from harvest.corrections.sources import Sources
from harvest.corrections.sources import host_of as host_of
from harvest.corrections.statements import Item, Statement, full_name, handles
from harvest.corrections.statements import without_qualifier as without_qualifier
from harvest.relations.relation import IS_A, Relation

if TYPE_CHECKING:
    import pyarrow as pa

    from harvest.relations.lesson import Lesson

R = TypeVar("R")
FURTHER_SENTENCE = 0.2  # about what each sentence after the first adds to a fact's confidence, on a log scale
STAND_FOR = "stand for"  # an abbreviation, as the predicate of a triple


def full_subject(fact: Any) -> str:
    return full_name(fact.subject, fact.entity)


def statement_of(row: records.Fact | records.Triple | records.Abbreviation) -> Statement:
    if isinstance(row, records.Fact):
        sides = handles(row.entity), handles(row.object_entity)
        return Statement(row.subject, row.relation, row.object, True, *sides, row.phrase)
    if isinstance(row, records.Triple):
        return Statement(row.subject, row.predicate, row.object)
    return Statement(row.short, STAND_FOR, row.long)


class Sieve:
    def __init__(self, corrections: Sequence[Correction], relations: Sequence[Relation]) -> None:
        def given(action: str) -> list[Correction]:
            return [correction for correction in corrections if correction.action == action]

        self.corrections = corrections
        self.key = hashlib.sha256(" ".join(sorted(c.key for c in corrections)).encode()).hexdigest()[:12]
        self.relations = frozenset(relation.name for relation in relations)
        self.people, self.sources = People(given(FORGET)), Sources(given(WITHDRAW))
        self.rejections = Rejections(given(REJECT), relations)
        self.disabled = {correction.arguments for correction in given(DISABLE)}
        self._repatterned = {relation for relation, _ in self.disabled}
        self._precisions = {(r.name, p.text): p.precision for r in relations for p in r.patterns} if self else {}

    def __bool__(self) -> bool:
        return bool(self.rejections or self.sources or self.disabled or self.people)

    def names_forgotten(self, *texts: str | None) -> bool:
        return self.people.are_named(*texts)

    def rows(self, rows: Iterable[R], least_confidence: float = 0) -> list[R]:
        """Records of any table. One that corrections do not touch is given back as it is."""
        if not self:
            return list(rows)
        left = (self.row(row) for row in rows)
        return [row for row in left if row and getattr(row, "confidence", 1) >= least_confidence]

    def row(self, row: R) -> R | None:
        left: R | None = _SIFTERS[type(row)](self, row)
        return left

    def table(self, table: "pa.Table") -> "pa.Table":
        """Matches, triples or documents, by whichever of the columns of matches they have."""
        from harvest.corrections.tables import sift_table  # PyArrow is slow to import, and answering needs none of it

        return sift_table(table, self) if self else table

    def lesson(self, lesson: "Lesson") -> "Lesson":
        named = self.people.may_be_named
        seeds = tuple(seed for seed in lesson.seeds if not named(seed.subject, *seed.answers, *seed.wrong))
        labels = [label for label in lesson.labels.labels if not named(label.subject, label.object)]
        by_sentence = {key: verdict for key, verdict in lesson.labels.by_sentence.items() if not named(*key)}
        verdicts = tuple(verdict for verdict in lesson.verdicts if not self.people.may_be_in(verdict.sentence))
        judged = replace(lesson.labels, labels=labels, by_sentence=by_sentence)
        return replace(lesson, seeds=seeds, labels=judged, verdicts=verdicts)

    def note(self, text: str) -> str:
        """A table such as that of the reviews, without the lines about forgotten people or withdrawn documents."""
        entities = {entity for person in self.people.all for entity in person.entities}
        lines = [(line, line.rstrip().split("\t")) for line in text.splitlines(keepends=True)]
        heading = next((cells for _, cells in lines if len(cells) > 1), [])

        def stays(cells: list[str]) -> bool:
            document = dict(zip(heading, cells, strict=False)).get("document")
            is_withdrawn = document and cells is not heading and self.sources.hold(document, None)
            return entities.isdisjoint(cells) and not (is_withdrawn or self.names_forgotten(*cells))

        return "".join(line for line, cells in lines if stays(cells))

    def clear_notes(self, names: Iterable[str], change: Change) -> None:
        for name in set(names) - {NOTE} if self.people else ():
            change(name, lambda text: self.note(text or ""))

    def standing(self, said: Statement, evidence: Sequence[Item]) -> Sequence[Item] | None:
        """The sentences that still state it, which are `evidence` itself if all do. None if it is hidden."""
        rejections = self.rejections.suspects(said)
        if any(rejection.covers(said) for rejection in rejections) or self.people.are_meant(said):
            return None
        if not (rejections or self.sources or self.people or said.relation in self._repatterned):
            return evidence  # a store reads it only when it is touched
        kept = [self._unnamed(item) for item in evidence if self._stands(said, item)]
        return evidence if kept == list(evidence) else kept or None

    def _unnamed(self, item: Item) -> Item:
        return {**item, "fields": self.people.unnamed(item["fields"])} if self.people and item.get("fields") else item

    def rules_out(self, said: Statement, item: Item) -> bool:
        """Whether a sentence's statement is rejected, or was found by a disabled pattern."""
        return (said.relation, item["pattern"]) in self.disabled or any(
            rejection.covers(said) or rejection.covers_here(said, item) for rejection in self.rejections.suspects(said)
        )

    def _stands(self, said: Statement, item: Item) -> bool:
        return not (
            self.rules_out(said, item)
            or (self.sources and self.sources.hold(item["document"], item["url"], item.get("digest")))
            or (self.people and self.people.are_in(said, item))
        )

    def _fact(self, fact: records.Fact) -> records.Fact | None:
        if (kept := self.standing(said := statement_of(fact), fact.evidence)) is None:
            return None
        if any(rejection.taints(said) for rejection in self.rejections.suspects(said)):
            fact = fact._replace(phrase=fact.object, role=fact.role if fact.relation != IS_A else None)
        return fact if kept is fact.evidence else self._weaken(fact, kept)

    def _weaken(self, fact: records.Fact, kept: Any) -> records.Fact:
        """A store keeps no confidence for each sentence, so what is left is an estimate.

        The sentences are taken to be equally sure, unless the strongest is gone: then the fact is no surer than the
        best pattern that still states it.
        """
        if len(kept) == len(fact.evidence):
            return fact._replace(evidence=kept)
        left, whole = (1 + FURTHER_SENTENCE * (len(items) - 1) for items in (kept, fact.evidence))
        confidence = 1 - (1 - fact.confidence) ** (left / whole)
        if kept[0] != self._unnamed(fact.evidence[0]):
            confidence = min(confidence, max(self._precisions.get((fact.relation, e["pattern"]), 1) for e in kept))
            fact = fact._replace(phrase=fact.object)
        return _supported(fact, kept)._replace(confidence=round(confidence, 3))

    def _stated(self, row: Any) -> Any:
        kept = self.standing(statement_of(row), row.evidence)
        return None if kept is None else row if kept is row.evidence else row._replace(evidence=kept)

    def _entity(self, entity: records.Entity) -> records.Entity | None:
        if self.people.are_meant(Statement(entity.name, "", "", subjects=handles(entity.id))):
            return None
        return entity

    def _is_wrong_link(self, kind: str, parent: str) -> bool:
        rejections = self.rejections.suspects(Statement(kind, IS_A, parent))
        return self.names_forgotten(kind, parent) or any(r.covers_link(kind, parent) for r in rejections)

    def _link(self, link: records.Link) -> records.Link | None:
        kept = self.standing(Statement(link.kind, IS_A, link.parent, True), link.evidence)
        if kept is None or self._is_wrong_link(link.kind, link.parent):
            return None
        return link if kept is link.evidence else _supported(link, kept)

    def _concept(self, concept: records.Concept) -> records.Concept:
        members = [member for member in concept.members if not self.names_forgotten(member)]
        templates = [template for template in concept.templates if not self.names_forgotten(template)]
        return concept._replace(members=members, templates=templates)

    def _similar(self, similar: records.Similar) -> records.Similar | None:
        others = [other for other in similar.others if not self.names_forgotten(other[0])]
        return None if self.names_forgotten(similar.term) else similar._replace(others=others)

    def _verb(self, verb: records.Verb) -> records.Verb:
        """A store of the first format has no sentences for its examples."""
        evidence = [[item] for item in verb.evidence] or [[] for _ in verb.examples]
        pairs = zip(verb.examples, evidence, strict=True)
        kept = [
            (ex, items) for ex, items in pairs if self.standing(Statement(ex[0], verb.verb, ex[1]), items) is not None
        ]
        return verb._replace(examples=[ex for ex, _ in kept], evidence=[item for _, items in kept for item in items])

    def _document(self, document: records.Document) -> records.Document | None:
        is_page = any(person.owns_page(document.title) for person in self.people.suspects([document.title]))
        return None if is_page or self.sources.hold(document.id, document.url, document.digest) else document


def _supported(row: Any, kept: Sequence[Item]) -> Any:
    return row._replace(evidence=kept, support=max(row.support - len(row.evidence) + len(kept), len(kept)))


# A record type that is missing here is an error, so that a new table cannot pass unsifted.
_SIFTERS: dict[type, Callable[[Sieve, Any], Any]] = {
    records.Fact: Sieve._fact,
    records.Entity: Sieve._entity,
    records.Triple: Sieve._stated,
    records.Abbreviation: Sieve._stated,
    records.Link: Sieve._link,
    records.Class: lambda sieve, row: None if sieve.names_forgotten(row.name) else row,
    records.Concept: Sieve._concept,
    records.Sense: lambda sieve, row: None if sieve.names_forgotten(row.term) else row,
    records.Similar: Sieve._similar,
    records.Inference: lambda sieve, row: None if sieve._is_wrong_link(row.term, row.parent) else row,
    records.Verb: Sieve._verb,
    records.Yield: lambda _, row: row,
    records.Document: Sieve._document,
}
