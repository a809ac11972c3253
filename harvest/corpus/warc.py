"""Web archives, through FastWARC: the HTML responses of a WARC file, and the extracted text of a WET file."""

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

_WITH_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_HTML_TYPES = ("text/html", "application/xhtml+xml")


def read(source: Source) -> Iterator[Document]:
    stream = source.stream()
    number = end = 0
    try:
        for number, record in enumerate(ArchiveIterator(stream, parse_http=False, stream_detect=False), 1):
            end = record.stream_pos + record.content_length
            document = _document(source, record, number) if record.record_type in _WITH_CONTENT else None
            if document and (text := keep_prose(document.text, source)):
                headers = record.headers
                url = (headers.get("WARC-Target-URI") or "").strip("<>") or document.url
                name = (record.record_id or "").strip("<>") or document.id
                yield Document(name, text, document.title, url, document.date or headers.get("WARC-Date"))
    except OSError as error:
        raise HarvestError(f"the archive is corrupt after record {number} ({error})") from error
    if not number:
        raise HarvestError("it holds no WARC record")
    if end > stream.tell():
        raise _cut_short(number)


def _cut_short(number: int) -> HarvestError:
    return HarvestError(f"the archive is cut short in record {number}")


def _document(source: Source, record: WarcRecord, number: int) -> Document | None:
    languages = record.headers.get("WARC-Identified-Content-Language")
    if languages and "eng" not in languages:
        source.skip(OTHER_LANGUAGE)
        return None
    kind, charset = (record.headers.get("Content-Type") or "").partition(";")[0].strip().lower(), None
    encoded = record.is_http
    try:
        if encoded:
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
    name = f"{source.name}:{number}"
    if len(content) > limits.PAGE_BYTES:
        source.skip(TOO_LARGE)
    elif not encoded and len(content) < record.content_length:
        raise _cut_short(number)
    elif kind == "text/plain":
        return Document(name, source.decode(content))
    elif is_tangled(content):
        source.skip(html.TANGLED)
    else:
        return html.extract(content, name, charset)
    return None
