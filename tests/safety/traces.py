"""Look for a word in every file, inside its compression too."""

import pyarrow.parquet as pq

from harvest.kb.arrays import MARK, Arrays
from harvest.kb.blocks import Blocks


def _content(file) -> bytes:
    raw = file.read_bytes()
    if raw.startswith(b"PAR1"):
        return raw + repr(pq.ParquetFile(file).read().to_pylist()).encode()
    if raw.endswith(MARK):
        arrays = Arrays(file)
        tables = [Blocks(arrays, table) for table in arrays.about] if file.suffix == ".rows" else []
        return raw + repr([table.cells(row) for table in tables for row in range(table.rows)]).encode()
    return raw


def files_with(folder, word):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return [str(file.relative_to(folder)) for file in files if word.lower().encode() in _content(file).lower()]
