"""Listing and opening files, on the local disk or in S3."""

from __future__ import annotations

import functools
import io
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from harvest.corpus import limits
from harvest.errors import HarvestError

if TYPE_CHECKING:
    from pyarrow.fs import FileInfo, FileSystem

S3 = "s3://"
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
        return io.BufferedReader(s3_client().open_input_file(path.removeprefix(S3)), limits.BLOCK_BYTES)
    return Path(path).open("rb")


def describe(path: str) -> Input | None:
    """The regular file at this path, if there is one."""
    if path.startswith(S3):
        info = s3_client().get_file_info(path.removeprefix(S3))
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
        found = s3_client().get_file_info(FileSelector(base, allow_not_found=True, recursive=recursive))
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


def s3_client(path: str = "") -> FileSystem:
    get = os.environ.get
    key, secret = get("AWS_ACCESS_KEY_ID"), get("AWS_SECRET_ACCESS_KEY")
    if not key or not secret:
        raise HarvestError(
            "S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; "
            "`aws configure export-credentials --format env` prints them for a profile or role"
        )
    region = get("AWS_REGION") or get("AWS_DEFAULT_REGION") or "us-east-1"
    endpoint = get("AWS_ENDPOINT_URL_S3") or get("AWS_ENDPOINT_URL") or f"https://s3.{region}.amazonaws.com"
    return _connect(endpoint, region, key, secret, get("AWS_SESSION_TOKEN"))


@functools.cache
def _connect(endpoint: str, region: str, key: str, secret: str, token: str | None) -> FileSystem:
    # Left to find any of these for itself, the client asks the instance metadata service and stalls outside AWS.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    from pyarrow.fs import S3FileSystem

    return S3FileSystem(
        endpoint_override=endpoint, region=region, access_key=key, secret_key=secret, session_token=token
    )
