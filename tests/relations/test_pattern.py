import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.relations.pattern import PatternError, parse_pattern, show_pattern


@pytest.mark.parametrize(
    "text",
    ["<NAME> born * in <ANSWER>", "<ANSWER> is NP:capital of <NAME>", "| <NAME> ( <ANSWER:DATE> -", "VERB <ANSWER> |"],
)
def test_a_pattern_is_shown_as_it_was_written(text):
    assert show_pattern(parse_pattern(text)) == text


@pytest.mark.parametrize(
    ("text", "points_at"),
    [
        ("born in Oslo <NAME>", "Oslo"),
        ("<NAME> born in <PLACE>", "<PLACE>"),
        ("<NAME> born in <ANSWER:CITY>", "<ANSWER:CITY>"),
        ("<NAME> and <NAME> met", "<NAME> met"),
        ("* born in <ANSWER>", "* born"),
        ("<NAME> born *", "*"),
        ("<NAME> * * <ANSWER>", "* <ANSWER>"),
        ("<NAME> * a * b * <ANSWER>", "* <ANSWER>"),
        ("<NAME:SPAN> left", "<NAME:SPAN>"),
        ("<NAME> | <ANSWER>", "<ANSWER>"),
        ("born in", "born"),
        ("", ""),
    ],
)
def test_a_mistake_is_pointed_at(text, points_at):
    with pytest.raises(PatternError) as raised:
        parse_pattern(text)
    assert text[raised.value.column :].startswith(points_at)


@given(st.lists(st.sampled_from(["<NAME>", "<ANSWER:NP>", "NP:", "*", "|"]) | st.text(max_size=4)).map(" ".join))
def test_any_text_is_a_pattern_or_is_refused(text):
    try:
        terms = parse_pattern(text)
    except PatternError:
        return
    assert parse_pattern(show_pattern(terms)) == terms
