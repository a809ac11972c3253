"""One piece of one file as its reader sees it: decompressed bytes, and a place to report what is left out."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import BinaryIO

from harvest.corpus import compression, limits
from harvest.corpus.blocks import Block, cut_blocks
from harvest.corpus.bzip2_blocks import decompress_range
from harvest.corpus.storage import Input, open_file
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

TOO_LARGE = "record over the size limit"
NOT_UTF8 = "bytes that are not UTF-8"
REPLACEMENT = "\ufffd"


@dataclass(frozen=True)
class ReadOptions:
    """`format` overrides recognition. `text_field` names the field or column with the text, as in "meta.body".

    `encoding` is that of text files that declare none, if not UTF-8. `keep_fields` travel with the evidence.
    """

    format: str | None = None
    text_field: str | None = None
    encoding: str | None = None
    keep_fields: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "keep_fields", tuple(self.keep_fields))  # JSON and argparse give a list


@dataclass(frozen=True)
class Piece:
    """The bytes of a file from `start` up to `end`, as stored."""

    file: Input
    start: int
    end: int

    @classmethod
    def all_of(cls, file: Input) -> Piece:
        return cls(file, 0, file.size)

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def size(self) -> int:
        return self.end - self.start


def suffix_of(path: str) -> str:
    """The suffix that tells a file's format: ".jsonl" for "Part-1.JSONL.gz"."""
    name = PurePosixPath(path.lower())
    return (name.with_suffix("") if name.suffix in compression.SUFFIXES else name).suffix


class Source:
    """A stream that fails part of the way simply ends, with the cause in the tally, so readers keep what they had."""

    def __init__(self, piece: Piece, options: ReadOptions, tally: Tally) -> None:
        self.piece = piece
        self.options = options
        self.tally = tally
        self.path = _printable(piece.path)
        self.name = _printable(piece.file.name or PurePosixPath(piece.path).name)
        self.broken = False

    def skip(self, reason: str, line: int | None = None, count: int = 1) -> None:
        self.tally.skip(reason, self.path, line, count)

    def report_damage(self, cause: str) -> None:
        """Name the file as damaged. The first cause stands, since later ones follow from it."""
        self.tally.damaged.setdefault(self.path, cause)

    def decode(self, data: bytes, line: int | None = None) -> str:
        text = data.decode("utf-8", "replace")
        if REPLACEMENT in text:
            self.skip(NOT_UTF8, line, text.count(REPLACEMENT) - data.count(REPLACEMENT.encode()))
        return text

    @cached_property
    def _stored_head(self) -> bytes:
        with open_file(self.piece.path) as file:
            return file.read(limits.HEAD_BYTES)

    @cached_property
    def codec(self) -> str | None:
        return compression.codec_of(self._stored_head)

    @cached_property
    def head(self) -> bytes:
        """The start of the whole file, decompressed and without a byte-order mark."""
        head = b"" if self.codec else self._stored_head
        if self.codec:
            try:
                for chunk in self._read(0, self.piece.file.size):
                    head += chunk
                    if len(head) >= limits.HEAD_BYTES:
                        break
            except HarvestError:
                if not head:  # otherwise it is reported when reading reaches it
                    raise
        return head[: limits.HEAD_BYTES].removeprefix(codecs.BOM_UTF8)

    def chunks(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        try:
            if not self.broken:
                yield from self._read(start, self.piece.file.size if end is None else end)
        except (HarvestError, OSError) as error:
            self.broken = True
            self.report_damage(str(error))

    def blocks(self, separator: bytes) -> Iterator[Block]:
        """This piece's records. The last is dropped if the stream broke off inside it: half a date is a wrong date."""
        start, end = self.piece.start, self.piece.end
        for block in cut_blocks(self.chunks(start, end), self.chunks(end), start, separator):
            if block.offset == 0 and block.data.startswith(codecs.BOM_UTF8):
                block = Block(len(codecs.BOM_UTF8), block.data.removeprefix(codecs.BOM_UTF8), block.whole)
            if self.broken:
                ending = separator if separator in block.data else b"\n"
                block = block._replace(data=b"".join(block.data.rpartition(ending)[:2]))
            yield block

    def elements(self, end_tag: bytes, closing: bytes) -> Iterator[bytes]:
        """What precedes each end tag in this piece. After the last one, a complete file has just `closing`."""
        rest = b""
        for _, data, whole in self.blocks(end_tag):
            if whole:
                *elements, rest = data.split(end_tag)
                yield from elements
            elif data.endswith(end_tag):
                self.skip(TOO_LARGE)
        ends_file = rest or self.piece.size == self.piece.file.size
        if ends_file and not (closing in rest if closing else not rest.strip()):
            raise HarvestError(f"it is cut short: it does not end with {(closing or end_tag).decode()}")

    def content(self, limit: int) -> bytes:
        content = io.BytesIO()
        for chunk in self.chunks():
            content.write(chunk)
            if content.tell() > limit:
                raise HarvestError(f"it is over the limit of {limit // limits.MB} MB for one file of its format")
        return content.getvalue()

    def seekable(self) -> BinaryIO:
        """The whole file, for formats with an index at their end."""
        return io.BytesIO(self.content(limits.PACKAGE_BYTES)) if self.codec else open_file(self.piece.path)

    def _read(self, start: int, end: int) -> Iterator[bytes]:
        if start >= end:
            return
        if not self.codec and end <= len(self._stored_head):
            yield self._stored_head[start:end]
            return
        with open_file(self.piece.path) as file:
            if not self.codec:
                file.seek(start)
                while start < end:
                    chunk = file.read(min(limits.BLOCK_BYTES, end - start))
                    if not chunk:
                        raise HarvestError("it became shorter during the run")
                    start += len(chunk)
                    yield chunk
            elif end - start == self.piece.file.size:
                yield from compression.decompress(file, self.codec)
            else:
                yield from decompress_range(file, start, end)


def _printable(path: str) -> str:
    """File names need not be UTF-8, but ids and manifests must be."""
    return path.encode("utf-8", "backslashreplace").decode()
