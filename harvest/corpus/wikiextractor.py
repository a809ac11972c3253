"""WikiExtractor's <doc> output. Its JSON output is JSON Lines like any other."""

import re
from collections.abc import Iterator

from harvest.corpus.documents import Document
from harvest.corpus.entities import unescape
from harvest.corpus.source import Source

NO_HEADER = "text outside a <doc> element"

_HEADER = re.compile(r'<doc id="([^"\n]*)"(?: revid="\d*")?(?: url="([^"\n]*)")?(?: title="([^\r\n]*)")?>\s*')
_LINE_END = re.compile(r"[ \t]*(?:[\r\n]|$)")
_LINK = re.compile(r"</?a(?: href=[^<>]*+)?>")  # written with --links


def read(source: Source) -> Iterator[Document]:
    for record in source.elements(b"</doc>", closing=b""):
        text = source.decode(record).strip()
        header = _HEADER.match(text)
        if not header:
            source.skip(NO_HEADER)
            continue
        id_, url, title = header.groups()
        title = title and unescape(title)
        text = unescape(text[header.end() :])
        if title and text.startswith(title) and _LINE_END.match(text, len(title)):
            text = text.removeprefix(title).lstrip()
        yield Document(id_ or source.name, _LINK.sub("", text) if "</a>" in text else text, title, url)
