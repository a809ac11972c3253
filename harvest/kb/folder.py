"""A knowledge base: immutable versions behind a pointer file.

harvest.json            the format, and the names of the current version and of the one before it
versions/NAME/          manifest.json, patterns/, matches/, facts/, entities/, index.sqlite

A version shares nothing with another, and a run writes only inside its own, so no run can damage what is served.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.kb.places import Place, S3Path, place, remove_folder, write_text
from harvest.relations.relation import Relation, read_relations

FORMAT = 1
POINTER, LOCK, CLAIM = "harvest.json", ".lock", "writer"


def fresh_name() -> str:
    """A name that sorts after those made before it."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{secrets.token_hex(2)}"


@dataclass(frozen=True)
class Version:
    path: Place

    @property
    def index(self) -> Path:
        if isinstance(self.path, S3Path):
            raise HarvestError(
                "A knowledge base in S3 has no SQLite index. Load it with `harvest load KB --to URL`, "
                "or copy it to a disk and run `harvest load` there."
            )
        return self.path / "index.sqlite"

    def table(self, name: str) -> Place:
        """The folder of Parquet files of "matches", "facts" or "entities"."""
        return self.path / name

    def manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.path / "manifest.json").read_text("utf-8")))

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        content = {"format": FORMAT, "version": self.path.name, **manifest}
        write_text(self.path / "manifest.json", json.dumps(content, indent=1))

    @property
    def patterns(self) -> Place:
        return self.path / "patterns"

    def relations(self) -> list[Relation]:
        if isinstance(self.patterns, Path):
            return read_relations(self.patterns)
        folders = sorted(self.patterns.glob("*"))
        return [Relation.from_files({f.name: f.read_text("utf-8") for f in folder.glob("*")}) for folder in folders]

    def write_relations(self, relations: Iterable[Relation]) -> None:
        self.patterns.mkdir(exist_ok=True)
        for relation in relations:
            for name, content in relation.to_files().items():
                write_text(self.patterns / relation.name / name, content)


class KnowledgeBase:
    def __init__(self, location: str | Place) -> None:
        self.path = place(location)

    def _pointer(self) -> dict[str, Any]:
        try:
            pointer = dict(json.loads((self.path / POINTER).read_text("utf-8")))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError) as error:
            raise HarvestError(f"{self.path} is not a knowledge base: it has no readable {POINTER}.") from error
        if pointer.get("format") != FORMAT:
            raise HarvestError(
                f"{self.path} has format {pointer.get('format')}, and this release reads format {FORMAT}."
            )
        return pointer

    def _point_to(self, current: str | None, previous: str | None) -> None:
        write_text(self.path / POINTER, json.dumps({"format": FORMAT, "current": current, "previous": previous}))

    def current(self) -> Version:
        if not (name := self._pointer()["current"]):
            raise HarvestError(f"No run has finished in {self.path} yet.")
        return Version(self.path / "versions" / name)

    def versions(self) -> list[Version]:
        """The newest first, with those that runs left unfinished."""
        found: Iterable[Place] = (self.path / "versions").glob("[0-9]*T*-*")
        return [Version(path) for path in sorted(found, key=str, reverse=True)]

    @property
    def spark_log(self) -> Path | None:
        return self.path / "spark.log" if isinstance(self.path, Path) else None

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """On a disk, refuse a second writer. The system frees the lock when its process dies."""
        if isinstance(self.path, S3Path):
            yield
            return
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / LOCK, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise HarvestError(f"Another run is writing to {self.path}. Wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def new_version(self) -> Iterator[Version]:
        """A version to fill. It becomes current if the block ends normally, and the one before it is kept.

        Otherwise its matches stay, for the next run to take over. Where storage has no locks, the run that started
        last holds the claim, and only that one may publish.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        if not any(not path.name.startswith(".") and path.name != "lost+found" for path in self.path.glob("*")):
            self._point_to(None, None)
        self._pointer()
        with self._alone():
            name = fresh_name()
            version = Version(self.path / "versions" / name)
            write_text(self.path / CLAIM, name)
            version.path.mkdir(parents=True)
            try:
                yield version
            except BaseException:
                with suppress(OSError):
                    for table in ("facts", "entities"):
                        remove_folder(version.table(table))
                raise
            if (self.path / CLAIM).read_text("utf-8") != name:
                raise HarvestError(f"A later run has started in {self.path}, so this one was not published.")
            previous = self._pointer()["current"]
            self._point_to(name, previous)
            for old in self.versions():
                if old.path.name < name and old.path.name != previous:
                    remove_folder(old.path)

    def roll_back(self) -> str:
        """Swap the current version with the one before it, and give the name of the one that is now current."""
        self._pointer()
        with self._alone():
            pointer = self._pointer()
            if not pointer.get("previous"):
                raise HarvestError(f"{self.path} has no earlier version.")
            self._point_to(pointer["previous"], pointer["current"])
        return str(pointer["previous"])
