"""From Arrow tables to compressed blocks of lines and back, a column at a time."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import zstandard
from pyarrow import csv

from harvest.facts.columns import bytes_of, each_distinct, filled, lean, whole
from harvest.kb.arrays import write_arrays
from harvest.kb.blocks import ESCAPE, FIELD, Blocks, escaped, unescaped
from harvest.kb.places import Place
from harvest.kb.rows import LEAN

BLOCK_ROWS = {"sentences": 8, "documents": 8}  # about 1.5 kB: larger blocks are hardly smaller, and slower to read
USUAL_BLOCK_ROWS, LEVEL = 16, 3
# Small blocks compress well only with a dictionary, which is trained on the first rows.
TRAINING_BYTES, SAMPLES, LARGEST_DICTIONARY, SMALLEST_DICTIONARY, TEXT_PER_DICTIONARY = 8 << 20, 600, 110_000, 2000, 40
IN_MEMORY = 64 << 20


def _cells(column: pa.ChunkedArray) -> pa.Array:
    texts = whole(column)
    if not pa.types.is_string(texts.type):
        return texts.cast(pa.int8() if pa.types.is_boolean(texts.type) else texts.type).cast(pa.string())
    if bytes_of(texts)[0].min(initial=32) < 32:
        return each_distinct(texts, escaped, pa.string())
    return texts


class Packer:
    """Takes the rows of one table, in as many pieces as they come."""

    def __init__(self, table: str) -> None:
        self.table, self.rows = table, 0
        self._columns: list[str] = []
        self._block_rows = BLOCK_ROWS.get(table, USUAL_BLOCK_ROWS)
        self._waiting = pa.array([], pa.string())
        self._dictionary: bytes | None = None
        self._sizes = [np.zeros(1, np.int64)]
        self._spool = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (`_content` closes it)

    def add(self, rows: pa.Table) -> "Packer":
        *cells, last = map(_cells, (lean(rows) if self.table in LEAN else rows).columns)
        ended = pc.binary_join_element_wise(last, "\n", "", null_handling="replace")
        lines = pc.binary_join_element_wise(*cells, ended, FIELD, null_handling="replace")
        self._waiting = pa.concat_arrays([self._waiting, lines]) if len(self._waiting) else lines
        self._columns, self.rows = rows.column_names, self.rows + len(rows)
        if self._dictionary is not None or self._waiting.nbytes > TRAINING_BYTES:
            self._compress(len(self._waiting) - len(self._waiting) % self._block_rows)
        return self

    def _compress(self, count: int) -> None:
        content, offsets = bytes_of(self._waiting)
        view, bounds = content.data, [*offsets[: count : self._block_rows].tolist(), int(offsets[count])]
        blocks = [view[start:end] for start, end in zip(bounds, bounds[1:], strict=False)]  # noqa: RUF007
        if self._dictionary is None:
            self._dictionary = _dictionary(blocks, len(content))
        dictionary = zstandard.ZstdCompressionDict(self._dictionary)
        compressor = zstandard.ZstdCompressor(LEVEL, dictionary, write_checksum=True, write_dict_id=False)
        frames = list(map(compressor.compress, blocks))
        self._sizes.append(np.fromiter(map(len, frames), np.int64, len(frames)))
        self._spool.write(b"".join(frames))
        self._waiting = self._waiting[count:]

    def _content(self) -> Iterator[bytes]:
        with self._spool as spool:
            spool.seek(0)
            yield from iter(lambda: spool.read(8 << 20), b"")

    def finish(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its arrays, and what a reader must know of them."""
        self._compress(len(self._waiting))
        starts = np.cumsum(np.concatenate(self._sizes))
        arrays = {"blocks": self._content(), "starts": starts, "dictionary": [self._dictionary or b""]}
        about = {"rows": self.rows, "block_rows": self._block_rows, "columns": self._columns}
        return {f"{self.table}.{name}": array for name, array in arrays.items()}, about


def _dictionary(blocks: Sequence[memoryview], size: int) -> bytes:
    if (wanted := min(size // TEXT_PER_DICTIONARY, LARGEST_DICTIONARY)) < SMALLEST_DICTIONARY:
        return b""
    samples: Any = [bytes(block) for block in blocks[:: max(len(blocks) // SAMPLES, 1)]]
    try:
        return zstandard.train_dictionary(wanted, samples, k=200, d=8, f=17, accel=10, level=LEVEL).as_bytes()
    except zstandard.ZstdError:  # a few very long rows are too few samples
        return b""


def write_packed(target: Place, packers: Sequence[Packer]) -> None:
    finished = {packer.table: packer.finish() for packer in packers}
    arrays = {name: array for own, _ in finished.values() for name, array in own.items()}
    write_arrays(target, arrays, {table: about for table, (_, about) in finished.items()})


def write_tables(target: Place, tables: Mapping[str, pa.Table]) -> None:
    write_packed(target, [Packer(name).add(rows) for name, rows in tables.items()])


def unpack(blocks: Blocks, types: Mapping[str, pa.DataType], rows: np.ndarray | None = None) -> pa.Table:
    """These columns of these rows, or of all. An empty cell is null."""
    if not (blocks.rows if rows is None else len(rows)):
        return pa.schema(types).empty_table()
    size = blocks.block_rows
    if rows is None:
        text = blocks.text()
    else:
        numbers, places = np.unique(rows // size, return_inverse=True)
        text = blocks.text(numbers.tolist())
    table = csv.read_csv(
        pa.BufferReader(b"\n" + text),  # a first row could otherwise lose a byte order mark
        csv.ReadOptions(use_threads=False, column_names=blocks.columns, block_size=len(text) + 2),
        csv.ParseOptions(delimiter=FIELD, quote_char=False),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=types,
            include_columns=list(types),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    if ESCAPE.encode() in text:
        plain = (each_distinct(c, unescaped, c.type) if pa.types.is_string(c.type) else c for c in table.columns)
        table = pa.table(list(plain), table.column_names)
    table = table if rows is None else table.take(places * size + rows % size)
    return filled(table) if blocks.table in LEAN else table
