"""Read a source with its text, or write it again without some of its rows."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from harvest.kb.sources import Source
from harvest.kb.version import Version


def read_source(version: Version, name: str) -> Iterator[pa.Table]:
    """A source's matches, triples and abbreviations, with their text."""
    return (table for _, table in Source(version, name).found())


def sift_source(version: Version, name: str, sift: Callable[[pa.Table], pa.Table]) -> int:
    """Write a source again as `sift` leaves its rows, unless it changes none. Gives the number of matches left.

    A part of release 0.1 is written again in any case, in today's format.
    """
    source, matches, is_changed = Source(version, name), 0, False
    for kind, table in source.found():
        kept = sift(table)
        matches, is_changed = matches + len(kept) * (kind == "matches"), is_changed or not kept.equals(table)
    if not is_changed and source.path("rows").exists():
        return matches
    return source.write(({kind: sift(table)} for kind, table in source.found()), version.relations())
