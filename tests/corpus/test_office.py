import datetime
import io
import json

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from harvest.corpus import limits
from harvest.errors import HarvestError

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
CHOICES = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
ODF = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "text"))


def links(**targets):
    listed = "".join(f'<Relationship Id="{k}" Type="http://t/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{listed}</Relationships>"


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.fixture
def docx(zipped):
    styles = """<w:style w:styleId="Gone"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Draft"><w:basedOn w:val="Gone"/></w:style>"""
    notes = f'<w:footnote w:type="separator"/><w:footnote><w:p>{run("A note.")}</w:p></w:footnote>'
    return lambda body, doctype="", **more: zipped(
        {
            "_rels/.rels": links(officeDocument="/word/main.xml"),
            "word/main.xml": f"{doctype}<w:document {WORD} {CHOICES}><w:body>{body}</w:body></w:document>",
            "word/_rels/main.xml.rels": links(styles="styles.xml", **more),
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/notes.xml": f"<w:footnotes {WORD}>{notes}</w:footnotes>",
        }
    )


BOX = f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("middle", "after"),
    [
        (run("Ghent ", "<w:strike/>"), ""),
        (run("Ghent ", "<w:dstrike/>"), ""),
        (run("Ghent ", '<w:rStyle w:val="Draft"/>'), ""),
        (run("7", '<w:vertAlign w:val="superscript"/>'), ""),
        (f"<w:del>{run('Ghent ')}</w:del>", ""),
        (f"<w:hyperlink><w:moveFrom>{run('Ghent ')}</w:moveFrom></w:hyperlink>", ""),
        ("<w:r><w:instrText>PAGE</w:instrText><w:softHyphen/><w:br/></w:r>", ""),
        (f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>", "Box"),
        (f"<w:del><w:r>{BOX}</w:r></w:del>", ""),
    ],
)
def test_docx_is_read_as_it_would_be_printed(read, docx, middle, after):
    last = run("Lyon.", '<w:strike w:val="0"/>')
    content = docx(f"<w:p>{run('Ivo was born in ')}{middle}<w:ins>{last}</w:ins></w:p>")
    assert read("a.docx", content).texts == ["Ivo was born in Lyon.", *after.split()]


def test_docx_deleted_rows_and_paragraph_ends_and_notes(read, docx):
    row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Old.')}</w:p><w:p>{run('Too.')}</w:p></w:tc></w:tr>"
    joined = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Born in ')}</w:p><w:p>{run('Lyon.')}</w:p>"
    result = read("no-suffix", docx(f"<w:tbl>{row}</w:tbl>{joined}", footnotes="notes.xml"))
    assert list(zip(result.texts, result.column("place"), strict=True)) == [
        ("Born in Lyon.", None),
        ("A note.", "footnote 1"),
    ]
    assert result.tally.documents == 1


def test_docx_from_another_program(read, monkeypatch):
    import docx

    document, stored = docx.Document(), io.BytesIO()
    document.core_properties.title = "Ada"
    document.add_paragraph("She was ").add_run("a writer.").bold = True
    document.add_table(1, 1).cell(0, 0).text = "In a\tcell."
    document.save(stored)
    (row,) = read("a.docx", stored.getvalue()).rows
    assert (row["title"], row["text"]) == ("Ada", "She was a writer.\nIn a cell.")
    assert "cut short" in read("a.docx", stored.getvalue()[:-100]).damage
    monkeypatch.setattr(limits, "PACKAGE_BYTES", 1000)
    assert "over the limit" in read("a.docx", stored.getvalue()).damage


def test_entities_fetch_nothing(read, docx, tmp_path):
    (tmp_path / "private").write_text("Secret")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "file://{tmp_path}/private">]>'
    assert read("a.docx", docx(f"<w:p>{run('Open &e;')}</w:p>", doctype)).texts == ["Open"]


@pytest.mark.parametrize(
    ("name", "advice"), [("a.docx", "password"), ("a.doc", "save it as DOCX"), ("a.xls", "save it as XLSX")]
)
def test_old_and_locked_office_files_are_reported(read, name, advice):
    assert advice in read(name, b"\xd0\xcf\x11\xe0" + bytes(600)).damage


def test_odt(read, zipped):
    settings = {
        "S": 'style:text-line-through-style="solid"',
        "H": 'text:display="none"',
        "U": 'style:text-position="33%"',
    }
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {value}/></style:style>'
        for name, value in settings.items()
    )
    body = """<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes><text:h>Ivo</text:h>
    <text:p>He was<text:s/>born in <text:span text:style-name="S">Ghent </text:span><text:span text:style-name="H"
    >Bern </text:span><office:annotation><text:p>Check.</text:p></office:annotation>Lyon<text:span text:style-name="U"
    >3</text:span><text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body
    ><text:p>A note.</text:p></text:note-body></text:note>.</text:p>"""
    content = f"<office:document {ODF}>{styles}<office:text>{body}</office:text></office:document>"
    result = read("a.odt", zipped({"content.xml": content, "meta.xml": "<meta><title>Lives</title></meta>"}))
    assert [(row["title"], row["text"], row["place"]) for row in result.rows] == [
        ("Lives", "Ivo\nHe was born in Lyon.", None),
        (None, "A note.", "footnote 1"),
    ]


def test_pptx(read, zipped):
    def shape(runs, role="body"):
        return f'<sp><ph type="{role}"/><txBody><p>{runs}</p></txBody></sp>'

    def text(words, settings=""):
        return f'<r xmlns="a"><rPr {settings}/><t>{words}</t></r>'

    body = text("Born in ") + text("Ghent ", 'strike="sngStrike"') + text("Lyon") + text("2", 'baseline="30000"')
    parts = {
        "_rels/.rels": links(officeDocument="ppt/p.xml"),
        "ppt/p.xml": '<p xmlns:r="r"><sldIdLst><sldId id="9" r:id="b"/><sldId id="8" r:id="a"/></sldIdLst></p>',
        "ppt/_rels/p.xml.rels": links(a="s/1.xml", b="s/2.xml"),
        "ppt/s/1.xml": f"<sld>{shape(text('Ivo'), 'title')}{shape(body)}{shape(text('Acme'), 'ftr')}</sld>",
        "ppt/s/_rels/1.xml.rels": links(notesSlide="../n.xml"),
        "ppt/s/2.xml": f'<sld show="0">{shape(text("Old."))}</sld>',
        "ppt/n.xml": f"<notes>{shape(text('He sang.'))}{shape(text('2'), 'sldNum')}</notes>",
    }
    result = read("a.pptx", zipped(parts))
    assert [(row["title"], row["text"], row["place"]) for row in result.rows] == [
        ("Ivo", "Ivo\nBorn in Lyon", "slide 2"),
        ("Ivo", "He sang.", "notes of slide 2"),
    ]
    assert (result.tally.documents, result.tally.skipped) == (1, {"hidden slide": 1})


def test_epub(read, zipped):
    items = '<item id="a" href="a%20b.xhtml"/><item id="b" href="b.xhtml"/><item id="c" href="c.css"/>'
    note = '<a epub:type="noteref" href="n.xhtml">1</a><span class="cut"> or Ghent</span>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="O/book.opf"/></container>',
        "O/book.opf": f'<package><title>Lives</title>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "O/a b.xhtml": f"<html><head><title/></head><body><h1>Ivo</h1><p>Born in\nLyon{note}.</p></body></html>",
        "O/b.xhtml": "<p>A préface.</p>".encode("utf-16"),
        "O/c.css": "p {margin: 0} .cut { text-decoration: line-through }",
    }
    assert [(row["title"], row["text"], row["place"]) for row in read("a.epub", zipped(parts)).rows] == [
        ("Lives", "A préface.", "section 1"),
        ("Ivo", "Ivo\nBorn in Lyon.", "chapter “Ivo”"),
    ]
    parts["META-INF/encryption.xml"] = '<e><CipherReference URI="O/b.xhtml"/></e>'
    assert "DRM" in read("a.epub", zipped(parts)).damage


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(stored := io.BytesIO())
    return stored.getvalue()


def test_xlsx(read):
    edited = CellRichText("Born in ", TextBlock(InlineFont(strike=True), "Ghent "), "Lyon.")
    header = [None, "Case", "Date", "Text"]
    staff = [["Staff notes"], [], header, [None, 17, datetime.date(2020, 1, 2), edited], [], [None, 18, None, "Wrong."]]
    book = workbook(
        Totals=[["a", "b"], [1, 2]], Staff=staff, More=[["id", "body"], [5, "Sang."]], Old=[["text"], ["X"]]
    )
    book["Staff"]["D6"].font, book["Old"].sheet_state = Font(strike=True), "hidden"
    result = read("a.xlsx", saved(book), keep_fields=["case"])
    assert [(row["id"], row["text"], row["date"], row["place"]) for row in result.rows] == [
        ("a.xlsx:Staff:4", "Born in Lyon.", "2020-01-02", "sheet Staff, row 4"),
        ("5", "Sang.", None, "sheet More, row 2"),
    ]
    assert json.loads(result.rows[0]["fields"]) == {"case": "17"}
    assert result.tally.skipped == {"document without text": 1, "hidden sheet": 1, "sheet without a text column": 1}


def test_xlsx_without_a_text_column(read):
    content = saved(workbook(A=[["People"], ["Name", "Remarks"], ["Ivo", "He was born in Lyon."]]))
    with pytest.raises(HarvestError, match="fields found: Name, Remarks"):
        read("a.xlsx", content)
    assert read("a.xlsx", text_field="remarks").texts == ["He was born in Lyon."]


def test_xlsx_as_excel_writes_it(read, zipped):
    """Text stands in one shared table, and a style decides whether a number is a date."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    marked = '<r><t>Born in Lyon</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r><rPh><t>x</t></rPh>'
    strings = ["<t>unused</t>", "<t>text</t>", "<t>code</t>", "<t>date</t>", marked, "<t>One_x000D_\nTwo</t>"]
    rows = [
        "".join(f'<c t="s"><v>{number}</v></c>' for number in (1, 2, 3)),
        '<c r="A2" t="s"><v>5</v></c><c r="B2" s="1"><v>42</v></c><c r="C2" s="2"><v>0.5</v></c>',
        '<c r="A3" t="s"><v>4</v></c><c r="C3" s="2"><f>A1</f><v>1</v></c>',
        '<c r="A4" t="s"><v>5</v></c><c r="B4"><v>0.30000000000000004</v></c><c r="C4" t="e"><v>#N/A</v></c>',
    ]
    formats = '<numFmts><numFmt numFmtId="164" formatCode="0000"/></numFmts>'
    parts = {
        "_rels/.rels": links(officeDocument="xl/b.xml"),
        "xl/b.xml": '<b xmlns:r="r"><workbookPr date1904="1"/><sheets><sheet name="A" r:id="a"/></sheets></b>',
        "xl/_rels/b.xml.rels": links(a="a.xml", sharedStrings="t.xml", styles="s.xml"),
        "xl/a.xml": f"<w {main}>{''.join(f'<row>{row}</row>' for row in rows)}</w>",
        "xl/t.xml": f"<sst {main}>{''.join(f'<si>{string}</si>' for string in strings)}</sst>",
        "xl/s.xml": f'<s>{formats}<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></s>',
    }
    result = read("a.xlsx", zipped(parts), keep_fields=["code"])
    assert [(row["text"], row["date"], json.loads(row["fields"])["code"]) for row in result.rows] == [
        ("One\nTwo", "12:00:00", "0042"),
        ("Born in Lyon", "1904-01-02", None),
        ("One\nTwo", None, "0.3"),
    ]
    assert "lacks" in read("a.xlsx", zipped(parts | {"xl/t.xml": f"<sst {main}/>"})).damage
