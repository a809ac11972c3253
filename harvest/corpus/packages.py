"""Office files and e-books: XML parts in a ZIP archive, parsed by lxml with no entity expanded and nothing fetched."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from harvest.corpus import limits
from harvest.corpus.documents import digest_of
from harvest.corpus.source import Source
from harvest.corpus.typography import real_title
from harvest.errors import HarvestError

Element = Any  # lxml has no types of its own

_SAFELY: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # the container of a file with a password, too


def stream_elements(file: IO[bytes], tags: Sequence[str]) -> Iterator[Element]:
    """Each element with one of these tags, when it ends. It is emptied afterwards, so that memory stays flat."""
    try:
        for _, element in etree.iterparse(file, tag=tags, **_SAFELY):
            yield element
            element.clear(keep_tail=True)
            previous = element.getprevious()
            if previous is not None and previous.tag == element.tag and not (previous.tail or "").strip():
                element.getparent().remove(previous)
    except etree.XMLSyntaxError as error:
        if "XML_PARSE_HUGE" in error.msg:
            raise HarvestError(
                f"its XML has over 10 MB of text in one run, or nests too deeply (line {error.lineno})"
            ) from error
        raise HarvestError(f"its XML is cut short or not well formed ({error.msg})") from error


@contextmanager
def open_zip(source: Source, kind: str) -> Iterator[zipfile.ZipFile]:
    if source.head.startswith(_OLD_OFFICE):
        raise HarvestError(f"it needs a password or is in an old Office format; save it as {kind} without a password")
    try:
        with source.seekable() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error) as error:
        raise HarvestError(f"it is cut short, corrupt, or not {kind} ({error})") from error


def why_unreadable(info: zipfile.ZipInfo) -> str | None:
    if info.flag_bits & 1:
        return "it needs a password; unpack it first"
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Python unpacks the others unbounded
        return "it is packed by another method than deflate; unpack it first"
    return None


class Package:
    def __init__(self, source: Source, archive: zipfile.ZipFile) -> None:
        self._source, self.archive = source, archive
        self._parts = {info.filename.lower(): info for info in archive.infolist()}
        self.digest = digest_of(repr([(info.filename, info.CRC) for info in archive.infolist()]))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def check(self, name: str, limit: int) -> zipfile.ZipInfo:
        if not (info := self._parts.get(name.lower())):
            raise HarvestError(f"it lacks its part {name}, so it is damaged or of another format than its name says")
        if cause := why_unreadable(info):
            raise HarvestError(cause)
        if info.file_size > limit:
            raise HarvestError(f"unpacked, its part {name} is over the limit of {limit // limits.MB} MB")
        self._source.count_expansion(info.file_size)
        return info

    def read(self, name: str) -> bytes:
        info = self.check(name, limits.PAGE_BYTES)
        with self.archive.open(info) as file:
            return file.read(info.file_size)

    def parse(self, name: str) -> Element:
        try:
            return etree.fromstring(self.read(name), etree.XMLParser(**_SAFELY))
        except etree.XMLSyntaxError as error:
            raise HarvestError(f"its part {name} is not well-formed XML ({error.msg})") from error

    def stream(self, name: str, tags: Sequence[str]) -> Iterator[Element]:
        with self.archive.open(self.check(name, limits.PACKAGE_BYTES)) as file:
            yield from stream_elements(file, tags)

    def chunks(self, name: str) -> Iterator[bytes]:
        with self.archive.open(self.check(name, limits.PACKAGE_BYTES)) as file:
            yield from iter(lambda: file.read(limits.BLOCK_BYTES), b"")

    def links(self, name: str = "") -> dict[str, str]:
        """The parts that an Office part refers to, by the link's id and by its kind, such as "styles"."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        found: dict[str, str] = {}
        for link in self.parse(listing) if listing in self or not name else ():
            if (target := beside(name, link.get("Target", ""))) in self:
                found |= dict.fromkeys((link.get("Id"), link.get("Type", "").rpartition("/")[2]), target)
        return found

    def linked(self, entry: Element, links: dict[str, str], what: str) -> str:
        """The part that an entry in a list of slides or sheets stands for."""
        if not (name := next((links.get(value) for key, value in entry.items() if key.endswith("}id")), None)):
            raise HarvestError(f"it lacks its {what}")
        return name

    def title(self, name: str | None) -> str | None:
        """The Dublin Core title in this part."""
        return real_title(self.parse(name).findtext(".//{*}title")) if name and name in self else None


@contextmanager
def open_package(source: Source, kind: str) -> Iterator[Package]:
    with open_zip(source, kind) as archive:
        yield Package(source, archive)


def beside(part: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(reference))).lstrip("/")


def inherited(styles: dict[str, tuple[str | None, dict[str, bool]]], name: str | None) -> dict[str, bool]:
    """A style's settings with those of its ancestors, given each style's parent and own settings."""
    settings: dict[str, bool] = {}
    for _ in range(limits.STYLE_DEPTH):
        if name not in styles:
            break
        name, own = styles[name]
        settings = own | settings
    return settings
