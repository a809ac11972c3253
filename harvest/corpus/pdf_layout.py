"""A PDF page's runs of text as lines in reading order, without running heads, page numbers and footnote marks.

Most programs draw text in reading order, and that order is kept. Where it zigzags, the page is ordered by recursive
XY-cut (Nagy and Seth 1984), here with columns preferred to rows so that paragraph gaps that line up do not cut them.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from harvest.corpus.english import SENTENCE_END
from harvest.corpus.typography import raised

Cell = tuple[float, float] | None
Run = tuple[float, float, float, float, str, Cell]  # as `pdf_worker` gives it

GUTTER = 1.0  # of the size of the type, like the other distances
MARGIN_ROWS = 3
DEEPEST_CUT = 8
NEIGHBOURS = 50

_PAGE_NUMBER = re.compile(r"(?i)[-–— \[(]*(?:(?:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–— \])]*")
_CLAUSE = re.compile(r" (?:[a-z]{4}|(?:is|was|are|has|had)\b)")
_NOTE_NUMBER = re.compile(r"\d{1,3}(?=[A-Z][a-z])")
_NUMBERS = re.compile(r"\d+")


@dataclass(slots=True)
class Line:
    left: float
    right: float
    base: float
    size: float
    text: str
    page: int
    cell: Cell  # of a ruled table
    is_aside: bool = False  # alone in a margin, so never part of a paragraph
    leading: float = 0  # the usual distance between lines on its page

    def is_sized_like(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.07 * self.size

    def is_below(self, other: "Line") -> bool:
        return self.base < other.base and self.left < other.right + 2 * self.size and other.left < self.right

    def follows(self, other: "Line") -> bool:
        """Whether a reader might come to this line next: down a column, atop the next one, or in another cell."""
        is_next_column = self.left > other.right and self.base > other.base + other.size
        return self.is_below(other) or is_next_column or self.cell != other.cell


def lines_of(runs: Sequence[Run], page: int) -> list[Line]:
    """Join the runs that follow one another on a line."""
    lines: list[Line] = []
    line, is_split = None, False
    for left, right, base, size, text, cell in runs:
        is_level = line and line.cell == cell and abs(base - line.base) < 0.7 * (larger := max(size, line.size))
        if line and is_level and left > line.right - larger:
            if left - line.right < GUTTER * larger:
                _extend(line, Line(left, right, base, size, text, page, cell))
                continue
            is_split = True
        lines.append(line := Line(left, right, base, size, text, page, cell))
    lines = _close_gaps(lines) if is_split else lines
    marks = {run[4].strip() for run in runs}
    for line in lines:
        number = _NOTE_NUMBER.match(line.text)  # a footnote's, if its mark stands alone on the page
        line.text = line.text[number.end() if number and number[0] in marks else 0 :].strip()
    return [line for line in lines if line.text]


def _extend(line: Line, run: Line) -> None:
    rise, is_apart = run.base - line.base, run.left - line.right > 0.25 * max(line.size, run.size)
    if rise > 0.15 * line.size and run.size < 1.05 * line.size and len(line.text) > 1:
        run.text = raised(line.text, run.text)
    elif len(run.text) > len(line.text):  # it began with a note's number or a large initial
        line.text = raised("", line.text) if -rise > 0.15 * run.size else line.text
        line.base, line.size = run.base, run.size
    is_spaced = line.text.endswith(" ")
    if is_spaced and run.text[:1] in ",.;:)":
        line.text = line.text.rstrip()
    line.text += " " * (is_apart and not is_spaced and run.text[:1].isalnum()) + run.text
    line.right = run.right


def _close_gaps(lines: list[Line]) -> list[Line]:
    """A wide gap is only a stretched space if a neighbouring line runs across it and none starts where it ends."""
    by_level = sorted(lines, key=lambda line: line.base)
    bases, joined = [line.base for line in by_level], lines[:1]
    for line in lines[1:]:
        last, reach = joined[-1], 1.8 * line.size
        if abs(line.base - last.base) < 0.3 * line.size and line.left > last.right and line.cell == last.cell:
            first = bisect_left(bases, line.base - reach)
            near = [n for n in by_level[first : first + NEIGHBOURS] if 0.3 * reach < abs(n.base - line.base) < reach]
            is_crossed = any(n.left < last.right and line.left < n.right and n.is_sized_like(line) for n in near)
            if is_crossed and not any(last.right < n.left < line.left + reach for n in near):
                last.text, last.right = f"{last.text.rstrip()} {line.text}", line.right
                continue
        joined.append(line)
    return joined


class Margins:
    """What stands at the top and bottom of a document's pages."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[str, int]] = Counter()

    def note(self, lines: Sequence[Line]) -> None:
        rows = _rows(lines)
        self._seen.update({_key(line) for row in rows[:MARGIN_ROWS] + rows[-MARGIN_ROWS:] for line in row})

    def body(self, lines: Sequence[Line]) -> list[Line]:
        """The page's lines in reading order. `note` must have seen this page and its neighbours."""
        size = sorted(line.size for line in lines)[(len(lines) - 1) // 2]
        leading = _leading(lines, size)
        width = sorted(line.right - line.left for line in lines)[len(lines) * 2 // 3]
        rows = _rows(lines)
        heads = {id(line) for edge in (rows, rows[::-1]) for line in self._heads(edge, leading, width)}
        body = [line for line in lines if id(line) not in heads]
        for line in body:
            line.leading = leading
        if body and all(line.is_aside for line in body):
            max(body, key=lambda line: (bool(SENTENCE_END.search(line.text)), len(line.text))).is_aside = False
        flowing = [line for line in body if not line.is_aside]
        if not all(b.follows(a) for a, b in pairwise(flowing)):
            flowing = _cut(flowing, DEEPEST_CUT)
        # A text's first line is taken for its subject, so only a title in larger type may stand there.
        titles = [line for line in rows[0] if line.is_aside and line.size > 1.1 * size]
        return titles + flowing + [line for line in body if line.is_aside and line not in titles]

    def _heads(self, rows: list[list[Line]], leading: float, width: float) -> Iterator[Line]:
        """The lines to drop from this edge inwards. One that is alone but does not repeat is only set aside."""
        gaps = [abs(outer[0].base - inner[0].base) for outer, inner in pairwise(rows[: MARGIN_ROWS + 1])]
        apart = max((index + 1 for index, gap in enumerate(gaps) if gap > 1.5 * leading), default=int(len(rows) == 1))
        is_top = rows[0][0].base > rows[-1][0].base
        for index, row in enumerate(rows[:MARGIN_ROWS]):
            is_margin = True
            for line in row:
                repeats, is_sentence = self._seen[_key(line)], bool(SENTENCE_END.search(line.text))
                is_short = line.right - line.left < 0.8 * width
                if _PAGE_NUMBER.fullmatch(line.text):
                    is_head = index < apart or repeats > 1 or len(line.text) < 4
                else:
                    is_head = repeats > 1 and (not is_sentence or (index < apart and (is_short or repeats > 2)))
                if is_head:
                    yield line
                else:
                    # A paragraph may end at the top of a page, and start at its foot.
                    may_be_body = is_sentence if is_top else not (is_sentence or is_short)
                    least = 1.5 if repeats > 1 or not may_be_body else 3.2 if is_top else 2.3
                    is_alone = index < len(gaps) and gaps[index] > least * leading
                    # Of only two rows, either may be the body.
                    is_label = repeats > 1 or not (is_sentence or _CLAUSE.search(line.text))
                    line.is_aside |= is_alone and (len(rows) > 2 or is_label) and not line.text[0].islower()
                    is_margin = False
            if not is_margin:
                return


def _leading(lines: Sequence[Line], size: float) -> float:
    """The usual distance between lines. On a page of few lines, a wide one counts only if it repeats."""
    steps = sorted(step for a, b in pairwise(lines) if (step := a.base - b.base) > 0.7 * b.size)
    usual = steps[(len(steps) - 1) // 3] if steps else math.inf
    repeats = sum(abs(step - usual) < 0.1 * size for step in steps) > 1
    return usual if usual <= (2.6 if repeats else 2.05) * size else 1.3 * size


def _key(line: Line) -> tuple[str, int]:
    return _NUMBERS.sub("0", line.text), round(line.base / 3)


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    """From the top of the page down."""
    rows: list[list[Line]] = []
    level = float("inf")
    for line in sorted(lines, key=lambda line: -line.base):
        if level - line.base > 0.5 * line.size:
            rows.append([])
            level = line.base
        rows[-1].append(line)
    return rows


def _spans(spans: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """The stretches that these cover."""
    merged: list[tuple[float, float]] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], right))
        else:
            merged.append((left, right))
    return merged


def _cut(lines: list[Line], depth: int) -> list[Line]:
    """Read down each column of each band. A band is a run of rows that leave a gutter open."""
    bands: list[list[Line]] = []
    covered: list[list[tuple[float, float]]] = []
    for row in _rows(lines):
        own = [(line.left, line.right) for line in row]
        if bands and len(both := _spans(covered[-1] + own)) > 1:
            bands[-1] += row
            covered[-1] = both
        else:
            bands.append(sorted(row, key=lambda line: line.left))
            covered.append(_spans(own))
    ordered: list[Line] = []
    for band, spans in zip(bands, covered, strict=True):
        if len(spans) == 1 or not depth:
            ordered += band
            continue
        ends = [right for _, right in spans]
        columns: list[list[Line]] = [[] for _ in spans]
        for line in band:
            columns[min(bisect_left(ends, line.left), len(ends) - 1)].append(line)
        ordered += [line for column in columns for line in _cut(column, depth - 1)]
    return ordered
