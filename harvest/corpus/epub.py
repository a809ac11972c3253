"""EPUB books. Each chapter is read under its own heading, in the order of the book's spine."""

import re
from collections.abc import Iterator

from resiliparse.parse.html import HTMLTree

from harvest.corpus import html
from harvest.corpus.documents import Document
from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.html_text import visible_text
from harvest.corpus.packages import beside, open_package
from harvest.corpus.source import Source
from harvest.errors import HarvestError

_ASIDES = ("nav", r"[epub\:type~=noteref]", r"[epub\:type~=pagebreak]")
# An HTML parser takes XHTML's <title/> for the start of a title that never ends.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)(\w++)([^<>]*+)(?<=/)>")
_LOCKS = "META-INF/encryption.xml"


def read(source: Source) -> Iterator[Document]:
    with open_package(source, "an EPUB file") as package:
        index = "".join(package.parse("META-INF/container.xml").xpath("(//@full-path)[1]"))
        book, book_title = package.parse(index), package.title(index)
        parts = {item.get("id"): beside(index, item.get("href", "")) for item in book.iterfind(".//{*}item")}
        locked = set(package.parse(_LOCKS).xpath("//@URI")) if _LOCKS in package else set()
        sheets = [name for name in set(parts.values()) if name.endswith(".css") and name in package]
        styles = "".join(package.read(name).decode("ascii", "ignore") for name in sorted(sheets))
        continued = False
        for number, entry in enumerate(book.iterfind(".//{*}itemref"), 1):
            if (name := parts.get(entry.get("idref"), "")) in locked:
                raise HarvestError("it is locked by DRM; Harvest needs a copy without it")
            page = package.read(name)
            if is_tangled(page):
                raise HarvestError(f"{html.TANGLED} in {name}")
            markup = source.decode(page, html.encoding_of(page))
            tree = HTMLTree.parse(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup))
            if text := visible_text(tree, asides=_ASIDES, styles=styles):
                element = tree.body.query_selector("h1, h2, h3") if tree.body else None
                heading = " ".join((element.text or "").split())[:200] if element else ""
                place = f"chapter “{heading}”" if heading else f"section {number}"
                document = Document(source.name, text, heading or book_title, place=place, digest=package.digest)
                yield document._replace(continued=continued)
                continued = True
        if not continued:
            yield Document(source.name, "")
