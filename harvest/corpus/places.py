"""Where in its file a person would look for a sentence: "page 3", or "member staff.xlsx, sheet Staff, row 12".

Most documents have one place. A PDF has one for each page but stays one text, since sentences and pronouns run over
page breaks. Its place is then a line "OFFSET<tab>PLACE" for each page, with offsets in characters of the text.
"""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

OPENING = 200  # characters by which a sentence is found


def several(starts: Iterable[tuple[int, str]]) -> str:
    """The place of a text in which each of these places starts at its offset."""
    return "\n".join(f"{offset}\t{place}" for offset, place in starts)


def _starts(place: str) -> list[tuple[int, str]]:
    lines = (line.partition("\t") for line in place.split("\n"))
    return [(int(offset), name) for offset, tab, name in lines if tab and offset.isdecimal()]


def inside(outer: str, place: str | None) -> str:
    """A place within the outer one, such as a page of an archive's member."""
    outer = " ".join(outer.split())
    if place and (starts := _starts(place)):
        return several((offset, f"{outer}, {name}") for offset, name in starts)
    return f"{outer}, {place}" if place else outer


def places_of(documents: pa.RecordBatch, rows: np.ndarray, sentences: pa.Array) -> pa.Array:
    """The place at which each sentence starts, given the row of the documents that it is from."""
    column = documents["place"]
    paged = pc.match_substring(column, "\t").fill_null(False)
    if not paged.true_count:
        return column.take(rows)
    places = pc.if_else(paged, None, column).take(rows).to_pylist()
    for row in np.intersect1d(np.flatnonzero(paged), rows):
        text, starts = documents["text"][row].as_py(), _starts(column[row].as_py())
        at = 0
        for index in np.flatnonzero(rows == row) if starts else ():
            opening = sentences[index].as_py()[:OPENING]
            at = found if (found := text.find(opening, at)) >= 0 else max(text.find(opening), 0)
            places[index] = starts[max(bisect_right(starts, at, key=lambda start: start[0]) - 1, 0)][1]
    return pa.array(places, pa.string())
