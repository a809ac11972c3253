"""Decompressing a byte range of a bzip2 file, so that one dump can use many cores.

A bzip2 file, of one stream or many, is a run of independent blocks. Each starts with a 48-bit mark, at any bit.
Shifted onto a byte boundary and given a header and a trailer, a block is a file that the standard library reads.
"""

import bz2
from collections.abc import Iterator
from typing import BinaryIO

from harvest.corpus import limits
from harvest.corpus.compression import check_expansion
from harvest.errors import HarvestError

BLOCK_MARK = 0x314159265359
END_MARK = 0x177245385090
MARK_BITS = 48
CHECKSUM_BITS = 32
MARK_SPAN = 7  # bytes that a mark can touch
LONGEST_BLOCK = 2 * limits.MB  # a block holds at most 900 kB before compression

# Whichever bit a mark starts at, it fills the five bytes after its first.
_PROBES = [
    (mark, shift, (mark << (8 - shift)).to_bytes(MARK_SPAN)[1:6])
    for mark in (BLOCK_MARK, END_MARK)
    for shift in range(8)
]


def decompress_range(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """Yield the content of each block that starts in the bytes from `start` up to `end`."""
    file.seek(start)
    offset, data, produced = start, b"", 0
    while offset < end:
        more = file.read(limits.BLOCK_BYTES)
        data += more
        marks = _find_marks(data)
        for index, (bit, mark) in enumerate(marks):
            position = offset + bit // 8
            if position >= end:
                return
            if mark == BLOCK_MARK and index + 1 < len(marks):
                content = _decompress_block(data, bit, marks[index + 1][0], position)
                produced += len(content)
                check_expansion(produced, position - start)
                yield content
        unfinished = bool(marks) and marks[-1][1] == BLOCK_MARK
        done = marks[-1][0] // 8 if unfinished else max(len(data) - MARK_SPAN + 1, 0)
        offset, data = offset + done, data[done:]
        if unfinished and (not more or len(data) > LONGEST_BLOCK):
            raise HarvestError(f"the bzip2 data is cut short at byte {offset}; download or copy the file again")
        if not more:
            return


def _find_marks(data: bytes) -> list[tuple[int, int]]:
    """The bit position and value of every mark, in order."""
    found = []
    for mark, shift, middle in _PROBES:
        at = data.find(middle, 1)
        while 0 < at <= len(data) - MARK_SPAN + 1:
            bit = (at - 1) * 8 + shift
            if _bits(data, bit, bit + MARK_BITS) == mark:
                found.append((bit, mark))
            at = data.find(middle, at + 1)
    return sorted(found)


def _bits(data: bytes, first: int, last: int) -> int:
    value = int.from_bytes(data[first // 8 : (last + 7) // 8]) >> (-last % 8)
    return value & ((1 << (last - first)) - 1)


def _decompress_block(data: bytes, first: int, last: int, position: int) -> bytes:
    checksum = _bits(data, first + MARK_BITS, first + MARK_BITS + CHECKSUM_BITS)  # also that of a one-block stream
    trailer_bits = MARK_BITS + CHECKSUM_BITS
    stream = _bits(data, first, last) << trailer_bits | END_MARK << CHECKSUM_BITS | checksum
    length = last - first + trailer_bits
    try:
        return bz2.decompress(b"BZh9" + (stream << (-length % 8)).to_bytes((length + 7) // 8))
    except (OSError, ValueError) as error:
        raise HarvestError(f"the bzip2 data is corrupt at byte {position}") from error
