"""Compressed files, recognised by their first bytes and read as a run of chunks."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from harvest.corpus import limits
from harvest.errors import HarvestError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")

_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_LONG_WINDOW = {int(zstd.DecompressionParameter.window_log_max): 31}  # for files made with `zstd --long=31`
_OPENERS: dict[str, Callable[[Any], io.BufferedIOBase]] = {
    "gzip": lambda file: gzip.GzipFile(fileobj=file, mode="rb"),
    "bzip2": bz2.BZ2File,
    "xz": lzma.LZMAFile,
    "zstd": lambda file: zstd.ZstdFile(file, options=_LONG_WINDOW),
}


def codec_of(start: bytes) -> str | None:
    match = _MAGIC.match(start)
    return match.lastgroup if match else None


def decompress(file: BinaryIO, codec: str) -> Iterator[bytes]:
    """Yield all that can be decompressed, then raise if the file is cut short, corrupt or a bomb."""
    produced = 0
    try:
        with _OPENERS[codec](file) as stream:
            while chunk := stream.read1(limits.BLOCK_BYTES):
                produced += len(chunk)
                check_expansion(produced, file.tell())
                yield chunk
    except EOFError as error:
        raise HarvestError(f"the {codec} data is cut short; download or copy the file again") from error
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise HarvestError(f"the {codec} data is corrupt ({error})") from error


def check_expansion(produced: int, consumed: int) -> None:
    if produced > max(limits.EXPANSION_ALLOWANCE, consumed * limits.MAX_EXPANSION):
        raise HarvestError(
            f"it expands to over {limits.MAX_EXPANSION} times its size, like a decompression bomb; "
            "if it is sound, decompress it first"
        )
