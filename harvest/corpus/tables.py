"""Making documents of the rows of a table with a header, be it CSV or a workbook's sheet."""

from collections.abc import Sequence
from typing import TypeVar

from harvest.corpus.documents import Document, digest_of
from harvest.corpus.fields import choose_fields, choose_kept, kept_json
from harvest.corpus.source import Source

HEADER_WITHIN = 20  # rows; spreadsheets often have a title above the table
ROLES = ("id", "text", "title", "url", "date")

T = TypeVar("T")


def find_header(candidates: Sequence[tuple[T, list[str]]], text_field: str | None) -> tuple[T, list[str]] | None:
    """The first of these rows that names a text column."""
    headers = [row for row in candidates if "text" in choose_fields([(name,) for name in row[1]], text_field)]
    # A title such as "Articles" or "Text" is not the header if a wider row follows that could be.
    return next((row for row in headers if sum(map(bool, row[1])) > 1), headers[0] if headers else None)


class Table:
    def __init__(self, source: Source, header: list[str]) -> None:
        paths: list[tuple[str, ...]] = [(name,) for name in header]
        layout = choose_fields(paths, source.options.text_field)
        source.note_fields(paths, layout)
        self.width = len(header)
        self._columns = [paths.index(layout[role]) if role in layout else self.width for role in ROLES]
        self._kept = {name: paths.index(path) for name, path in choose_kept(paths, source.options).items()}
        self.text_column = self._columns[1]

    def document(self, cells: list[str], default_id: str, place: str) -> Document:
        cells = cells[: self.width] + [""] * max(self.width + 1 - len(cells), 1)
        id_, text, title, url, date = [cells[column].strip() for column in self._columns]
        kept = kept_json({name: cells[column].strip() for name, column in self._kept.items()}) if self._kept else None
        digest = None if id_ else digest_of(text)
        return Document(id_ or default_id, text, title or None, url or None, date or None, None, place, kept, digest)
