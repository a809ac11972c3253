"""Read a knowledge base through, to find damage before a question or an export does."""

import sqlite3
from collections.abc import Callable
from functools import partial

import pyarrow as pa

from harvest.corrections.notation import NOTE, parse_corrections
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.kb.notes import Notes
from harvest.kb.places import sizes_under
from harvest.kb.tables import verify_file
from harvest.kb.version import DamagedVersion, Version


def _trouble(read: Callable[[], object], what: str = "") -> list[str]:
    try:
        read()
    except DamagedVersion as error:
        return error.faults
    except (HarvestError, OSError, ValueError, pa.ArrowException, sqlite3.Error) as error:
        return [f"{what} cannot be read ({' '.join(str(error).split())})" if what else str(error)]
    return []


def _version_faults(version: Version) -> list[str]:
    if faults := _trouble(version.manifest) or version.faults():
        return faults
    for name in sizes_under(version.path):
        faults += _trouble(partial(verify_file, version.path / name), name)
    return faults + _trouble(version.relations)


def verify(kb: KnowledgeBase) -> dict[str, list[str]]:
    """The faults of each version and of the corrections."""
    kb.current()
    versions = zip(("current", "previous"), kb.published(), strict=False)
    found = {f"The {which} version, {version.path.name}": _version_faults(version) for which, version in versions}
    return found | {NOTE: _trouble(lambda: parse_corrections(Notes(kb.path).read(NOTE)))}
