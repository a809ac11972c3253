"""What the questions need from a store. Ranking happens above it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from harvest.errors import HarvestError
from harvest.relations.relation import Relation
from harvest.store.queries import Query, Rows


class StoreUnavailable(HarvestError):
    """The store cannot be reached at present, and asking again later may help."""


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
