import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harvest.matching.runs import Runs


@given(st.lists(st.text("abc", min_size=1, max_size=5), unique=True, max_size=8), st.text("abcd", max_size=40))
def test_the_filter_loses_no_occurrence(runs, text):
    longest_first = sorted(enumerate(runs), key=lambda each: -len(each[1]))
    expected = [[at, k] for at in range(len(text)) for k, run in longest_first if text[: at + 1].endswith(run)]
    assert Runs(runs, []).find(np.array([*map(ord, text)], np.int32)).tolist() == expected
