"""Scientific articles in XML: PubMed's citations with their abstracts, and PubMed Central's full text in JATS."""

import calendar
import re
from collections.abc import Iterator

from lxml import etree

from harvest.corpus.documents import Document, digest_of
from harvest.corpus.packages import Element, stream_elements
from harvest.corpus.source import Source
from harvest.corpus.streams import as_file
from harvest.corpus.typography import paragraph, raised
from harvest.errors import HarvestError

RETRACTED = "article that was retracted"

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "{*}article")
_NOT_PROSE = ["table-wrap", "fig", "disp-formula", "tex-math", "fn", "label", "strike", "ref-list", "code", "media"]
_NOT_PROSE += ["supplementary-material", "preformat", "table"]
_MONTHS = {name: str(number) for number, name in enumerate(calendar.month_abbr)}
_NAME = re.compile("[a-z]{2}")
_GAP = "\ufdd0"  # where a citation stood; Unicode keeps it for such uses
_GAPS = re.compile(rf"{_GAP}(?:[\s,;–-]*+{_GAP})*+")


def read(source: Source) -> Iterator[Document]:
    number = 0
    for number, record in enumerate(stream_elements(as_file(source.chunks()), _RECORDS), 1):
        is_citation = record.tag.startswith("Pubmed")
        if is_citation and any(kind.text == "Retracted Publication" for kind in record.iter("PublicationType")):
            source.skip(RETRACTED, number)
            continue
        _mend_marks(record)
        document = _citation(record) if is_citation else _article(record)
        yield (
            document
            if document.id
            else document._replace(id=f"{source.name}:{number}", digest=digest_of(document.text))
        )
    if not number:
        raise HarvestError("it holds no PubMed or JATS article")


def _first(element: Element, *tags: str) -> Element:
    return None if element is None else next(element.iter(*tags), None)


def _citation(record: Element) -> Document:
    """The title is part of the text too: it often states the finding, and many citations have nothing else."""
    id_, title = _text(_first(record, "PMID")), _text(_first(record, "ArticleTitle", "BookTitle"))
    abstract = _first(record, "Abstract")
    lines = [title, *map(_text, () if abstract is None else abstract.iterchildren("AbstractText"))]
    url = f"https://pubmed.ncbi.nlm.nih.gov/{id_}/" if id_ else None
    return Document(id_, "\n".join(lines), title or None, url, _date(_first(record, "PubDate")))


def _article(record: Element) -> Document:
    meta = _first(record, "{*}article-meta")
    ids = {} if meta is None else {each.get("pub-id-type"): _text(each) for each in meta.iterchildren("{*}article-id")}
    pmc, doi = (ids.get("pmcid") or ids.get("pmc") or "").removeprefix("PMC"), ids.get("doi")
    url = f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{pmc}/" if pmc else f"https://doi.org/{doi}" if doi else None
    parts = [*(() if meta is None else meta.iterchildren("{*}abstract")), *record.iterchildren("{*}body")]
    lines = []
    for part in parts:
        etree.strip_elements(part, *(f"{{*}}{tag}" for tag in _NOT_PROSE), with_tail=False)
        lines += _paragraphs(part)
    id_, title = f"PMC{pmc}" if pmc else doi or ids.get("pmid", ""), _text(_first(meta, "{*}article-title"))
    return Document(id_, "\n".join(filter(None, lines)), title or None, url, _date(_first(meta, "{*}pub-date")))


def _date(element: Element) -> str | None:
    parts = (
        {} if element is None else {str(child.tag).rpartition("}")[2].lower(): child.text or "" for child in element}
    )
    year, month, day = parts.get("year") or parts.get("medlinedate", "")[:4], parts.get("month", ""), parts.get("day")
    return "-".join(part.zfill(2) for part in (year, _MONTHS.get(month, month), month and day) if part) or None


def _mend_marks(part: Element) -> None:
    """Put a gap for each citation, and for each superscript what it adds to the text."""
    for entity in list(part.iter(etree.Entity)):  # as text, which tidying resolves if it is one of HTML's
        spelt = etree.Element("entity")
        spelt.text, spelt.tail = entity.text, entity.tail
        entity.getparent().replace(entity, spelt)
    for mark in list(part.iter("{*}xref")):
        if mark.get("ref-type") in ("bibr", "fn") and not _NAME.search(mark.text or ""):
            mark.clear(keep_tail=True)
            mark.text = _GAP
    for mark in list(part.iter("{*}sup")):
        text, previous = _text(mark), mark.getprevious()
        before = mark.getparent().text if previous is None else previous.tail or _text(previous)
        # Articles mark citations as such, and their other superscripts belong to the word: Ca2+, CD4+.
        is_charge = text.endswith(("+", "−", "-")) and len(mark) == 0
        mark.clear(keep_tail=True)
        mark.text = text if is_charge else raised(before or "", text)


def _paragraphs(part: Element) -> list[str]:
    """A paragraph inside another, as in a list, is read on its own: it is taken first, and emptied."""
    lines = []
    for element in reversed(list(part.iter("{*}p"))):
        lines.append(_text(element))
        element.clear(keep_tail=True)
    return lines[::-1]


def _text(element: Element) -> str:
    if element is None:
        return ""
    text = etree.tostring(element, method="text", encoding=str, with_tail=False)
    first, *others = _GAPS.split(text) if _GAP in text else [text]
    parts = [first]
    for after in others:
        is_bracketed = parts[-1][-1:] + after[:1] in ("[]", "()")
        parts[-1:] = [(parts[-1][:-1] if is_bracketed else parts[-1]).rstrip(), after[is_bracketed:]]
    return paragraph(parts)
