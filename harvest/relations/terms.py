"""The user's own vocabulary: a term on each line, perhaps with its class and the name under which it is stored."""

from itertools import product
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from harvest.errors import HarvestError
from harvest.relations.seed_file import HEADER_WITHIN
from harvest.relations.seed_tables import read_table, tidy_cell

FORMAT = "1"
TERMS = pa.schema([(name, pa.string()) for name in ("term", "class", "same_as")], {"format": FORMAT})
LONGEST_TERM = 200  # characters
MAX_BYTES = 512 << 20
_REMARKS = ("# ", "```")


def _lines(path: Path) -> list[str]:
    if path.suffix.lower() == ".xlsx":
        return ["\t".join(cell.replace('"', "") for cell in row.cells) for row in read_table(path)]
    lines = path.read_bytes().decode("utf-8-sig").splitlines()
    return [line for line in lines if line.strip() and not line.startswith(_REMARKS)]


def _columns(path: Path) -> dict[str, pa.Array]:
    """A file with a header is a table. In any other, a comma is part of the term, as in "1,3-butadiene"."""
    lines = _lines(path)
    for at, delimiter in product(range(min(HEADER_WITHIN, len(lines))), "\t,;"):
        names = [name.strip(' "*') for name in lines[at].lower().split(delimiter)]
        if "term" in names and (len(names) > 1 or (at == 0 and delimiter == ";")):
            table = pyarrow.csv.read_csv(
                pa.py_buffer("\n".join([*lines[at:], ""]).encode()),
                pyarrow.csv.ReadOptions(column_names=names, skip_rows=1),
                pyarrow.csv.ParseOptions(delimiter=delimiter),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
            return {name: table[name].combine_chunks() for name in TERMS.names if name in names}
    if any("\t" in line.strip() for line in lines) or (path.suffix.lower() == ".csv" and "," in "".join(lines[:1])):
        raise HarvestError(f"{path} has several columns, so it needs a header that names them: term, class, same_as.")
    return {"term": pa.array(lines, pa.string())}


def _tidy(column: pa.Array) -> pa.Array:
    is_odd = pc.match_substring_regex(column, r"[^ -~]|[<&*_]")
    tidied = pa.array(map(tidy_cell, column.filter(is_odd).to_pylist()), pa.string())
    trimmed = pc.utf8_trim_whitespace(pc.replace_with_mask(column, is_odd, tidied))
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def read_terms(path: Path) -> pa.Table:
    """The file's TERMS. A class is spelt as patterns ask for it: in lower case, with underscores for spaces."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise HarvestError(f"{path} is over the limit of {MAX_BYTES >> 20} MB for a file of terms.")
        columns = {name: _tidy(column) for name, column in _columns(path).items()}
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
    classes = pc.utf8_trim(classes, "_")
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
