import json

import pytest


def qualifiers(matches, relation):
    match = max((m for m in matches.to_pylist() if m["relation"] == relation), key=lambda m: m["confidence"])
    found = json.loads(match["qualifiers"] or "[]")
    assert all(match["sentence"][each["start"] : each["end"]] == each["text"] for each in found)
    return [(each["kind"], each["text"], each["value"]) for each in found]


@pytest.mark.parametrize(
    ("text", "relation", "expected"),
    [
        (
            "Säve Mills was founded by Åsa Öberg in Lyon in 1990.",
            "founder",
            [("place", "Lyon", None), ("time", "1990", "1990")],
        ),
        ("In 1921, Karl Tiedemann founded Kestrel Press.", "founder", [("time", "1921", "1921")]),
        (
            "Karl Tiedemann founded Kestrel Press for $2 million.",
            "founder",
            [("amount", "$2 million", "2000000 USD")],
        ),
        (
            "Karl Tiedemann was married to Edith Sandell from 1950 to 1962.",
            "spouse",
            [("time", "from 1950 to 1962", "1950/1962")],
        ),
        (
            "Karl Tiedemann was married to Edith Sandell from 1950 until her death in 1962.",
            "spouse",
            [("time", "from 1950 until her death in 1962", "1950/1962")],
        ),
        ("Karl Tiedemann married Edith Sandell on 4 May 1950.", "spouse", [("time", "4 May 1950", "1950-05-04")]),
        ("Karl Tiedemann married Edith Sandell and moved to Lund in 1950.", "spouse", []),
        ("Karl Tiedemann married Edith Sandell, who was born in Lund in 1921.", "spouse", []),
        ("Tolby is a town in Sweden.", "is_a", []),
    ],
)
def test_a_match_has_the_qualifiers_of_its_own_verb(shipped_matches, text, relation, expected):
    assert qualifiers(shipped_matches(text), relation) == expected
