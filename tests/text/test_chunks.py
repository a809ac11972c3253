"""Chunks and references, as the view shows them."""

import pytest

from harvest.text.analysis import analyse
from harvest.text.display import Shown, show_lines

NAMES = ("NAME", "PERSON", "PLACE", "ORG")


def shown(model, text: str, title: str | None = None) -> list[Shown]:
    return [place for line in show_lines(analyse([text], [title], model)) for place in line]


@pytest.mark.parametrize(
    "name",
    [
        "Ines Varga",
        "J. R. Quill",
        "Bernard van der Kolkman",
        "Jean-Luc Marchetier",
        "Niamh O'Dunlevy",
        "Thomas Reed Jr.",
        "Zoë Ångström",
        "Osric II of Mercia",
        'William "Buck" Harlan',
        "Anna Sophie of Mercia",
        "Francisco de Varga y Lucero",
        "Thomas Reed, 4th Earl of Varnby",
    ],
)
@pytest.mark.parametrize("sentence", ["{} was a painter.", "The prize went to {} in 1950."])
def test_a_name_is_one_chunk(model, sentence, name):
    assert [place.text for place in shown(model, sentence.format(name)) if place.kind in NAMES] == [name]


@pytest.mark.parametrize(
    "date",
    [
        *("4 March 1802", "March 4, 1802", "March 4th, 1802", "4th of March 1802", "Sept. 4, 1802", "March 1802"),
        *("1802-03-04", "1802", "412 BC", "c. 412 BC", "AD 79"),
    ],
)
def test_a_date_is_one_chunk(model, date):
    assert [p.text for p in shown(model, f"Ines Varga died on {date} in Oslo.") if p.kind == "DATE"] == [date]


@pytest.mark.parametrize("text", ["They sold 1500 horses.", "You may 4 times refuse.", "It cost 12,000 dollars."])
def test_a_count_is_no_date(model, text):
    assert "DATE" not in [place.kind for place in shown(model, text)]


@pytest.mark.parametrize("name", ["St Anne's Church", "Varnby upon Tyne", "Straits of Varn", "12th Avenue Tunnel"])
def test_the_name_of_a_place_is_one_chunk(model, name):
    assert name in [place.text for place in shown(model, f"They sailed past the {name} in 1950.")]


def test_an_office_is_parted_from_its_holder(model):
    assert "Helen Dorn" in [place.text for place in shown(model, "They met the Minister of Trade Helen Dorn.")]


def test_kinds_of_name(model):
    places = shown(model, "Margaret Holloway moved to Norway with the Brantwick Corporation.")
    assert [place.kind for place in places if place.kind in NAMES] == ["PERSON", "PLACE", "ORG"]


@pytest.mark.parametrize(
    ("title", "text", "mention", "meant"),
    [
        ("Pavel Dorn", "Pavel Dorn was a painter. He lived in Brno.", "He", "Pavel Dorn"),
        ("Pavel Dorn (painter)", "Pavel Dorn was a painter. Dorn lived in Brno.", "Dorn", "Pavel Dorn"),
        ("Pavel Dorn", "Pavel Josef Dorn was a painter.", "Pavel Josef Dorn", "Pavel Dorn"),
        ("Pav", "Pavel Josef Dorn, or Pav, is a singer. Pavel Josef Dorn lives in Brno.", "Pavel Josef Dorn", "Pav"),
        (None, "Maria Lindqvist is a chemist. She lives in Lund.", "She", "Maria Lindqvist"),
        (None, "Maria Lindqvist is a chemist. In 1990 Lindqvist moved to Lund.", "Lindqvist", "Maria Lindqvist"),
        ("Brantwick", "Brantwick, Inc. is a company.", "Brantwick, Inc.", "Brantwick"),
        ("Brantwick", "Brantwick is a company. It makes boats.", "It", "Brantwick"),
        ("Brantwick", "Brantwick is a company. The company makes boats.", "company", "Brantwick"),
    ],
)
def test_who_is_meant(model, title, text, mention, meant):
    assert [place.refers_to for place in shown(model, text, title) if place.text == mention][-1] == meant


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (None, "He was born in Brno."),
        ("Prices rise again in the north", "She was born in Brno."),
        ("Pavel Dorn", "Pavel Dorn was a painter. He married twice. She was born in Brno."),
        ("Pavel Dorn", "Pavel Dorn was a painter. Anna Dorn was born in Brno."),
    ],
)
def test_nobody_is_invented(model, title, text):
    assert not any(place.refers_to for place in show_lines(analyse([text], [title], model))[-1])
