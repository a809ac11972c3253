"""The cells of a workbook as a person sees them, streamed by lxml.

openpyxl knows the formats of dates. Its own reader holds all of a workbook's text, and misses what is struck out.
"""

import re
from array import array
from collections.abc import Iterator
from functools import cache

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from harvest.corpus import limits
from harvest.corpus.packages import Element, Package
from harvest.corpus.typography import raised
from harvest.errors import HarvestError

_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,9})\s*<""")
_PADDED = re.compile("0+")  # the format that shows 42 as 00042
_OFF = ("0", "false")

Run = tuple[str, bool | None]  # text, and whether it is struck out if it does not follow its cell in that


class Workbook:
    def __init__(self, package: Package) -> None:
        self._package = package
        main = package.links().get("officeDocument", "xl/workbook.xml")
        links, book = package.links(main), package.parse(main)
        self.sheets: dict[str, str] = {}
        self.hidden: list[str] = []
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            name = " ".join(sheet.get("name", "").split())
            if sheet.get("state", "visible") != "visible":
                self.hidden.append(name)
            else:
                self.sheets[name] = package.linked(sheet, links, f"sheet {name}")
        is_mac = any(each.get("date1904", "0") not in _OFF for each in book.iterchildren("{*}workbookPr"))
        self._epoch = MAC_EPOCH if is_mac else WINDOWS_EPOCH
        self._styles = _styles(package.parse(links["styles"])) if "styles" in links else {}
        self._shared = _SharedStrings(package, links.get("sharedStrings"), list(self.sheets.values()))

    def rows(self, sheet: str) -> Iterator[tuple[int, list[str]]]:
        """The number and cells of each row that is not empty."""
        number = 0
        for row in self._package.stream(self.sheets[sheet], ["{*}row"]):
            number = int(row.get("r") or number + 1)
            cells: list[str] = []
            for cell in row:
                if len(cell):
                    column = _column(cell.get("r", "").rstrip("0123456789"))
                    cells += [""] * (column - len(cells))
                    cells.append(self._text(cell))
                elif "r" not in cell.attrib:
                    cells.append("")
            if any(cells):
                yield number, cells

    def _text(self, cell: Element) -> str:
        kind, content = cell.get("t", "n"), cell[-1]
        is_struck, number_format = self._styles.get(cell.get("s", "0"), (False, ""))
        value = "" if content.tag.endswith("}f") or kind == "e" else content.text or ""
        if kind in ("s", "inlineStr"):
            runs = _runs(content) if kind == "inlineStr" else self._shared.take(int(value)) if value else []
            value = "".join([text for text, struck in runs if not (is_struck if struck is None else struck)])
            return unescape(value) if "_x" in value else value
        if is_struck or not value:
            return ""
        if kind == "b":
            return "false" if value in _OFF else "true"
        return self._number(float(value), number_format) if kind == "n" and (number_format or "." in value) else value

    def _number(self, value: float, number_format: str) -> str:
        if number_format == "date" and 0 <= value < 2e6:
            return str(from_excel(value, self._epoch).isoformat()).removesuffix("T00:00:00")
        return f"{value:.15g}".zfill(number_format.count("0"))  # Excel shows 15 digits and stores 17


@cache
def _column(letters: str) -> int:
    return int(column_index_from_string(letters)) - 1 if letters else 0


def _is_struck(font: Element) -> bool:
    return any(strike.get("val", "1") not in _OFF for strike in font.iterchildren("{*}strike"))


def _styles(sheet: Element) -> dict[str, tuple[bool, str]]:
    """Whether each style strikes out, and its format if that matters: "date", or the zeros that pad a number."""
    fonts = {str(number): _is_struck(font) for number, font in enumerate(sheet.iterfind("{*}fonts/{*}font"))}
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    codes |= {each.get("numFmtId"): each.get("formatCode") for each in sheet.iterfind("{*}numFmts/{*}numFmt")}
    styles = {}
    for number, style in enumerate(sheet.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId")) or ""
        format_ = "date" if is_date_format(code) else code if _PADDED.fullmatch(code) else ""
        styles[str(number)] = (fonts.get(style.get("fontId"), False), format_)
    return styles


def _runs(string: Element) -> list[Run]:
    runs: list[Run] = []
    for child in string:
        if child.tag.endswith("}t"):
            runs.append((child.text or "", None))
        elif child.tag.endswith("}r"):
            text, font = child.findtext("{*}t", ""), child.find("{*}rPr")
            if font is not None and font.find("{*}vertAlign[@val='superscript']") is not None:
                text = raised(runs[-1][0] if runs else "", text)
            runs.append((text, None if font is None else _is_struck(font)))
    return runs


class _SharedStrings:
    """Cells name their text by its number in one table, which programs write in the order of first use.

    So the table is read only as far as it is needed, and a text is dropped after its last use, which keeps memory flat.
    """

    def __init__(self, package: Package, part: str | None, sheets: list[str]) -> None:
        self._unread = enumerate(package.stream(part, ["{*}si"]) if part else ())
        self._held: dict[int, list[Run]] = {}
        self._uses = array("I")
        most = package.check(part, limits.PACKAGE_BYTES).file_size // len("<si/>") if part else 0
        for sheet in sheets if part else ():
            rest = b""
            for chunk in package.chunks(sheet):
                cells, _, rest = (rest[-limits.HEAD_BYTES :] + chunk).rpartition(b"c>")
                for number in map(int, _SHARED_CELL.findall(cells)):
                    if len(self._uses) <= number < most:
                        self._uses.frombytes(bytes(self._uses.itemsize * (number + 1 - len(self._uses))))
                    if number < most:
                        self._uses[number] += 1

    def take(self, wanted: int) -> list[Run]:
        while wanted not in self._held:
            number, string = next(self._unread, (None, None))
            if number is None or number >= len(self._uses):
                raise HarvestError("a cell refers to text that the workbook lacks; open it and save it again")
            if self._uses[number]:
                self._held[number] = _runs(string)
        self._uses[wanted] -= 1
        return self._held[wanted] if self._uses[wanted] else self._held.pop(wanted)
