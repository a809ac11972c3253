"""Choose an export's rows and format, and write it."""

from pathlib import Path

from harvest.errors import HarvestError
from harvest.exports import graphs, tabular
from harvest.exports.choices import FORMATS, WHATS
from harvest.exports.rows import Rows, fact_rows, stored_rows
from harvest.exports.selection import Selection
from harvest.exports.streams import Stream, zip_stream
from harvest.exports.table import table_rows
from harvest.kb.places import writing

_TABULAR = {"jsonl": tabular.jsonl, "csv": tabular.csv, "parquet": tabular.parquet}
_GRAPHS = {
    "nt": graphs.ntriples,
    "graphml": graphs.graphml,
    "neo4j": lambda selection: zip_stream(graphs.neo4j(selection)),
}


def rows_of(selection: Selection, what: str) -> Rows:
    if what not in WHATS:
        raise HarvestError(f"Cannot export {what!r}. Choose from {', '.join(WHATS)}.")
    if what == "table":
        return table_rows(selection)
    return fact_rows(selection) if what == "facts" else stored_rows(selection, what)


def stream_of(selection: Selection, what: str, format: str) -> Stream:
    """The arguments are checked at once. Neo4j's two files come as a zip archive."""
    if format in _TABULAR:
        return _TABULAR[format](rows_of(selection, what))
    if format not in _GRAPHS:
        raise HarvestError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if what != "facts":
        raise HarvestError(f"The {format} format holds the graph of facts. For {what}, use {', '.join(_TABULAR)}.")
    return _GRAPHS[format](selection)


def _write(stream: Stream, path: Path) -> None:
    """A regular file appears only once it is whole."""
    is_special = path.exists() and not path.is_file()
    with path.open("wb") if is_special else writing(path.resolve()) as out:
        out.writelines(stream)


def write_export(selection: Selection, out: Path, what: str = "facts", format: str | None = None) -> None:
    """The format defaults to the file's suffix, or JSON Lines. For Neo4j, `out` is a folder unless it ends in .zip."""
    suffix = out.suffix[1:].lower()
    format = format or (suffix if suffix in FORMATS else "jsonl")
    stream = stream_of(selection, what, format)
    if format == "neo4j" and suffix != "zip":
        out.mkdir(parents=True, exist_ok=True)
        for name, part in graphs.neo4j(selection).items():
            _write(part, out / name)
    else:
        _write(stream, out)
