import textwrap

import numpy as np
import pyarrow as pa
import pytest

from harvest.corpus import DOCUMENTS
from harvest.corpus.places import places_of
from tests.corpus.drawing import column, pdf

STORY = (
    "The harbour town has kept its records in good order since the great fire of the last century. Lumen Works was "
    "founded by Edda Marsh in 1931 and made lamps for the fleet. She was born in Port Ellen and went to sea as a girl."
)
OTHER = (
    "A second firm stood on the quay for many years. Its first owner, Tom Reyes, was born in Cadiz and died in Hull."
)


LINES = textwrap.wrap(STORY, 45)
HALVES = LINES[:3], LINES[3:]


def test_paragraphs_run_across_lines_and_pages(read):
    result = read("a.pdf", pdf([*column(HALVES[0]), (50, 664, "1")], [], column(HALVES[1])))
    assert result.texts == [STORY]
    assert result.tally.skipped == {"PDF page without text": 1}


@pytest.mark.parametrize(
    "margins",
    [
        lambda page: [(50, 40, f"Quay Press | Page {page}")],
        lambda page: [(50, 760, "Annals of the Harbour"), (300, 760, f"{page + 10}"), (50, 40, "All rights reserved.")],
        lambda page: [(50, 712, "Annals of the Harbour")],
        lambda page: [(50, 52, "Quay Press", 7), (50, 40, f"- {page} -", 7)],
    ],
    ids=["foot", "head and foot", "no gap", "two lines"],
)
@pytest.mark.parametrize("drawn_first", [True, False])
def test_running_heads_are_left_out(read, margins, drawn_first):
    pages = [(margins(number), column(lines)) for number, lines in enumerate(HALVES, 1)]
    assert read("a.pdf", pdf(*(a + b if drawn_first else b + a for a, b in pages))).texts == [STORY]


@pytest.mark.parametrize(
    ("foot", "head"),
    [
        ([(50, 40, "Edda Marsh and Others")], [(50, 760, "Lamps of the North")]),
        ([(50, 640, "The fire began in a bakery.", 7)], []),
    ],
    ids=["heads that differ", "footnote"],
)
def test_what_stands_between_pages_does_not_enter_the_sentence(read, foot, head):
    (text,) = read("a.pdf", pdf(column(HALVES[0]) + foot, head + column(HALVES[1]))).texts
    assert text.split("\n") == [STORY, *(line[2] for line in foot + head)]


@pytest.mark.parametrize(
    ("foot", "head"), [("Quay Press", "Chapter Two: Lamps"), ("Not for sale.", None), ("12 OLD TOWNS", "THE QUAY 13")]
)
def test_margins_of_pages_with_one_line(read, foot, head):
    first = [*column(["Lumen Works was founded by"]), (50, 40, foot)]
    second = [*column(["Edda Marsh in 1931."]), (50, 740, head) if head else (50, 40, foot)]
    (text,) = read("a.pdf", pdf(first, second)).texts
    assert "Lumen Works was founded by Edda Marsh in 1931." in text.split("\n")


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("order", ["columns", "rows", "right first", "rows, uneven"])
def test_columns_are_read_downwards_in_whatever_order_they_are_drawn(read, order, turned):
    left, right = column(LINES), column(textwrap.wrap(OTHER, 45), x=340, y=695 if "uneven" in order else 700)
    drawn = right + left if order == "right first" else left + right
    drawn = sorted(drawn, key=lambda line: -line[1]) if order.startswith("rows") else drawn
    title = "Two Firms of the Harbour and the People Who Made Them"
    (text,) = read("a.pdf", pdf([(50, 720, title, 14), *drawn], turned=turned)).texts
    assert text.replace("\n", " ") == f"{title} {STORY} {OTHER}"


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(("height", "place"), [(703, "Hull"), (698, "Ghent Hull"), (709, "Ghent Hull")])
def test_a_line_through_a_word_strikes_it_out(read, height, place, turned):
    page = [*column(["She was born in Ghent Hull and went", "to sea."]), (146, height, 30, 0)]
    assert read("a.pdf", pdf(page, turned=turned)).texts == [f"She was born in {place} and went to sea."]


def test_a_footnote_loses_a_number_that_touches_its_text(read):
    page = [(50, 700, "3Com was in Ely."), (146, 704, "1", 6), (50, 100, "1Eva Lind says so.", 8)]
    assert read("a.pdf", pdf(page)).texts == ["3Com was in Ely.\nEva Lind says so."]


def test_a_strike_out_annotation(read):
    note = "/Annots[<</Subtype/StrikeOut/Rect[146 698 176 708]/QuadPoints[146 708 176 708 146 698 176 698]>>]/Contents"
    content = pdf(column(["She was born in Ghent Hull."])).replace("/Contents", note)
    assert read("a.pdf", content).texts == ["She was born in Hull."]


def test_the_cells_of_a_ruled_table_are_read_apart(read):
    rules = [(x, 662, 0, 50) for x in (48, 95, 260)] + [(48, y, 212, 0) for y in (712, 684, 662)]
    first, second = column(["Tom Reyes was born in Port", "Ellen"], x=98), column(["Bo Ek was born in Ely"], 98, 672)
    (text,) = read("a.pdf", pdf([(50, 700, "Ann Lee"), *first, (50, 672, "Al Roy"), *second, *rules])).texts
    assert text.split("\n") == ["Ann Lee", "Tom Reyes was born in Port Ellen", "Al Roy", "Bo Ek was born in Ely"]


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("Anne-", "Marie", "Anne-Marie"),
        ("Copen-", "hagen", "Copenhagen"),
        ("Leeds-", "based", "Leeds-based"),
        ("1931-", "1940", "1931-1940"),
        ("Mc-", "Neil", "McNeil"),
        ("lamp-", "maker", "lamp-maker"),
        ("Walton-", "on-Thames", "Walton-on-Thames"),
        ("Ali al-", "Rashid", "Ali al-Rashid"),
        ("player-", "manager", "player-manager"),
        ("Southamp-", "ton", "Southampton"),
        ("manu-", "facturer", "manufacturer"),
    ],
)
@pytest.mark.parametrize("across_pages", [False, True])
def test_a_hyphen_at_the_end_of_a_line(read, end, start, word, across_pages):
    lines = [f"Every lamp-maker of the town had heard of {end}", f"{start} by the end of that year."]
    content = pdf(column(lines[:1]), column(lines[1:])) if across_pages else pdf(column(lines))
    assert read("a.pdf", content).texts == [
        f"Every lamp-maker of the town had heard of {word} by the end of that year."
    ]


@pytest.mark.parametrize(
    ("before", "mark", "after", "expected"),
    [
        ("She was born in Turin", "12", " and left.", "She was born in Turin and left."),
        ("She was born in 1931", "4", ".", "She was born in 1931."),
        ("She was born in Turin.", "a,b", " She left.", "She was born in Turin. She left."),
        ("It is the 19", "th", " ship.", "It is the 19th ship."),
        ("It covers 5 km", "2", " of land.", "It covers 5 km² of land."),
    ],
)
def test_superscripts(read, before, mark, after, expected):
    x = 50 + 6 * len(before)
    line = [(50, 700, before), (x, 704, mark, 6), (x + 3.6 * len(mark), 700, after)]
    assert read("a.pdf", pdf(line)).texts == [expected]


@pytest.mark.parametrize("lines", [LINES, ["It is a town."]], ids=["long", "one line"])
def test_the_head_of_a_single_page_does_not_open_the_text(read, lines):
    (text,) = read("a.pdf", pdf([(50, 730, "The Harbour Review"), *column(lines), (50, 40, "Quay Press")])).texts
    assert text.split("\n") == [" ".join(lines), "The Harbour Review", "Quay Press"]


def test_stretched_spaces_are_no_gutters_and_a_watermark_is_no_text(read):
    left = ["Lumen Works was", "founded by Edda", "Marsh in 1931."]
    rows = zip(column(left), column(["A second firm stood", "on the quay for", "many years."], x=200), strict=True)
    content = pdf([line for row in rows for line in row]).replace("Td (Lumen", "Td 12 Tw (Lumen")
    content = content.replace("Td (founded", "Td 12 Tw (founded").replace(") Tj", ") Tj 0 Tw")
    content = content.replace("stream\nBT", "stream\nBT /F 40 Tf .7 .7 -.7 .7 100 640 Tm (DRAFT) Tj ET BT")
    expected = "Lumen Works was founded by Edda Marsh in 1931. A second firm stood on the quay for many years."
    assert read("a.pdf", content).texts[0].replace("\n", " ") == expected


def test_accents_that_are_drawn_apart(read):
    assert read("a.pdf", pdf(column([r"Ren\302ee of Besan\313con\302s port."]))).texts == ["Renée of Besançon´s port."]


def test_a_sentence_has_the_page_on_which_it_starts(read, zipped):
    content = pdf(column(HALVES[0]), [], column(HALVES[1]))
    sentences = pa.array([sentence.strip(".") + "." for sentence in STORY.split(". ")])
    for name, stored, prefix in (("a.pdf", content, ""), ("a.zip", zipped({"b.pdf": content}), "member b.pdf, ")):
        batch = pa.RecordBatch.from_pylist([{"place": "row 2"}, *read(name, stored).rows], DOCUMENTS)
        found = places_of(batch, np.array([1, 1, 1, 0]), pa.concat_arrays([sentences, pa.array(["A."])]))
        assert found.to_pylist() == [f"{prefix}page 1", f"{prefix}page 1", f"{prefix}page 3", "row 2"]


def test_faults_cost_one_file(read):
    from harvest.corpus.pdf import _idle

    assert "PDF without text, such as a scan that needs OCR" in read("a.pdf", pdf([])).tally.skipped
    assert "damaged" in read("a.pdf", "%PDF-1.4\nnothing").damage
    _idle[-1].kill()
    assert "crashed" in read("a.pdf", pdf(column(["Fine."]))).damage
    assert read("a.pdf").texts == ["Fine."]
