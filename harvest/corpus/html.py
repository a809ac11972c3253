"""HTML, reduced by Resiliparse to its main text and title."""

import re
from collections.abc import Iterator
from typing import Any

from resiliparse.parse.encoding import map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from harvest.corpus import limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.html_text import visible_text
from harvest.corpus.source import Source, marked_encoding
from harvest.corpus.tidying import REPLACEMENT
from harvest.corpus.web_text import keep_prose
from harvest.errors import HarvestError

TANGLED = "HTML nested too deeply"

_ASIDES = ("figure", "h1", "sup.reference", ".mw-editsection", ".reflist", ".references", ".infobox", ".hatnote")
_CHARSET = re.compile(rb"<(?:meta\b[^<>]*?charset|\?xml[^<>]*?encoding)\s*=[\s\"']*(?!utf-16)([\w-]+)", re.IGNORECASE)
_SITE_NAME = re.compile(r" [-|–—·:»]+ ")


def read(source: Source) -> Iterator[Document]:
    page = source.content(limits.PAGE_BYTES)
    declared = encoding_of(page)
    markup = page.decode(declared or source.options.encoding or "utf-8", "replace")
    if is_tangled(markup.encode() if marked_encoding(page) else page):
        raise HarvestError(TANGLED)
    document = extract(markup, source.name)
    if REPLACEMENT in document.text:  # a stray byte in a script is no loss
        source.decode(page, declared)
    if text := keep_prose(document.text, source):
        yield document._replace(text=text, digest=digest_of(page))


def codec_named(label: str | None) -> str | None:
    """The codec that browsers use for a label: pages that say "latin1" mean cp1252."""
    return map_encoding_to_html5(label, fallback_utf8=False) if label else None


def encoding_of(page: bytes, served_as: str | None = None) -> str | None:
    """The encoding that is declared for a page, in the HTML standard's order. Nothing is guessed."""
    if encoding := marked_encoding(page) or codec_named(served_as):
        return encoding
    declared = _CHARSET.search(page, 0, limits.HEAD_BYTES)
    return codec_named(declared[1].decode()) if declared else None


def extract(markup: str, name: str) -> Document:
    """The page's main text, with the title, URL and date that it declares."""
    tree = HTMLTree.parse(markup)
    title = _title(tree)
    _sink_lists(tree)
    url = _declared(tree, 'link[rel="canonical"]', "href") or _declared(tree, 'meta[property="og:url"]')
    date = _declared(tree, 'meta[property="article:published_time"], meta[itemprop="datePublished"], meta[name="date"]')
    return Document(name, visible_text(tree, True, _ASIDES), title, url, date)


def _sink_lists(tree: HTMLTree) -> None:
    """Resiliparse takes any list near the top of the tree for a menu, and in a plain document all lists stand there."""
    root: Any = tree.document
    for element in root.query_selector_all("body > ul, body > * > ul, body > * > * > ul"):
        for _ in range(3):
            element.parent.replace_child(wrapper := root.create_element("div"), element)
            wrapper.append_child(element)


def _declared(tree: HTMLTree, selector: str, attribute: str = "content") -> str | None:
    element = tree.head.query_selector(selector) if tree.head else None
    return (element.getattr(attribute) or "").strip() or None if element else None


def _title(tree: HTMLTree) -> str | None:
    """The title without the site's name, since pronouns are resolved to it: "Marie Curie - Wikipedia" is no person."""
    title = " ".join((tree.title or "").split())
    element = tree.body.query_selector("h1") if tree.body else None
    heading = " ".join((element.text or "").split()) if element else ""
    parts = _SITE_NAME.split(title)
    if heading and (not title or title.startswith(heading)) and (heading != parts[0] or len(parts[-1]) < 30):
        return heading
    return (parts[0] if len(parts) == 2 and parts[1].startswith("Wikipedia") else max(parts, key=len)) or None
