"""Plain text, hard-wrapped or not. A file is one document."""

import re
from collections.abc import Iterator
from itertools import pairwise

from harvest.corpus import limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.source import Source

WRAP_WIDTHS = range(30, 133)
SAMPLE_LINES = 2000

SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*$""")
_ITEM = re.compile(r"[-*+•]\s|\d{1,2}[.)]\s")


def _separator(head: bytes) -> bytes:
    """Cut the file between paragraphs where it marks them, so that no wrapped sentence is cut."""
    return next((ending for ending in (b"\r\n\r\n", b"\n\n", b"\n", b"\r") if ending in head), b" ")


def read(source: Source) -> Iterator[Document]:
    width = wrap_width(source.head.decode("utf-8", "ignore").splitlines())
    continued, digest = source.piece.start > 0, digest_of(source.head)  # all that every piece of the file sees
    for text in _decoded_blocks(source):
        joined = unwrap(text.splitlines(), width) if width else text
        yield Document(source.name, joined, digest=digest, continued=continued)
        continued = continued or bool(text.strip())


def _decoded_blocks(source: Source) -> Iterator[str]:
    unfinished = b""
    for _, data, whole in source.blocks(_separator(source.head)):
        data, unfinished = unfinished + data, b""
        if not whole:  # the block may end inside a word or a character
            cut = data.rfind(b" ", -limits.HEAD_BYTES) + 1 or len(data)
            data, unfinished = data[:cut], data[cut:]
        yield source.decode(data)
    if unfinished:
        yield source.decode(unfinished)


def typical_width(lines: list[str]) -> int:
    lengths = sorted(len(line) for line in lines if line)
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def wrap_width(lines: list[str]) -> int | None:
    """The column at which these lines were wrapped, or None if each is a paragraph, a sentence or an item."""
    lines = [line.rstrip() for line in lines[:SAMPLE_LINES]]
    # The last line of a paragraph tells nothing of the width, unless it is far too long to have been wrapped.
    width = typical_width([line for line, following in pairwise(lines) if following])
    if width not in WRAP_WIDTHS or typical_width(lines) > 1.5 * width:
        return None
    full = [
        (line, following.lstrip())
        for line, following in pairwise(lines)
        if following and _is_full(line, following.lstrip(), width)
    ]
    # Lists have long lines without full stops too, but wrapped prose also has sentences that end.
    broken = sum(not SENTENCE_END.search(line) for line, _ in full)
    continued = sum(following[0].islower() for _, following in full)
    ended = sum(bool(SENTENCE_END.search(line)) for line in lines)
    return width if broken and broken * 2 >= len(full) and max(continued, ended) * 4 >= broken else None


def unwrap(lines: list[str], width: int) -> str:
    """Join each line to the one before it if that had no room for its first word."""
    parts: list[str] = []
    previous = ""
    for raw in lines:
        line = raw.strip()
        if line:
            if parts:
                wrapped = previous and not _ITEM.match(line) and (line[0].islower() or _is_full(previous, line, width))
                parts.append("\n" if not wrapped else "" if previous[-1] == "-" and previous[-2:-1].isalnum() else " ")
            parts.append(line)
        previous = raw.rstrip()
    return "".join(parts)


def _is_full(line: str, following: str, width: int) -> bool:
    # Wrapping by hand or in a proportional font is ragged.
    return len(line) + 1 + len(following.partition(" ")[0]) > width * 0.8
