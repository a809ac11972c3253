"""OpenDocument text as it would be printed with all changes accepted: body, tables, frames and notes."""

from collections.abc import Iterator
from functools import cache, partial

from harvest.corpus.documents import Document, with_asides
from harvest.corpus.packages import Element, Package, inherited, open_package
from harvest.corpus.source import Source
from harvest.corpus.typography import LINE_BREAK, paragraph, raised
from harvest.errors import HarvestError

_OFFICE, _STYLE, _TEXT, _DRAWING = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "text", "drawing")
)
_STYLE_TAG, _STYLE_NAME, _NOTE, _BODY = (
    _STYLE + "style",
    _TEXT + "style-name",
    _TEXT + "note",
    _OFFICE + "text",
)
_MARKS = {_TEXT + "s": " ", _TEXT + "tab": " ", _TEXT + "line-break": LINE_BREAK}
_UNSEEN = {_OFFICE + "annotation", _NOTE} | {
    _TEXT + name for name in ("tracked-changes", "table-of-content", "hidden-text", "ruby-text", "number", "script")
}


def read(source: Source) -> Iterator[Document]:
    with open_package(source, "an ODT file") as package:
        if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise HarvestError("it needs a password; save it without one")
        document = Document(source.name, "", package.title("meta.xml"), digest=package.digest)
        yield from with_asides(document, _Content(package))


class _Content:
    """Paragraphs and their places. Those of a frame or a note end, and are emptied, before the one that anchors it."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles: dict[str, tuple[str | None, dict[str, bool]]] = {}
        self._resolved = cache(partial(inherited, self._styles))  # styles come before the body
        for style in package.stream("styles.xml", [_STYLE_TAG]) if "styles.xml" in package else ():
            self._learn(style)

    def __iter__(self) -> Iterator[tuple[str | None, str]]:
        box, boxes = None, 0
        for element in self._package.stream("content.xml", [_STYLE_TAG, _TEXT + "p", _TEXT + "h"]):
            if element.tag == _STYLE_TAG:
                self._learn(element)
                continue
            parts: list[str] = []
            self._collect(element, {}, parts)
            if element.getparent().tag == _BODY:
                yield None, paragraph(parts)
                continue
            above = list(element.iterancestors())
            unseen = [each for each in above if each.tag in _UNSEEN or each.get(_TEXT + "display") == "none"]
            around = next((each for each in above if each.tag.startswith(_DRAWING)), None)
            if not unseen and around is None:
                yield None, paragraph(parts)
            elif not unseen:
                box, boxes = around, boxes + (around is not box)
                yield f"text box {boxes}", paragraph(parts)
            elif len(unseen) == 1 and (note := unseen[0]).tag == _NOTE:
                place = f"{note.get(_TEXT + 'note-class', 'note')} {note.findtext(_TEXT + 'note-citation', '')}"
                yield " ".join(place.split()), paragraph(parts)

    def _learn(self, style: Element) -> None:
        settings = {}
        for format_ in style.iterchildren(_STYLE + "text-properties"):
            if line := format_.get(_STYLE + "text-line-through-style"):
                settings["struck"] = line != "none"
            if display := format_.get(_TEXT + "display"):
                settings["hidden"] = display == "none"
            if position := format_.get(_STYLE + "text-position"):
                settings["raised"] = not position.startswith(("sub", "-", "0"))
        self._styles[style.get(_STYLE + "name")] = (style.get(_STYLE + "parent-style-name"), settings)

    def _collect(self, element: Element, settings: dict[str, bool], parts: list[str]) -> None:
        if own := self._resolved(element.get(_STYLE_NAME)):
            settings = settings | own
        add = partial(_add_marked, settings, parts) if settings else parts.append
        add(element.text or "")
        for child in element:
            if (tag := child.tag) in _MARKS:
                add(_MARKS[tag])
            elif tag not in _UNSEEN and str(tag).startswith(_TEXT):
                self._collect(child, settings, parts)
            add(child.tail or "")


def _add_marked(settings: dict[str, bool], parts: list[str], text: str) -> None:
    if text and not settings.get("struck") and not settings.get("hidden"):
        parts.append(raised("".join(parts[-3:]), text) if settings.get("raised") else text)
