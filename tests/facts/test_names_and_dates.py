import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.facts.dates import iso_date
from harvest.facts.names import LONGEST_KEY, name_key, shorter_keys
from harvest.facts.offices import role_of


@pytest.mark.parametrize(
    "spellings",
    [
        ("Zoë Ångström", "zoe angstrom", "ZOE  ANGSTROM"),
        ("The U.S. Mint", "US Mint", "U. S. Mint"),
        ("Niamh O'Dunlevy", "Niamh O’Dunlevy", "niamh odunlevy"),
        ("J. R. Quill", "J.R. Quill", "JR Quill"),
        ("Reed & Dorn", "Reed and Dorn"),
        ("Jean-Luc Varn", "Jean Luc Varn", "Jean–Luc Varn"),
    ],
)
def test_spellings_of_a_name_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


def test_different_names_keep_different_keys():
    names = ("C", "C++", "C#", "Osric II", "Osric III", "The", "Tom Reed", "Tom Reed Jr.", "東京", "京都")
    assert len(set(map(name_key, names)) - {""}) == len(names)


@given(st.text() | st.text().map(lambda text: text * 100))
def test_any_name_has_a_short_key(name):
    assert len(name_key(name)) <= LONGEST_KEY
    shorter_keys(name, True), shorter_keys(name, False)


@pytest.mark.parametrize(
    ("name", "is_person", "key", "finds"),
    [
        ("Pavel Josef Dorn", True, "pavel dorn", True),
        ('William "Buck" Harlan', True, "william harlan", True),
        ("King Osric II of Mercia", True, "osric ii", True),
        ("Emperor Osric IV Komnenos", True, "osric iv", True),
        ("Osric V. Hale", True, "osric v", False),
        ("Pavel Josef Dorn Jr.", True, "pavel j dorn", True),
        ("Pavel van Dorn", True, "pavel v dorn", False),
        ("Brantwick Ltd", False, "brantwick", True),
        ("Osric Edmund II", True, "osric ii", False),
        ("Varn River Bridge", False, "varn bridge", False),
    ],
)
def test_shorter_names(name, is_person, key, finds):
    assert (key in shorter_keys(name, is_person)) == finds


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4 March 1802", "1802-03-04"),
        ("March 4th, 1802", "1802-03-04"),
        ("Sept. 4, 1802", "1802-09-04"),
        ("1802-03-04", "1802-03-04"),
        ("March 1802", "1802-03"),
        ("802", "0802"),
        ("AD 79", "0079"),
        ("412 B.C.", "-0411"),
        ("1 BC", "0000"),
        ("15 March 44 BC", "-0043-03-15"),
        ("c. 1500", "1500~"),
        ("4 March", None),
        ("Tuesday", None),
    ],
)
def test_iso_dates(text, value):
    assert iso_date(text) == value


def test_wordings_of_an_office_share_a_key():
    def role(description, head="president", owner=""):
        return role_of(description, owner + description, head)

    assert role("President of France") == role("former French president") == role("president", owner="France's ")
    assert role("President of Peru") not in (role("President of France"), None)
    assert role("professor of chemistry", "professor") is role("poet", "poet") is None
