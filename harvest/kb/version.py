"""One version of a knowledge base, and the manifest that says what it must hold."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.kb.places import Place, S3Path, sizes_under, write_text
from harvest.relations.relation import Relation, read_relations

FORMAT = 2  # format 1 had no list of files, no checksum, and no memory of options
MANIFEST, PATTERNS, INDEX = "manifest.json", "patterns", "index"
FAULTS_SHOWN = 5
_FIRST_FORMAT = {"version", "inputs", "read", "matches", "facts", "taught", "seconds"}


class DamagedVersion(HarvestError):
    def __init__(self, version: "Version", faults: list[str]) -> None:
        more = [f"and {len(faults) - FAULTS_SHOWN:,} more"] if len(faults) > FAULTS_SHOWN else []
        super().__init__(
            f"{version.path} is damaged: {'; '.join(faults[:FAULTS_SHOWN] + more)}. "
            "`harvest rollback` serves the version before it, and `harvest run` builds a new one."
        )
        self.faults = faults


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps({name: value for name, value in content.items() if name != "checksum"}).encode())


@dataclass(frozen=True)
class Version:
    """A version that `is_published` gives out no table before it has checked it against the manifest."""

    path: Place
    is_published: bool = field(default=False, compare=False)
    _checked: set[str] = field(default_factory=set, compare=False, repr=False)

    @property
    def index(self) -> Path:
        if isinstance(self.path, S3Path):
            raise HarvestError(
                "A knowledge base in S3 has no SQLite index. Load it with `harvest load KB --to URL`, "
                "or copy it to a disk and run `harvest load` there."
            )
        return self.path / f"{INDEX}.sqlite"

    @property
    def has_index(self) -> bool:
        return any(self.path.glob(f"{INDEX}.*"))

    def table(self, name: str) -> Place:
        """A folder of the version, such as that of the Parquet files of "matches" or "facts"."""
        if self.is_published and name not in self._checked:
            if faults := self.faults(name):
                raise DamagedVersion(self, faults)
            self._checked.add(name)
        return self.path / name

    def faults(self, table: str = "") -> list[str]:
        """How the files of one table, or all files, differ from the manifest. An index looks after itself."""
        manifest = self.manifest()
        if "files" not in manifest:
            from harvest.kb.first_format import faults_by_count  # PyArrow is slow to import

            return faults_by_count(self.path, manifest, table)
        start = table and f"{table}/"
        wanted = {name: size for name, size in manifest["files"].items() if name.startswith(start)}
        found = {start + name: size for name, size in sizes_under(self.path / table if table else self.path).items()}
        return [
            f"{name} has {found[name]:,} bytes, not {size:,}" if name in found else f"{name} is missing"
            for name, size in wanted.items()
            if found.get(name) != size
        ] + [f"{name} does not belong to it" for name in found if name not in wanted and name.endswith(".parquet")]

    def manifest(self) -> dict[str, Any]:
        try:
            content = dict(json.loads((self.path / MANIFEST).read_text("utf-8")))
        except FileNotFoundError as error:
            raise DamagedVersion(self, [f"{MANIFEST} is missing"]) from error
        except (ValueError, TypeError) as error:
            raise DamagedVersion(self, [f"{MANIFEST} cannot be read ({error})"]) from error
        if isinstance(version := content.get("format"), int) and version > FORMAT:
            raise HarvestError(f"{self.path} has format {version}, and this release reads formats 1 to {FORMAT}.")
        if not (content.keys() >= _FIRST_FORMAT if version == 1 else content.get("checksum") == _checksum(content)):
            raise DamagedVersion(self, [f"{MANIFEST} is not as the run wrote it"])
        return content

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        content = {"format": FORMAT, "version": self.path.name, **manifest}
        write_text(self.path / MANIFEST, json.dumps(content | {"checksum": _checksum(content)}, indent=1))

    def seal(self) -> None:
        """List the finished files in the manifest."""
        files = {name: size for name, size in sizes_under(self.path).items() if not name.startswith((MANIFEST, INDEX))}
        self.write_manifest(self.manifest() | {"files": files})

    @property
    def patterns(self) -> Place:
        return self.table(PATTERNS)

    def relations(self, table: str = PATTERNS) -> list[Relation]:
        """By default, those that the run applied."""
        place = self.table(table)
        folders: list[Place] = sorted(place.glob("*"), key=str)
        if not folders:
            return []
        if isinstance(place, Path):
            return read_relations(place)
        return [Relation.from_files({f.name: f.read_text("utf-8") for f in folder.glob("*")}) for folder in folders]

    def write_relations(self, relations: Iterable[Relation], table: str = PATTERNS) -> None:
        self.table(table).mkdir(exist_ok=True)
        for relation in relations:
            for name, content in relation.to_files().items():
                write_text(self.table(table) / relation.name / name, content)
