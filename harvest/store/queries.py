"""What can be asked of a store: one type of query for each table.

A query finds the rows that meet every condition given, in the order of their table. A condition that is a list is met
by any of its values, so an empty list finds nothing, and None is no condition.
"""

# ruff: noqa: RUF012 (`columns` is declared a class variable once, in `Query`)
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from harvest import records
from harvest.records import Order
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD

R = TypeVar("R")
AnyOf: TypeAlias = Sequence[str] | None


class Rows(list[R]):
    """`total` is how many rows meet the conditions, whatever `after` and `limit`, if the query was `counted`."""

    total: int | None = None

    @classmethod
    def of(cls, rows: Iterable[R], total: int | None) -> "Rows[R]":
        found = cls(rows)
        found.total = total
        return found


@dataclass(kw_only=True)
class Query(Generic[R]):
    """`after` is the `order` of the last row of the page before."""

    table: ClassVar[str]
    columns: ClassVar[dict[str, str]]  # the column that each list tests

    limit: int = 100
    after: Order | None = None
    counted: bool = False

    def lists(self) -> dict[str, Sequence[str]]:
        """The values that each column may have."""
        given = self.__dict__
        return {column: given[name] for name, column in self.columns.items() if given[name] is not None}

    def accepts(self, row: Any) -> bool:
        """Whether a row meets the conditions. This is what each store must agree with."""
        return all(_holds(row, column, wanted) for column, wanted in self.lists().items())


def _holds(row: Any, column: str, wanted: Sequence[str]) -> bool:
    if column == "documents":
        return any(item["document"] in wanted for item in row.evidence)
    value = getattr(row, column)
    return any(each in wanted for each in value) if isinstance(value, list) else value in wanted


@dataclass(kw_only=True)
class Facts(Query[records.Fact]):
    table = "facts"
    columns = {
        "entities": "entity",
        "object_entities": "object_entity",
        "roles": "role",
        "object_keys": "object_key",
        "heads": "head",
        "patterns": "pattern",
        "relations": "relation",
        "documents": "documents",
    }

    entities: AnyOf = None
    object_entities: AnyOf = None
    roles: AnyOf = None
    object_keys: AnyOf = None
    heads: AnyOf = None
    patterns: AnyOf = None
    relations: AnyOf = None
    documents: AnyOf = None  # ids, of any of its evidence; the embedded store has to scan for these
    words: Sequence[str] = ()  # modifiers: the fact has a `head`, and all are in `object_key` before its last word
    linked: bool = False  # only facts that have an `object_entity`
    least_confidence: float = THRESHOLD

    def accepts(self, row: records.Fact) -> bool:
        return (
            row.confidence >= self.least_confidence
            and (row.object_entity is not None or not self.linked)
            and (not self.words or (row.head is not None and set(self.words) <= set(row.object_key.split()[:-1])))
            and super().accepts(row)
        )


@dataclass(kw_only=True)
class Entities(Query[records.Entity]):
    table = "entities"
    columns = {"ids": "id", "keys": "key", "names": "names"}

    ids: AnyOf = None
    keys: AnyOf = None  # its own key
    names: AnyOf = None  # any key that finds it, such as a surname
    starting: str | None = None  # a key's start, from any of its words on: "lovel" and "ada lov" find Ada Lovelace
    near: str | None = None  # alone: the weightiest bearer of each key spelt nearly so, the nearest first, in one page

    def accepts(self, row: records.Entity) -> bool:
        return (self.starting is None or f" {self.starting}" in f" {row.key}") and super().accepts(row)


@dataclass(kw_only=True)
class Triples(Query[records.Triple]):
    table = "triples"
    columns = {
        "subject_keys": "subject_key",
        "object_keys": "object_key",
        "heads": "head",
        "verbs": "verb",
        "documents": "documents",
    }

    subject_keys: AnyOf = None
    object_keys: AnyOf = None
    heads: AnyOf = None
    verbs: AnyOf = None
    documents: AnyOf = None
    least_confidence: float = LEAST_ANSWER

    def accepts(self, row: records.Triple) -> bool:
        return row.confidence >= self.least_confidence and super().accepts(row)


@dataclass(kw_only=True)
class Abbreviations(Query[records.Abbreviation]):
    table = "abbreviations"
    columns = {"short_keys": "short_key", "long_keys": "long_key"}

    short_keys: AnyOf = None
    long_keys: AnyOf = None


@dataclass(kw_only=True)
class Links(Query[records.Link]):
    table = "links"
    columns = {"kinds": "kind", "parents": "parent"}

    kinds: AnyOf = None
    parents: AnyOf = None


@dataclass(kw_only=True)
class Classes(Query[records.Class]):
    table = "classes"
    columns = {"names": "name"}

    names: AnyOf = None


@dataclass(kw_only=True)
class Concepts(Query[records.Concept]):
    table = "concepts"
    columns = {"ids": "id"}

    ids: AnyOf = None


@dataclass(kw_only=True)
class Senses(Query[records.Sense]):
    table = "senses"
    columns = {"keys": "key"}

    keys: AnyOf = None


@dataclass(kw_only=True)
class Similars(Query[records.Similar]):
    table = "similar"
    columns = {"keys": "key"}

    keys: AnyOf = None


@dataclass(kw_only=True)
class Inferences(Query[records.Inference]):
    table = "inferences"
    columns = {"keys": "key", "parents": "parent"}

    keys: AnyOf = None
    parents: AnyOf = None


@dataclass(kw_only=True)
class Verbs(Query[records.Verb]):
    table = "verbs"
    columns = {}


@dataclass(kw_only=True)
class Yields(Query[records.Yield]):
    table = "yields"
    columns = {"relations": "relation"}

    relations: AnyOf = None


@dataclass(kw_only=True)
class Documents(Query[records.Document]):
    table = "documents"
    columns = {"ids": "id", "digests": "digest", "urls": "url", "titles": "title"}

    ids: AnyOf = None
    digests: AnyOf = None
    urls: AnyOf = None
    titles: AnyOf = None


QUERIES = {query.table: query for query in Query.__subclasses__()}


def page_of(query: Query[R], rows: Iterable[Any]) -> Rows[R]:
    """The reply to a query, from rows in any order among which are all that meet it."""
    found = sorted(filter(query.accepts, rows), key=lambda row: row.order)
    later = found if query.after is None else [row for row in found if row.order > query.after]
    return Rows.of(later[: query.limit], len(found) if query.counted else None)
