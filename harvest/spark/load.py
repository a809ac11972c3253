"""The loading stage: executors send a version's parts straight to the search server."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from harvest.building.additions import regrouped_between
from harvest.kb.folder import KnowledgeBase, Version
from harvest.kb.layout import Layout
from harvest.kb.notes import Notes
from harvest.kb.tables import Tables, catalogue_of
from harvest.spark.grouping import shares
from harvest.spark.session import spark_context
from harvest.spark.workers import Spark, check_shared, run_tasks, slots
from harvest.store.search_index import check_destination, new_index, served_version
from harvest.store.search_server import Address


def destination(url: str) -> Address:
    """Checked now, before any long work."""
    address = Address.parse(url)
    check_destination(address)
    return address


def _differences(
    spark: Spark, old: Version, new: Version, keys: np.ndarray
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The marks that are gone, and those that are new in each part. Settled rows differ only under these keys."""

    def marks_of(version: Version) -> dict[str, np.ndarray]:
        tables, layout = Tables(version), Layout.read(version)
        assert layout
        parts = [(part, None) for part in layout.recent] + [(part, keys) for part in layout.settled if len(keys)]
        found = run_tasks(
            spark, "Comparing", lambda some: [(p, tables.marks(p, k)) for p, k in some], shares(parts, slots(spark))
        )
        return dict(chain.from_iterable(found))

    before, after = np.concatenate(list(marks_of(old).values())), marks_of(new)
    marks, ends = np.concatenate(list(after.values())), np.cumsum(list(map(len, after.values())))
    are_new = np.split(~np.isin(marks, before), ends[:-1])
    added = {part: own[is_new] for (part, own), is_new in zip(after.items(), are_new, strict=True) if is_new.any()}
    return np.setdiff1d(before, marks), added


def load_version(spark: Spark, kb: KnowledgeBase, version: Version, address: Address) -> int:
    """Gives the number of documents that are now served.

    If the version only adds to the one that is served, the index is copied, and only the rows that differ are sent.
    """
    tables, notes = Tables(version), {name: Notes(kb.path).read(name) or "" for name in Notes(kb.path).names()}

    def count(some: Sequence[str]) -> int:
        check_shared(version)
        return sum(map(tables.count, some))

    documents = sum(run_tasks(spark, "Counting", count, shares(tables.parts(), slots(spark))))
    index, served = served_version(address)
    old = next((each for each in kb.published() if each.path.name == served and each != version), None)
    keys = regrouped_between(old, version) if old else None
    with new_index(address, catalogue_of(version), documents, notes, "" if keys is None else index) as draft:
        wanted: Mapping[str, np.ndarray | None] = dict.fromkeys(tables.parts())
        if old and keys is not None and draft.is_copy:
            gone, wanted = _differences(spark, old, version, keys)
            run_tasks(spark, "Removing", lambda marks: draft.remove(marks.tolist()), np.array_split(gone, slots(spark)))
        run_tasks(spark, "Loading", lambda part: draft.fill(tables.marked(*part)), list(wanted.items()))
    return documents


def load(location: str, url: str, master: str | None, conf: Mapping[str, str]) -> int:
    kb = KnowledgeBase(location)
    version, address = kb.current(), destination(url)
    with spark_context(master, conf, None) as context:
        return load_version(context, kb, version, address)
