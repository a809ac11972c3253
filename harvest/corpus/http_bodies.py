"""The body of an archived HTTP response. Crawlers often store it decoded, and keep the headers that say it is not."""

import io
import re
import zlib
from collections.abc import Iterator

from fastwarc.stream_io import BrotliReader
from fastwarc.warc import HeaderMap

from harvest.corpus import compression, limits
from harvest.errors import HarvestError

_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")


def decode_body(body: bytes, headers: HeaderMap) -> tuple[bytes, bool]:
    """As much of the content as there is, up to just past the limit for a page, and whether that is all of it."""
    length = (headers.get("Content-Length") or "").strip()
    is_whole = not length.isdecimal() or len(body) >= int(length[:18])
    if "chunked" in (headers.get("Transfer-Encoding") or "").lower() and _CHUNK.match(body):
        body, is_whole = _join_chunks(body)
    encoding = (headers.get("Content-Encoding") or "").strip().lower()
    content = bytearray()
    try:
        for chunk in _decompress(body, encoding):
            content += chunk
            if len(content) > limits.PAGE_BYTES:
                break
    except (HarvestError, OSError, zlib.error):
        return (bytes(content), False) if content or compression.codec_of(body) else (body, is_whole)
    return bytes(content), is_whole


def _join_chunks(body: bytes) -> tuple[bytes, bool]:
    parts, at = [], 0
    while (header := _CHUNK.match(body, at)) and (size := int(header[1], 16)):
        at = header.end() + size
        parts.append(body[header.end() : at])
    return b"".join(parts), bool(header)


def _decompress(body: bytes, encoding: str) -> Iterator[bytes]:
    if codec := compression.codec_of(body):
        yield from compression.decompress(io.BytesIO(body), codec)
    elif encoding == "br":
        reader = BrotliReader(io.BytesIO(body))
        yield from iter(lambda: reader.read(limits.HEAD_BYTES), b"")
    elif encoding == "deflate":  # with or without zlib's header
        inflater = zlib.decompressobj(zlib.MAX_WBITS if body[:1] == b"x" else -zlib.MAX_WBITS)
        yield inflater.decompress(body, limits.PAGE_BYTES + 1)
        if not inflater.eof:
            raise zlib.error
    else:
        yield body
