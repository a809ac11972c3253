import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.text import notation as n
from harvest.text.amounts import read_amount


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$625 million", "625000000", "USD"),
        ("625 mln dlrs", "625000000", "USD"),
        ("US$1.2 billion", "1200000000", "USD"),
        ("C$40 million", "40000000", "CAD"),
        ("£5m", "5000000", "GBP"),
        ("€1,250", "1250", "EUR"),
        ("$1950", "1950", "USD"),
        ("two hundred euros", "200", "EUR"),
        ("4.5 pct", "4.5", "%"),
        ("12%", "12", "%"),
        ("30 per cent", "30", "%"),
        ("10 to 15 mg", "10..15", "mg"),
        ("5-10 mg/kg", "5..10", "mg/kg"),
        ("$5 to $6 million", "5000000..6000000", "USD"),
        ("1200 km", "1200", "km"),
        ("450 °C", "450", "°C"),
        ("12 square miles", "12", "mi2"),
    ],
)
def test_a_quantity_is_one_chunk_with_a_value(chunks, text, value, unit):
    found = chunks(f"The total was put at {text} in the report.")
    assert [chunk["text"] for chunk in found if chunk["kind"] in (n.NUMBER, n.DATE)] == [text]
    assert read_amount(text) == (value, unit)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("The offer rose from $5 to $6.", ["$5", "$6"]),
        ("Inflation fell in 1990 to 5 pct.", ["5 pct"]),
        ("In 1959 Miles Davis left.", []),
    ],
)
def test_neighbours_stay_apart(chunks, text, numbers):
    assert [chunk["text"] for chunk in chunks(text) if chunk["kind"] == n.NUMBER] == numbers


@given(st.integers(0, 10**12))
def test_separators_do_not_change_a_value(number):
    assert read_amount(f"${number:,}") == read_amount(f"{number} dollars") == (str(number), "USD")


@given(st.lists(st.sampled_from([*"$%-/.,°²", "1", "0", "1/0", "to", "two", "twenty", "mg", "million", "square", " "])))
def test_any_text_gives_numbers_or_nothing(pieces):
    amount = read_amount("".join(pieces))
    assert amount is None or len([float(end) for end in amount.value.split("..")]) <= 2
