"""Written patterns over sentences: what the view and the matcher do, whatever has been learned."""

import pytest

from harvest.errors import HarvestError
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import Pattern, Relation

BORN_IN, IS_A = "<NAME> born in <ANSWER>", "<NAME> is a <ANSWER:NP>"


def pairs(matches) -> list[str]:
    return [f"{row['subject']} / {row['object']}" for row in matches.to_pylist()]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (BORN_IN, "Ines Varga was born in Oslo.", ["Ines Varga / Oslo"]),
        (BORN_IN, "Ines Varga was also born in Oslo.", ["Ines Varga / Oslo"]),
        (BORN_IN, "Ines Varga (a poet) was born in Oslo.", ["Ines Varga / Oslo"]),
        (BORN_IN, "Ines Varga, a poet, was born in Oslo.", ["Ines Varga / Oslo"]),
        (BORN_IN, "Born in Oslo, Ines Varga moved to Paris.", ["Ines Varga / Oslo"]),
        (BORN_IN, "Ines Varga was born in Dayton, Ohio.", ["Ines Varga / Dayton, Ohio"]),
        (BORN_IN, "Maria Varga is a poet. She was born in Oslo.", ["Maria Varga / Oslo"]),
        (BORN_IN, "Ines Varga was born in March 1902.", []),
        (BORN_IN, "Ines Varga was born. In Oslo it rained.", []),
        (BORN_IN, "Ines\u00a0Varga was\tborn  in\nOslo.", ["Ines\u00a0Varga / Oslo"]),
        ("<NAME> born * in <ANSWER>", "Ines Varga was born in Oslo.", ["Ines Varga / Oslo"]),
        ("<NAME> born * in <ANSWER>", "Ines Varga was born on 4 May 1902 in Oslo.", ["Ines Varga / Oslo"]),
        ("<NAME> born * in <ANSWER>", "Ines Varga was born in 1902 and died in Oslo.", []),
        ("<NAME> born PREP <ANSWER>", "Ines Varga was born near Oslo.", ["Ines Varga / Oslo"]),
        ("<NAME> ( <ANSWER:DATE> -", "Ines Varga (4 May 1902 – 1971) was a poet.", ["Ines Varga / 4 May 1902"]),
        ("<NAME> ( <ANSWER:DATE> -", "Ines Varga (], ; 4 May 1902 – 1971) was a poet.", ["Ines Varga / 4 May 1902"]),
        ("<NAME> ( <ANSWER:DATE> -", "Ines Varga (4 May 19023 June 1971) was a poet.", []),
        (
            IS_A,
            "Ines Varga was a poet, critic and editor.",
            [f"Ines Varga / {w}" for w in ("poet", "critic", "editor")],
        ),
        (IS_A, "Ines Varga is a professor of chemistry.", ["Ines Varga / professor of chemistry"]),
        ("<ANSWER:NP> <NAME>", "They met finance minister Ines Varga.", ["Ines Varga / finance minister"]),
        ("<ANSWER> is NP:capital of <NAME>", "Varn is the old capital of Ostland.", ["Ostland / Varn"]),
        ("<ANSWER> is NP:capital of <NAME>", "Varn is the pride of Ostland.", []),
        (
            "<ANSWER:NP> such as <NAME>",
            "She admired painters such as Pavel Dorn and Anna Greve.",
            ["Pavel Dorn / painters", "Anna Greve / painters"],
        ),
    ],
)
def test_pattern_text_and_matches(match, pattern, text, expected):
    assert pairs(match({"r": [pattern]}, text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ines Varga was not born in Oslo.",
        "Ines Varga wasn't born in Oslo.",
        "Ines Varga wasn’t born in Oslo.",
        "Ines Varga was never a spy.",
        "Ines Varga is no spy.",
        "Was Ines Varga born in Oslo?",
        "Ines Varga is a spy?",
        "If Ines Varga was born in Oslo, she can vote.",
        "Ines Varga may have been born in Oslo.",
        "Ines Varga would be a senator.",
        "Ines Varga is allegedly a spy.",
        "Ines Varga is a suspected spy.",
        "Critics claim that Ines Varga is a spy.",
        "Tom Reed denied that Ines Varga was born in Oslo.",
        "Ines Varga is a spy, critics say.",
        '"Ines Varga is a spy and a thief," he shouted.',
        "He was born in Oslo.",
    ],
)
def test_what_is_not_asserted_is_not_matched(match, text):
    assert pairs(match({"r": [BORN_IN, IS_A]}, text)) == []


def test_a_line_break_inside_a_name_does_not_hide_it(match):
    text = "The prize for the best first novel of the year was given to the poet Ines\nVarga, who was born in Oslo."
    assert pairs(match({"r": [BORN_IN]}, text)) == ["Ines Varga / Oslo"]


def test_offsets_count_characters_of_the_sentence(match):
    text = "Zoë Ångström was a poet. In 1902 – \U0001f600 – she was born in Łódź."
    [row] = match({"r": [BORN_IN]}, "Filler.", ("Zoë Ångström", text)).to_pylist()
    assert (row["document"], row["subject"], row["pattern"]) == ("1", "Zoë Ångström", BORN_IN)
    assert text.endswith(row["sentence"])
    assert row["sentence"][row["subject_start"] : row["subject_end"]] == "she"
    assert row["sentence"][row["object_start"] : row["object_end"]] == "Łódź"


def test_nested_patterns_of_several_relations_all_match(match):
    patterns = {"short": [BORN_IN], "long": [f"{BORN_IN} in DATE"], "when": ["<NAME> born in NAME in <ANSWER:DATE>"]}
    assert sorted(match(patterns, "Ines Varga was born in Oslo in 1902.")["relation"].to_pylist()) == sorted(patterns)


def scored(model, documents, text: str, *patterns: Pattern, **weights: float) -> list[tuple[str, float]]:
    matcher = Matcher([Relation("r", patterns=patterns, weights=weights)], model.lexicon)
    return [(row["pattern"], row["confidence"]) for row in find_matches(documents(text), matcher, model, 0).to_pylist()]


def test_a_pair_counts_once_and_is_as_sure_as_its_best_pattern(model, documents):
    patterns = Pattern("<NAME> born PREP <ANSWER>", 0.6), Pattern(BORN_IN, 0.8), Pattern(f"| {BORN_IN}", 0.7)
    assert scored(model, documents, "Ines Varga was born in Oslo.", *patterns) == [(BORN_IN, pytest.approx(0.8))]


def test_weights_are_log_odds(model, documents):
    weights = {"bias": -1.0, "between=in": 1.0, "between=near": 5.0}
    found = scored(model, documents, "Ines Varga was born in Oslo.", Pattern(BORN_IN, 0.8), **weights)
    assert found == [(BORN_IN, pytest.approx(0.5))]


def test_a_mistyped_weight_is_named(model, documents):
    with pytest.raises(HarvestError, match="betwen=in"):
        scored(model, documents, "", Pattern(BORN_IN, 0.8), **{"betwen=in": 1.0})
