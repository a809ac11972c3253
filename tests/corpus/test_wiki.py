import bz2
import random
from xml.sax.saxutils import escape

import pytest

from harvest.corpus import wikitext

HEAD = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><dbname>testwiki</dbname>'
    "<base>https://wiki.example/wiki/Main_Page</base></siteinfo>\n"
)
END = "</mediawiki>\n"


def page(number, title, markup, namespace=0):
    revision = f"<revision><id>9</id><timestamp>2020-01-02</timestamp><text>{escape(markup)}</text></revision>"
    return f"<page>\n<title>{title}</title><ns>{namespace}</ns><id>{number}</id>{revision}</page>\n"


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        (
            "{{Infobox|a={{b|c}}\n|d=e}}\n'''Ada''' ({{IPA|x}}; {{Birth date|df=y|1815|12|10}}{{snd}}"
            "{{death date and age|1852|11|27|1815|12|10}}) was a [[writer|poet]].<ref n=a>B {{c}}</ref><ref name=a/>",
            "Ada (10 December 1815 – 27 November 1852) was a poet.",
        ),
        ("Bonn ({{IPA-de|x}}<ref>a</ref>), a city {{cn}}.", "Bonn, a city."),
        ("{{convert|5|to|8|km|mi}}, {{cvt|6|ft|2|in|m|0}} or {{convert|3|km2}}", "5 to 8 km, 6 ft 2 in or 3 km²"),
        ("{{formatnum:1200}} {{frac|1|1|2}} {{US$|5}} {{circa|1500}} {{val|3|u=m}}", "1200 1 1/2 US$5 c. 1500 3 m"),
        ("{{lang|fr|[[Paris|la ville]]}} {{lang-de|Wien}} {{nihongo|Tokyo|東京}}", "la ville Wien Tokyo"),
        ("{{as of|2010|5}}, {{nowrap|{{start date|2001-02-03}}}}", "As of May 2010, 3 February 2001"),
        ("{{OldStyleDate|9 June|1672|30 May}}", "9 June 1672"),
        ("[[File:A.png|thumb|A [[b]] [sic]]][[cat]]s [[Alien: Earth]][[Category:X]][[fr:Y]]", "cats Alien: Earth"),
        ("[https://a.example The site] &ndash; a<br/>b<!-- c --> <i>d</i>", "The site – a b d"),
        ("A\nB.\n{|\n|x\n{|\n|y\n|}\nz\n|}\n== Life ==\n* C\n* D", "A B.\nC\nD"),
        ("A.\n== References ==\nB.\n=== More ===\nC.\n== Legacy ==\nD.", "A.\nD."),
        ("A.\n{{broken|x\n\nB {{nowrap|C}}.<ref>", "A.\nB C."),
    ],
)
def test_wikitext(markup, prose):
    assert wikitext.render(markup) == prose


def test_articles_redirects_and_other_pages(read):
    pages = [
        page(1, "Ada Lovelace", "Ada was a writer & poet."),
        page(2, "Ada King", "#REDIRECT [[Ada_Lovelace]]"),
        page(3, "Note G", "#REDIRECT [[Ada Lovelace#Work]]"),
        page(4, "Talk:Ada", "Chat.", namespace=1),
    ]
    result = read("dump", HEAD + "".join(pages) + END)
    url = "https://wiki.example/wiki/Ada_Lovelace"
    assert [list(row.values())[:6] for row in result.rows] == [
        ["testwiki:1", "Ada Lovelace", url, "2020-01-02", "Ada was a writer & poet.", None],
        ["testwiki:2", "Ada King", None, None, "", "Ada Lovelace"],
    ]
    assert result.tally.skipped == {"redirect to a section": 1, "wiki page that is not an article": 1}
    assert not result.damage


@pytest.mark.parametrize("kind", ["plain", "one stream", "multistream"])
def test_a_dump_is_split_without_losing_a_page(read, kind):
    generator = random.Random(0)
    parts = [HEAD, *(page(n, f"P{n}", generator.randbytes(1000).hex()) for n in range(200)), END]
    content = "".join(parts).encode()
    if kind != "plain":
        streams = [content] if kind == "one stream" else [part.encode() for part in parts]
        content = b"".join(bz2.compress(stream, 1) for stream in streams)
    result = read("a.xml", content, task_bytes=30_000)
    assert result.tasks > 5
    assert result.column("title") == [f"P{n}" for n in range(200)]
    assert not result.damage and not result.tally.skipped


@pytest.mark.parametrize("task_bytes", [100, 10_000])
@pytest.mark.parametrize("ending", ["", "<page><title>B"])
def test_a_truncated_dump_is_named(read, ending, task_bytes):
    result = read("a.xml", HEAD + page(1, "A", "Text.") + ending, task_bytes=task_bytes)
    assert result.texts == ["Text."]
    assert "cut short" in result.damage


def test_entities_never_expand_and_a_bad_page_costs_only_itself(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<?xml version="1.0"?><!DOCTYPE mediawiki [<!ENTITY e0 "ha">{entities}]>'
    result = read("a.xml", doctype + HEAD + page(1, "&e9;", "A.") + page(2, "B", "B\0b.") + END)
    assert result.texts == ["B b."]
    assert result.tally.skipped == {"wiki page that is not valid XML": 1}


def test_wikiextractor_documents(read):
    first = '<doc id="1" url="http://w?curid=1" title="AT&amp;T">\nAT&amp;T\n\nIt is a <a href="f">firm</a>.\n</doc>\n'
    result = read("wiki_00", first + '<doc id="2" url="u" title="B">\nB\n\nIt was')
    assert [list(row.values())[:6] for row in result.rows] == [
        ["1", "AT&T", "http://w?curid=1", None, "It is a firm.", None]
    ]
    assert "cut short" in result.damage
