"""From what the user names (files, folders, globs, lists of paths) to a list of files."""

import fnmatch
import glob
import os
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harvest.corpus.formats import FORMATS, PATH_LIST, is_path_list
from harvest.corpus.s3 import S3
from harvest.corpus.source import Piece, ReadOptions, Source
from harvest.corpus.storage import Input, describe, walk
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

COMMON_CRAWL = S3 + "commoncrawl"
LIST_BYTES = 256 << 20
LISTING_WORTHWHILE = 20  # from this many files in one S3 folder, list it rather than ask about each


def find_inputs(paths: Sequence[str], options: ReadOptions) -> list[Input]:
    """Every file that the paths name, once each and sorted. A path that names no file is an error."""
    if options.format not in (None, *FORMATS):
        raise HarvestError(f"unknown format {options.format!r}; choose from {', '.join(FORMATS)}")
    if not paths:
        raise HarvestError("no input was given; name a file, a folder or a glob")
    found: dict[str, Input] = {}
    for path in map(os.fspath, paths):
        try:
            files = list(_expand(_absolute(path), options))
        except OSError as error:
            raise HarvestError(f"cannot list {path}: {error}") from error
        if not files:
            raise HarvestError(f"{path}: {_why_nothing(_absolute(path))}")
        for file in files:
            found.setdefault(file.path, file)
    uses = Counter(file.name for file in found.values())
    return [file if uses[file.name] == 1 else replace(file, name=path) for path, file in sorted(found.items())]


def _absolute(path: str) -> str:
    if path.startswith((S3, "s3a://")):
        return S3 + path.partition("://")[2].rstrip("/")
    path = path.removeprefix("file://")
    if "://" in path:
        raise HarvestError(f"{path}: only local paths and {S3} URIs can be read; download it first")
    return os.path.normpath(Path(path).expanduser().absolute())


def _why_nothing(path: str) -> str:
    if not path.startswith(S3) and Path(path).exists():
        return "the folder holds no files" if Path(path).is_dir() else "not a regular file; save the stream to a file"
    return "no file matches this pattern" if glob.has_magic(path) else "no such file or folder"


def _expand(path: str, options: ReadOptions) -> Iterator[Input]:
    base = posixpath.dirname(path)
    if file := describe(path):
        files = [file]
    elif inside := list(walk(path)):
        yield from (_named(file, path) for file in inside)
        return
    else:
        while glob.has_magic(base):
            base = posixpath.dirname(base)
        files = list(_match(path, base)) if glob.has_magic(path) else []
    for file in files:
        if options.format == PATH_LIST or is_path_list(file.path):
            yield from _listed(file)
        else:
            yield _named(file, base)


def _named(file: Input, base: str) -> Input:
    return Input(file.path, file.size, file.modified, file.path.removeprefix(base).lstrip("/"))


def _match(pattern: str, base: str) -> Iterator[Input]:
    if pattern.startswith(S3):
        parts = pattern.split("/")
        yield from (file for file in walk(base) if _matches(file.path.split("/"), parts))
        return
    for path in glob.iglob(pattern, recursive=True):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        file = describe(path)
        yield from [file] if file else walk(path)


def _matches(names: list[str], parts: list[str]) -> bool:
    """Whether a glob matches this path or a folder above it."""
    if not parts or not names:
        return not parts
    if parts[0] == "**":
        return any(_matches(names[skipped:], parts[1:]) for skipped in range(len(names)))
    return fnmatch.fnmatchcase(names[0], parts[0]) and _matches(names[1:], parts[1:])


def _listed(listing: Input) -> Iterator[Input]:
    tally = Tally()
    try:
        source = Source(Piece.all_of(listing), ReadOptions(), tally).as_text()
        lines = source.content(LIST_BYTES).decode("utf-8-sig").splitlines()
    except (HarvestError, UnicodeDecodeError) as error:
        raise HarvestError(f"{listing.path}: cannot read this list of paths: {error}") from error
    for cause in tally.damaged.values():
        raise HarvestError(f"{listing.path}: cannot read this list of paths: {cause}")
    entries = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")]
    if not entries:
        raise HarvestError(f"{listing.path}: this list of paths is empty")
    base = _base_of(listing.path, next((entry for _, entry in entries if _is_relative(entry)), ""))
    paths = [_absolute(f"{base}/{entry}" if _is_relative(entry) else entry) for _, entry in entries]
    folders = Counter(posixpath.dirname(path) for path in paths if path.startswith(S3))
    crowded = [folder for folder, count in folders.items() if count >= LISTING_WORTHWHILE]
    known = {file.path: file for folder in crowded for file in walk(folder, recursive=False)}
    for (number, entry), path in zip(entries, paths, strict=True):
        file = known.get(path) or describe(path)
        if not file:
            raise HarvestError(f"{listing.path}:{number}: no such file: {entry[:200]}")
        yield _named(file, posixpath.dirname(path))


def _is_relative(entry: str) -> bool:
    return "://" not in entry and not Path(entry).is_absolute()


def _base_of(listing: str, entry: str) -> str:
    """The nearest folder at or above the list that holds this entry; failing that, Common Crawl's bucket."""
    parts = listing.split("/")
    top = 3 if listing.startswith(S3) else 1
    for depth in range(len(parts) - 1, top - 1, -1):
        if describe(f"{(base := '/'.join(parts[:depth]))}/{entry}"):
            return base
    return COMMON_CRAWL if entry.startswith("crawl-data/") else posixpath.dirname(listing)
