"""harvest.inspect, harvest.load, harvest.rollback and harvest.verify"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from harvest.errors import HarvestError
from harvest.given.relations import FilePath
from harvest.kb.folder import KnowledgeBase


def inspect(corpus: FilePath | Sequence[FilePath], **reading: Any) -> list[dict[str, Any]]:
    """How each kind of file in a corpus would be read, from a sample. `reading` is as for `run`."""
    from harvest.corpus import ReadOptions, find_inputs
    from harvest.corpus.inspection import inspect_corpus
    from harvest.given.documents import named_paths

    if (paths := named_paths(corpus)) is None:
        raise HarvestError("Only files can be inspected. Give their paths.")
    options = ReadOptions(**reading)
    return [asdict(kind) for kind in inspect_corpus(find_inputs(paths, options), options)]


def load(kb: FilePath, to: str | None = None, master: str | None = None, conf: Mapping[str, str] | None = None) -> int:
    """Index a knowledge base again, or load it into the search server at the URL `to`. Gives its number of facts."""
    version = KnowledgeBase(os.fspath(kb)).current()
    if to:
        from harvest.spark.load import load

        load(os.fspath(kb), to, master, conf or {})
    else:
        from harvest.kb.tables import index_version

        index_version(version)
    return sum(version.manifest()["facts"].values())


def rollback(store: FilePath) -> str:
    """Serve the version before the current one, and give its name. Doing it again undoes that."""
    from harvest.gate.rolling_back import roll_back

    return roll_back(os.fspath(store))


def verify(kb: FilePath) -> dict[str, list[str]]:
    """Read every file of a knowledge base. Gives the faults of each part, so all lists are empty if it is whole."""
    from harvest.kb.verifying import verify

    return verify(KnowledgeBase(os.fspath(kb)))
