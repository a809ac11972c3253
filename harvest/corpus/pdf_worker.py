"""The process that runs PDFium, so that a file on which it crashes, hangs or swells costs only that file.

It is run as a script, and so imports nothing of Harvest's. For each PDF pickled to its input, it pickles to its output
the title, then the runs of each page, then None. An exception in place of any of these ends that PDF.
A run is text of one size on one baseline with no wide gap: its left, right, baseline, size and text.
"""

import ctypes
import faulthandler
import math
import pickle
import re
import sys
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

SECONDS_PER_PAGE = 30
MEMORY_BYTES = 3 << 30
WIDE_GAP = 0.9  # of the size of the type
LIFTED = 0.2
SPARSE = 0.65  # the mean width of a character, past which a line has gaps
DIRECTIONS = 24

Run = tuple[float, float, float, float, str]

_LINE = re.compile("[^\\s][^\r\n\ufffe\x02]*+[\ufffe\x02]?")  # PDFium ends a hyphenated line with one of these two


class _Page:
    """Asking for each character's box is slow, so that is done only in lines with a gap or with something raised."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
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

    def _box(self) -> tuple[float, float, float, float]:
        """The left, bottom, right and top that PDFium gave last, on the page as it is held for reading."""
        left, bottom, right, top = self._sides
        box = (left.value, bottom.value, right.value, top.value)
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
                if first is not None and last - first > SPARSE * size * len(text):
                    yield from self._character_runs(start, text)
                elif first is not None:
                    yield first, last, base, size, text

    def _character_runs(self, start: int, text: str) -> Iterator[Run]:
        left, bottom, right, top = self._sides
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
                if is_apart or gap <= -run[3] or abs(base - run[2]) > 0.1 * run[3]:
                    yield *run, text[opening:at]
                    opening, run, space = at, None, math.inf
            previous = start + at
            run = (run[0], box[2], *run[2:]) if run else (box[0], box[2], base, _plausible(self._size(start + at), box))
        if run:
            yield *run, text[opening:]

    def _drawn_at_once(self, *places: int) -> bool:
        return len({bytes(pdfium.FPDFText_GetTextObject(self._page, at)) for at in places}) == 1


def _plausible(size: float, box: tuple[float, float, float, float]) -> float:
    """Bitmap fonts declare a size that has nothing to do with their glyphs."""
    return size if size > 0.3 * (box[3] - box[1]) else box[3] - box[1]


def _messages(content: bytes) -> Iterator[str | list[Run] | Exception | None]:
    try:
        with pypdfium2.PdfDocument(content) as pdf:
            yield pdf.get_metadata_value("Title")
            for page in pdf:
                text_page = page.get_textpage()
                runs = list(_Page(text_page).runs())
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
