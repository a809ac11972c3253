"""How much of a knowledge base comes from a source, so that a misspelt withdrawal does not pass unnoticed."""

import pyarrow.compute as pc
import pyarrow.parquet as pq

from harvest.corrections.sieve import Sources
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import parts_of


def matches_from(kb: str, source: str) -> int:
    sources, count = Sources([source]), 0
    for part in parts_of(KnowledgeBase(kb).current().table("matches")):
        with part.open("rb") as file:
            table = pq.ParquetFile(file).read(["document", "url"], use_threads=False)
        counted = table.group_by(["document", "url"], use_threads=False).aggregate([([], "count_all")])
        held = list(map(sources.hold, counted["document"].to_pylist(), counted["url"].to_pylist()))
        count += pc.sum(counted["count_all"].filter(held)).as_py() if any(held) else 0
    return count
