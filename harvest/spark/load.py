"""The loading stage: executors send a version's parts straight to the search server."""

from collections.abc import Mapping

from harvest.kb.folder import KnowledgeBase, Version
from harvest.kb.notes import Notes
from harvest.kb.tables import Tables, catalogue_of
from harvest.spark.session import spark_context
from harvest.spark.workers import Spark, check_shared, run_tasks, slots
from harvest.store.search_index import check_destination, new_index
from harvest.store.search_server import Address


def destination(url: str) -> Address:
    """Checked now, before any long work."""
    address = Address.parse(url)
    check_destination(address)
    return address


def load_version(spark: Spark, kb: KnowledgeBase, version: Version, address: Address) -> int:
    """Gives the number of documents that are now served."""
    tables, notes = Tables(version), Notes(kb.path)
    parts, width = tables.parts(), slots(spark)

    def count(some: list[str]) -> int:
        check_shared(version)
        return sum(map(tables.count, some))

    documents = sum(run_tasks(spark, "Counting", count, [parts[first::width] for first in range(width)]))
    with new_index(address, catalogue_of(version), documents, {n: notes.read(n) or "" for n in notes.names()}) as draft:
        run_tasks(spark, "Loading", lambda part: draft.fill(tables.marked(part)), parts)
    return documents


def load(location: str, url: str, master: str | None, conf: Mapping[str, str]) -> int:
    kb = KnowledgeBase(location)
    version, address = kb.current(), destination(url)
    with spark_context(master, conf, None) as context:
        return load_version(context, kb, version, address)
