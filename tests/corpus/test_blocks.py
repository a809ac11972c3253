import bz2
import io
import random
from itertools import pairwise

import pytest

from harvest.corpus import limits
from harvest.corpus.blocks import cut_blocks
from harvest.corpus.bzip2_blocks import decompress_range
from harvest.errors import HarvestError


def cuts(generator, size, count):
    return list(pairwise([0, *sorted(generator.sample(range(1, size), min(count, max(size - 1, 0)))), size]))


@pytest.mark.parametrize("separator", [b"\n", b"\n\n", b"</p>"])
def test_ranges_yield_each_byte_once_and_never_cut_a_record(monkeypatch, separator):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 8)
    monkeypatch.setattr(limits, "RECORD_BYTES", 20)
    generator = random.Random(0)

    def chunked(data):
        return [data[start:end] for start, end in cuts(generator, len(data), len(data) // 3)]

    for _ in range(500):
        data = b"".join(generator.choices([b"a", b"</", b"b" * 9, separator, separator[:1]], k=30))
        blocks = [
            block
            for start, end in cuts(generator, len(data), generator.randrange(8))
            for block in cut_blocks(chunked(data[start:end]), chunked(data[end:]), start, separator)
        ]
        assert b"".join(block.data for block in blocks) == data
        assert all(data.startswith(block.data, block.offset) for block in blocks)
        assert all(data.endswith(separator, 0, offset + len(part)) for offset, part, whole in blocks[:-1] if whole)


@pytest.fixture(scope="module")
def content():
    return random.Random(0).randbytes(400_000).hex().encode()


@pytest.mark.parametrize("streams", [1, 5])
def test_bzip2_ranges_yield_each_block_once(monkeypatch, content, streams):
    generator = random.Random(streams)
    stored = b"".join(bz2.compress(content[a:b], 1) for a, b in cuts(generator, len(content), streams - 1))
    marks = [at + shift for at in range(len(stored)) if stored.startswith(b"1AY&SY", at) for shift in (0, 1, 5)]
    for ranges in (cuts(generator, len(stored), 30), list(pairwise([0, *marks, len(stored)]))):
        monkeypatch.setattr(limits, "BLOCK_BYTES", generator.randrange(10_000, 90_000))
        assert b"".join(b"".join(decompress_range(io.BytesIO(stored), *each)) for each in ranges) == content


@pytest.mark.parametrize(
    ("damage", "cause"), [(lambda data: data[:-500], "cut short"), (lambda data: data[:-500] + data[-499:], "corrupt")]
)
def test_a_damaged_bzip2_block_is_an_error(content, damage, cause):
    stored = damage(bz2.compress(content[:250_000], 1))
    with pytest.raises(HarvestError, match=cause):
        list(decompress_range(io.BytesIO(stored), 1, len(stored)))
