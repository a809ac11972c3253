import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.phrases.iso_dates import iso_date


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("31 February 1900", "1900-02"),
        ("29 February 1900", "1900-02"),
        ("29 February 2000", "2000-02-29"),
        ("April 31, 1950", "1950-04"),
        ("2001-13-40", "2001"),
        ("10,000 BC", None),
        ("12000 BC", None),
        ("3,000 BC", "-2999"),
        ("March 4,1802", "1802-03-04"),
        ("1 BC", "0000"),
        ("15 March 44 BC", "-0043-03-15"),
        ("0 AD", None),
    ],
)
def test_a_value_is_a_real_date_or_absent(text, value):
    assert iso_date(text) == value


@given(st.integers(0, 40), st.sampled_from(["February", "Apr", "December"]), st.integers(0, 20_000))
def test_no_value_is_invalid(day, month, year):
    if value := iso_date(f"{day} {month} {year}"):
        assert re.fullmatch(r"\d{4}-\d\d(-\d\d)?", value)
        assert datetime.date.fromisoformat(f"{value}-01"[:10]).year == year
