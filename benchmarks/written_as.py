"""Texts written in each format with the markup that its usual program writes, but with no such program."""

import io
import tarfile
import textwrap
import zipfile
from collections.abc import Callable, Iterable
from email.message import EmailMessage
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow as pa

from harvest.corpus.compression import zstd

OFFICE = "http://schemas.openxmlformats.org"
LINKS = f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'


def _zip(path: Path, parts: dict[str, str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def _each(form: str, values: Iterable[object]) -> str:
    """The form filled with each value and its number."""
    return "".join(form.format(value, n=number) for number, value in enumerate(values, 1))


def _lines(*texts: str) -> list[str]:
    return [escape(line) for text in texts for line in text.split("\n")]


def _marked(form: str, *texts: str) -> str:
    """Each paragraph in three runs, of which the second is set apart."""
    return "".join(form.format(*(line.partition(" the "))) for line in _lines(*texts))


def _links(**targets: str) -> str:
    kind = f"{OFFICE}/officeDocument/2006/relationships"
    listed = "".join(f'<Relationship Id="{id_}" Type="{kind}/{id_}" Target="{to}"/>' for id_, to in targets.items())
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'


def _package(main: str, kind: str, more: str = "") -> dict[str, str]:
    types = f'<Override PartName="/{main}" ContentType="application/vnd.openxmlformats-officedocument.{kind}+xml"/>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">{types}{more}</Types>',
        "_rels/.rels": _links(officeDocument=main),
    }


def docx(texts: list[str], path: Path) -> None:
    run = '<w:r><w:rPr>%s<w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'
    form = f'<w:p><w:pPr><w:pStyle w:val="Normal"/></w:pPr>{run % ""}{run % "<w:i/>"}{run % ""}</w:p>'
    body = f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{_marked(form, *texts)}</w:body>'
    parts = _package("word/document.xml", "wordprocessingml.document.main")
    _zip(path, parts | {"word/document.xml": f"{body}</w:document>"})


def odt(texts: list[str], path: Path) -> None:
    names = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    body = _marked('<text:p text:style-name="P1">{}<text:span text:style-name="T1">{}</text:span>{}</text:p>', *texts)
    body = f"<office:body><office:text>{body}</office:text></office:body>"
    manifest = '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">%s</m:manifest>'
    listed = '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/>'
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": manifest % listed}
    _zip(path, parts | {"content.xml": f"<office:document-content {names}>{body}</office:document-content>"})


def pptx(texts: list[str], path: Path) -> None:
    names = f'xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:p="{OFFICE}/presentationml/2006/main" {LINKS}'
    run = '<a:r><a:rPr lang="en-GB"/><a:t>{}</a:t></a:r>'
    shape = '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Text"/><p:nvPr><p:ph idx="1"/></p:nvPr></p:nvSpPr><p:txBody>'
    slides = {f"s{number}": f"slides/{number}.xml" for number in range(len(texts))}
    kind = "application/vnd.openxmlformats-officedocument.presentationml.slide+xml"
    types = _each(f'<Override PartName="/ppt/{{}}" ContentType="{kind}"/>', slides.values())
    parts = _package("ppt/presentation.xml", "presentationml.presentation.main", types)
    listed = _each('<p:sldId id="{n}" r:id="{}"/>', slides)
    parts["ppt/presentation.xml"] = f"<p:presentation {names}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
    parts["ppt/_rels/presentation.xml.rels"] = _links(**slides)
    for name, text in zip(slides.values(), texts, strict=True):
        parts[f"ppt/{name}"] = (
            f"<p:sld {names}><p:cSld><p:spTree>{shape}{_marked(f'<a:p>{run * 3}</a:p>', text)}</p:txBody></p:sp>"
            "</p:spTree></p:cSld></p:sld>"
        )
    _zip(path, parts)


def xlsx(texts: list[str], path: Path) -> None:
    """A paragraph in each row."""
    names, strings = f'xmlns="{OFFICE}/spreadsheetml/2006/main" {LINKS}', ["text", *_lines(*texts)]
    rows = _each('<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}" t="s"><v>{}</v></c></row>', range(len(strings)))
    sheet = '<sheet name="A" sheetId="1" r:id="worksheet"/>'
    shared = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    parts = {
        "xl/workbook.xml": f"<workbook {names}><sheets>{sheet}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(worksheet="sheet.xml", sharedStrings="strings.xml"),
        "xl/sheet.xml": f"<worksheet {names}><sheetData>{rows}</sheetData></worksheet>",
        "xl/strings.xml": f"<sst {names}>{_each('<si><t>{}</t></si>', strings)}</sst>",
    }
    listed = f'<Override PartName="/xl/strings.xml" ContentType="{shared}"/>'
    _zip(path, _package("xl/workbook.xml", "spreadsheetml.sheet.main", listed) | parts)


def _page(*texts: str) -> str:
    return f"<html><head><title>A</title></head><body>{_marked('<p>{}<i>{}</i>{}</p>', *texts)}</body></html>"


def epub(texts: list[str], path: Path) -> None:
    """Ten texts in each chapter."""
    chapters = {f"{first}.xhtml": _page(*texts[first : first + 10]) for first in range(0, len(texts), 10)}
    index = _each('<item id="{n}" href="{}"/><itemref idref="{n}"/>', chapters)
    container = '<container><rootfile full-path="book.opf"/></container>'
    _zip(path, {"META-INF/container.xml": container, "book.opf": f"<package>{index}</package>", **chapters})


def as_message(text: str, number: int) -> EmailMessage:
    """Wrapped at 72 columns and quoted-printable, as mail programs send it."""
    message = EmailMessage()
    message["From"], message["Message-ID"] = "sender@example.org", f"<{number}@example.org>"
    lines = (textwrap.fill(line, 72, break_long_words=False) for line in text.split("\n"))
    message.set_content("\n\n".join(lines), cte="quoted-printable")
    return message


def eml(texts: list[str], folder: Path) -> None:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.eml").write_bytes(bytes(as_message(text, number)))


def mbox(texts: list[str], path: Path) -> None:
    envelope = b"From sender@example.org Tue Jan  2 10:00:00 2024\n"
    path.write_bytes(b"".join(envelope + bytes(as_message(text, n)) + b"\n" for n, text in enumerate(texts)))


def pubmed(texts: list[str], path: Path) -> None:
    """A real citation has several times as much markup about its authors and headings as text."""
    people = "<Author><LastName>Lee</LastName><ForeName>Ann</ForeName><Initials>A</Initials></Author>" * 6
    headings = '<MeshHeading><DescriptorName UI="D1" MajorTopicYN="N">Humans</DescriptorName></MeshHeading>' * 10
    form = (
        "<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article><Journal><PubDate><Year>2020</Year></PubDate>"
        "</Journal><ArticleTitle>A study.</ArticleTitle><Abstract><AbstractText>{}</AbstractText></Abstract>"
        f"<AuthorList>{people}</AuthorList></Article>{headings}</MedlineCitation></PubmedArticle>"
    )
    abstracts = [escape(text[first : first + 1500]) for text in texts for first in range(0, len(text), 1500)]
    path.write_text(f"<PubmedArticleSet>{_each(form, abstracts)}</PubmedArticleSet>", "utf-8")


def jats(texts: list[str], path: Path) -> None:
    form = '<p>{}<italic>{}</italic>{} [<xref ref-type="bibr" rid="B1">1</xref>]</p>'
    front = '<front><article-meta><article-id pub-id-type="pmc">{n}</article-id></article-meta></front>'
    bodies = [_marked(form, *texts[first : first + 10]) for first in range(0, len(texts), 10)]
    articles = _each(f"<article>{front}<body>{{}}</body></article>", bodies)
    path.write_text(f"<pmc-articleset>{articles}</pmc-articleset>", "utf-8")


def zip_of_texts(texts: list[str], path: Path) -> None:
    _zip(path, {f"{number}.txt": text for number, text in enumerate(texts)})


def tar_of_texts(texts: list[str], path: Path) -> None:
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for number, content in enumerate(map(str.encode, texts)):
            info = tarfile.TarInfo(f"{number}.txt")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))


def arrow(texts: list[str], path: Path) -> None:
    table = pa.table({"id": list(map(str, range(len(texts)))), "text": texts})
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=1000)


def warc_zst(texts: list[str], path: Path) -> None:
    head = (
        b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:%d>\r\n"
        b"Content-Type: application/http; msgtype=response\r\nContent-Length: %d\r\n\r\n"
    )
    replies = [f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{_page(text)}".encode() for text in texts]
    records = [head % (number, len(reply)) + reply + b"\r\n\r\n" for number, reply in enumerate(replies)]
    dictionary = zstd.train_dict(records[:100], 2000)
    frame = b"\x5d\x2a\x4d\x18" + len(dictionary.dict_content).to_bytes(4, "little") + dictionary.dict_content
    path.write_bytes(frame + b"".join(zstd.compress(record, zstd_dict=dictionary) for record in records))


WRITERS: dict[str, Callable[[list[str], Path], None]] = {
    **{writer.__name__: writer for writer in (docx, odt, pptx, xlsx, epub, eml, mbox, arrow)},
    **{"pubmed.xml": pubmed, "nxml": jats, "zip": zip_of_texts, "tar.gz": tar_of_texts, "warc.zst": warc_zst},
}
