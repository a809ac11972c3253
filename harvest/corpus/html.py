"""HTML, reduced by Resiliparse to its main text and title."""

import re
from collections.abc import Iterator

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.source import Source
from harvest.corpus.web_text import keep_prose
from harvest.errors import HarvestError

TANGLED = "HTML nested too deeply"

_ASIDES = ("figure", "h1", "sup.reference", ".mw-editsection", ".reflist", ".references", ".infobox", ".hatnote")
# Guessing an undeclared encoding garbles UTF-8 pages that have few accents, so those are read as UTF-8.
_CHARSET = re.compile(rb"<meta\b[^<>]*?charset\s*=[\s\"']*(?!utf-16)([\w-]+)", re.IGNORECASE)
_SITE_NAME = re.compile(r" [-|–—·:»]+ ")


def read(source: Source) -> Iterator[Document]:
    page = source.content(limits.PAGE_BYTES)
    if is_tangled(page):
        raise HarvestError(TANGLED)
    document = extract(page, source.name)
    if text := keep_prose(document.text, source):
        yield document._replace(text=text)


def extract(page: bytes, name: str, charset: str | None = None) -> Document:
    """The page's main text, with the title, URL and date that it declares."""
    if not charset and (declared := _CHARSET.search(page, 0, limits.HEAD_BYTES)):
        charset = declared[1].decode()
    tree = HTMLTree.parse_from_bytes(page, map_encoding_to_html5(charset or "utf-8") or "utf-8", "replace")
    title = _title(tree)
    url = _declared(tree, 'link[rel="canonical"]', "href") or _declared(tree, 'meta[property="og:url"]')
    date = _declared(tree, 'meta[property="article:published_time"], meta[itemprop="datePublished"], meta[name="date"]')
    text = extract_plain_text(
        tree, main_content=True, list_bullets=False, alt_texts=False, comments=False, skip_elements=_ASIDES
    )
    return Document(name, text, title, url, date)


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
