"""Taught relations and terms, as a caller gives them."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Protocol, TypeAlias

from harvest.errors import HarvestError
from harvest.relations.relation import DESCRIPTION, Relation, read_relations


class HasRelation(Protocol):
    @property
    def relation(self) -> Relation: ...


FilePath: TypeAlias = str | os.PathLike[str]
Patterns: TypeAlias = "FilePath | Relation | HasRelation | Iterable[Patterns]"


def _stamps(files: Iterable[Path]) -> tuple[tuple[Path, int], ...]:
    """Part of a cache's key, so that files are read again once they change."""
    return tuple((file, file.stat().st_mtime_ns) for file in files if file.exists())


@lru_cache(16)
def _read_relations(folder: Path, _: object) -> list[Relation]:
    return read_relations(folder)


def given_relations(patterns: Patterns) -> list[Relation]:
    """An unchanged folder gives the very same objects again."""
    if isinstance(patterns, str | os.PathLike):
        folder = Path(patterns).expanduser()
        described = [*folder.glob(DESCRIPTION), *folder.glob(f"*/{DESCRIPTION}")]
        return _read_relations(folder, _stamps(file for each in described for file in each.parent.iterdir()))
    if isinstance(patterns, Relation):
        return [patterns]
    if isinstance(patterns, Iterable):
        return [relation for each in patterns for relation in given_relations(each)]
    if isinstance(relation := getattr(patterns, "relation", None), Relation):
        return [relation]
    raise HarvestError(f"Patterns are folders, relations or teachers, not {type(patterns).__name__}.")


@lru_cache(1)
def _read_terms(path: Path, _: object) -> bytes:
    from harvest.relations.terms import read_terms, write_terms  # Parquet is slow to import

    return write_terms(read_terms(path))


def given_terms(terms: FilePath | None) -> bytes | None:
    """In their stored form."""
    return _read_terms(Path(terms), _stamps([Path(terms)])) if terms else None
