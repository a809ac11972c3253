import gzip
import textwrap

import pytest

from harvest.corpus import markdown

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
