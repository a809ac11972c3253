"""Web archives, through FastWARC: the HTML responses of a WARC file, and the extracted text of a WET file."""

import io
import re
from collections.abc import Iterator

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from harvest.corpus import html, limits
from harvest.corpus.documents import Document
from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.source import TOO_LARGE, Source
from harvest.corpus.web_text import OTHER_LANGUAGE, keep_prose
from harvest.errors import HarvestError

NOT_A_PAGE = "web response that is not a page"
NOT_SERVED = "web response with an error or redirect status"
UNREADABLE = "web response that cannot be decoded"

RECORD_END = b"\r\n\r\n"

_WITH_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_HTML_TYPES = ("text/html", "application/xhtml+xml")


class _Stream(io.BufferedIOBase):
    """Chunks as the file object that FastWARC reads. It remembers how it ended."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()
        self._position = 0
        self.tail = b""

    def read(self, size: int | None = -1) -> bytes:
        data = self._chunk.read(size)
        if size and not data:
            self._chunk = io.BytesIO(next(self._chunks, b""))
            data = self._chunk.read(size)
        self._position += len(data)
        self.tail = (self.tail + data[-len(RECORD_END) :])[-len(RECORD_END) :]
        return data

    def tell(self) -> int:
        return self._position


def read(source: Source) -> Iterator[Document]:
    if not re.match(rb"WARC/[\d.]+\r\n", source.head):
        raise HarvestError("it is not a WARC file, or its line ends were rewritten; download it again, unchanged")
    stream = _Stream(source.chunks())
    document = None
    number = end = 0
    # FastWARC ends quietly where a file is cut short, so a document is held until its record is known to be whole.
    try:
        for record in ArchiveIterator(stream, parse_http=False, stream_detect=False):
            if document:
                yield document
            number += 1
            headers, end = record.headers, record.stream_pos + record.content_length
            page = _page(source, record) if record.record_type in _WITH_CONTENT else None
            document = None
            if page and (text := keep_prose(page.text, source)):
                url = (headers.get("WARC-Target-URI") or "").strip("<>") or page.url
                name = (record.record_id or "").strip("<>") or f"{source.name}:{number}"
                document = Document(name, text, page.title, url, page.date or headers.get("WARC-Date"))
    except OSError as error:
        if document:
            yield document
        raise HarvestError(f"the archive is corrupt after record {number} ({error})") from error
    left_over = stream.tell() - end - headers.write(io.BytesIO()) if number and "Content-Length" in headers else -1
    if document and left_over >= 0:
        yield document
    if left_over < 0 or (left_over > len(RECORD_END) and stream.tail != RECORD_END):
        raise HarvestError(f"the archive is cut short at record {max(number, 1)}; download or copy the file again")


def _page(source: Source, record: WarcRecord) -> Document | None:
    languages = record.headers.get("WARC-Identified-Content-Language")
    if languages and "eng" not in languages:
        source.skip(OTHER_LANGUAGE)
        return None
    kind, charset = (record.headers.get("Content-Type") or "").partition(";")[0].strip().lower(), None
    try:
        if record.is_http:
            record.parse_http(auto_decode="all", quirks_mode=True)
            if record.http_headers.status_code != 200:
                source.skip(NOT_SERVED)
                return None
            kind, charset = (record.http_content_type or "text/html").lower(), record.http_charset
        if kind not in (*_HTML_TYPES, "text/plain"):
            source.skip(NOT_A_PAGE)
            return None
        content = record.reader.read(limits.PAGE_BYTES + 1)
    except OSError:
        source.skip(UNREADABLE)
        return None
    if len(content) > limits.PAGE_BYTES:
        source.skip(TOO_LARGE)
    elif kind == "text/plain":
        return Document(source.name, content.decode("utf-8", "replace"))
    elif is_tangled(content):
        source.skip(html.TANGLED)
    else:
        return html.extract(content, source.name, charset)
    return None
