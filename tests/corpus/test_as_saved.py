"""Text as people and programs really save it: encodings, leftover markup and untidy folders."""

import codecs
import json
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harvest.cli import inspecting
from harvest.corpus import ReadOptions
from harvest.corpus.tidying import REPLACEMENT, tidy, untidy_rows
from harvest.errors import HarvestError

SENTENCE = "José Ibáñez was born in Cádiz and he lived there for the whole of his life."
FILES = {
    "a.txt": SENTENCE,
    "a.md": SENTENCE,
    "a.csv": f"id,text\r\n1,{SENTENCE}\r\n",
    "a.jsonl": f'{{"text": "{SENTENCE}"}}\n',
    "a.json": f'[{{"text": "{SENTENCE}"}}]',
    "a.html": f"<html><p>{SENTENCE}</p>",
    "a.eml": f"From: a@example.org\n\n{SENTENCE}\n",
    "a.xml": f"<mediawiki><page><title>A</title><text>{SENTENCE}</text></page></mediawiki>",
}


@pytest.mark.parametrize("name", FILES)
def test_encodings(read, name):
    text = FILES[name]
    for marked in (text.encode("utf-8-sig"), text.encode("utf-16"), codecs.BOM_UTF16_BE + text.encode("utf-16-be")):
        assert read(name, marked).texts == [SENTENCE]
        assert read(name, marked, encoding="cp1252").texts == [SENTENCE]
    unsure = read(name, text.encode("cp1252"))
    assert "--encoding" in unsure.damage
    assert not any(unsure.texts)
    assert read(name, encoding="cp1252").texts == [SENTENCE]


def test_utf16_without_a_mark_needs_the_option(read):
    assert "--encoding" in read("a.txt", SENTENCE.encode("utf-16-le")).damage
    assert read("a.txt", encoding="utf-16-le").texts == [SENTENCE]
    with pytest.raises(HarvestError, match="unknown encoding 'hex'"):
        ReadOptions(encoding="hex")


@pytest.mark.parametrize(("name", "encoding"), [("a.jsonl", "utf-16"), ("a.jsonl", "utf-8-sig"), ("a.json", "utf-8")])
def test_a_file_that_proves_not_to_split_is_read_once(read, name, encoding):
    records = [{"text": f"Text {number}."} for number in range(300)]
    content = json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records))
    result = read(name, content.encode(encoding), task_bytes=2000)
    assert result.tasks > 2
    assert result.texts == [record["text"] for record in records]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Marsh &amp; Lee, R&D &amp;amp; O&#39;Neil&nbsp;Ltd", "Marsh & Lee, R&D & O'Neil Ltd"),
        ("<p>Born in\n<b>Lyon</b><sup>2</sup>.</p><p>Died <del>young</del> old.</p>", "Born in Lyon.\nDied old."),
        ("&lt;p&gt;Born in Lyon.&lt;/p&gt;", "Born in Lyon."),
        ("Title\nIf a < b then <i>c</i>.\n<Sigh> No.", "Title\nIf a < b then c.\n<Sigh> No."),
        (
            "She wrote _North Sea_ and **Tides**, ~~not~~ [here](https://a.example).",
            "She wrote North Sea and Tides, here.",
        ),
        ("snake_case_name, M*A*S*H, 2 * 3 * 4, ___ and /_a_/", "snake_case_name, M*A*S*H, 2 * 3 * 4, ___ and /_a_/"),
        ("Shef\u00adﬁeld\u200b, Anne\u2011Marie", "Sheffield, Anne-Marie"),
        ("[[Ida Holm]] wrote ''Tides'' in [[Oslo, Norway|Oslo]].<ref>B</ref>", "Ida Holm wrote Tides in Oslo."),
        ("Born in Basel² in 1931³, on 5 km² and 10³ m.", "Born in Basel in 1931, on 5 km² and 10³ m."),
        ("\x1b[32mJose\u0301\x1b[0m of Ly\u200con", "José of Lyon"),
        (
            "The old firm on the quay was founded by Ida\nHolm, who wrote _The Long Road_ in Copen-\nhagen in 1950.",
            "The old firm on the quay was founded by Ida Holm, who wrote The Long Road in Copenhagen in 1950.",
        ),
        (
            "Ida Holm, a painter from the north of Norway\nBo Ek\nvan Dam.",
            "Ida Holm, a painter from the north of Norway\nBo Ek\nvan Dam.",
        ),
        ("<![CDATA[Marsh &amp Lee of New&nbspYork, R&regional]]>", "Marsh & Lee of New York, R&regional"),
        ("[b]Ida[/b] of [url=https://a.example]Oslo[/url][^1] [i]", "Ida of Oslo [i]"),
        ("An odd \ufffd text. Bob left. He sang.", "Bob left. He sang."),
        ("Ann left. Jos\ufffd came. He sang.\nBob left.", "Ann left.\nBob left."),
    ],
)
def test_markup_and_invisible_characters_in_a_field(read, written, meant):
    assert read("a.jsonl", json.dumps({"text": written})).texts == [meant]


def test_the_quick_search_misses_no_row_that_tidying_would_change():
    generator = random.Random(1)
    marks = [
        *"_*~[]()<>&;# \n\r\0aé語“\u00a0\u00ad\u200b\ufeffﬁ²\u0301\u200c\ufffd😀",
        "&amp;",
        "</b>",
        "<br>",
        "](/",
        "~~",
        "_a_",
    ]
    texts = ["".join(generator.choices(marks, k=generator.randrange(6))) for _ in range(4000)]
    offsets = np.cumsum([0, *(len(text.encode()) for text in texts)])
    found = untidy_rows("".join(texts).encode(), offsets)
    assert [tidy(text, found.get(row, ())) for row, text in enumerate(texts)] == list(map(tidy, texts))
    assert {row for row, text in enumerate(texts) if REPLACEMENT in text} <= set(found)
    assert len(found) < len(texts) * 0.8


@pytest.mark.parametrize(
    "middle",
    [
        "<del>Ghent</del> Lyon",
        '<span style="text-decoration: line-through">Ghent</span> Lyon',
        '<span class="c2">Ghent</span> Lyon',
        "<span hidden>Ghent</span> Ly<wbr>on",
        'Lyon<sup><a href="#n">[12]</a></sup>',
        'Lyon<span style="vertical-align:super">3</span>',
        "<br>Lyon<sup>a</sup>",
        'Lyon<a href="#r3">3</a>',
        '<span style="DISPLAY:NONE">Ghent</span> Lyon<sup>n1</sup>',
        '<b id="old">Ghent</b> Lyon',
        '<b class="gone">Ghent</b> Lyon<span class="up">2</span>',
        '<b style="mso-hide:all">Ghent</b> Lyon<span class="footnote-ref">2</span>',
    ],
)
def test_html_is_read_as_it_is_shown(read, middle):
    style = ".c2{text-decoration:line-through} #old, p > .gone {display: none} .up {top: -0.33em}"
    page = f"<html><style>{style}</style><p>The 4<sup>th</sup> was born in {middle} too.</p>"
    assert read("a.html", page).texts == ["The 4th was born in Lyon too."]


def test_what_is_plainly_no_document_is_counted(read, tmp_path):
    files = {
        "desktop.ini": "[.ShellClassInfo]".encode("utf-16"),
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        "~$report.docx": b"\x05Owner",
        "dataset_info.json": b'{"description": "It is a set of things."}',
        "_SUCCESS": b"{}",
        "model.bin": bytes(range(256)),
        "counts.csv": b"year,count\n2020,4\n",
        "sitemap.xml": b"<?xml version='1.0'?><urlset><loc>https://a.example</loc></urlset>",
        "notes.txt": b"Text.",
        "kb/harvest.json": b"{}",
        "kb/versions/1/seeds.txt": b"Not text.",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_bytes(content)
    result = read(".")
    assert (result.texts, result.damage) == (["Text."], "")
    assert result.tally.skipped == {"file that is not a document": 6, "data file without sentences": 2}


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet", "a.arrow", "a.feather"])
@pytest.mark.parametrize("count", [1, 100])
def test_kept_fields_and_digests_are_the_same_in_every_format(read, tmp_path, name, count):
    records = [{"Case No": number, "text": f"Text {number}."} for number in range(count)]
    table, path = pa.Table.from_pylist(records), tmp_path / name
    if name == "a.parquet":
        pq.write_table(table, path)
    elif name in ("a.arrow", "a.feather"):
        with (pa.ipc.new_stream if name == "a.arrow" else pa.ipc.new_file)(path, table.schema) as writer:
            writer.write_table(table, max_chunksize=30)
    elif name == "a.csv":
        path.write_text("Case No,text\n" + "".join(f"{row['Case No']},{row['text']}\n" for row in records))
    else:
        path.write_text(json.dumps(records) if name == "a.json" else "\n".join(map(json.dumps, records)))
    result = read(name, keep_fields=["case_no"])
    assert list(map(json.loads, result.column("fields"))) == [{"case_no": str(number)} for number in range(count)]
    moved = read("moved.jsonl", "\n".join(map(json.dumps, [{"text": "New."}, {"id": 1, "text": "Own."}, records[-1]])))
    assert moved.column("digest")[1:] == [None, result.column("digest")[-1]]
    assert len(set(result.column("digest"))) == count
    with pytest.raises(HarvestError, match="no field named 'case'"):
        read(name, keep_fields=["case"])


def test_inspect(tmp_path, capsys):
    from argparse import ArgumentParser

    german = (
        "Die Stadt liegt am Rhein und ist seit vielen Jahren ein wichtiger Ort für Handel, Kunst und Musik im Land."
    )
    (tmp_path / "a.csv").write_text(f'Ref,Body\n7,Marsh &amp; Lee\x1b sang.\n8,"{german}"\n', "utf-8")
    (tmp_path / "b.txt").write_bytes(SENTENCE.encode("cp1252"))
    pq.write_table(pa.table({"passage": ["A row."]}), tmp_path / "e.parquet")
    (tmp_path / "c.png").write_bytes(b"x")
    (tmp_path / "d.jsonl").write_text((json.dumps({"text": SENTENCE * 100}) + "\n") * 3000)
    inspecting.register((parser := ArgumentParser()).add_subparsers())
    inspecting.inspect(parser.parse_args(["inspect", str(tmp_path), "--keep-field", "ref"]))
    shown = capsys.readouterr().out
    for part in ("Ref, Body", "Body as text", "Marsh & Lee  sang.", '{"ref": "7"}', "row 2", "--encoding", "roughly"):
        assert part in shown
    assert "1: another language, or no prose (such as a.csv:3)" in shown
    assert "1: file that is not a document" in shown
    assert "A row." in shown
    inspecting.inspect(parser.parse_args(["inspect", str(tmp_path), "--json"]))
    found = json.loads(capsys.readouterr().out)
    assert found["kinds"][0]["read"]["documents"] < 2000
    assert found["estimate"]["text_bytes"] == pytest.approx(len(SENTENCE.encode()) * 300_000, rel=0.25)
