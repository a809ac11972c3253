"""Write a part of matches again, without some of its rows."""

from collections.abc import Callable

import pyarrow as pa

from harvest.kb.tables import part_path, read_part, write_part
from harvest.kb.version import Version


def sift_source(version: Version, name: str, sift: Callable[[pa.Table], pa.Table]) -> int:
    """Gives the number of matches left."""
    from harvest.matching.matches import MATCHES

    batches = [pa.table(batch) for batch in read_part(part_path(version.table("matches"), name))]
    table = pa.concat_tables([MATCHES.empty_table(), *batches], promote_options="default")
    write_part(version.table("matches"), name, MATCHES, [kept := sift(table)])
    return len(kept)
