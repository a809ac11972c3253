"""E-mail, one message to a file or many in an mbox. Attachments are read in their own formats."""

import binascii
import codecs
import email
import email.errors
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Any, cast

from harvest.corpus import html, limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.fields import kept_json
from harvest.corpus.html_text import fragment_text
from harvest.corpus.quoting import Thread, unflow
from harvest.corpus.reading import Items, read_member
from harvest.corpus.source import TOO_LARGE, Member, Source, suffix_of
from harvest.errors import HarvestError

TOO_DEEP = "message nested too deeply"

# Writers differ on whether they escape "From " in a body, so a message starts only where a header follows.
_ENVELOPE = re.compile(rb"\nFrom \S* .*\d\d:\d\d.*\n(?=[!-9;-~]+:)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ESCAPED = re.compile(rb"\n>(?=>*From )")
_PADDED_BREAK = re.compile(rb"=[ \t]++\r?\n")  # RFC 2045 allows the spaces, and Python's decoder does not
_PREFIXES = re.compile(r"(?i)^(?:\s*(?:(?:re|fwd?|aw|sv):|\[[^\[\]]*+\]))++")
_NOT_ATTACHED = ("text/calendar", "text/vcard", "text/x-vcard", "text/css", "application/pgp-signature")
LOOK_BACK = 1000  # bytes in which an envelope line may have been cut between two chunks


def read(source: Source) -> Items:
    source.check_nesting()
    source = source.as_text(declared=True)
    is_box = source.head.startswith(b"From ") or suffix_of(source.path) in (".mbox", ".mbx")
    thread = Thread()
    for number, content in enumerate(_split(source) if is_box else [source.content(limits.RECORD_BYTES)], 1):
        if content is None:
            source.skip(TOO_LARGE, number)
            continue
        try:
            message = _parse(content.removeprefix(codecs.BOM_UTF8).lstrip())
            if not message.keys() and number == 1:
                raise HarvestError("it has no mail headers; if it is plain text, give --format text")
            name = f"{source.name}:{number}" if is_box else source.name
            yield from _read_message(source, message, thread, name, f"message {number}", digest_of(content))
        except RecursionError:
            source.skip(TOO_DEEP, number)


def _parse(content: bytes) -> Message:
    """The parser goes line by line, which only a body of several parts needs."""
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    if blank := _BLANK_LINE.search(content):
        message = email.message_from_bytes(content[: blank.end()])
        if message.get_content_maintype() == "text" and not message.defects:
            message.set_payload(content[blank.end() :].decode("ascii", "surrogateescape"))
            return message
    return email.message_from_bytes(content)


def _split(source: Source) -> Iterator[bytes | None]:
    """Each message of an mbox, or None for one over the limit. The standard library's reader needs a file on disk."""
    pending, is_whole = bytearray(), True
    has_line_feeds = b"\n" in source.head
    for chunk in source.chunks():
        searched = max(len(pending) - LOOK_BACK, 0)
        pending += chunk if has_line_feeds else chunk.replace(b"\r", b"\n")
        start = 0
        for end in [envelope.start() + 1 for envelope in _ENVELOPE.finditer(pending, searched)]:
            yield _ESCAPED.sub(b"\n", bytes(pending[start:end])) if is_whole else None
            start, is_whole = end, True
        del pending[:start]
        if len(pending) > limits.RECORD_BYTES:
            pending, is_whole = pending[-LOOK_BACK:], False
    if not source.broken:
        yield _ESCAPED.sub(b"\n", bytes(pending)) if is_whole else None


def _read_message(source: Source, message: Message, thread: Thread, name: str, place: str, digest: str) -> Items:
    bodies: list[Message] = []
    attachments: list[Message] = []
    _sort_parts(message, bodies, attachments)
    text = "\n".join(thread.new_text(_body_text(source, part)) for part in bodies)
    own_id = _header(message, "Message-ID").strip("<>")
    kept = {name: _header(message, name) for name in source.options.keep_fields if name in message}
    date, fields = _date(message), kept_json(kept)
    if text.strip() or not attachments:
        title = _PREFIXES.sub("", _header(message, "Subject")).strip() or None
        yield Document(own_id or name, text, title, None, date, None, place, fields, None if own_id else digest)
    for number, part in enumerate(attachments, 1):
        file_name = _decoded(part.get_filename() or "").replace("/", " ") or f"{number}"
        if part.is_multipart():  # a message, which the parser has opened
            inner = f"{place}, attached message {number}"
            if inner.count("attached message") > limits.FORWARDS:
                raise RecursionError
            for attached in cast(list[Any], part.get_payload())[:1]:
                yield from _read_message(source, attached, thread, f"{name}/{number}", inner, digest)
            continue
        if "." not in file_name:
            file_name += mimetypes.guess_extension(part.get_content_type()) or ".bin"
        content = _payload(part)
        member = Member(source, file_name, len(content), io.BytesIO(content), name, _charset(part))
        for item in read_member(member, f"{place}, attachment {file_name}"):
            is_document = isinstance(item, Document)
            yield item._replace(date=item.date or date, fields=item.fields or fields) if is_document else item


def _sort_parts(part: Message, bodies: list[Message], attachments: list[Message]) -> None:
    kind = part.get_content_type()
    if part.is_multipart() and kind.startswith("multipart/"):
        parts: list[Message] = part.get_payload()  # type: ignore[assignment]
        if kind == "multipart/alternative":  # only HTML tells what is struck out, and where paragraphs end
            rich = [each for each in parts if each.get_content_type().startswith(("text/html", "multipart/"))]
            parts = rich[-1:] or parts[:1]
        for each in parts:
            _sort_parts(each, bodies, attachments)
    elif kind in ("text/plain", "text/html") and not part.get_filename():
        bodies.append(part)
    elif kind not in _NOT_ATTACHED and (kind == "message/rfc822" or not kind.startswith("message/")):
        attachments.append(part)


def _payload(part: Message) -> bytes:
    if str(part["Content-Transfer-Encoding"]).strip().lower() == "quoted-printable":
        del part["Content-Transfer-Encoding"]
        return binascii.a2b_qp(_PADDED_BREAK.sub(b"", _payload(part)))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _charset(part: Message) -> str | None:
    label = part.get_content_charset()
    return None if label == "us-ascii" else html.codec_named(label)  # programs write that one by default


def _body_text(source: Source, part: Message) -> str:
    content, is_html = _payload(part), part.get_content_type() == "text/html"
    declared = _charset(part) or (html.encoding_of(content) if is_html else None)
    # A sender's wrong label is nothing that the user can mend, so it costs only the sentences that it garbles.
    text = content.decode(declared, "replace") if declared else source.decode(content)
    if is_html:
        return re.sub(r"\n+", "\n\n", fragment_text(text))
    if str(part.get_param("format", "")).lower() == "flowed":
        return unflow(text, str(part.get_param("delsp", "")).lower() == "yes")
    return text


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return _decoded(raw.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))


def _decoded(value: str) -> str:
    with suppress(LookupError, ValueError, email.errors.HeaderParseError):
        value = str(make_header(decode_header(value))) if "=?" in value else value
    return " ".join(value.split())


def _date(message: Message) -> str | None:
    try:
        return parsedate_to_datetime(_header(message, "Date")).isoformat()
    except (ValueError, OverflowError):
        return None
