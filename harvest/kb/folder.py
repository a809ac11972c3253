"""A knowledge base: immutable versions behind a pointer file.

harvest.json            the format, and the names of the current version and of the one before it
versions/NAME/          manifest.json, and the tables, patterns and index that it lists

A version shares nothing with another, and a run writes only inside its own, so no run can damage what is served.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.kb.places import Place, S3Path, place, remove_folder, write_text
from harvest.kb.version import FORMAT, MANIFEST, DamagedVersion
from harvest.kb.version import Version as Version

POINTER, LOCK, CLAIM = "harvest.json", ".lock", "writer"


def fresh_name() -> str:
    """A name that sorts after those made before it."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{secrets.token_hex(2)}"


class NoVersionYet(HarvestError):
    pass


def forgotten_in(version: Version) -> set[str]:
    """The keys of the `forget` corrections whose sentences the version is known not to hold."""
    try:
        return set(version.manifest().get("forgotten", ()))
    except DamagedVersion:
        return set()


class KnowledgeBase:
    def __init__(self, location: str | Place) -> None:
        self.path = place(location)

    def _pointer(self) -> dict[str, Any]:
        try:
            pointer = dict(json.loads((self.path / POINTER).read_text("utf-8")))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError) as error:
            raise HarvestError(f"{self.path} is not a knowledge base: it has no readable {POINTER}.") from error
        if pointer.get("format") not in range(1, FORMAT + 1):
            raise HarvestError(
                f"{self.path} has format {pointer.get('format')}, and this release reads formats 1 to {FORMAT}."
            )
        if not all(isinstance(pointer.get(name, 0), str | None) for name in ("current", "previous")):
            raise HarvestError(f"{self.path / POINTER} is damaged: it must name a current and a previous version.")
        return pointer

    def _point_to(self, current: str | None, previous: str | None) -> None:
        write_text(self.path / POINTER, json.dumps({"format": FORMAT, "current": current, "previous": previous}))

    def exists(self) -> bool:
        return (self.path / POINTER).exists()

    def create(self) -> None:
        """Make an empty knowledge base, unless there is one. A folder of other things is refused."""
        self.path.mkdir(parents=True, exist_ok=True)
        if not any(not path.name.startswith(".") and path.name != "lost+found" for path in self.path.glob("*")):
            self._point_to(None, None)
        self._pointer()

    def published(self) -> list[Version]:
        """The current version and then the one before it, as far as there are any."""
        names = filter(None, map(self._pointer().get, ("current", "previous")))
        return [Version(self.path / "versions" / name, is_published=True) for name in names]

    def current(self) -> Version:
        if not (versions := self.published()):
            raise NoVersionYet(f"No run has finished in {self.path} yet.")
        return versions[0]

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
        self.create()
        with self._alone():
            name = fresh_name()
            version = Version(self.path / "versions" / name)
            write_text(self.path / CLAIM, name)
            version.path.mkdir(parents=True)
            try:
                yield version
                if (version.path / MANIFEST).exists():
                    version.seal()
            except BaseException:
                with suppress(OSError, HarvestError):  # a full disk gets its room back
                    for table in ("facts", "entities"):
                        remove_folder(version.table(table))
                raise
            if (self.path / CLAIM).read_text("utf-8") != name:
                raise HarvestError(f"A later run has started in {self.path}, so this one was not published.")
            self._publish(version)

    def _publish(self, version: Version) -> None:
        """The version before is kept, unless it holds someone whom the new one has erased."""
        forgotten = forgotten_in(version)
        previous = next((old.path.name for old in self.published()[:1] if forgotten <= forgotten_in(old)), None)
        self._point_to(version.path.name, previous)
        for old in self.versions():
            if old.path.name < version.path.name and old.path.name != previous:
                remove_folder(old.path)

    @contextmanager
    def rolling_back(self) -> Iterator[tuple[Version, Version]]:
        """The current version and the one before it. They swap places if the block ends normally."""
        self._pointer()
        with self._alone():
            if len(versions := self.published()) < 2:
                raise HarvestError(f"{self.path} has no earlier version.")
            current, previous = versions
            if faults := previous.faults():
                raise HarvestError(f"The earlier version is damaged ({faults[0]}), so {self.path} was left as it was.")
            yield current, previous
            self._point_to(previous.path.name, current.path.name)
