"""The three structures, from a run to the questions, the routes and the command."""

import json
import shutil

import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from harvest.cli.main import main
from harvest.errors import HarvestError


def texts(items):
    return [item["text"] for item in items]


def test_a_chain_has_a_sentence_for_each_link(known):
    fruit, food = known.hypernyms("tomatoes")
    assert (fruit["text"], food["path"]) == ("fruit", ["tomato", "fruit", "food"])
    first, second = (item["sentence"] for item in food["evidence"])
    assert "tomato is a fruit" in first
    assert "fruit is a food" in second
    assert food["confidence"] < fruit["confidence"]


def test_modifiers_are_peeled_and_vague_classes_sink(known):
    assert set(texts(known.hypernyms("Anton Weisz"))[:2]) == {"composer", "person"}
    assert texts(known.hypernyms("mango"))[0] == "fruit"


@pytest.mark.parametrize("term", ["Zorblat", "zorblat", "", "~", "'s", "a" * 300])
def test_an_unknown_term_gets_empty_lists(known, term):
    assert known.hypernyms(term) == known.hyponyms(term) == known.senses(term) == known.similar(term) == []


@pytest.mark.parametrize(
    ("term", "guess"),
    [("purple fruit", "fruit"), ("purple zorblat", "zorblat"), ("Peter Zorblat", "person"), ("zorblitis", "disease")],
)
def test_an_unknown_term_s_words_suggest_a_class_that_answers_nothing(known, world, term, guess):
    first = known.hypernyms(term)[0]
    assert (first["text"], first["inferred"], first["evidence"]) == (guess, True, [])
    assert not harvest.open(world).ask(f"Is {term} a {guess}?")["answers"]


def test_a_class_has_the_members_of_its_kinds(known):
    assert {"fruit", "tomato", "mango"} <= set(texts(known.hyponyms("food")))


def test_a_class_grows_through_the_lists_that_a_member_is_in(known):
    assert texts(known.hyponyms("painters", like="Pavel Dorn")) == ["Ilse Varga", "Omar Tesfay"]


def test_an_ambiguous_name_has_two_senses(known):
    senses = {sense["name"]: sense for sense in known.senses("Lincoln")}
    assert senses.keys() == {"politician", "city"}
    assert "mayor of X" in senses["city"]["templates"]
    assert "Denver" in senses["city"]["members"]


def test_a_concept_without_classes_is_not_named(known):
    [sense] = known.senses("carrots")
    assert not sense["named"]
    assert {"potato", "bean"} <= set(texts(known.similar("carrot")))


def test_an_inferred_class_is_given_only_on_request(known, world):
    assert known.hypernyms("Phoenix") == []
    assert not harvest.open(world).ask("What is Phoenix?")["answers"]
    first = known.hypernyms("Phoenix", inferred=True)[0]
    assert (first["text"], first["inferred"], first["evidence"]) == ("city", True, [])


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Is a tomato a fruit?", ["Yes: tomato > fruit"]),
        ("Is a tomato a food?", ["Yes: tomato > fruit > food"]),
        ("Is a tomato a composer?", []),
        ("Is Greta Lindqvist an Austrian composer?", []),
        ("Name some Austrian composers", ["Anton Weisz", "Hugo Brandl"]),
        ("What causes malaria?", ["Mosquitoes"]),
        ("What causes influenza?", ["viruses"]),
        ("What is malaria caused by?", ["Mosquitoes"]),
        ("What does aspirin inhibit?", ["cyclooxygenase"]),
        ("What inhibits aspirin?", []),
        ("What causes rickets?", []),
        ("What causes ulcers?", []),
        ("What causes gout?", []),
        ("Who defeated Carlos Ortega?", ["Edwin Marsh"]),
        ("Who beat Carlos Ortega?", ["Edwin Marsh"]),
        ("Who defeated Carlos Ortega in 1901?", []),
        ("When was Carlos Ortega defeated?", ["1874"]),
        ("When was Corvin Tower built?", ["1931"]),
        ("What city is Corvin Tower in?", ["Bergen"]),
        ("What continent is Corvin Tower in?", []),
        ("How tall is Corvin Tower?", ["212 metres tall"]),
        ("What does MSA stand for?", ["Marine Survey Agency"]),
        ("What did the MSA build?", ["two lighthouses"]),
        ("What eats fruit?", ["Otters"]),
        ("What is the deepest lake in Norway?", ["Lake Orrin"]),
        ("What is the deepest lake in Sweden?", []),
    ],
)
def test_questions(world, question, answers):
    reply = harvest.open(world).ask(question)
    assert sorted(texts(reply["answers"])) == answers
    assert all(answer["evidence"] for answer in reply["answers"])
    assert bool(reply["reason"]) != bool(answers)


def test_silence_is_explained(world, answerer):
    assert harvest.open(world).ask("What inhibits insulin?")["reason"] == 'No triple about "insulin" answers this.'
    assert "--with triples" in answerer.ask("What inhibits insulin?")["reason"]


def test_a_table_of_synonyms_works_at_once_and_a_bad_one_changes_nothing(world, tmp_path, capsys):
    kb = shutil.copytree(world, tmp_path / "kb")
    answerer, table = harvest.open(kb), tmp_path / "synonyms.csv"
    assert not answerer.ask("What inhibits COX?")["answers"]
    table.write_text("# enzymes\nCOX, cyclooxygenase\n")
    assert main(["synonyms", str(kb), str(table)]) == 0
    table.write_text("alone\n")
    assert main(["synonyms", str(kb), str(table)]) == 1
    assert "line 1" in capsys.readouterr().err
    assert texts(answerer.ask("What inhibits COX?")["answers"]) == ["Aspirin"]


def test_a_forgotten_name_leaves_all_three(world, tmp_path):
    kb = shutil.copytree(world, tmp_path / "kb")
    assert not any(main(["correct", str(kb), "forget", name]) for name in ("Edwin Marsh", "John Abbot"))
    known = harvest.open(kb).knowledge
    found = [known.triples(verb="defeat"), known.verbs(), known.senses("Lincoln"), known.similar("Peter Dyer")]
    assert "Marsh" not in str(found)
    assert "John Abbot" not in str([*found, known.hyponyms("politician", 50)])


def test_exports_and_listings_hold_only_facts(world, tmp_path):
    relations = harvest.open(world).catalogue.manifest["facts"]
    assert main(["export", str(world), "--out", str(tmp_path / "facts.jsonl")]) == 0
    exported = [json.loads(line) for line in (tmp_path / "facts.jsonl").read_text().splitlines()]
    with TestClient(create_app(str(world))) as client:
        page = client.get("/facts", params={"limit": 1000}).json()
    assert page["next"] is None
    assert len(exported) == len(page["facts"]) == sum(relations.values())
    assert {fact["relation"] for fact in exported + page["facts"]} <= relations.keys()


def test_routes(world):
    with TestClient(create_app(str(world))) as client:

        def get(name, **parameters):
            return client.get(f"/{name}", params=parameters).json()[name]

        assert texts(get("hypernyms", term="tomato", limit=1)) == ["fruit"]
        assert "Hugo Brandl" in texts(get("hyponyms", term="composer"))
        assert get("senses", term="Denver")[0]["name"] == "city"
        assert "Dallas" in texts(get("similar", term="Denver", limit=20))
        [triple] = get("triples", verb="was defeated by", object="Edwin Marsh")
        assert (triple["subject"], triple["object"], triple["date"]) == ("Edwin Marsh", "Carlos Ortega", "1874")
        assert "PERSON defeat PERSON" in [verb["pattern"] for verb in get("verbs")]
        assert client.get("/triples").status_code == 400
        assert client.get("/hypernyms", params={"term": "x", "limit": 0}).status_code == 422


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["hypernyms", "tomato"], "tomato > fruit > food"),
        (["hyponyms", "city", "--inferred", "--limit", "20"], "Phoenix > city (inferred)"),
        (["senses", "Denver"], "mayor of X"),
        (["similar", "carrot"], "turnip"),
        (["triples", "--verb", "cause"], "viruses | cause | Influenza"),
        (["verbs"], "Edwin Marsh / Carlos Ortega"),
    ],
)
def test_commands(world, capsys, arguments, shown):
    assert main([arguments[0], str(world), *arguments[1:]]) == 0
    assert shown in capsys.readouterr().out


def test_a_default_run_has_a_taxonomy_and_says_how_to_get_the_rest(answerer):
    assert answerer.catalogue.manifest["knowledge"]["classes"]
    with pytest.raises(HarvestError, match="--with concepts"):
        answerer.knowledge.senses("river")
    with pytest.raises(HarvestError, match="--with triples"):
        answerer.knowledge.triples(verb="flow")
