"""Entities by id, their lists, and the facts that join them."""

import json

import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

from harvest.cli.main import main
from harvest.errors import HarvestError
from harvest.store.queries import Entities


def all_pages(fetch, name: str, size: int) -> list:
    pages = [fetch(after=None, limit=size)]
    while pages[-1]["next"]:
        pages.append(fetch(after=pages[-1]["next"], limit=size))
    items = [item for page in pages for item in page[name]]
    assert len(pages) > 1
    assert {page["total"] for page in pages} == {len(items)}
    assert items == fetch(after=None, limit=1000)[name]
    with pytest.raises(HarvestError, match="after"):
        fetch(after="nonsense", limit=size)
    return items


def test_every_entity_is_opened_by_its_id_and_its_completion(answerer):
    [entities] = answerer.store.fetch([Entities(limit=1000)])
    assert len(entities) > 15
    for entity in entities:
        assert answerer.profile(id=entity.id)["entity"]["id"] == entity.id
        assert answerer.ask(f"Who is {entity.name}?", entity=entity.id)["entity"]["id"] == entity.id
        assert entity.id in [each["id"] for each in answerer.complete(entity.name)["entities"]]


@pytest.mark.parametrize(
    ("typed", "name", "start"),
    [
        ("Real Var", "Real Varna", 0),
        ("The Beat", "The Beatniks", 0),
        ("Who are The Beat", "The Beatniks", 8),
        ("Where was Ostr", "Lena Ostrow", 10),
        ("Who invented the varno", "Varnometer", 17),
    ],
)
def test_completion(answerer, typed, name, start):
    assert (name, start) in [(each["name"], each["start"]) for each in answerer.complete(typed)["entities"]]


def test_a_finished_question_is_not_completed(answerer):
    assert answerer.complete("Who is Lena?")["entities"] == answerer.complete("Who is")["entities"] == []


def test_classes_do_not_mix_namesakes(answerer):
    known = answerer.knowledge
    assert "planter" not in [each["text"] for each in known.hypernyms("Hugo Lind")]
    [member] = known.hyponyms("planter")
    assert "planter" in [each["text"] for each in known.hypernyms("", entity=member["entity"])]
    assert answerer.profile(id=member["entity"])["entity"]["qualifier"] == "planter"


@pytest.mark.parametrize("size", [1, 2])
def test_pages_leave_nothing_out(answerer, size):
    all_pages(lambda **page: answerer.facts(min_confidence=0, **page), "facts", size)
    bearers = all_pages(lambda **page: answerer.namesakes("Lind", **page), "entities", size)
    assert "Scottish planter" in [each["description"] for each in bearers]
    neighbours = all_pages(lambda **page: answerer.neighbours("Ines Varga", **page), "neighbours", size)
    found = {(each["entity"]["name"], each["direction"]) for each in neighbours}
    assert found >= {("Budapest", "out"), ("Corvus Films", "in"), ("Lena Ostrow", "in")}


def test_the_shortest_path_has_a_fact_for_each_step(answerer):
    [path] = answerer.paths("Peter Varga", "Corvus Films")["paths"]
    ids = [entity["id"] for entity in path["entities"]]
    assert [entity["name"] for entity in path["entities"]] == [
        "Peter Varga",
        "Lena Ostrow",
        "Inés Varga",
        "Corvus Films",
    ]
    assert [{fact["entity"], fact["object_entity"]} for fact in path["facts"]] == [
        set(ids[i : i + 2]) for i in range(3)
    ]


@pytest.mark.parametrize(
    ("target", "steps", "reason"),
    [("Corvus Films", 2, "No path"), ("Ida Adam", 6, "No path"), ("Ida Adan", 4, "Nothing")],
)
def test_a_missing_path_has_a_reason(answerer, target, steps, reason):
    reply = answerer.paths("Peter Varga", target, steps=steps)
    assert (reply["paths"], reply["complete"]) == ([], True)
    assert reply["reason"].startswith(reason)


@pytest.mark.parametrize(
    ("command", "route", "shown"),
    [
        (["ask", "Thomas Reed", "--context", "boxing"], "/ask?q=Thomas Reed&context=boxing&limit=3", "English boxer"),
        (["neighbours", "Corvus Films"], "/entities/neighbours?name=Corvus Films", "founder / Inés Varga"),
        (
            ["paths", "Corvus Films", "Budapest"],
            "/entities/paths?source=Corvus Films&target=Budapest",
            "Films - Inés Varga - Bud",
        ),
        (["facts", "Ines Varga", "--limit", "1"], "/facts?subject=Ines Varga&limit=1", "For more: --after"),
    ],
)
def test_commands_give_what_routes_give(people, capsys, command, route, shown):
    arguments = [command[0], str(people), *command[1:]]
    assert main(arguments) == 0
    assert shown in capsys.readouterr().out
    assert main([*arguments, "--json"]) == 0
    with TestClient(create_app(str(people))) as client:
        assert client.get(route).json() == json.loads(capsys.readouterr().out)
