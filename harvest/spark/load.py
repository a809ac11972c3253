"""The loading stage: executors send a version's parts straight to the search server."""

from collections.abc import Iterable, Mapping

from pyspark import SparkContext

from harvest.kb.folder import KnowledgeBase, Version
from harvest.kb.notes import Notes
from harvest.kb.places import Place
from harvest.kb.tables import catalogue_of, count_rows, parts_of, read_part
from harvest.spark.progress import progress
from harvest.spark.session import spark_context
from harvest.spark.workers import check_shared, spread
from harvest.store.search_index import check_destination, new_index
from harvest.store.search_server import Address


def destination(url: str) -> Address:
    """Checked now, before any long work."""
    address = Address.parse(url)
    check_destination(address)
    return address


def load_version(context: SparkContext, kb: KnowledgeBase, version: Version, address: Address) -> int:
    """Gives the number of documents that are now served."""
    parts = list(enumerate([*parts_of(version.table("facts")), *parts_of(version.table("entities"))]))

    def rows(numbered: Iterable[tuple[int, Place]]) -> list[int]:
        check_shared(version)
        return [count_rows(part) for _, part in numbered]

    documents = int(spread(context, parts).coalesce(context.defaultParallelism).mapPartitions(rows).sum())
    notes = Notes(kb.path)
    with (
        new_index(address, catalogue_of(version), documents, {n: notes.read(n) or "" for n in notes.names()}) as draft,
        progress(context, "Loading", len(parts)),
    ):
        spread(context, parts).foreach(lambda part: draft.fill(f"{part[0]:x}", read_part(part[1])))
    return documents


def load(location: str, url: str, master: str | None, conf: Mapping[str, str]) -> int:
    kb = KnowledgeBase(location)
    version, address = kb.current(), destination(url)
    with spark_context(master, conf, None) as context:
        return load_version(context, kb, version, address)
