"""Look for a word in every file, inside its compression too."""

import io
import zipfile

import pyarrow.parquet as pq

from harvest.kb.arrays import MARK, Arrays
from harvest.kb.blocks import Blocks


def readable(raw: bytes) -> bytes:
    if raw.startswith(b"PAR1"):
        return raw + repr(pq.ParquetFile(io.BytesIO(raw)).read().to_pylist()).encode()
    if raw.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(raw))
        return b"".join(map(archive.read, archive.namelist()))
    return raw


def _content(file) -> bytes:
    raw = file.read_bytes()
    if raw.endswith(MARK):
        arrays = Arrays(file)
        tables = [Blocks(arrays, table) for table in arrays.about] if file.suffix == ".rows" else []
        return raw + repr([table.cells(row) for table in tables for row in range(table.rows)]).encode()
    return readable(raw)


def files_with(folder, word):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return [str(file.relative_to(folder)) for file in files if word.lower().encode() in _content(file).lower()]
