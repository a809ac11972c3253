"""The files of a knowledge base, each with the options that it is read with, as runs add, move and delete them."""

import fnmatch
import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from harvest.corpus import Input, ReadOptions, find_inputs
from harvest.corpus.storage import describe
from harvest.errors import HarvestError
from harvest.kb.places import Place, S3Path, place

MARKED_BYTES = 1 << 16  # of each end of a file
STAGED = "documents"  # the folder of a knowledge base that holds documents from memory while a run reads them
_STAGED_NAME = re.compile(r"[0-9a-f]{12}|\d{8}T[\d.]+-[0-9a-f]{4}")  # a digest, or a fresh name


@dataclass(frozen=True)
class CorpusFile(Input):
    """`mark` tells a file on a disk by its content, so that it is known again after a move.

    One that `is_gone` stands as it was last seen, and the knowledge base keeps what it found in it.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    mark: str | None = field(default=None, compare=False, repr=False)
    is_gone: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def of(cls, file: Input, options: ReadOptions) -> "CorpusFile":
        return cls(**{f.name: getattr(file, f.name) for f in fields(Input)}, options=options)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"options": chosen_options(self.options)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "CorpusFile":
        return cls(**{**stored, "options": options_from(stored.get("options", {}))})


def chosen_options(options: ReadOptions) -> dict[str, Any]:
    """Those that differ from the defaults."""
    return {name: value for name, value in asdict(options).items() if value != getattr(ReadOptions(), name)}


def options_from(chosen: Mapping[str, Any]) -> ReadOptions:
    values: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in chosen.items()}
    return ReadOptions(**values)


def absolute(source: str | Place) -> str:
    found = place(source)
    return str(found) if isinstance(found, S3Path) else os.path.normpath(found)


def lies_in(path: str, source: str) -> bool:
    """Whether a file, folder or glob takes in a path."""
    return f"{path}/".startswith(f"{source}/") or any(fnmatch.fnmatchcase(path, source + end) for end in ("", "/*"))


def _mark(file: Input) -> str | None:
    if isinstance(place(file.path), S3Path):  # a request for every object would hold up the start of a large run
        return None
    try:
        with Path(file.path).open("rb") as stream:
            head = stream.read(MARKED_BYTES)
            stream.seek(max(file.size - MARKED_BYTES, len(head)))
            return hashlib.sha256(head + stream.read(MARKED_BYTES)).hexdigest()[:16]
    except OSError:
        return None  # reading will report it


def _outside(files: Iterable[Input], kb: Place) -> list[Input]:
    """A knowledge base may lie inside its corpus, but is no part of it. A table that was saved in it is."""
    real = os.path.realpath if isinstance(kb, Path) else str
    inside, saved = f"{real(str(kb))}/", f"{real(str(kb))}/{STAGED}/"
    return [file for file in files if not (path := real(file.path)).startswith(inside) or path.startswith(saved)]


@dataclass(frozen=True)
class Inputs:
    """`sources` has the options that each folder or glob was given with, for the files that turn up in it later."""

    files: Sequence[CorpusFile] = ()
    sources: Mapping[str, ReadOptions] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {
            "inputs": [file.to_json() for file in self.files],
            "sources": {source: chosen_options(options) for source, options in self.sources.items()},
        }

    @classmethod
    def from_json(cls, manifest: Mapping[str, Any]) -> "Inputs":
        sources = {source: options_from(chosen) for source, chosen in manifest.get("sources", {}).items()}
        return cls([CorpusFile.from_json(file) for file in manifest.get("inputs", ())], sources)

    def without_files(self, source: str) -> "Inputs":
        source = absolute(source)
        return replace(self, files=[file for file in self.files if not lies_in(file.path, source)])

    def without_option(self, name: str) -> "Inputs":
        usual: dict[str, Any] = {name: getattr(ReadOptions(), name)}
        files = [replace(file, options=replace(file.options, **usual)) for file in self.files]
        return Inputs(files, {source: replace(options, **usual) for source, options in self.sources.items()})

    def left_out_of(self, later: "Inputs") -> int:
        """How many of the files are not among later inputs, where they were or moved."""
        paths, marks = {file.path for file in later.files}, {file.mark for file in later.files if file.mark}
        return sum(file.path not in paths and file.mark not in marks for file in self.files)

    def left_behind_in(self, kb: Place) -> list[Place]:
        """The folders of documents that a program saved for a run, and did not live to remove."""
        staged = (folder for folder in (kb / STAGED).glob("*") if _STAGED_NAME.fullmatch(folder.name))
        paths = [file.path for file in self.files if not file.is_gone]
        return [folder for folder in staged if not any(lies_in(path, absolute(folder)) for path in paths)]

    def after(self, sources: Sequence[str], given: ReadOptions, add: bool, kb: Place) -> "Inputs":
        """The inputs of a run that names these sources.

        A file keeps the options that it had. The given ones are laid over them, except that with `add` they reach a
        known file only if it is named by its own path.
        """
        found = _outside(find_inputs(sources, given), kb) if sources or not (add and self.files) else []
        if sources and not found:
            raise HarvestError(f"The inputs hold nothing but the knowledge base {kb}.")
        named, chosen = [absolute(source) for source in sources], chosen_options(given)
        known, paths = {file.path: file for file in self.files}, {file.path for file in found}
        others = [_as_now(file) for file in self.files if file.path not in paths]
        # Release 0.1 took no marks, and a move keeps a file's time.
        missing = {(file.size, file.mark or file.modified): file for file in others if file.is_gone}
        files, moved = [], set[str]()
        for file in found:
            before = known.get(file.path)
            is_same = before and before.mark and (before.size, before.modified) == (file.size, file.modified)
            mark = before.mark if before and is_same else _mark(file)
            signs = (
                [(file.size, sign) for sign in (mark, file.modified) if (file.size, sign) in missing] if mark else []
            )
            if not before and signs:
                before = missing.pop(signs[0])
                moved.add(before.path)
            options = before.options if before else self._options_for(file, named)
            if not (add and before) or file.path in named:
                options = replace(options, **chosen)
            files.append(replace(CorpusFile.of(file, options), mark=mark))
        remembered = {s: replace(self.sources.get(s, ReadOptions()), **chosen) for s in named if s not in paths}
        if not add:
            return Inputs(files, remembered)
        files = _named_as_before(files, known) + [file for file in others if file.path not in moved]
        return Inputs(sorted(files, key=lambda file: file.path), {**remembered, **self.sources})

    def _options_for(self, file: Input, named: Collection[str]) -> ReadOptions:
        holding = [source for source in self.sources if source in named and lies_in(file.path, source)]
        return self.sources[max(holding, key=len)] if holding else ReadOptions()


def _as_now(file: CorpusFile) -> CorpusFile:
    if not (now := describe(file.path)):
        return replace(file, is_gone=True)
    mark = file.mark if file.mark and (now.size, now.modified) == (file.size, file.modified) else _mark(now)
    return replace(file, size=now.size, modified=now.modified, mark=mark, is_gone=False)


def _named_as_before(files: Iterable[CorpusFile], known: Mapping[str, CorpusFile]) -> list[CorpusFile]:
    """Names make the ids of documents, so a known file keeps its name, and no other file gets it."""
    taken = {file.name for file in known.values()}
    return [
        replace(file, name=known[file.path].name if file.path in known else file.path)
        if file.path in known or file.name in taken
        else file
        for file in files
    ]
