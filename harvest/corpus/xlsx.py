"""Excel workbooks. Each row under a header is a document, on every visible sheet that has a text column."""

from collections.abc import Iterator
from itertools import chain, islice

from harvest.corpus.documents import Document
from harvest.corpus.fields import NoTextField, has_sentences
from harvest.corpus.packages import open_package
from harvest.corpus.source import Source
from harvest.corpus.tables import HEADER_WITHIN, Table, find_header
from harvest.corpus.xlsx_cells import Workbook

HIDDEN = "hidden sheet"
NO_COLUMN = "sheet without a text column"


def read(source: Source) -> Iterator[Document]:
    with open_package(source, "an XLSX file") as package:
        yield from _read_sheets(source, Workbook(package))


def _read_sheets(source: Source, book: Workbook) -> Iterator[Document]:
    passed_over: dict[str, list[list[str]]] = {}
    found = False
    for sheet in book.hidden:
        source.tally.skip(HIDDEN, f"{source.path}:{sheet}")
    for sheet in book.sheets:
        rows = book.rows(sheet)
        top = list(islice(rows, HEADER_WITHIN))
        if not (start := find_header(top, source.options.text_field)):
            passed_over[sheet] = [cells for _, cells in top]
            continue
        found, table = True, Table(source, start[1])
        for number, cells in chain(top, rows):
            if number > start[0] and cells != start[1]:
                yield table.document(cells, f"{source.name}:{sheet}:{number}", f"sheet {sheet}, row {number}")
    if not found and (all_rows := list(chain(*passed_over.values()))):
        header = next((cells for cells in all_rows if sum(map(bool, cells)) > 1), all_rows[0])
        prose = has_sentences("\n".join(chain(*all_rows)).encode())
        raise NoTextField(filter(None, header), source.options.text_field, prose)
    for sheet, top_cells in passed_over.items():
        source.tally.skip(NO_COLUMN, f"{source.path}:{sheet}", count=int(bool(top_cells)))
