"""Plain text, hard-wrapped or not. A file is one document."""

from collections.abc import Iterator

from harvest.corpus import limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.source import Source
from harvest.corpus.wrapping import may_be_wrapped, unwrap, wrap_width


def _separator(head: bytes) -> bytes:
    """Cut the file between paragraphs where it marks them, so that no wrapped sentence is cut."""
    endings = (b"\r\n\r\n", b"\n\n", b"\n", b"\r") if b"\r" in head else (b"\n\n", b"\n")
    return next((ending for ending in endings if ending in head), b" ")


def read(source: Source) -> Iterator[Document]:
    width = wrap_width(source.head.decode("utf-8", "ignore").splitlines()) if may_be_wrapped(source.head) else None
    continued, digest = source.piece.start > 0, digest_of(source.head)  # all that every piece of the file sees
    for text in _decoded_blocks(source):
        joined = unwrap(text.splitlines(), width) if width else text
        yield Document(source.name, joined, digest=digest, continued=continued)
        continued = continued or not text.isspace()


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
