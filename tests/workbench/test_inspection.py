import json
from dataclasses import replace

import pytest

from harvest.corrections.notation import make_correction
from harvest.corrections.patterns import correct_relations
from harvest.relations.relation import Pattern, Relation, write_relations
from harvest.workbench.statistics import interval, kappa
from harvest.workbench.trial import Trial

LED = "<NAME> led by <ANSWER>"


def test_intervals_and_kappa_have_their_textbook_values():
    assert (interval(0.9, 10), interval(0, 20), interval(0.5, 0)) == ((0.596, 0.982), (0, 0.161), (0, 1))
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    assert (kappa(pairs), kappa([(True, True)])) == (0.4, None)


def test_a_relation_shows_its_seeds_and_the_yield_of_each_pattern(service):
    relation = service().get("/relations/leader").json()
    assert [(s["found"], s["agrees"]) for s in relation["seeds"]][::2] == [("Ida Holm", True), (None, False)]
    assert [(p["support"], p["yield"]) for p in relation["patterns"]] == [(10, 7), (5, 0), (3, 0)]
    assert (relation["patterns"][0]["low"], relation["patterns"][0]["high"]) == interval(0.9, 10)


def test_a_pattern_leads_to_its_examples_and_facts(kb, command):
    found = json.loads(command("patterns", "show", kb, "leader", LED, "--json"))
    assert {fact["object"] for fact in found["right"]} == {"Ida Holm", "Tom Reyes"}
    assert [fact["object"] for fact in found["wrong"]] == ["Nora Quill"]
    assert len(found["facts"]) == found["pattern"]["yield"]
    assert "[Corvus Press] is led by {Nora Quill}" in command("patterns", "show", kb, "leader", LED).split("Wrong:")[1]


def test_a_fact_leads_to_all_its_patterns_and_sentences(kb, command):
    printed = command("facts", kb, "Acme Films", "--relation", "leader")
    assert f"[It] is led by {{Ida Holm}}.\n      by {LED}  in https://one.example.org/a" in printed
    assert "{Ida Holm} leads [Acme Films].\n      by <ANSWER> leads <NAME>" in printed


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("How deep is my love for you", "You can ask"),
        ("Who leads Acme Flims?", "Did you mean Acme Films?"),
        ("Who leads Ida Holm?", "No leader fact"),
        ("Who leads Delta Mills?", "Pavel Dorn  (0.30)"),
    ],
)
def test_the_command_says_why_there_is_no_answer(kb, command, question, words):
    assert words in command("ask", kb, question)


def test_two_sets_of_patterns_are_compared(kb, command, tmp_path):
    patterns = (Pattern(LED, 0.6), Pattern("<ANSWER> leads <NAME>", 0.81), Pattern("<NAME> run by <ANSWER>", 0.7))
    write_relations([Relation("leader", patterns=patterns)], tmp_path / "new")
    assert command("patterns", "compare", kb, tmp_path / "new", "--relation", "leader").splitlines() == [
        "leader: 1 same, 1 changed, 1 added, 1 removed",
        f"  ~ 0.90 -> 0.60  {LED}",
        "  + 0.70  <NAME> run by <ANSWER>",
        "  - 0.30  <NAME> visited by <ANSWER>",
    ]
    assert f"leader: only in {kb}" in command("patterns", "compare", "shipped", kb)


def test_a_store_s_patterns_are_tried_on_standard_input(kb, command):
    printed = command("patterns", "try", "--source", kb, "--relation", "leader", typed="Elm Works is led by Jo Park.")
    assert "Elm Works / leader / Jo Park  (0.90)" in printed
    assert "no text" in command("patterns", "try", status=1)


def test_an_added_pattern_is_trusted_even_by_a_doubtful_model():
    doubtful = Relation("leader", patterns=(Pattern(LED, 0.9),), weights={"bias": -9.0, "pattern.strength": 0.5})
    text = "Elm Works is run by Jo Park."
    for relation in (doubtful, replace(doubtful, weights={})):
        added = correct_relations([relation], [make_correction("add", ["leader", "<NAME> run by <ANSWER>"])])
        assert [match["confidence"] for match in Trial(added).run(text)["matches"]] == [pytest.approx(0.9, abs=0.01)]
