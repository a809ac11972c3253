"""MediaWiki XML dumps: articles become documents and redirects become aliases.

Each <page> is parsed alone. That lets a dump be split anywhere, confines damage to one page, and leaves no way to
declare an entity, so none can expand.
"""

import re
from collections.abc import Iterator
from urllib.parse import quote
from xml.etree import ElementTree

from harvest.corpus import wikitext
from harvest.corpus.documents import Document
from harvest.corpus.source import Source

OTHER_NAMESPACE = "wiki page that is not an article"
MALFORMED = "wiki page that is not valid XML"
SECTION_REDIRECT = "redirect to a section"  # it names a part or a member of its target, not the target

_NAMESPACE = re.compile(rb"<ns>\s*(-?\d+)")
_REDIRECT = re.compile(r"\s*#redirect[\s:]*\[\[([^\[\]|#]*)(#)?", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(source: Source) -> Iterator[Document]:
    head = source.head.partition(b"<page>")[0].decode("utf-8", "replace")
    wiki = "".join(re.findall(r"<dbname>([^<]+)<", head)[:1]) or source.name
    site = "".join(re.findall(r"<base>([^<]+[/=])[^<]*<", head)[:1])
    prefixes = {name.lower() for name in re.findall(r"<namespace [^<>]*>([^<>]+)</namespace>", head)}
    for record in source.elements(b"</page>", closing=b"</mediawiki>"):
        namespace = _NAMESPACE.search(record)
        if namespace and namespace[1] != b"0":
            source.skip(OTHER_NAMESPACE)
            continue
        page = _parse(source, record)
        if page is None:
            source.skip(MALFORMED)
            continue
        title = page.findtext("title", "").strip()
        if not namespace and ":" in title and title.partition(":")[0].lower() in prefixes:
            source.skip(OTHER_NAMESPACE)
            continue
        revision = [page, *page.findall("revision")][-1]
        markup = revision.findtext("text", "")
        name = f"{wiki}:{page.findtext('id', title).strip()}"
        redirect = _REDIRECT.match(markup)
        declared = page.find("redirect")
        if redirect and redirect[2]:
            source.skip(SECTION_REDIRECT)
        elif redirect or declared is not None:
            target = (declared is not None and declared.get("title")) or (redirect and redirect[1].replace("_", " "))
            yield Document(name, "", title, redirect=target.strip() if target else None)
        else:
            url = site + quote(title.replace(" ", "_"), safe="/:,()!*;@$") if site else None
            yield Document(name, wikitext.render(markup, title), title, url, revision.findtext("timestamp"))


def _parse(source: Source, record: bytes) -> ElementTree.Element | None:
    start = record.rfind(b"<page>")
    if start < 0:
        return None
    source.skip(MALFORMED, count=record.count(b"<page>", 0, start))  # pages that lost their end
    markup = source.decode(record[start:]) + "</page>"
    for repair in (False, True):
        try:
            return ElementTree.fromstring(_NOT_IN_XML.sub(" ", markup) if repair else markup)
        except ElementTree.ParseError:
            continue
    return None
