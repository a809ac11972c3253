"""A seed file of any format as numbered rows of cells."""

import csv
import datetime
import io
import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from harvest.errors import HarvestError

ALTERNATIVE = "|"
DELIMITERS = "\t;,|"
MAX_BYTES = 64 << 20
MAX_COLUMNS = 200

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u2060\ufeff"))
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: Path) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    reader = READERS.get(path.suffix.lower())
    if not reader:
        raise HarvestError(f"{path}: seeds must be in a file that ends in one of {', '.join(READERS)}")
    try:
        _check_size(path, path.stat().st_size)
        rows = reader(path)
    except OSError as error:
        raise HarvestError(f"{path}: cannot read the seeds: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HarvestError(f'{path}:{line}: the file is not in UTF-8; save it as "CSV UTF-8" or as .xlsx') from error
    return [row for row in rows if any(row.cells)]


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise HarvestError(f"{path}: over the limit of {MAX_BYTES >> 20} MB for a seed file; is it a corpus?")


def tidy_cell(text: str) -> str:
    """The text as a document's is read, so that it can be found in one."""
    from harvest.corpus.tidying import tidy  # answering reads no seeds, and need not wait for the readers' imports

    return " ".join(tidy(text.translate(_INVISIBLE)).split())


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ALTERNATIVE.join(map(_cell, value))
    if isinstance(value, datetime.date):
        value = value.isoformat()[:10]
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value).encode("utf-8", "replace").decode()
    return tidy_cell(text)


def _text(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig")


def _read_delimited(path: Path) -> list[Row]:
    text, delimiters = _text(path), DELIMITERS
    if hint := _DELIMITER_HINT.match(text):
        text, delimiters = text[hint.end() :], hint[1]
    readings = [_split(text, delimiter) for delimiter in delimiters]
    # A bar also separates alternative answers, so it is the delimiter only when nothing else will do.
    scores = [
        _regularity(rows) / (2 if mark == ALTERNATIVE else 1)
        for mark, (rows, _) in zip(delimiters, readings, strict=True)
    ]
    rows, broken_line = readings[scores.index(max(scores))]
    if broken_line:
        raise HarvestError(f"{path}:{broken_line}: a quotation mark is not closed, so the rows after it run together")
    return rows


def _split(text: str, delimiter: str) -> tuple[list[Row], int | None]:
    """The rows, and the line of the first one that swallows others."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line, broken_line = 1, None
    try:
        for cells in reader:
            if any(delimiter in rest for cell in cells for rest in cell.splitlines()[1:]):
                broken_line = broken_line or line
            rows.append(Row(line, [_cell(cell) for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        broken_line = broken_line or line
    return rows, broken_line


def _regularity(rows: list[Row]) -> int:
    """How many rows have the commonest number of cells, not counting rows of one."""
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _read_workbook(path: Path) -> list[Row]:
    import zipfile

    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheets = {
                sheet.title: _sheet_rows(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"
            }
    except (HarvestError, FileNotFoundError):
        raise
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML parsers raise
        raise HarvestError(f"{path}: not a readable .xlsx workbook ({error})") from error
    tables = [name for name, rows in sheets.items() if any(sum(map(bool, row.cells)) > 1 for row in rows)]
    if len(tables) > 1:
        named = [name for name in tables if name.lower() in ("seeds", path.stem.lower())]
        if len(named) != 1:
            raise HarvestError(f"{path}: several sheets hold tables ({', '.join(tables)}); name one of them Seeds")
        tables = named
    return sheets[tables[0]] if tables else []


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # one formatted cell far away would otherwise pad the sheet to billions of cells
    rows = sheet.iter_rows(values_only=True)
    return [Row(line, list(map(_cell, row[:MAX_COLUMNS]))) for line, row in enumerate(rows, 1) if row]


def _read_json(path: Path) -> list[Row]:
    """JSON Lines, or one array. The records' keys become a header row."""
    text = _text(path)
    records: list[tuple[int, Any]] = []
    decoder, position, line = json.JSONDecoder(), 0, 1
    between = re.compile(r"[\s,\]]*")
    start = re.compile(r"\s*(?:\[(?=\s*[\[{]))?\s*").match(text)
    while start and start.end() < len(text):
        line += text.count("\n", position, start.end())
        position = start.end()
        try:
            record, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise HarvestError(
                f"{path}:{line}: not valid JSON ({getattr(error, 'msg', 'too large or deep')})"
            ) from error
        values = record.values() if isinstance(record, dict) else record if isinstance(record, list) else [{}]
        if any(
            isinstance(item, dict | list)
            for value in values
            for item in (value if isinstance(value, list) else [value])
        ):
            raise HarvestError(f'{path}:{line}: expected a flat record such as {{"question": "...", "answer": "..."}}')
        records.append((line, record))
        start = between.match(text, end)
    keys = list(dict.fromkeys(key for _, record in records if isinstance(record, dict) for key in record))
    if len(keys) > MAX_COLUMNS:
        raise HarvestError(f"{path}: over {MAX_COLUMNS} different keys; each record needs a question and an answer")
    rows = [Row(1, list(map(_cell, keys)))]
    for line, record in records:
        rows.append(Row(line, list(map(_cell, map(record.get, keys) if isinstance(record, dict) else record))))
    return rows


READERS: dict[str, Callable[[Path], list[Row]]] = {
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".txt": _read_delimited,
    ".xlsx": _read_workbook,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
}
