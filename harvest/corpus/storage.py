"""Listing and opening files, on the local disk or in S3."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from harvest.corpus import limits
from harvest.corpus.s3 import S3, S3Object, explained, s3_client

if TYPE_CHECKING:
    from pyarrow.fs import FileInfo

KB_MARK, KB_VERSIONS = "harvest.json", "versions"  # a folder with both is a knowledge base


@dataclass(frozen=True, order=True)
class Input:
    """One file: its absolute path or URI, its size in bytes, and when it changed, in seconds since 1970.

    `name` is what document ids call it: its path below the folder that was asked for.
    """

    path: str
    size: int
    modified: float
    name: str = ""


def open_file(path: str) -> BinaryIO:
    if path.startswith(S3):
        # Every read is a request, and decompressors ask for a few kilobytes at a time.
        return io.BufferedReader(S3Object(path), limits.BLOCK_BYTES)
    return Path(path).open("rb")


def describe(path: str) -> Input | None:
    """The regular file at this path, if there is one."""
    if path.startswith(S3):
        with explained(path):
            info = s3_client(key := path.removeprefix(S3)).get_file_info(key)
        return _s3_input(info) if info.is_file else None
    try:
        status = Path(path).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return Input(path, status.st_size, status.st_mtime) if stat.S_ISREG(status.st_mode) else None


def walk(folder: str, recursive: bool = True) -> Iterator[Input]:
    """The files in a folder, without hidden ones and knowledge bases; nothing if it is not a folder."""
    if folder.startswith(S3):
        from pyarrow.fs import FileSelector

        base = folder.removeprefix(S3).rstrip("/")
        with explained(folder):
            found = s3_client(base).get_file_info(FileSelector(base, allow_not_found=True, recursive=recursive))
        marked = {info.path.removesuffix(KB_MARK) for info in found if info.base_name == KB_MARK}
        own = tuple(marked & {info.path.rpartition(f"{KB_VERSIONS}/")[0] for info in found})
        for info in found:
            if info.is_file and "/." not in info.path.removeprefix(base) and not info.path.startswith(own):
                yield _s3_input(info)
    elif Path(folder).is_dir():
        yield from _walk_disk(Path(folder), recursive, frozenset())


def _walk_disk(folder: Path, recursive: bool, above: frozenset[Path]) -> Iterator[Input]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that we are inside
        return
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith(".")]
    if {KB_MARK, KB_VERSIONS} <= {entry.name for entry in visible}:
        return
    for entry in visible:
        if entry.is_dir():
            if recursive:
                yield from _walk_disk(Path(entry.path), recursive, above | {real})
        elif entry.is_file():
            status = entry.stat()
            yield Input(entry.path, status.st_size, status.st_mtime)
        elif entry.is_symlink():  # its target is gone, which reading will report
            yield Input(entry.path, 0, 0.0)


def _s3_input(info: FileInfo) -> Input:
    return Input(S3 + info.path, info.size, (info.mtime_ns or 0) / 1e9)
