"""CSV and TSV with a header. The delimiter is whichever one reveals a text column."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from harvest.corpus import limits
from harvest.corpus.documents import Document
from harvest.corpus.fields import NoTextField, has_sentences
from harvest.corpus.source import TOO_LARGE, Source, suffix_of
from harvest.corpus.tables import HEADER_WITHIN, Table, find_header
from harvest.errors import HarvestError

MISSHAPEN = "row that does not fit the header"
NO_DELIMITER = "\x1f"  # in a table of one column, commas are text


def read(source: Source) -> Iterator[Document]:
    csv.field_size_limit(limits.RECORD_BYTES)
    delimiter, header_line, header = _find_header(source)
    table, width = Table(source, header), len(header)
    read_any = skipped_any = False
    rows = _rows(source, delimiter if width > 1 else NO_DELIMITER, header_line)
    for row, (line, cells) in enumerate(rows, header_line + 1):
        if not any(cells) or cells == header:
            continue
        if len(cells) <= table.text_column or any(cells[width:]):
            source.skip(MISSHAPEN, line)
            skipped_any = True
            continue
        read_any = True
        yield table.document(cells, f"{source.name}:{line}", f"row {row}")
    if skipped_any and not read_any:
        raise HarvestError(f"no row fits its header of {width} columns; put quotes around cells with {delimiter!r}")


def _find_header(source: Source) -> tuple[str, int, list[str]]:
    """The delimiter, and the line number and cells of the header."""
    tabs_first = source.options.format == "tsv" or suffix_of(source.path) in (".tsv", ".tab")
    lines = [line.decode("utf-8", "replace") for line in source.head.splitlines()[:HEADER_WITHIN]]
    candidates = [
        ((delimiter, number), next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        for number, line in enumerate(lines, 1)
        for delimiter in ("\t,;|" if tabs_first else ",\t;|")
    ]
    if not (header := find_header(candidates, source.options.text_field)):
        first = next((cells for _, cells in candidates if len(cells) > 1), lines[:1])
        raise NoTextField(first, source.options.text_field, has_sentences(source.head))
    return *header[0], header[1]


def _rows(source: Source, delimiter: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """The rows after the header. Where quoting breaks the rules, as is usual in TSV, quotes are ordinary text."""
    lines = islice(_lines(source), header_line, None)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(lines, None)) is not None:
            size = size + len(line) if taken else 0
            taken.append(line)
            if size > limits.RECORD_BYTES:
                return
            yield line

    number = header_line + 1
    retried_to = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "end of data" in str(error) and (source.broken or not taken[-1].endswith(("\n", "\r"))):
                raise HarvestError(f"it is cut short inside the row at line {number}") from error
            # Each line is given back at most once, which keeps the time linear.
            literal = taken[:1] if number >= retried_to else taken[:]
            retried_to = max(retried_to, number + len(taken))
            again.extendleft(reversed(taken[len(literal) :]))
            taken.clear()
            for line in literal:
                yield number, [_unquote(cell) for cell in line.rstrip("\r\n").split(delimiter)]
                number += 1


def _unquote(cell: str) -> str:
    match = re.fullmatch(r'\s*"([^"]*)"\s*', cell)
    return match[1] if match else cell


def _lines(source: Source) -> Iterator[str]:
    ending = b"\n" if b"\n" in source.head or b"\r" not in source.head else b"\r"
    for _, data, whole in source.blocks(ending):
        if whole:
            yield from io.StringIO(source.decode(data), newline="")
        elif data.endswith(ending) or not data:
            source.skip(TOO_LARGE)
            yield "\n"
