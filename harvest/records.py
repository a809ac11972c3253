"""One type for each kind of stored row. Every table is listed in the ascending `order` of its rows."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple, TypeAlias

# Keys: document, digest, title, url, date, place, fields, sentence, pattern, qualifiers, and both slots' offsets.
Evidence: TypeAlias = dict[str, Any]
Order: TypeAlias = tuple[Any, ...]
PAGE_WEIGHT = 5.0  # what having a page adds to an entity's weight
OFFSETS = ("subject_start", "subject_end", "object_start", "object_end")  # in characters of the sentence
STATED = "stated"


def fact_id(entity: str, relation: str, object_key: str) -> str:
    return blake2b(f"{entity}\n{relation}\n{object_key}".encode(), digest_size=8).hexdigest()


class Fact(NamedTuple):
    """`entity` is the subject's id, and `object_entity` the object's, if that is a name whose bearer is known.

    `phrase` is the object with the rest of its list or description, `head` the base form of its head noun, `role` the
    office that it names, and `value` its ISO date or its number of `unit`s. A lower `rank` is more telling. `support`
    counts matches. `evidence` has the strongest sentence first; a store may read it only when it is used.
    """

    entity: str
    subject: str
    relation: str
    object: str
    object_key: str
    object_entity: str | None
    phrase: str
    head: str | None
    role: str | None
    value: str | None
    unit: str | None
    status: str
    confidence: float
    rank: int
    support: int
    evidence: Sequence[Evidence]

    @property
    def id(self) -> str:
        return fact_id(self.entity, self.relation, self.object_key)

    @property
    def order(self) -> Order:
        return self.relation, self.rank, self.entity, self.object_key

    @property
    def pattern(self) -> str:
        """The pattern that the fact is credited to: that of its strongest evidence."""
        return str(self.evidence[0]["pattern"])

    @property
    def qualifiers(self) -> list[dict[str, Any]]:
        """What its sentences say of time, place and amount. `evidence` numbers the sentence that has the offsets."""
        found: dict[tuple[str, str], dict[str, Any]] = {}
        for number, item in enumerate(self.evidence):
            for said in item["qualifiers"]:
                found.setdefault((said["kind"], said["text"]), said | {"evidence": number})
        return list(found.values())

    def public(self) -> dict[str, Any]:
        """The fact as the API and exports give it."""
        return {
            "id": self.id,
            "subject": self.subject,
            "relation": self.relation,
            "object": self.object,
            "value": self.value,
            "unit": self.unit,
            "status": self.status,
            "confidence": self.confidence,
            "entity": self.entity,
            "object_entity": self.object_entity,
            "support": self.support,
            "qualifiers": self.qualifiers,
            "evidence": list(self.evidence),
        }


class Entity(NamedTuple):
    """`id` is `key`, with "#" and the key of the `qualifier` after it, if there is one: "mercury#planet".

    `names` holds every key that finds the entity, its own too. `weight` says how well it is attested.
    """

    id: str
    name: str
    key: str
    qualifier: str
    kind: str
    has_page: bool
    weight: float
    names: list[str]

    @property
    def order(self) -> Order:
        return -self.weight, self.id


class Triple(NamedTuple):
    """One statement with any verb. `verb` is the base form, and `predicate` adds voice and prepositions: "be born in".

    The keys are term keys, and `head` is the head of a longer object. `when` is the clause's date as it is written.
    """

    id: str
    subject: str
    subject_key: str
    subject_kind: str
    verb: str
    predicate: str
    object: str
    object_key: str
    object_kind: str
    head: str | None
    when: str | None
    confidence: float
    evidence: Sequence[Evidence]

    @property
    def order(self) -> Order:
        return -self.confidence, self.id


class Abbreviation(NamedTuple):
    """One definition of a short form in one sentence. The keys are term keys."""

    id: str
    short: str
    short_key: str
    long: str
    long_key: str
    confidence: float
    evidence: Sequence[Evidence]

    @property
    def order(self) -> Order:
        return -self.confidence, self.id


class Link(NamedTuple):
    """A link of the taxonomy: a `kind` such as "sonnet" is a kind of its `parent`, "poem"."""

    kind: str
    parent: str
    confidence: float
    support: int
    evidence: Sequence[Evidence]

    @property
    def order(self) -> Order:
        return -self.confidence, self.kind, self.parent


class Class(NamedTuple):
    """A class of the taxonomy, and how many entities are described as one."""

    name: str
    members: int

    @property
    def order(self) -> Order:
        return -self.members, self.name


class Concept(NamedTuple):
    """A cluster of terms. `agreement` is the share of its members that have the class `name`."""

    id: str
    name: str | None
    agreement: float
    members: list[str]
    templates: list[str]

    @property
    def order(self) -> Order:
        return (self.id,)


class Sense(NamedTuple):
    """A term's place in a concept. `rank` is 0 for its main sense, and `confidence` is a cosine."""

    term: str
    key: str
    concept: str
    rank: int
    confidence: float

    @property
    def order(self) -> Order:
        return self.rank, self.term, self.concept


class Similar(NamedTuple):
    """The terms that are used like a term, as pairs of text and cosine, the closest first."""

    term: str
    key: str
    others: list[list[Any]]

    @property
    def order(self) -> Order:
        return (self.term,)


class Inference(NamedTuple):
    """A class that no sentence gives a term, but that the other members of its concept have."""

    term: str
    key: str
    parent: str
    confidence: float

    @property
    def order(self) -> Order:
        return -self.confidence, self.term


class Verb(NamedTuple):
    """A predicate that is worth teaching. It has `facts` triples, of which `matches` have the kinds in `pattern`.

    Each example is a subject and an object, and has its sentence at the same place in `evidence`.
    """

    verb: str
    facts: int
    pattern: str
    matches: int
    examples: list[list[str]]
    evidence: Sequence[Evidence]

    @property
    def order(self) -> Order:
        return -self.matches, self.verb


class Yield(NamedTuple):
    """How many facts of a relation reach the threshold and are credited to a pattern."""

    relation: str
    pattern: str
    facts: int

    @property
    def order(self) -> Order:
        return self.relation, self.pattern


class Document(NamedTuple):
    """A document that states something. `digest` is a hash of its content, if its id is only a position.

    It is listed once for each file that holds sentences of it.
    """

    id: str
    digest: str | None
    title: str | None
    url: str | None

    @property
    def order(self) -> Order:
        return (self.id,)


Record: TypeAlias = Any  # one of the types in TABLES
TABLES: dict[str, type[Record]] = {
    "facts": Fact,
    "entities": Entity,
    "triples": Triple,
    "abbreviations": Abbreviation,
    "links": Link,
    "classes": Class,
    "concepts": Concept,
    "senses": Sense,
    "similar": Similar,
    "inferences": Inference,
    "verbs": Verb,
    "yields": Yield,
    "documents": Document,
}
TABLE_NAMES = {record: name for name, record in TABLES.items()}
# The fields of each table's `order`. A minus marks one that falls.
ORDERS = {
    "facts": ("relation", "rank", "entity", "object_key"),
    "entities": ("-weight", "id"),
    "triples": ("-confidence", "id"),
    "abbreviations": ("-confidence", "id"),
    "links": ("-confidence", "kind", "parent"),
    "classes": ("-members", "name"),
    "concepts": ("id",),
    "senses": ("rank", "term", "concept"),
    "similar": ("term",),
    "inferences": ("-confidence", "term"),
    "verbs": ("-matches", "verb"),
    "yields": ("relation", "pattern"),
    "documents": ("id",),
}
