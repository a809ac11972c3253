"""Write a part of matches again, without some of its rows."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from harvest.kb.tables import part_path, read_part, write_part
from harvest.kb.version import Version


def read_source(version: Version, name: str) -> Iterator[pa.Table]:
    from harvest.matching.matches import MATCHES

    for batch in read_part(part_path(version.table("matches"), name)):
        yield pa.concat_tables([MATCHES.empty_table(), pa.table(batch)], promote_options="default")


def sift_source(version: Version, name: str, sift: Callable[[pa.Table], pa.Table]) -> int:
    """Gives the number of matches left."""
    from harvest.matching.matches import MATCHES

    write_part(version.table("matches"), name, MATCHES, kept := list(map(sift, read_source(version, name))))
    return sum(map(len, kept))
