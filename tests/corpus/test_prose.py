import gzip
import io
import textwrap
import zipfile

import pytest

from harvest.corpus import limits, markdown

PARAGRAPHS = [
    "Ada Lovelace was an English mathematician and writer who is chiefly known for her work with Charles Babbage on "
    "the Analytical Engine. She was born in London on 10 December 1815, the only child of Lord Byron and Lady Byron.",
    "Charles Babbage was an English polymath. He was born in London on 26 December 1791 and he died there in 1871.",
]


@pytest.mark.parametrize("width", [40, 60, 72, 80])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_hard_wrapped_text_is_joined(read, width, ending):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in ["Two lives", *PARAGRAPHS])
    assert read("a.txt", wrapped.replace("\n", ending)).texts == ["\n".join(["Two lives", *PARAGRAPHS])]


@pytest.mark.parametrize("ending", [".", ""])
def test_one_statement_on_each_line_stays_so(read, ending):
    text = "".join(f"{name} was a composer who lived in Vienna{ending}\n" for name in ("Mozart", "Haydn", "Brahms"))
    assert read("a.txt", text).texts == [text]


@pytest.mark.parametrize("text", ["\n\n".join(PARAGRAPHS * 100), "wörd " * 9000, "語" * 9000], ids=range(3))
def test_split_text_loses_nothing(read, small_limits, text):
    result = read("a.txt", text, task_bytes=3000)
    assert "".join(result.texts).split() == text.split()
    assert set(result.column("id")) == {"a.txt"}
    assert result.tally.documents == 1


def test_bytes_that_are_not_text(read):
    result = read("a.txt", b"Besan\xe7on is a city.")
    assert result.texts == ["Besan\ufffdon is a city."]
    assert result.tally.skipped == {"bytes that are not UTF-8": 1}
    assert "UTF-16" in read("a.txt", "Text.".encode("utf-16")).damage
    assert "neither UTF-8 text" in read("a.bin", bytes(range(256))).damage


def test_a_sentence_cut_by_truncation_is_dropped(read):
    result = read("a.txt.gz", gzip.compress(b"First line.\nShe was born in 1815.", 0)[:-11])
    assert result.texts == ["First line.\n"]
    assert "cut short" in result.damage


@pytest.mark.parametrize(
    ("source", "prose"),
    [
        ("**Ada** _King_ was a\n[writer](http://a/b_(c)).[^1]", "Ada King was a writer."),
        ("- one\n  more\n- two\n\n1. three", "one more\ntwo\nthree"),
        ("A.\n```\ncode is\n\nhere\n```\n| a | b |\n|---|---|\n\n    x = 1\n\n> B.", "A.\nB."),
        ("![logo](a.png) snake_case `x` 2 * 3 \\* &amp; <b>R&D</b><!-- no -->", "snake_case x 2 * 3 * & R&D"),
        ("[[Ada Lovelace|Ada]] met [Babbage][b].\n\n[b]: http://b", "Ada met Babbage."),
        ("She died in\n1852. It rained.", "She died in 1852. It rained."),
    ],
)
def test_markdown_prose(source, prose):
    assert markdown.render(source)[1] == prose


@pytest.mark.parametrize("start", ["# Ada #\n", "Ada\n===\n", '---\ntitle: "Ada"\n---\n# Life\n'])
def test_markdown_title(read, start):
    (row,) = read("a.md", start + "She wrote.\n\n## Later\n").rows
    assert (row["title"], row["text"]) == ("Ada", "She wrote.")


def pdf(*pages):
    fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        text = "BT /F 9 Tf 12 TL 50 750 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{fonts}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_pdf_paragraphs_run_across_lines_and_pages(read):
    lines = textwrap.wrap(PARAGRAPHS[0], 60)
    result = read("a.pdf", pdf([*lines[:2], "1"], [], lines[2:]))
    assert result.texts == PARAGRAPHS[:1]
    assert result.tally.skipped == {"PDF page without text": 1}


def test_pdf_faults_cost_one_file(read):
    from harvest.corpus.pdf import _idle

    assert "OCR" in read("a.pdf", pdf([])).damage
    assert "damaged" in read("a.pdf", "%PDF-1.4\nnothing").damage
    _idle[-1].kill()
    assert "crashed" in read("a.pdf", pdf(["Fine."])).damage
    assert read("a.pdf").texts == ["Fine."]


def test_docx(read, monkeypatch):
    import docx

    document, stored = docx.Document(), io.BytesIO()
    document.core_properties.title = "Ada"
    document.add_paragraph("She was ").add_run("a writer.").bold = True
    document.add_table(1, 1).cell(0, 0).text = "In a\tcell."
    document.save(stored)
    (row,) = read("a.docx", stored.getvalue()).rows
    assert (row["title"], row["text"]) == ("Ada", "She was a writer.\nIn a cell.")
    assert "cut short" in read("a.docx", stored.getvalue()[:-100]).damage
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    assert "over the limit" in read("a.docx", stored.getvalue()).damage


def test_an_archive_is_refused_by_name(read):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("a.txt", "Text.")
    assert "unpack it" in read("a.zip", stored.getvalue()).damage
