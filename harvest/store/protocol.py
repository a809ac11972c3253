"""What the questions need from a store. Ranking happens above it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from harvest.errors import HarvestError
from harvest.facts.records import Entity, Fact
from harvest.relations.relation import THRESHOLD, Relation
from harvest.store.queries import Query, Rows

Cursor = tuple[str, int, str]  # the relation, place and id of the last fact seen
NEAR_NAMES = 200
# The column that each condition of a query tests. The most selective come first.
CONDITIONS = {
    "entities": "entity",
    "roles": "role",
    "object_keys": "object_key",
    "heads": "head",
    "patterns": "pattern",
    "relations": "relation",
}


class StoreUnavailable(HarvestError):
    """The store cannot be reached at present, and asking again later may help."""


@dataclass(frozen=True)
class FactQuery:
    """Facts that meet every condition given, ordered by relation, place and id."""

    entities: Sequence[str] | None = None
    relations: Sequence[str] | None = None
    object_keys: Sequence[str] | None = None
    heads: Sequence[str] | None = None
    roles: Sequence[str] | None = None
    words: Sequence[str] = ()  # all of which `object_key` must hold
    least_confidence: float = THRESHOLD
    after: Cursor | None = None
    limit: int = 100
    patterns: Sequence[str] | None = None  # of the first evidence, as `Fact.pattern` gives it


@dataclass(frozen=True)
class Catalogue:
    """The relations that a store was made with, and its manifest."""

    relations: Sequence[Relation]
    manifest: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return {"relations": [relation.to_files() for relation in self.relations], "manifest": self.manifest}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Catalogue":
        return cls([Relation.from_files(files) for files in stored["relations"]], stored["manifest"])


class Store(Protocol):
    def catalogue(self) -> Catalogue: ...

    def fetch(self, queries: Sequence[Query[Any]]) -> list[Rows[Any]]:
        """The rows of each query, in one round trip."""
        ...

    def entities(self, names: Sequence[str], limit: int) -> list[Entity]:
        """The entities that any of these keys finds: those whose own key it is first, then by weight, then by id."""
        ...

    def complete(self, prefix: str, limit: int) -> list[Entity]:
        """The entities whose own key starts with this, by weight and then id."""
        ...

    def spellings(self, prefix: str) -> dict[str, str]:
        """The name under each key of `complete(prefix, NEAR_NAMES)`, that of its weightiest bearer."""
        ...

    def facts(self, query: FactQuery) -> list[Fact]: ...

    def yields(self, relation: str) -> dict[str, int]:
        """For each pattern, how many facts of the relation reach the threshold and have it in their first evidence."""
        ...

    def read_note(self, name: str) -> str | None:
        """A small text, such as "corrections.txt", that outlives versions. Every call reads it afresh."""
        ...

    def change_note(self, name: str, change: Callable[[str | None], str]) -> None:
        """Replace a note by what `change` makes of it, losing no other writer's change. It may be called again."""
        ...

    def is_current(self) -> bool:
        """A store stays with the version that it opened. Whether that is still the one to serve."""
        ...

    def close(self) -> None: ...
