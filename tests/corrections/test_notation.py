import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.corrections.notation import edit_corrections, make_correction, parse_corrections, repin
from harvest.errors import HarvestError


@given(st.text(min_size=1).filter(str.strip) | st.just("title=x"), st.text())
def test_any_text_stays_one_argument_or_pin_on_one_line(source, title):
    correction = make_correction("withdraw", [source]).with_pins(title=title)
    text = edit_corrections(None, [correction])
    assert (parse_corrections(text), len(text.splitlines())) == ([correction], 2)


def test_editing_keeps_comments_and_knows_a_correction_in_another_spelling():
    text = '# ours\n\nreject "Zoë Marsh" spouse Tom  # no\nwithdraw http://a.example/#top\n'
    rejection = make_correction("reject", ["zoe marsh", "spouse", "TOM"])
    assert edit_corrections(text, [rejection]) == text
    assert edit_corrections(text, remove=[rejection]) == "# ours\n\nwithdraw http://a.example/#top\n"
    assert parse_corrections(text)[1].arguments == ("http://a.example/#top",)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("format 3", "Upgrade"),
        ("withdraw a entity=b", "takes no entity"),
        ('forget "Zo\udceb Marsh"', "UTF-8"),
        ("delete x", "starts with one of"),
        ("reject Ada Brannick spouse Tom", "double quotes"),
        ("forget Ada Brannick", "double quotes"),
        ('forget "Ada', "do not pair"),
        ('forget "A\\qa"', "escape"),
        ("forget", "NAME"),
        ('withdraw "\\ud800"', "Unicode"),
        ('disable spouse "<NAME> wed <X>"', "not a slot"),
    ],
)
def test_a_mistake_is_named_by_its_line(line, message):
    with pytest.raises(HarvestError, match=rf"^corrections.txt:2: .*{message}"):
        parse_corrections(f"withdraw a\n{line}\n")


def test_a_line_of_the_first_format_gets_its_pin_where_it_stands():
    text = 'format 1\nwithdraw notes.jsonl:2  # a "rumour"\nwithdraw http://a.example/?title=x\n'
    line, other = parse_corrections(text)
    assert other.arguments == ("http://a.example/?title=x",)
    pinned = repin(text, {line.id: line.with_pins(digest="ab")}).splitlines()
    assert pinned[:2] == ["format 2", 'withdraw notes.jsonl:2 digest=ab  # a "rumour"']
