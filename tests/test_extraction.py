"""The library call, with the shipped relations."""

import pytest

import harvest
from harvest.relations.relation import Pattern, Relation, write_relations


def triples(text: str, **options) -> set[tuple[str, str, str]]:
    return {(fact["subject"], fact["relation"], fact["object"]) for fact in harvest.extract(text, **options)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Yara Mensah is a Ghanaian architect.", ("Yara Mensah", "is_a", "Ghanaian architect")),
        ("Thomas Reed, a lawyer, spoke first.", ("Thomas Reed", "is_a", "lawyer")),
        ("They met finance minister Helen Dorn.", ("Helen Dorn", "is_a", "finance minister")),
        ("She admired painters such as Pavel Dorn.", ("Pavel Dorn", "is_a", "painter")),
        ("Thomas Reed was born in Boston.", ("Thomas Reed", "birth_place", "Boston")),
        ("Thomas Reed was born on 4 May 1902.", ("Thomas Reed", "birth_date", "4 May 1902")),
        ("Thomas Reed (1902–1971) was a poet.", ("Thomas Reed", "death_date", "1971")),
        ("Thomas Reed died in Boston.", ("Thomas Reed", "death_place", "Boston")),
        ("Varnby is a village in Norway.", ("Varnby", "location", "Norway")),
        ("Varnby is the capital of Ostland.", ("Ostland", "capital", "Varnby")),
        ("Brantwick Corporation was founded by Helen Dorn.", ("Brantwick Corporation", "founder", "Helen Dorn")),
        ("Thomas Reed married Helen Dorn in 1930.", ("Thomas Reed", "spouse", "Helen Dorn")),
        ("Thomas Reed (* 4 May 1902; † 9. June 1971) was a poet.", ("Thomas Reed", "death_date", "9. June 1971")),
        ("Thomas Reed (born 1902) in Boston is a poet.", ("Thomas Reed", "birth_place", "Boston")),
        ("Thomas Reed is an actor and poet, born in Boston.", ("Thomas Reed", "birth_place", "Boston")),
        ("Thomas Reed was born in Boston near ``Mill Pond'' on a farm.", ("Thomas Reed", "birth_place", "Boston")),
        ("Brantwick (Asia) Ltd is a shipping company.", ("Brantwick", "is_a", "shipping company")),
    ],
)
def test_plain_statements(text, expected):
    assert expected in triples(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It rained all day.",
        "He was born in Boston.",
        "Thomas Reed was not born in Boston.",
        "Thomas Reed is not a lawyer.",
        "Was Thomas Reed born in Boston?",
        "Is Thomas Reed a lawyer?",
        "Critics claim that Thomas Reed is a spy.",
        "Thomas Reed's brother was born in Boston.",
        "The brother of Thomas Reed was born in Boston.",
        "They thanked President Helen Dorn and Thomas Reed.",
        "Thomas Reed (eu já comecei) vai ministrar uma oficina pela editora na belíssima cidade e aprender português.",
    ],
)
def test_what_states_nothing_of_a_person(text):
    assert not [fact for fact in triples(text) if fact[0] in ("Thomas Reed", "He", "It")]


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Thomas Reed is a poet and his uncle invented the varnometer.", "inventor"),
        ("Varnby is located 27 miles west of the city of Oslo.", "location"),
        ("Varnby is a village north-east of Oslo.", "location"),
        ("Trade grew under Osric II (1643–1715).", "birth_date"),
    ],
)
def test_what_only_looks_like_a_statement(text, relation):
    assert relation not in [fact[1] for fact in triples(text, min_confidence=0.5)]


@pytest.mark.parametrize("father", ["Peter Dorn, an actor, and Helen Dorn", "legal historian and actor Peter Dorn"])
def test_a_parents_calling_is_not_the_childs(father):
    found = triples(f"Thomas Reed is the son of {father}.", min_confidence=0.5)
    assert ("Peter Dorn", "is_a", "actor") in found
    assert ("Thomas Reed", "is_a", "actor") not in found


def test_a_fact_stated_twice_has_both_sentences_and_an_iso_value():
    text = "Thomas Reed (born 4 May 1902) is a poet. He was born on 4 May 1902."
    [fact] = [fact for fact in harvest.extract(text, "Thomas Reed") if fact["relation"] == "birth_date"]
    assert fact["value"] == "1902-05-04"
    assert [item["sentence"][item["object_start"] : item["object_end"]] for item in fact["evidence"]] == [
        "4 May 1902"
    ] * 2


def test_a_lone_surrogate_costs_no_fact():
    assert ("Thomas Reed", "is_a", "lawyer") in triples("Odd \ud83d text. Thomas Reed is a lawyer.", title="\udc00")


def test_a_huge_title_is_not_copied_into_every_match():
    [fact] = harvest.extract("Thomas Reed is a lawyer.", title="é" * 1_000_000)
    assert len(str(fact)) < 10_000


def test_patterns_from_elsewhere_and_the_threshold(tmp_path):
    write_relations([Relation("pupil", patterns=(Pattern("<NAME> taught <ANSWER>", 0.6),))], tmp_path)
    text, fact = "Thomas Reed taught Helen Dorn.", ("Thomas Reed", "pupil", "Helen Dorn")
    assert fact in triples(text, patterns=[tmp_path], min_confidence=0.5)
    assert fact not in triples(text, patterns=[tmp_path]) | triples(text, min_confidence=0.5)
