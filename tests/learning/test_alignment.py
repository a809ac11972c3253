import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.learning.alignment import align
from harvest.relations.pattern import parse_pattern, show_pattern

TAGS = {"born": "VERB", "died": "VERB", "in": "PREP", "at": "PREP", "on": "PREP"}
PATTERN = st.lists(st.sampled_from([*TAGS, ",", "DATE"]), max_size=5).map(
    lambda pieces: " ".join(["<NAME>", *pieces, "<ANSWER>"])
)


def aligned(a: str, b: str) -> str | None:
    merged = align(parse_pattern(a), parse_pattern(b), TAGS)
    return merged and show_pattern(merged)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("<NAME> born in <ANSWER>", "<NAME> born at <ANSWER>", "<NAME> born PREP <ANSWER>"),
        ("<NAME> born on DATE in <ANSWER>", "<NAME> born in <ANSWER>", "<NAME> born * in <ANSWER>"),
        ("<NAME> born in <ANSWER>", "<ANSWER> born in <NAME>", None),
        ("<NAME> born <ANSWER>", "<NAME> in <ANSWER>", None),
    ],
)
def test_alignment(a, b, expected):
    assert aligned(a, b) == aligned(b, a) == expected


@given(PATTERN, PATTERN)
def test_what_is_aligned_covers_both_patterns(a, b):
    if merged := aligned(a, b):
        wild = {"*": r"(\S+ )*", "VERB": "(born|died) ", "PREP": "(in|at|on) "}
        expression = "".join(wild.get(piece, f"{piece} ") for piece in merged.split())
        assert re.fullmatch(expression, f"{a} ") and re.fullmatch(expression, f"{b} ")
        parse_pattern(merged)
