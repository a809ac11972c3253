import gzip
import zlib

import pytest

from harvest.corpus import web_text
from harvest.corpus.compression import zstd
from harvest.corpus.html_nesting import is_tangled

PROSE = "Zoë Ash was a painter who lived in the north of England for most of her life, and she is buried there."
GERMAN = "Die Stadt liegt am Rhein und ist seit vielen Jahren ein wichtiger Ort für Handel, Kunst und Musik im Land."
SOUP = "cheap shoes buy shoes online discount sneakers sale best price running shoes outlet store free shipping deals."
PAGE = f"""<!DOCTYPE html><html><head><meta charset="utf-8"><title>Zoë Ash - The Encyclopedia of Painters</title>
<link rel="canonical" href="https://a.example/ash"><meta property="article:published_time" content="2020-01-02">
<script>var a = "This is not the text.";</script></head><body><nav><a href="/">Home is this way.</a></nav>
<main><h1>Zoë Ash</h1><p>{PROSE.replace("painter ", "<b>painter</b>" + chr(10))}</p></main></body></html>"""


def record(kind, content, content_type="text/plain", extra=""):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://b.example/\r\nWARC-Date: 2021-03-04T00:00:00Z\r\n"
        f"WARC-Record-ID: <urn:x>\r\nContent-Type: {content_type}\r\n{extra}Content-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content + b"\r\n\r\n"


def response(body, status=200, headers="Content-Type: text/html"):
    content = f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n".encode() + body
    return record("response", content, "application/http; msgtype=response")


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_html_main_text_title_url_and_date(read, encoding):
    (row,) = read("saved", PAGE.replace("utf-8", encoding).encode(encoding)).rows
    assert list(row.values())[:6] == ["saved", "Zoë Ash", "https://a.example/ash", "2020-01-02", PROSE, None]


def test_a_plain_document_keeps_its_lists(read):
    page = "<html><ul><li><a href='/'>This is the home page.</a></ul><p>The town is very old."
    page += "<ul><li>Ivo Lind was born in Lyon</ul>"
    assert read("a.html", page).texts == ["The town is very old.\nIvo Lind was born in Lyon"]


def test_an_undeclared_page_is_utf8_and_no_break_spaces_separate_words(read):
    assert read("a.html", "<p>" + PROSE.replace(" ", "&nbsp;")).texts == [PROSE]


@pytest.mark.parametrize(
    "page",
    [
        b"<div>x" * 40_000 + b"</div>" * 40_000,
        b"<div></span>x" * 40_000,
        b"".join(b"<p><b id=%d>x</p>" % number for number in range(2000)),
        b"<p " + b" ".join(b"a%d" % number for number in range(100_000)) + b">",
    ],
    ids=["deep", "stray end tags", "formatting reopened", "attributes"],
)
def test_markup_that_would_stall_the_parser_is_refused(read, page):
    assert "nested too deeply" in read("a.html", page).damage
    result = read("a.warc", response(page) + response(PAGE.encode()))
    assert result.texts == [PROSE]
    assert result.tally.skipped["HTML nested too deeply"] == 1


def test_a_long_untidy_page_is_not_refused():
    assert not is_tangled(b"<p>Text<br><li><span class=a><b>x</b></span><img src=a>" * 20_000)


def test_warc_responses(read):
    packed = gzip.compress(PAGE.encode())
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    records = [
        record("warcinfo", b"software: test"),
        response(chunked, headers="Content-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"),
        response(PAGE.encode(), status=404),
        response(b"\x89PNG", headers="Content-Type: image/png"),
    ]
    result = read("a.warc.gz", b"".join(map(gzip.compress, records)))
    assert [list(row.values())[:6] for row in result.rows] == [
        ["urn:x", "Zoë Ash", "https://b.example/", "2020-01-02", PROSE, None]
    ]
    assert list(result.tally.skipped.values()) == [1, 1]
    assert not result.damage


def test_wet_keeps_english_prose_and_counts_the_rest(read):
    texts = [f"Home\nAbout Us | Contact | Log in.\n{PROSE}\n{SOUP}\nMarie Curie discovered polonium.", GERMAN, "Home"]
    content = b"".join(record("conversion", text.encode()) for text in texts)
    content += record("conversion", PROSE.encode(), extra="WARC-Identified-Content-Language: zho\r\n")
    result = read("a.wet", content)
    assert result.texts == [f"{PROSE}\nMarie Curie discovered polonium."]
    assert result.tally.skipped == {
        web_text.MENU: 2,
        web_text.SOUP: 1,
        web_text.OTHER_LANGUAGE: 2,
        web_text.NO_PROSE: 1,
    }


@pytest.mark.parametrize("whole", [record("conversion", PROSE.encode()), response(PAGE.encode())], ids=["wet", "warc"])
def test_an_archive_cut_anywhere_in_a_record_is_named(read, whole):
    for length in range(3, len(whole) - 4, 13):
        result = read("a.warc", whole + whole[:length])
        assert result.texts == [PROSE], length
        assert result.damage, length


def test_rewritten_line_ends_are_named(read):
    assert "line ends" in read("a.warc", response(PAGE.encode()).replace(b"\r\n", b"\n")).damage


HTML = "Content-Type: text/html\r\n"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (PAGE.encode(), HTML + "Content-Encoding: gzip"),
        (PAGE.encode(), HTML + "Transfer-Encoding: chunked\r\nContent-Encoding: br"),
        (gzip.compress(PAGE.encode()), HTML + "Transfer-Encoding: chunked\r\nContent-Encoding: gzip"),
        (zlib.compress(PAGE.encode()), HTML + "Content-Encoding: deflate"),
        (PROSE.encode("cp1252"), "Content-Type: text/plain; charset=ISO-8859-1"),
        (PROSE.encode("utf-16"), "Content-Type: text/plain"),
    ],
    ids=range(6),
)
def test_bodies_are_decoded_as_they_are_stored(read, body, headers):
    result = read("a.warc", response(body, headers=headers) + response(PAGE.encode()))
    assert (result.texts, result.damage) == ([PROSE, PROSE], "")


CUT = f"<p>{PROSE} Her teacher was born in Copenh".encode()


@pytest.mark.parametrize(
    "cut",
    [
        record("resource", CUT, "text/html", "WARC-Truncated: length\r\n"),
        record("conversion", CUT[3:], extra="WARC-Truncated: time\r\n"),
        response(CUT, headers=HTML + "Content-Length: 9000"),
        response(b"%x\r\n%b" % (len(CUT) + 50, CUT), headers=HTML + "Transfer-Encoding: chunked"),
        response(gzip.compress(CUT + b"agen.", 0)[:-13], headers=HTML + "Content-Encoding: gzip"),
    ],
    ids=range(5),
)
def test_a_cut_body_loses_its_last_sentence(read, cut):
    result = read("a.warc", cut + response(PAGE.encode()))
    assert (result.texts, result.damage) == ([PROSE, PROSE], "")


def test_a_record_of_the_wrong_length_costs_only_itself(read, small_limits):
    whole = response(PAGE.encode())
    for length in range(60, len(whole) - 8, 37):
        result = read("a.warc", whole + whole[:length] + whole + whole)
        assert (result.texts, result.damage) == ([PROSE] * 3, ""), length
        assert result.tally.skipped == {"web archive record of the wrong length": 1}


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstd_with_a_dictionary(read, pack):
    records = [record("conversion", f"{PROSE} It was {year}.".encode()) for year in range(1800, 2000)]
    dictionary = zstd.train_dict(records, 1000)
    frame = pack(dictionary.dict_content)
    content = b"\x5d\x2a\x4d\x18" + len(frame).to_bytes(4, "little") + frame
    result = read("a.warc.zst", content + b"".join(zstd.compress(each, zstd_dict=dictionary) for each in records))
    assert (len(result.rows), result.texts[-1], result.damage) == (200, f"{PROSE} It was 1999.", "")
