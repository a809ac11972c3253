"""A sample of each kind of file, read as a run would read it, and what that says about the whole corpus."""

import io
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, cast

import numpy as np
import pyarrow as pa

from harvest.corpus import formats, limits
from harvest.corpus.documents import batch_documents
from harvest.corpus.places import places_of
from harvest.corpus.reading import Items, read_source
from harvest.corpus.source import Piece, ReadOptions, Source, suffix_of
from harvest.corpus.storage import Input
from harvest.corpus.tally import Tally
from harvest.corpus.web_text import seems_foreign
from harvest.errors import HarvestError

FILES_SAMPLED = 20  # of each kind
TEXT_SAMPLED = 8 * limits.MB  # of each kind
FIELDS_SHOWN = 40
OPENING = 300  # characters


@dataclass
class Kind:
    """The files with one suffix. All but `files`, `stored_bytes` and the two estimates describe the sample."""

    suffix: str
    files: int
    stored_bytes: int
    sampled: int = 0
    formats: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    first: dict[str, str | None] | None = None
    foreign: list[str] = field(default_factory=list)  # ids
    read: Tally = field(default_factory=Tally)
    text_bytes: int = 0
    reading_seconds: float = 0


class _Counted(io.BufferedIOBase):
    """A file that tells its source how much of it was read."""

    def __init__(self, file: BinaryIO, source: "_Watched") -> None:
        self._file, self._source = file, source

    def read(self, size: int | None = -1) -> bytes:
        data = self._file.read(-1 if size is None else size)
        self._source.consumed += len(data)
        return data

    def seek(self, position: int, whence: int = 0) -> int:
        return self._file.seek(position, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._file.close()


class _Watched(Source):
    def __init__(self, file: Input, options: ReadOptions, kind: Kind) -> None:
        super().__init__(Piece.all_of(file), options, kind.read)
        self.consumed, self.is_finished, self._kind = 0, False, kind

    def note_fields(self, found: Iterable[tuple[str, ...]], chosen: Mapping[str, tuple[str, ...]]) -> None:
        names = dict.fromkeys([*self._kind.fields, *filter(None, map(".".join, found))])
        self._kind.fields = list(names)[:FIELDS_SHOWN]
        self._kind.roles = {role: ".".join(path) for role, path in chosen.items()} | self._kind.roles

    def _open(self) -> BinaryIO:
        return cast(BinaryIO, _Counted(super()._open(), self))

    def items(self) -> Items:
        self.consumed = 0
        yield from read_source(self)
        self.is_finished = True


def inspect_corpus(inputs: Sequence[Input], options: ReadOptions) -> list[Kind]:
    """The kinds of file, largest first."""
    groups: dict[str, list[Input]] = defaultdict(list)
    for file in inputs:
        suffix = suffix_of(file.path)
        groups[suffix if suffix[1:2].isalpha() and len(suffix) < 10 else ""].append(file)
    kinds = [_sample(suffix, files, options) for suffix, files in groups.items()]
    return sorted(kinds, key=lambda kind: -kind.stored_bytes)


def _sample(suffix: str, files: list[Input], options: ReadOptions) -> Kind:
    kind = Kind(suffix, len(files), sum(file.size for file in files))
    chosen = files[:: -(-len(files) // FILES_SAMPLED)]
    for file in chosen:
        source, before = _Watched(file, options, kind), kind.read.text_bytes
        _note_format(source, kind)
        start = time.monotonic()
        for batch in batch_documents(source.items(), kind.read):
            _note_documents(batch, kind)
            if kind.read.text_bytes - before > TEXT_SAMPLED // len(chosen):
                break
        # Each sampled file stands for the rest of itself, and the sample for the other files.
        scale = 1 if source.is_finished else max(file.size / max(source.consumed, 1), 1)
        scale *= kind.stored_bytes / max(sum(file.size for file in chosen), 1)
        kind.text_bytes += round((kind.read.text_bytes - before) * scale)
        kind.reading_seconds += (time.monotonic() - start) * scale
        kind.sampled += 1
    return kind


def _note_format(source: Source, kind: Kind) -> None:
    try:
        if not formats.reason_to_ignore(source) and (name := formats.recognise(source)[0]) not in kind.formats:
            formats.reader(name)  # imported before the clock starts
            kind.formats.append(name)
    except (HarvestError, OSError):
        pass  # reading reports it


def _note_documents(batch: pa.RecordBatch, kind: Kind) -> None:
    for row, document in enumerate(batch.select(["id", "title", "url", "date", "fields", "text"]).to_pylist()):
        if document["text"] and not kind.first:
            place = places_of(batch, np.array([row]), batch["text"].slice(row, 1))[0].as_py()
            kind.first = document | {"text": document["text"][:OPENING], "place": place}
        if seems_foreign(document["text"]):
            kind.foreign.append(document["id"])
