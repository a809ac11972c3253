"""Notes: small texts, such as corrections, that people change and that outlive versions."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from harvest.errors import HarvestError
from harvest.kb.places import Place, write_text

_NAME = re.compile(r"[a-z][a-z0-9_-]*\.txt")


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise HarvestError(f"A note's name is a lower-case word and .txt, not {name!r}.")
    return name


@dataclass(frozen=True)
class Notes:
    """The files of that kind at the top of a knowledge base."""

    folder: Place

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*.txt") if _NAME.fullmatch(path.name))

    def read(self, name: str) -> str | None:
        """Bytes that are not UTF-8 pass through, so that the note's parser can name their line."""
        try:
            return (self.folder / checked_name(name)).read_bytes().decode("utf-8-sig", "surrogateescape")
        except FileNotFoundError:
            return None

    def change(self, name: str, change: Callable[[str | None], str]) -> None:
        """On a disk, writers take turns."""
        from filelock import FileLock

        with FileLock(self.folder / ".notes.lock") if isinstance(self.folder, Path) else nullcontext():
            write_text(self.folder / checked_name(name), change(self.read(name)))
