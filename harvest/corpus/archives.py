"""ZIP and tar archives. Each member is streamed to the reader of its own format, and nothing is written to disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from harvest.corpus import limits
from harvest.corpus.formats import NOT_A_DOCUMENT
from harvest.corpus.packages import open_zip, why_unreadable
from harvest.corpus.reading import Items, read_member
from harvest.corpus.source import Member, Source
from harvest.corpus.streams import as_file
from harvest.errors import HarvestError

Entry = tuple[str, int, IO[bytes]]


def read(source: Source) -> Items:
    source.check_nesting()
    is_zip = source.head.startswith(b"PK") and source.head[257:262] != b"ustar"
    for name, size, stream in _zip_entries(source) if is_zip or source.path.endswith(".zip") else _tar_entries(source):
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        member = Member(source, "/".join(parts), size, stream)
        if any(part.startswith(".") or part == "__MACOSX" for part in parts):
            member.skip(NOT_A_DOCUMENT)
        else:
            yield from read_member(member, f"member {member.name.removeprefix(source.name + '/')}")
        source.count_expansion(0)  # a member that passed the limit ends the archive too


def _zip_entries(source: Source) -> Iterator[Entry]:
    """A piece takes the members that start in it."""
    piece = source.piece
    with open_zip(source, "a ZIP archive") as archive:
        source.check_expansion(sum(info.file_size for info in archive.infolist()))
        for info in archive.infolist():
            if info.is_dir() or not (piece.size == piece.file.size or piece.start <= info.header_offset < piece.end):
                continue
            try:
                if cause := why_unreadable(info):
                    raise zipfile.BadZipFile(cause)
                stream = archive.open(info)
            except zipfile.BadZipFile as error:
                source.tally.damaged.setdefault(f"{source.path}/{info.filename}", str(error))
                continue
            with stream:
                yield info.filename, info.file_size, stream


def _tar_entries(source: Source) -> Iterator[Entry]:
    try:
        with tarfile.open(fileobj=as_file(source.chunks()), mode="r|", bufsize=limits.HEAD_BYTES) as archive:
            while info := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would list them all
                if info.isfile() and (stream := archive.extractfile(info)):
                    yield info.name, info.size, stream
    except tarfile.TarError as error:
        raise HarvestError(f"it is cut short, or is not a tar archive ({error})") from error
