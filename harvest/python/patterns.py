"""harvest.patterns, harvest.try_patterns and harvest.compare_patterns

A source of patterns is a store, a folder that `learn` wrote, or "shipped".
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.given.relations import FilePath, given_terms
from harvest.relations.pattern import parse_pattern
from harvest.relations.relation import Relation
from harvest.store.opening import open_store, relations_at
from harvest.store.protocol import Store
from harvest.workbench.comparison import Difference, compare
from harvest.workbench.correcting import relation_named
from harvest.workbench.inspection import describe_patterns


def open_source(source: FilePath | None, name: str | None = None) -> tuple[Sequence[Relation], Store | None]:
    """Its relations, or only the one named; and the store, if the source is one."""
    is_shipped = source == "shipped" and not Path("shipped").exists()
    place = os.fspath(source) if source and not is_shipped else None
    relations, store = relations_at(place), None
    with suppress(HarvestError):  # a folder of patterns, or a knowledge base that has no index
        store = open_store(place) if place else None
    return [relation_named(relations, name)] if name else relations, store


def patterns(source: FilePath | None = None, relation: str | None = None) -> list[dict[str, Any]]:
    """The patterns of a store or a folder, with their figures. By default, the shipped ones."""
    relations, store = open_source(source, relation)
    return [{"relation": each.name, **pattern} for each in relations for pattern in describe_patterns(store, each)]


def try_patterns(
    text: str,
    pattern: str | None = None,
    *,
    source: FilePath | None = None,
    relation: str | None = None,
    title: str | None = None,
    terms: FilePath | None = None,
) -> dict[str, Any]:
    """The `matches` of one written pattern, or else of a source's; and the `lines` of symbols that patterns see."""
    if pattern is not None:
        parse_pattern(pattern)
        if source or relation:
            raise HarvestError("Give a pattern, or a source and a relation, but not both.")
    from harvest.workbench.trial import Trial

    if pattern:
        return Trial.of_pattern(pattern, given_terms(terms)).run(text, title)
    return Trial.of_library(*open_source(source, relation), given_terms(terms)).run(text, title)


def compare_patterns(before: FilePath, after: FilePath, relation: str | None = None) -> list[Difference]:
    """For each relation, the patterns that were `added` or `removed`, or whose precision `changed`."""
    return compare(open_source(before, relation)[0], open_source(after, relation)[0])
