"""Word documents as they would be printed with all changes accepted: body, tables, text boxes and notes."""

from collections.abc import Iterator
from functools import cache, partial

from harvest.corpus.documents import Document, with_asides
from harvest.corpus.packages import Element, Package, inherited, open_package
from harvest.corpus.source import Source
from harvest.corpus.typography import LINE_BREAK, paragraph, raised

_NAMESPACES = (
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}",
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}",
)
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats a text box


def _tags(*names: str) -> dict[str, str]:
    return {namespace + name: name for namespace in _NAMESPACES for name in names}


_PARAGRAPH, _RUN, _TEXT, _FORMAT = (_tags(name) for name in ("p", "r", "t", "rPr"))
_REMOVED = _tags("del", "moveFrom", "rt") | {_FALLBACK: "Fallback"}
_SETTINGS = _tags("strike", "dstrike", "vanish", "vertAlign", "position", "rStyle")
_MARKS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_MARKS = {tag: _MARKS[name] for tag, name in _tags(*_MARKS).items()}
_BODY, _PARAGRAPH_FORMAT, _BOX = (_tags(name) for name in ("body", "pPr", "txbxContent"))
_NOTES, _PARAGRAPH_STYLE, _RUBY = _tags("footnote", "endnote"), _tags("pStyle"), _tags("ruby")


def read(source: Source) -> Iterator[Document]:
    with open_package(source, "a DOCX file") as package:
        top = package.links()
        main = top.get("officeDocument", "word/document.xml")
        links, title = package.links(main), package.title(top.get("core-properties"))
        reader = _Paragraphs(package, links.get("styles"))
        document = Document(source.name, "", title, digest=package.digest)
        yield from with_asides(document, _placed(package, main, links, reader))


def _placed(
    package: Package, main: str, links: dict[str, str], reader: "_Paragraphs"
) -> Iterator[tuple[str | None, str]]:
    box, boxes = None, 0
    for element in package.stream(main, list(_PARAGRAPH)):
        text = reader.text(element)
        if element.getparent().tag in _BODY or (around := next(element.iterancestors(*_BOX), None)) is None:
            yield None, text
        elif text:
            box, boxes = around, boxes + (around is not box)
            yield f"text box {boxes}", text
    for kind in ("footnote", "endnote"):
        notes = package.stream(links[f"{kind}s"], list(_NOTES)) if f"{kind}s" in links else ()
        for number, note in enumerate((note for note in notes if not _attribute(note, "type")), 1):
            yield f"{kind} {number}", "\n".join(map(reader.text, list(note.iter(*_PARAGRAPH))))


def _attribute(element: Element, name: str = "val") -> str:
    return "" if element is None else element.get(element.tag[: element.tag.index("}") + 1] + name, "")


class _Paragraphs:
    """A text box's paragraphs end, and are emptied, before the paragraph that anchors it."""

    def __init__(self, package: Package, styles: str | None) -> None:
        self._styles: dict[str, tuple[str | None, dict[str, bool]]] = {}
        for style in package.parse(styles).iterchildren("{*}style") if styles else ():
            parent, settings = _attribute(style.find("{*}basedOn")), self._settings(style.find("{*}rPr"))
            self._styles[_attribute(style, "styleId")] = (parent, settings)
        self._resolved = cache(partial(inherited, self._styles))
        self._unfinished: list[str] = []

    def _settings(self, format_: Element) -> dict[str, bool]:
        settings: dict[str, bool] = {}
        for element in () if format_ is None else format_:
            if name := _SETTINGS.get(element.tag):
                value = _attribute(element)
                if name == "rStyle":
                    settings |= inherited(self._styles, value)
                elif name in ("vertAlign", "position"):
                    settings[name] = value == "superscript" or (value.isdecimal() and int(value) > 3)
                else:
                    settings[name] = value not in ("0", "false", "off")
        return settings

    def text(self, element: Element) -> str:
        if element.getparent().tag not in _BODY and any(map(self._is_removed, element.iterancestors())):
            return ""
        usual, runs_on = {}, False
        if len(element) and (format_ := element[0]).tag in _PARAGRAPH_FORMAT:
            for setting in format_:
                if (tag := setting.tag) in _PARAGRAPH_STYLE:
                    usual = self._resolved(_attribute(setting))
                elif tag in _FORMAT:
                    runs_on = any(mark.tag in _REMOVED for mark in setting)  # the paragraph's end was deleted
        parts = self._unfinished
        self._collect(element, usual, parts)
        if runs_on and element.getnext() is not None and element.getnext().tag not in _PARAGRAPH:
            runs_on = False
        self._unfinished = parts if runs_on else []
        return "" if runs_on else paragraph(parts)

    def _collect(self, element: Element, usual: dict[str, bool], parts: list[str]) -> None:
        """Add the runs below this element: links, insertions and fields all wrap theirs."""
        for run in element:
            if (tag := run.tag) not in _RUN:
                if tag not in _REMOVED and tag not in _PARAGRAPH_FORMAT:
                    self._collect(run, usual, parts)
                continue
            settings, text = usual, ""
            for child in run:
                if (tag := child.tag) in _TEXT:
                    text += child.text or ""
                elif tag in _FORMAT:
                    settings = usual | self._settings(child)
                elif tag in _RUBY:
                    self._collect(child, settings, parts)
                else:
                    text += _MARKS.get(tag, "")
            if not (settings and any(settings.values())):
                parts.append(text)
            elif not _is_unseen(settings):
                parts.append(raised("".join(parts[-3:]), text))

    def _is_removed(self, ancestor: Element) -> bool:
        if ancestor.tag in _RUN:
            return _is_unseen(self._settings(ancestor.find("{*}rPr")))
        return ancestor.tag in _REMOVED or (
            ancestor.tag.endswith("}tr") and ancestor.find("{*}trPr/{*}del") is not None
        )


def _is_unseen(settings: dict[str, bool]) -> bool:
    return any(map(settings.get, ("strike", "dstrike", "vanish")))
