"""The user's own vocabulary: a term on each line, perhaps with its class and the name under which it is stored."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from harvest.errors import HarvestError

FORMAT = "1"
TERMS = pa.schema([(name, pa.string()) for name in ("term", "class", "same_as")], {"format": FORMAT})
LONGEST_TERM = 200  # characters
MAX_BYTES = 512 << 20


def _columns(path: Path, content: bytes) -> dict[str, pa.Array]:
    """A file with a header is a table. In any other, a comma is part of the term, as in "1,3-butadiene"."""
    text = content.decode("utf-8-sig")
    header = text.partition("\n")[0].lower()
    for delimiter in "\t,;":
        names = [name.strip(' "\r') for name in header.split(delimiter)]
        if "term" in names:
            reading = pyarrow.csv.ReadOptions(column_names=names, skip_rows=1)
            types = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
            table = pyarrow.csv.read_csv(pa.py_buffer(content), reading, pyarrow.csv.ParseOptions(delimiter), types)
            return {name: table[name].combine_chunks() for name in TERMS.names if name in names}
    if "\t" in text or (path.suffix.lower() == ".csv" and "," in header):
        raise HarvestError(f"{path} has several columns, so it needs a header that names them: term, class, same_as.")
    return {"term": pa.array(text.splitlines(), pa.string())}


def _tidy(column: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def read_terms(path: Path) -> pa.Table:
    """The file's TERMS. A class is spelt as patterns ask for it: in lower case, with underscores for spaces."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise HarvestError(f"{path} is over the limit of {MAX_BYTES >> 20} MB for a file of terms.")
        columns = {name: _tidy(column) for name, column in _columns(path, path.read_bytes()).items()}
    except OSError as error:
        raise HarvestError(f"{path}: cannot read the terms: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HarvestError(f'{path}:{line}: the file is not in UTF-8; save it as "CSV UTF-8".') from error
    except pa.ArrowInvalid as error:
        raise HarvestError(f"{path}: {error}. Put quotes round a term that holds the separator.") from error
    terms = columns["term"]
    if (row := pc.index(pc.greater(pc.utf8_length(terms), LONGEST_TERM), True).as_py()) >= 0:
        raise HarvestError(f"{path}: a term has at most {LONGEST_TERM} characters: {terms[row].as_py()[:60]}...")
    if terms.null_count == len(terms):
        raise HarvestError(f"{path} holds no terms. Write one on each line.")
    classes, same = (columns.get(name, pa.nulls(len(terms), pa.string())) for name in ("class", "same_as"))
    classes = pc.replace_substring_regex(pc.utf8_lower(classes), r"[^\pL\pN]+", "_")
    return pa.table([terms, classes, same], schema=TERMS).filter(pc.is_valid(terms))


def write_terms(terms: pa.Table) -> bytes:
    """The form in which a knowledge base keeps the terms, and in which they travel to workers."""
    sink = pa.BufferOutputStream()
    pq.write_table(terms, sink, compression="zstd")
    return bytes(sink.getvalue())


def read_terms_bytes(content: bytes) -> pa.Table:
    terms = pq.read_table(pa.BufferReader(content))
    if (version := terms.schema.metadata[b"format"].decode()) != FORMAT:
        raise HarvestError(f"The stored terms have format {version}, and this release reads {FORMAT}; upgrade Harvest.")
    return terms
