"""PowerPoint files. Each slide is read alone under its own title, and so are its speaker's notes."""

from collections.abc import Iterator

from lxml import etree

from harvest.corpus.documents import Document
from harvest.corpus.packages import Element, open_package
from harvest.corpus.source import Source
from harvest.corpus.typography import LINE_BREAK, paragraph, raised

HIDDEN = "hidden slide"

_UNSTRUCK = (None, "noStrike")
_TITLES = ("title", "ctrTitle")
_MARGINS = ("ftr", "hdr", "dt", "sldNum")


def read(source: Source) -> Iterator[Document]:
    with open_package(source, "a PPTX file") as package:
        main = package.links().get("officeDocument", "ppt/presentation.xml")
        links, continued = package.links(main), False
        for number, entry in enumerate(package.parse(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
            name = package.linked(entry, links, f"slide {number}")
            slide = package.parse(name)
            if slide.get("show") in ("0", "false"):
                source.skip(HIDDEN, number)
                continue
            title, text = _texts(slide)
            parts = {f"slide {number}": text}
            if notes := package.links(name).get("notesSlide"):
                parts[f"notes of slide {number}"] = _texts(package.parse(notes))[1]
            for place, text in parts.items():
                if text:
                    yield Document(source.name, text, title, place=place, digest=package.digest, continued=continued)
                    continued = True
        if not continued:
            yield Document(source.name, "")


def _texts(slide: Element) -> tuple[str | None, str]:
    """The title, and all paragraphs. The title is among them, since it is often the slide's one full sentence."""
    etree.strip_elements(slide, "{*}Fallback")
    title, lines = None, []
    for body in slide.iter("{*}txBody"):
        shape = body.getparent()
        role = next((placeholder.get("type") for placeholder in shape.iter("{*}ph")), None)
        if role in _MARGINS or any(each.get("hidden") in ("1", "true") for each in shape.iter("{*}cNvPr")):
            continue
        texts = list(filter(None, map(_paragraph, body.iterchildren("{*}p"))))
        if role in _TITLES and not title:
            title = " ".join(" ".join(texts).split())
        lines += texts
    return title or None, "\n".join(lines)


def _paragraph(element: Element) -> str:
    parts: list[str] = []
    for run in element:
        if run.tag.endswith("br"):
            parts.append(LINE_BREAK)
        elif len(run) and (content := run[-1]).tag.endswith("}t") and (format_ := run[0]).get("strike") in _UNSTRUCK:
            text, is_raised = content.text or "", format_.get("baseline", "0")[:1] not in "0-"
            parts.append(raised("".join(parts[-3:]), text) if is_raised else text)
    return paragraph(parts)
