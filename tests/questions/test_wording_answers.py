"""How stored facts are put into an answer's words."""

import pytest

from harvest.questions.descriptions import describe
from harvest.questions.whereabouts import address, leading
from harvest.records import Fact

BLANK = Fact("ida", "Ida", "", "", "", None, "", None, None, None, None, "stated", 0.9, 0, 1, [{"qualifiers": []}])


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Ida was born in [Varna] (now Orrin), the eldest.", "Varna (now Orrin)"),
        ("Ida was born at [Varna], near Orrin, Kent.", "Varna, near Orrin, Kent"),
        ("Ida died at [Varna] in Portugal in 1966.", "Varna, Portugal"),
        ("Ida was born in [Varna] on the island of Crete.", "Varna, Crete"),
        ("Ida (born 1901, [Varna], Ohio, U.S.) sang.", "Varna, Ohio"),
        ("Ida was born in [Varna] in March.", "Varna"),
        ("Born in [Varna], Ida, a singer, left.", "Varna"),
        ("Ida was born in [Varna], Tom Reed says.", "Varna"),
        ("Ida grows in [Varna], Orrin, Kent, and Crete.", "Varna"),
        ("Ida died in [Portugal], in Orrin.", "Portugal"),
    ],
)
def test_a_place_comes_with_those_that_its_sentence_puts_around_it(sentence, expected):
    start, end, text = sentence.index("["), sentence.index("]") - 1, sentence.replace("[", "").replace("]", "")
    item = {"sentence": text, "object_end": end, "subject_start": text.index("Ida")}
    assert address([BLANK._replace(object=text[start:end], evidence=[item])]) == expected


@pytest.mark.parametrize(("other", "expected"), [("Lisbon", "Lisbon"), ("Southern Europe", "Portugal")])
def test_a_town_comes_before_its_country(other, expected):
    assert leading([BLANK._replace(object=o, object_key=o.lower()) for o in ("Portugal", other)]).object == expected


@pytest.mark.parametrize(
    ("descriptions", "expected"),
    [
        (["[player]", "Danish tennis [player]"], "Danish tennis player"),
        (["Irish [poet]", "Irish [senator]", "[friend]", "[judge]"], "Irish poet, senator and judge"),
        (["[head] of the northern staff of the armed forces", "[admiral]"], "admiral and head of the northern staff"),
        (["Irish [poet] and critic", "[judge]"], "Irish poet and critic"),
    ],
)
def test_a_person_s_descriptions_are_joined_without_repeating_words(descriptions, expected):
    facts = []
    for marked in descriptions:
        text, head = marked.replace("[", "").replace("]", ""), marked.partition("[")[2].partition("]")[0]
        facts.append(BLANK._replace(object=text, object_key=text.lower(), phrase=text, head=head))
    assert describe(facts, True, 5)[0]["text"].removesuffix(" of the armed forces") == expected
