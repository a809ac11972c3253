"""A knowledge base: immutable versions behind a pointer file.

harvest.json            the format, and the name of the current version
versions/NAME/          manifest.json, patterns/, matches/, facts/, entities/, index.sqlite
"""

import json
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError

FORMAT = 1
POINTER = "harvest.json"


@dataclass(frozen=True)
class Version:
    path: Path

    @property
    def index(self) -> Path:
        return self.path / "index.sqlite"

    @property
    def patterns(self) -> Path:
        return self.path / "patterns"

    def table(self, name: str) -> Path:
        """The folder of Parquet files of "matches", "facts" or "entities"."""
        return self.path / name

    def manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.path / "manifest.json").read_text("utf-8")))

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        content = {"format": FORMAT, "version": self.path.name, **manifest}
        (self.path / "manifest.json").write_text(json.dumps(content, indent=1), "utf-8")


@dataclass(frozen=True)
class KnowledgeBase:
    path: Path

    def _pointer(self) -> dict[str, Any]:
        try:
            pointer = dict(json.loads((self.path / POINTER).read_text("utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise HarvestError(f"{self.path} is not a knowledge base: it has no readable {POINTER}.") from error
        if pointer.get("format") != FORMAT:
            raise HarvestError(
                f"{self.path} has format {pointer.get('format')}, and this release reads format {FORMAT}."
            )
        return pointer

    def _point_to(self, name: str | None) -> None:
        draft = self.path / f"{POINTER}.part"
        draft.write_text(json.dumps({"format": FORMAT, "current": name}), "utf-8")
        draft.replace(self.path / POINTER)

    def current(self) -> Version:
        if not (name := self._pointer()["current"]):
            raise HarvestError(f"No run has finished in {self.path} yet.")
        return Version(self.path / "versions" / name)

    @contextmanager
    def new_version(self) -> Iterator[Version]:
        """A version to fill. It becomes current if the block ends normally, and the one before it is kept."""
        if not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir())):
            self.path.mkdir(parents=True, exist_ok=True)
            self._point_to(None)
        previous = self._pointer()["current"]
        version = Version(
            self.path / "versions" / f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{secrets.token_hex(3)}"
        )
        version.path.mkdir(parents=True)
        try:
            yield version
        except BaseException:
            shutil.rmtree(version.path, ignore_errors=True)
            raise
        self._point_to(version.path.name)
        for old in version.path.parent.iterdir():
            if previous and old.name < previous and old != version.path:
                shutil.rmtree(old)
