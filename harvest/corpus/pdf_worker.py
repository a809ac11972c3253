"""The process that runs PDFium, so that a file on which it crashes, hangs or swells costs only that file.

It is run as a script, and so imports nothing of Harvest's. For each PDF pickled to its input, it pickles to its output
the title, then the runs of each page, then None. An exception in place of any of these ends that PDF.
A run is text of one size on one baseline with no wide gap: its left, right, baseline, size, text and table cell.
"""

import ctypes
import faulthandler
import math
import pickle
import re
import sys
from bisect import bisect_left
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

SECONDS_PER_PAGE = 30
MEMORY_BYTES = 3 << 30
WIDE_GAP = 0.9  # of the size of the type
LIFTED = 0.2
SPARSE = 0.65  # the mean width of a character, past which a line has gaps
DIRECTIONS = 24
THIN, SHORTEST_RULE, MOST_RULES = 2.5, 4, 2000  # in points; a page with more rules is a drawing
STRUCK = (0.12, 0.45)  # the height of a strike-through above the baseline

Box = tuple[float, float, float, float]
Cell = tuple[float, float] | None  # the top left corner of a ruled one
Run = tuple[float, float, float, float, str, Cell]

_LINE = re.compile("[^\\s][^\r\n\ufffe\x02]*+[\ufffe\x02]?")  # PDFium ends a hyphenated line with one of these two


def _rule_boxes(page: pypdfium2.PdfPage) -> Iterator[Box]:
    """The bounds of each path, and of the line that each strike-out annotation draws."""
    sides = [ctypes.c_float() for _ in range(4)]
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(drawn, *sides)
            yield sides[0].value, sides[1].value, sides[2].value, sides[3].value
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        note, quad = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_QUADPOINTSF()
        is_strike = pdfium.FPDFAnnot_GetSubtype(note) == pdfium.FPDF_ANNOT_STRIKEOUT
        for part in range(pdfium.FPDFAnnot_CountAttachmentPoints(note) * is_strike):
            pdfium.FPDFAnnot_GetAttachmentPoints(note, part, quad)
            xs, level = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
            yield min(xs), level, max(xs), level
        pdfium.FPDFPage_CloseAnnot(note)


class _Rules:
    """A page's straight lines, which strike text out and part the cells of tables. Each is a position and two ends."""

    def __init__(self, boxes: list[Box]) -> None:
        boxes = [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) < THIN]
        boxes = boxes if len(boxes) <= MOST_RULES else []
        self._level = sorted(((b + t) / 2, x, r) for x, b, r, t in boxes if r - x > SHORTEST_RULE)
        self._upright = sorted(((x + r) / 2, b, t) for x, b, r, t in boxes if t - b > SHORTEST_RULE)

    def strikes(self, base: float, size: float) -> list[tuple[float, float]]:
        low, high = (bisect_left(self._level, (base + share * size,)) for share in STRUCK)
        return [rule[1:] for rule in self._level[low:high]]

    def walls(self, base: float) -> list[float]:
        return [x for x, bottom, top in self._upright if bottom < base < top]

    def cell(self, left: float, base: float) -> Cell:
        walls = self.walls(base)
        if not 0 < (index := bisect_left(walls, left + 1)) < len(walls):
            return None
        start, end = walls[index - 1] + THIN, walls[index] - THIN
        above = self._level[bisect_left(self._level, (base,)) :]
        return next(((round(start), y) for y, first, last in above if first < start and end < last), None)


class _Page:
    """Asking for each character's box is slow, so that is done only in lines with a gap or with something raised."""

    def __init__(self, page: pypdfium2.PdfTextPage, drawn: Iterator[Box]) -> None:
        self._page = page.raw
        count = page.count_chars()
        self._text = page.get_text_range() if count else ""
        if len(self._text) != count:  # it left some out, so positions would not agree
            self._text = "".join(chr(min(pdfium.FPDFText_GetUnicode(page, i), 0x10FFFF) or 32) for i in range(count))
        samples = [line.start() for share in (1, 2, 3) if (line := _LINE.search(self._text, count * share // 4))]
        turns = [round(pdfium.FPDFText_GetCharAngle(page, at) / (math.pi / 2)) % 4 for at in samples]
        self._turns = max(turns, key=turns.count, default=0)
        self._matrix = pdfium.FS_MATRIX()
        directions = list(map(self._direction, samples))
        self._upright = max(directions, key=directions.count, default=0)
        self._sides = [ctypes.c_double() for _ in range(4)]
        self._rules = _Rules(list(map(self._turned, drawn)))

    def _box(self) -> Box:
        """The left, bottom, right and top that PDFium gave last."""
        left, bottom, right, top = self._sides
        return self._turned((left.value, bottom.value, right.value, top.value))

    def _turned(self, box: Box) -> Box:
        """On the page as it is held for reading."""
        for _ in range(self._turns):
            box = (-box[3], box[0], -box[1], box[2])
        return box

    def _baseline(self, at: int) -> float:
        x, y = self._sides[:2]
        pdfium.FPDFText_GetCharOrigin(self._page, at, x, y)
        return (y.value, x.value, -y.value, -x.value)[self._turns]

    def _direction(self, at: int) -> int:
        pdfium.FPDFText_GetMatrix(self._page, at, matrix := self._matrix)
        return round(math.atan2(matrix.b, matrix.a) / math.tau * DIRECTIONS) % DIRECTIONS

    def _size(self, at: int) -> float:
        pdfium.FPDFText_GetMatrix(self._page, at, matrix := self._matrix)
        return float(abs(pdfium.FPDFText_GetFontSize(self._page, at)) * math.hypot(matrix.c, matrix.d))

    def runs(self) -> Iterator[Run]:
        page, (left, bottom, right, top) = self._page, self._sides
        for line in _LINE.finditer(self._text):
            start, text = line.start(), line[0]
            middle = start + len(text[: len(text) // 2 + 1].rstrip()) - 1
            base, size, first, last = self._baseline(middle), self._size(middle), None, 0.0
            if (self._matrix.b or self._upright) and self._direction(middle) != self._upright:
                continue  # a watermark, or a stamp along the edge
            for index in range(pdfium.FPDFText_CountRects(page, start, len(text))):
                pdfium.FPDFText_GetRect(page, index, left, top, right, bottom)
                box = self._box()
                if first is None:
                    first = last = box[0]
                    size = _plausible(size, box)
                if not (-0.4 * size < box[1] - base < LIFTED * size and -size < box[0] - last < WIDE_GAP * size):
                    yield from self._character_runs(start, text)
                    break
                last = box[2]
            else:
                if first is None:
                    continue
                is_ruled = self._rules.strikes(base, size) or any(first < x < last for x in self._rules.walls(base))
                if is_ruled or last - first > SPARSE * size * len(text):
                    yield from self._character_runs(start, text)
                else:
                    yield first, last, base, size, text, self._rules.cell(first, base)

    def _character_runs(self, start: int, text: str) -> Iterator[Run]:
        """Without what is struck out. A run reaches across that, so that it leaves no gap in its line."""
        left, bottom, right, top = self._sides
        kept, walls = list(text), self._rules.walls(self._baseline(start))
        opening, run, previous, space = 0, None, 0, math.inf
        for at, character in enumerate(text):
            if character.isspace():
                continue
            base = self._baseline(start + at)
            pdfium.FPDFText_GetCharBox(self._page, start + at, left, right, bottom, top)
            box = self._box()
            if run:
                gap = box[0] - run[1]
                # In a justified line, all the spaces are wide.
                is_apart = gap >= WIDE_GAP * run[3] and (
                    gap > 2 * space or not self._drawn_at_once(previous, start + at)
                )
                space = gap if start + at > previous + 1 else space
                is_apart = is_apart or any(run[1] - 1 < x < box[0] + 1 for x in walls)
                if is_apart or gap <= -run[3] or abs(base - run[2]) > 0.1 * run[3]:
                    yield *run, _joined(kept[opening:at]), self._rules.cell(run[0], run[2])
                    opening, run, space = at, None, math.inf
            previous = start + at
            run = (run[0], box[2], *run[2:]) if run else (box[0], box[2], base, _plausible(self._size(start + at), box))
            if any(first < (box[0] + box[2]) / 2 < last for first, last in self._rules.strikes(base, run[3])):
                kept[at] = ""
        if run:
            yield *run, _joined(kept[opening:]), self._rules.cell(run[0], run[2])

    def _drawn_at_once(self, *places: int) -> bool:
        return len({bytes(pdfium.FPDFText_GetTextObject(self._page, at)) for at in places}) == 1


def _joined(characters: list[str]) -> str:
    return re.sub("  +", " ", "".join(characters))


def _plausible(size: float, box: Box) -> float:
    """Bitmap fonts declare a size that has nothing to do with their glyphs."""
    return size if size > 0.3 * (box[3] - box[1]) else box[3] - box[1]


def _messages(content: bytes) -> Iterator[str | list[Run] | Exception | None]:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            yield pdf.get_metadata_value("Title")
            for page in pdf:
                text_page = page.get_textpage()
                runs = list(_Page(text_page, _rule_boxes(page)).runs())
                page.close()
                yield runs
        yield None
    except Exception as error:
        yield ValueError(str(error))


def main() -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    while True:
        try:
            content = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        faulthandler.dump_traceback_later(SECONDS_PER_PAGE, exit=True)
        for message in _messages(content):
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(message, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            faulthandler.dump_traceback_later(SECONDS_PER_PAGE, exit=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
