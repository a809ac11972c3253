"""Coverage-guided fuzzing of our own parsers: `pip install atheris`, then

    python tests/corpus/fuzz_readers.py -max_total_time=60 -max_len=600 -timeout=5

The first byte chooses a target. test_hostile.py runs the same targets on seeded random input.
"""

import io
import sys
import tempfile
import zipfile
from pathlib import Path

MARKS = [
    *("{{", "}}", "[[", "]]", "[", "]", "{", "}", "(", ")", "|", "=", ":", ";", ",", '"', "'", "\\", "\t", "\n", "\r"),
    *("<", ">", "</", "<!--", "-->", "<ref>", "</ref>", "<ref ", "{|", "|}", "==", "*", "_", "`", "```", "#", "---"),
    *(" ", ". ", "-", "/", "&#", "1", "12", "1756", "²", "\0", "é", "a", "Jan", "?", "[http://a ", "![", "](", "<b "),
    *(
        "<sup>2</sup>",
        "<s>",
        "&amp;",
        "-\n",
        "\n> ",
        "\nFrom a 10:00\nA: ",
        "=?utf-8?q?",
        "</t></r><r><t>",
        "</v></c><c><v>",
    ),
    *("{{convert|", "{{birth date|", "{{frac|", "{{as of|", "{{nowrap|", "[[File:", "question", "answer", "wrong"),
    *(
        '{"text": ',
        '"id": ',
        "null",
        r"\ud800",
        "text",
        "<page>",
        "</page>",
        "<text>",
        "</text>",
        '<doc id="',
        "</doc>",
    ),
]
STARTS = {
    "a.jsonl": '{"text": "A", "id": 1}\n' * 50,
    "a.json": '[{"text": "A"}, ',
    "a.csv": "id,text\n",
    "a.tsv": "",
    "a.txt": "",
    "a.md": "",
    "a.eml": "Subject: A\n\n> ",
    "a.mbox": "From a Mon Jan 1 10:00:00 2024\nContent-Type: text/html\n\n",
    "a.warc": "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 9\r\n\r\n",
    "a.xml": "<mediawiki><page><title>A</title><text>",
    "a.html": "<html><style>.a{display:none}</style><p>It is ",
    "a.nxml": "<article><front/><body><p>",
    "pubmed.xml": "<PubmedArticleSet><PubmedArticle><Abstract><AbstractText>",
    "a.tar": "",
    "a.arrow": "ARROW1\0\0",
    "a.zip": "",
    "a.docx": "",
    "a.odt": "",
    "a.pptx": "",
    "a.xlsx": "",
    "a.epub": "",
    "pdf layout": "",
    "http": "",
    "wiki_00": '<doc id="1" url="u" title="A">\n',
    "seeds.csv": "",
    "seeds.jsonl": "",
    "wikitext": "",
    "web": "",
}
ENDS = {
    "a.nxml": "</p></body></article>",
    "pubmed.xml": "</AbstractText></Abstract></PubmedArticle></PubmedArticleSet>",
}
WORD, ODF = "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "urn:oasis:names:tc:opendocument:xmlns"
MAIN = {"_rels/.rels": '<a><b Type="/officeDocument" Target="m"/></a>', "_rels/m.rels": '<a><b Id="1" Target="p"/></a>'}
# The input stands in place of the @, in a package that is otherwise sound.
PACKAGES = {
    "a.zip": {"a.txt": "@", "b.eml": "@"},
    "a.docx": MAIN | {"m": f'<document xmlns="{WORD}"><body><p><r><t>@</t></r></p></body></document>'},
    "a.odt": {"content.xml": f'<a xmlns="{ODF}:text:1.0"><p>@</p></a>'},
    "a.pptx": MAIN
    | {
        "m": '<a xmlns:r="r"><sldIdLst><sldId r:id="1"/></sldIdLst></a>',
        "p": '<a xmlns="a"><txBody><p><r><t>@</t></r></p></txBody></a>',
    },
    "a.xlsx": MAIN
    | {
        "m": '<a xmlns:r="r"><sheets><sheet r:id="1"/></sheets></a>',
        "p": '<a xmlns="a"><row><c t="str"><v>text</v></c></row><row><c><v>@</v></c></row></a>',
    },
    "a.epub": {
        "META-INF/container.xml": '<a full-path="m"/>',
        "m": '<a><item id="1" href="p"/><itemref idref="1"/></a>',
        "p": "<p>@",
    },
}


def content_of(target: str, data: bytes) -> bytes:
    if target not in PACKAGES:
        return STARTS[target].encode() + data + ENDS.get(target, "").encode()
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:
        for name, part in PACKAGES[target].items():
            archive.writestr(name, part.encode().replace(b"@", data))
    return stored.getvalue()


def lay_out(data: bytes) -> None:
    """Each eight bytes are a run of text on a page."""
    from harvest.corpus import hyphens, pdf_layout, pdf_paragraphs

    parts = [data[at : at + 8] for at in range(0, len(data) - 7, 8)]
    runs = [(x, x + w, y, 1 + size % 20, bytes(text).decode("latin-1"), None) for x, w, y, size, *text in parts]
    if lines := pdf_layout.lines_of([run for run in runs if run[4].strip()], 1):
        (margins := pdf_layout.Margins()).note(lines)
        body = margins.body(lines)
        assert sorted(map(id, body)) == sorted(id(line) for each in pdf_paragraphs.paragraphs(body) for line in each)
        hyphens.Hyphens().join(lines[0].text, lines[-1].text)


def exercise(target: str, data: bytes, folder: Path) -> None:
    """Raise unless the input is read or is refused with a HarvestError."""
    # Imported late so that atheris can instrument them.
    from harvest.corpus import Piece, ReadOptions, Tally, formats, html_nesting, http_bodies, web_text, wikitext
    from harvest.corpus.documents import batch_documents
    from harvest.corpus.source import Source
    from harvest.corpus.storage import Input
    from harvest.errors import HarvestError
    from harvest.relations.seed_file import read_seed_file

    path = folder / target
    size = path.write_bytes(content_of(target, data))
    source = Source(Piece.all_of(Input(str(path), size, 0.0)), ReadOptions(), Tally())
    try:
        if target == "wikitext":
            wikitext.render(source.decode(data))
        elif target == "web":
            html_nesting.is_tangled(data)
            web_text.keep_prose(source.decode(data), source)
        elif target == "pdf layout":
            lay_out(data)
        elif target == "http":
            for encoding in ("gzip", "deflate", "br"):
                http_bodies.decode_body(data, {"Content-Encoding": encoding, "Transfer-Encoding": "chunked"})
        elif target.startswith("seeds"):
            assert all(seed.answers and (seed.question or seed.subject) for seed in read_seed_file(path))
        else:
            name, source = formats.recognise(source)
            for batch in batch_documents(formats.reader(name).read(source), source.tally):
                batch.validate(full=True)
                assert not batch["id"].null_count and "\0" not in "".join(batch["text"].to_pylist())
    except HarvestError:
        pass


def main() -> None:
    import atheris

    with tempfile.TemporaryDirectory() as name:
        folder, targets = Path(name), list(STARTS)
        with atheris.instrument_imports(include=["harvest"]):
            for target in targets:
                exercise(target, b"text\ta", folder)
        words = "".join('"' + "".join(f"\\x{byte:02x}" for byte in mark.encode()) + '"\n' for mark in MARKS)
        (folder / "marks").write_text(words)
        arguments = [*sys.argv, f"-dict={folder}/marks"]
        atheris.Setup(arguments, lambda data: exercise(targets[sum(data[:1]) % len(targets)], data[1:], folder))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
