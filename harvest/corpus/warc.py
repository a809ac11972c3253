"""Web archives, through FastWARC: the HTML responses of a WARC file, and the extracted text of a WET file."""

import re
from collections.abc import Iterator

from fastwarc.warc import WarcRecord, WarcRecordType

from harvest.corpus import html, limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.http_bodies import decode_body
from harvest.corpus.source import TOO_LARGE, Source
from harvest.corpus.tidying import whole_sentences
from harvest.corpus.web_text import OTHER_LANGUAGE, keep_prose
from harvest.errors import HarvestError

NOT_A_PAGE = "web response that is not a page"
NOT_SERVED = "web response with an error or redirect status"
UNREADABLE = "web response that cannot be decoded"
MISSHAPEN = "web archive record of the wrong length"

RECORD_END = b"\r\n\r\n"

_START = re.compile(rb"WARC/[01]\.\d+\r\n(?=[\w-]+:)")
_LENGTH = re.compile(rb"\ncontent-length:[ \t]*(\d{1,15})", re.IGNORECASE)
_AFTER_RECORD = re.compile(rb"\r\n\r\n|[\r\n]*(?:WARC/|\Z)")
_WITH_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_CHARSET = re.compile(r"charset=[\s\"']*([\w-]+)")


def read(source: Source) -> Iterator[Document]:
    if not _START.match(source.head):
        raise HarvestError("it is not a WARC file, or its line ends were rewritten; download it again, unchanged")
    for number, content in enumerate(_records(source), 1):
        try:
            record = WarcRecord.from_bytes(content)
            page = _page(source, record) if record.record_type in _WITH_CONTENT else None
        except (OSError, ValueError):
            source.skip(UNREADABLE, number)
            continue
        if page and (text := keep_prose(page.text, source)):
            url = (record.headers.get("WARC-Target-URI") or "").strip("<>") or page.url
            id_, date = (record.record_id or "").strip("<>"), page.date or record.headers.get("WARC-Date")
            digest = None if id_ else digest_of(content)
            yield Document(id_ or f"{source.name}:{number}", text, page.title, url, date, digest=digest)


class _Window:
    """The bytes of a stream from some point on."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self.data = chunks, bytearray()

    def fill(self, size: int) -> bool:
        while len(self.data) < size and (chunk := next(self._chunks, None)) is not None:
            self.data += chunk
        return len(self.data) >= size

    def drop(self, size: int) -> bool:
        while size > len(self.data):
            size -= len(self.data)
            self.data.clear()
            if not self.fill(1):
                return False
        del self.data[:size]
        return True

    def find_record(self) -> bool:
        while (more := self.fill(limits.HEAD_BYTES)) and not _START.search(self.data):
            self.drop(len(self.data) - 100)
        start = _START.search(self.data)
        return self.drop(start.start()) if start else more


def _records(source: Source) -> Iterator[bytes]:
    """FastWARC's own iterator ends at a record of the wrong length. This one goes on at the next record's header."""
    window, number, is_whole = _Window(source.chunks()), 0, True
    while window.find_record():
        data, number = window.data, number + 1
        source.skip(MISSHAPEN, number - 1, count=int(not is_whole))
        window.fill(limits.HEAD_BYTES)
        body = data.find(RECORD_END, 0, limits.HEAD_BYTES) + len(RECORD_END)
        length = _LENGTH.search(data, 0, body)
        end = body + int(length[1]) if length and not _START.search(data, 1, body) else 0
        if end > limits.PAGE_BYTES:
            source.skip(TOO_LARGE, number)
            is_whole = window.drop(end)
            continue
        window.fill(end + limits.HEAD_BYTES)
        is_whole = 0 < end <= len(data) and bool(_AFTER_RECORD.match(data, end))
        if is_whole:
            yield bytes(memoryview(data)[:end])
        window.drop(end if is_whole else 1)
    if not is_whole or window.data.lstrip().startswith(b"W"):
        raise HarvestError(f"the archive is cut short at record {number}; download or copy the file again")


def _page(source: Source, record: WarcRecord) -> Document | None:
    languages = record.headers.get("WARC-Identified-Content-Language")
    if languages and "eng" not in languages:
        source.skip(OTHER_LANGUAGE)
        return None
    declared = record.headers.get("Content-Type") or ""
    if record.is_http:
        record.parse_http(auto_decode="none", quirks_mode=True)
        if record.http_headers.status_code != 200:
            source.skip(NOT_SERVED)
            return None
        declared = record.http_headers.get("Content-Type") or "text/html"
    kind, charset = declared.partition(";")[0].strip().lower(), "".join(_CHARSET.findall(declared.lower())[:1])
    if kind not in (*_HTML_TYPES, "text/plain"):
        source.skip(NOT_A_PAGE)
        return None
    content = record.reader.read()
    content, is_whole = decode_body(content, record.http_headers) if record.is_http else (content, True)
    if len(content) > limits.PAGE_BYTES:
        source.skip(TOO_LARGE)
        return None
    if kind != "text/plain" and is_tangled(content):
        source.skip(html.TANGLED)
        return None
    markup = content.decode(html.encoding_of(content, charset) or "utf-8", "replace")
    page = Document("", markup) if kind == "text/plain" else html.extract(markup, "")
    if is_whole and "WARC-Truncated" not in record.headers:
        return page
    before, _, last = page.text.rstrip().rpartition("\n")
    return page._replace(text=f"{before}\n{whole_sentences(last + ' ')}")
