"""The jobs folder: the only files that a request can name, list or add."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from harvest.errors import HarvestError
from harvest.jobs.refusals import Conflict, Full, Missing

# Both are hidden, so that a run over the whole folder does not read seeds or patterns as documents.
SEEDS, TAUGHT = ".seeds", ".taught"
SPARE_BYTES = 100 << 20  # that an upload must leave free on the disk
DEEPEST = 20  # folders


@dataclass(frozen=True)
class Files:
    """`root` has no links in it."""

    root: Path

    def _place(self, path: str, hidden: str = "") -> Path:
        parts = PurePosixPath(path).parts
        checked = parts[1:] if parts[:1] == (hidden,) else parts
        if not path or len(parts) > DEEPEST or not path.isprintable() or any(part[0] in "./" for part in checked):
            raise HarvestError(f"{path!r} is not a path under the jobs folder, such as docs/report.pdf.")
        return self._inside(self.root.joinpath(*parts))

    def _holds(self, place: str | Path) -> bool:
        return Path(os.path.realpath(place)).is_relative_to(self.root)

    def _inside(self, place: Path) -> Path:
        if not self._holds(place):
            raise HarvestError(f"{place.relative_to(self.root)} is a link that leads out of the jobs folder.")
        return place

    def _existing(self, path: str, hidden: str = "") -> Path:
        if not os.path.exists(place := self._place(path, hidden)):  # noqa: PTH110 (Path raises on a long name)
            raise Missing(f"There is no {path} in the jobs folder.")
        return place

    def locate(self, paths: Iterable[str], hidden: str = "") -> list[Path]:
        """These files and folders, once it is sure that reading them reads nothing else.

        `hidden` is the one hidden folder that they may lie in.
        """
        from harvest.corpus.formats import is_path_list
        from harvest.corpus.storage import walk

        places = [self._existing(path, hidden) for path in paths]
        for place in places:
            for file in [Path(found.path) for found in walk(str(place))] if place.is_dir() else [place]:
                if is_path_list(str(self._inside(file))):
                    raise HarvestError(f"{file.relative_to(self.root)} is a list of paths, which a job cannot follow.")
        return places

    def given_file(self, path: str | None) -> Path | None:
        """Of seeds or terms."""
        if path and not (place := self.locate([path], SEEDS)[0]).is_file():
            raise HarvestError(f"{path} is a folder, not a file.")
        return place if path else None

    def shorten(self, message: str) -> str:
        """A message with paths as requests write them."""
        return message.replace(f"{self.root}/", "")

    def describe(self, place: Path) -> dict[str, Any]:
        status = place.stat()
        return {
            "name": place.name,
            "path": place.relative_to(self.root).as_posix(),
            "is_folder": place.is_dir(),
            "bytes": 0 if place.is_dir() else status.st_size,
            "modified": datetime.fromtimestamp(status.st_mtime, UTC).isoformat(timespec="seconds"),
        }

    def listing(self, path: str, offset: int, limit: int) -> dict[str, Any]:
        """A page of one folder, its folders first."""
        if not (folder := self._existing(path)).is_dir():
            raise HarvestError(f"{path} is not a folder.")
        with os.scandir(folder) as entries:
            found = sorted(
                (not entry.is_dir(), entry.name.casefold(), entry.name)
                for entry in entries
                if entry.name[0] != "." and entry.name.isprintable() and (entry.is_file() or entry.is_dir())
                if not entry.is_symlink() or self._holds(entry.path)
            )
        page = [self.describe(folder / name) for *_, name in found[offset : offset + limit]]
        return {"path": folder.relative_to(self.root).as_posix(), "files": page, "total": len(found)}

    @contextmanager
    def receiving(self, path: str, size: int, replace: bool) -> Iterator[tuple[Path, BinaryIO]]:
        """Where a file of this size will be, and a draft to fill. It appears only if the block ends normally."""
        place, draft = self._place(path, SEEDS), self.root / f".upload-{secrets.token_hex(8)}"
        if size + SPARE_BYTES > shutil.disk_usage(self.root).free:
            raise Full("The disk of the jobs folder is nearly full.")
        try:
            with draft.open("wb") as file:
                yield place, file
            place.parent.mkdir(parents=True, exist_ok=True)
            if place.is_dir() or (place.exists() and not replace):
                raise Conflict(f"{path} exists already.")
            draft.replace(place)
        except OSError as error:
            raise HarvestError(f"Cannot write {path}: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)
