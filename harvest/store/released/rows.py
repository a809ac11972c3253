"""The released rows, and the records that they stand for.

Besides facts, the table of facts held these, under relation names and keys that start with "~":

relation         entity         object_key     also
~kind.of         ~kind          ~its class
~kind.size       ~class                        `support` is the number of members
~verb.BASE       ~subject       ~object        `phrase` is the predicate, and `value` the kinds of both
~teach.verb      ~predicate                    `object` is JSON
~concept.member  ~term          ~concept's id  `confidence` is the cosine
~concept.about   ~concept's id                 `object` is JSON
~concept.similar ~term                         `object` is JSON
~concept.is_a    ~term          ~class         inferred
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import orjson

from harvest import records
from harvest.records import STATED, Evidence, Record


class Row(NamedTuple):
    """Rows are listed by `relation`, then `place`, then `id`. `evidence` is a JSON list."""

    id: str
    entity: str
    subject: str
    relation: str
    object: str
    object_key: str
    phrase: str
    head: str | None
    role: str | None
    value: str | None
    confidence: float
    place: int
    support: int
    evidence: str


MARK, VERB = "~", "~verb."
RELATIONS = {
    "abbreviations": "~verb.stand",
    "links": "~kind.of",
    "classes": "~kind.size",
    "concepts": "~concept.about",
    "senses": "~concept.member",
    "similar": "~concept.similar",
    "inferences": "~concept.is_a",
    "verbs": "~teach.verb",
}
_TABLES = {relation: table for table, relation in RELATIONS.items()}


def table_of(row: Row) -> str:
    if row.relation.startswith(VERB):
        return "abbreviations" if row.id.startswith("a") else "triples"
    return _TABLES.get(row.relation, "facts")


def _evidence(row: Row) -> list[Evidence]:
    added: Evidence = {"digest": None, "place": None, "fields": None, "qualifiers": []}
    return [{name: item[name] for name in item if name != "when"} | added for item in orjson.loads(row.evidence)]


def _fact(row: Row) -> records.Fact:
    said = (row.entity, row.subject, row.relation, row.object, row.object_key, None, row.phrase, row.head, row.role)
    return records.Fact(*said, row.value, None, STATED, row.confidence, row.place, row.support, _evidence(row))


def _triple(row: Row) -> records.Triple:
    subject_kind, object_kind = (row.value or "").split()
    return records.Triple(
        *(row.id, row.subject, row.entity[1:], subject_kind, row.relation.removeprefix(VERB), row.phrase),
        *(row.object, row.object_key[1:], object_kind, row.head and row.head[1:]),
        *(orjson.loads(row.evidence)[0]["when"] or None, row.confidence, _evidence(row)),
    )


CONVERTERS: dict[str, Callable[[Row], Record]] = {
    "facts": _fact,
    "triples": _triple,
    "abbreviations": lambda row: records.Abbreviation(
        row.id, row.subject, row.entity[1:], row.object, row.object_key[1:], row.confidence, _evidence(row)
    ),
    "links": lambda row: records.Link(row.subject, row.object, row.confidence, row.support, _evidence(row)),
    "classes": lambda row: records.Class(row.subject, row.support),
    "concepts": lambda row: records.Concept(row.entity[1:], **orjson.loads(row.object)),
    "senses": lambda row: records.Sense(row.subject, row.entity[1:], row.object_key[1:], row.place, row.confidence),
    "similar": lambda row: records.Similar(row.subject, row.entity[1:], orjson.loads(row.object)),
    "inferences": lambda row: records.Inference(row.subject, row.entity[1:], row.object, row.confidence),
    "verbs": lambda row: records.Verb(**orjson.loads(row.object), evidence=[]),
}


def documents_in(found: Iterable[Record]) -> list[records.Document]:
    """Those of the records' evidence."""
    items = (item for record in found for item in record.evidence)
    return list({e["document"]: records.Document(e["document"], None, e["title"], e["url"]) for e in items}.values())
