"""Compressed files, recognised by their first bytes and read as a run of chunks."""

import bz2
import io
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from isal import isal_zlib

from harvest.corpus import limits
from harvest.errors import HarvestError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")

GZIP_READ = 1 << 15
GZIP_WINDOW = 31  # the largest, with a gzip header

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"
_LONG_WINDOW = {int(zstd.DecompressionParameter.window_log_max): 31}  # for files made with `zstd --long=31`
_OPENERS: dict[str, Callable[[Any], io.BufferedIOBase]] = {
    "bzip2": bz2.BZ2File,
    "xz": lzma.LZMAFile,
    "zstd": lambda file: zstd.ZstdFile(file, options=_LONG_WINDOW, zstd_dict=_dictionary(file)),
}


def codec_of(start: bytes) -> str | None:
    match = _MAGIC.match(start)
    return match.lastgroup if match else None


def decompress(file: BinaryIO, codec: str) -> Iterator[bytes]:
    """Yield all that can be decompressed, then raise if the file is cut short, corrupt or a bomb."""
    produced = 0
    try:
        for chunk in _gunzip(file) if codec == "gzip" else _read_all(_OPENERS[codec](file)):
            produced += len(chunk)
            check_expansion(produced, file.tell())
            yield chunk
    except EOFError as error:
        raise HarvestError(f"the {codec} data is cut short; download or copy the file again") from error
    except (OSError, isal_zlib.IsalError, lzma.LZMAError, zstd.ZstdError) as error:  # type: ignore[misc]
        if isinstance(error, OSError) and error.errno:  # the disk's fault
            raise
        raise HarvestError(f"the {codec} data is corrupt ({error})") from error


def _dictionary(file: BinaryIO) -> zstd.ZstdDict | None:
    """The dictionary, itself compressed or not, that a .warc.zst file has in its first frame."""
    start = file.read(8)
    if not start.startswith(_DICTIONARY_FRAME):
        file.seek(0)
        return None
    content = file.read(min(int.from_bytes(start[4:], "little"), limits.PAGE_BYTES))
    if codec_of(content):
        content = zstd.ZstdDecompressor().decompress(content, limits.PAGE_BYTES)
    return zstd.ZstdDict(content)


def _read_all(stream: io.BufferedIOBase) -> Iterator[bytes]:
    with stream:
        while chunk := stream.read1(limits.BLOCK_BYTES):
            yield chunk


def _gunzip(file: BinaryIO) -> Iterator[bytes]:
    """ISA-L is three times as fast as zlib, but its file class discards the last data of a file that is cut short."""
    member = None
    while data := file.read(GZIP_READ):
        while member or (data := data.lstrip(b"\0")):  # members may be padded with zeros
            member = member or isal_zlib.decompressobj(GZIP_WINDOW)
            chunk = member.decompress(data, limits.BLOCK_BYTES)
            yield chunk
            if member.eof:
                data, member = member.unused_data, None
            elif not (data := member.unconsumed_tail) and len(chunk) < limits.BLOCK_BYTES:
                break
    if member:
        raise EOFError


def check_expansion(produced: int, consumed: int) -> None:
    if produced > max(limits.EXPANSION_ALLOWANCE, consumed * limits.MAX_EXPANSION):
        raise HarvestError(
            f"it expands to over {limits.MAX_EXPANSION} times its size, like a decompression bomb; "
            "if it is sound, decompress it first"
        )
