"""One piece of one file as its reader sees it: decompressed bytes, and a place to report what is left out."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from posixpath import basename, splitext
from typing import IO, BinaryIO, cast

from harvest.corpus import compression, limits
from harvest.corpus.blocks import Block, cut_blocks
from harvest.corpus.bzip2_blocks import decompress_range
from harvest.corpus.s3 import Unavailable
from harvest.corpus.storage import Input, open_file
from harvest.corpus.streams import Replay
from harvest.corpus.tally import Tally
from harvest.errors import HarvestError

TOO_LARGE = "record over the size limit"

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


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
        try:
            b"x\0\0\0".decode(self.encoding or "utf-8", "ignore")
        except LookupError as error:
            raise HarvestError(f"unknown encoding {self.encoding!r}; usual ones are cp1252 and utf-16-le") from error


def options_for(file: Input, usual: ReadOptions) -> ReadOptions:
    """A knowledge base remembers the options of each of its files."""
    return getattr(file, "options", usual)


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
    name, suffix = splitext(path.lower())
    return splitext(name)[1] if suffix in compression.SUFFIXES else suffix


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark declares."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)


def why_undecodable(error: UnicodeDecodeError) -> str:
    near = error.object[max(error.start - 20, 0) : error.end + 10].decode("ascii", "backslashreplace")
    return (
        f"it is not {'UTF-8' if error.encoding == 'utf-8' else 'in the encoding that was named'} near "
        f'"{" ".join(near.split())}"; save it as UTF-8, or name its encoding with --encoding '
        "(Excel and Notepad on Windows often write cp1252)"
    )


class Source:
    """A stream that fails part of the way simply ends, with the cause in the tally, so readers keep what they had."""

    has_positions = True  # whether reading can start at any byte
    depth = 0  # how many archives and messages it is inside

    def __init__(self, piece: Piece, options: ReadOptions, tally: Tally) -> None:
        self.piece = piece
        self.options = options
        self.tally = tally
        self.path = _printable(piece.path)
        self.name = _printable(piece.file.name or basename(piece.path))
        self.file = self.name  # the input, of which this may be a member
        self.broken = False
        self._outer: Source | None = None
        self._expanded = 0

    def skip(self, reason: str, line: int | None = None, count: int = 1) -> None:
        self.tally.skip(reason, self.path, line, count)

    def report_damage(self, cause: str) -> None:
        """Name the file as damaged. The first cause stands, since later ones follow from it."""
        self.tally.damaged.setdefault(self.path, cause)

    def note_fields(self, found: Iterable[tuple[str, ...]], chosen: Mapping[str, tuple[str, ...]]) -> None:
        """Readers say which fields they found and chose, for a source that is being inspected."""
        if self._outer:
            self._outer.note_fields(found, chosen)

    def check_expansion(self, size: int) -> None:
        """Raise if this many more bytes would be too many. All that is inside one input shares one allowance."""
        if self._outer:
            self._outer.check_expansion(size)
        else:
            compression.check_expansion(self._expanded + size, self.piece.file.size)

    def count_expansion(self, size: int) -> None:
        if self._outer:
            self._outer.count_expansion(size)
        else:
            self._expanded += size
            self.check_expansion(0)

    def check_nesting(self) -> None:
        if self.depth >= limits.NESTING:
            raise HarvestError(f"archives and messages are nested more than {limits.NESTING} deep; unpack it first")

    def decode(self, data: bytes, declared: str | None = None) -> str:
        """Bytes that do not fit the encoding make the file damaged, and their sentences are left out later."""
        encoding = declared or self.options.encoding or "utf-8"
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            mislabelled = f"it declares the encoding {declared}, but is in another; mend that or save it again"
            self.report_damage(mislabelled if declared else why_undecodable(error))
            return data.decode(encoding, "replace")

    def as_text(self, declared: bool = False) -> Source:
        """This source in UTF-8. If its format has encodings `declared`, only a byte-order mark calls for a change."""
        encoding = marked_encoding(self._start) or (None if declared else self.options.encoding)
        return _Transcoded(self, encoding) if encoding else self

    def _open(self) -> BinaryIO:
        return open_file(self.piece.path)

    @cached_property
    def _stored_head(self) -> bytes:
        with self._open() as file:
            return file.read(limits.HEAD_BYTES)

    @cached_property
    def codec(self) -> str | None:
        return compression.codec_of(self._stored_head)

    @cached_property
    def head(self) -> bytes:
        """The start of the whole file, decompressed and without a byte-order mark."""
        return self._start.removeprefix(codecs.BOM_UTF8)

    @cached_property
    def _start(self) -> bytes:
        head = b"" if self.codec else self._stored_head
        if self.codec:
            try:
                for chunk in self._read(0, self.piece.file.size):
                    head += chunk
                    if len(head) >= limits.HEAD_BYTES:
                        break
            except HarvestError as error:
                if not head or isinstance(error, Unavailable):  # otherwise it is reported when reading reaches it
                    raise
        return head[: limits.HEAD_BYTES]

    def chunks(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        try:
            if not self.broken:
                yield from self._read(start, self.piece.file.size if end is None else end)
        except Unavailable:
            raise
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
        """The whole file, or its whole lines if the stream breaks off."""
        content, known = io.BytesIO(), 0 if self.codec else self.piece.file.size
        for chunk in self.chunks():
            content.write(chunk)
            if max(content.tell(), known) > limit:
                raise HarvestError(f"it is over the limit of {limit // limits.MB} MB for one file of its format")
        return content.getvalue().rpartition(b"\n")[0] if self.broken else content.getvalue()

    def seekable(self) -> BinaryIO:
        """The whole file, for formats with an index at their end."""
        return self._open() if self.has_positions and not self.codec else io.BytesIO(self.content(limits.PACKAGE_BYTES))

    def _read(self, start: int, end: int) -> Iterator[bytes]:
        if start >= end:
            return
        if not self.codec and end <= len(self._stored_head):
            yield self._stored_head[start:end]
            return
        with self._open() as file:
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


class Member(Source):
    """A file inside an archive or a message. Its name goes on from `under`, which is usually the outer file's name."""

    has_positions = False

    def __init__(
        self, outer: Source, name: str, size: int, stream: IO[bytes], under: str = "", encoding: str | None = None
    ) -> None:
        file = Input(f"{outer.path}/{name}", size, 0.0, f"{under or outer.name}/{name}")
        options = replace(outer.options, encoding=encoding) if encoding else outer.options
        # `--format` says what an archive's members are, but not what is attached to a message.
        super().__init__(Piece.all_of(file), replace(options, format=None) if under else options, outer.tally)
        self.file, self.depth, self._outer = outer.file, outer.depth + 1, outer
        self._stream = Replay(stream)

    def _open(self) -> BinaryIO:
        self._stream.seek(0)
        return cast(BinaryIO, self._stream)

    def _read(self, start: int, end: int) -> Iterator[bytes]:
        for chunk in super()._read(start, end):
            self.count_expansion(len(chunk))
            yield chunk


class _Transcoded(Source):
    """A text file in another encoding, as UTF-8."""

    def __init__(self, stored: Source, encoding: str) -> None:
        super().__init__(stored.piece, replace(stored.options, encoding=None), stored.tally)
        self.file, self.depth, self._outer = stored.file, stored.depth, stored
        self._stored, self._encoding = stored, encoding
        self._is_utf8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        self.has_positions = stored.has_positions and self._is_utf8
        self.codec = stored.codec
        self._start = codecs.getincrementaldecoder(encoding)("replace").decode(stored._start).encode()

    def _read(self, start: int, end: int) -> Iterator[bytes]:
        chunks = self._stored._read(start, end)
        try:
            yield from chunks if self._is_utf8 else map(str.encode, codecs.iterdecode(chunks, self._encoding))
        except UnicodeDecodeError as error:
            raise HarvestError(why_undecodable(error)) from error


def _printable(path: str) -> str:
    """File names need not be UTF-8, but ids and manifests must be."""
    return path.encode("utf-8", "backslashreplace").decode()
