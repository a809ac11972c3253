"""Both stores, against the plainest reading of the protocol."""

from dataclasses import replace

import pytest

import harvest
from harvest.errors import HarvestError
from harvest.records import Abbreviation, Class, Concept, Document, Inference, Link, Sense, Similar, Triple, Verb, Yield
from harvest.store import search_store
from harvest.store.opening import open_store, relations_at
from harvest.store.queries import (
    Abbreviations,
    Classes,
    Concepts,
    Documents,
    Entities,
    Facts,
    Inferences,
    Links,
    Senses,
    Similars,
    Triples,
    Verbs,
    Yields,
    page_of,
)

ABOUT_CLASSES = ("Name some composers", "Is Chopin a person?")  # these walk the taxonomy, a trip for each step
QUESTIONS = (
    "Who is Ada Lovelace?",
    "Where was Curie born?",
    "What does the Rhine flow into?",
    "What did Laennec invent?",
    "Who is Ada Lovelase?",
    "Who is the president of France?",
    "What is the Danube?",
    *ABOUT_CLASSES,
    'who is *" OR {',
    "",
)


@pytest.fixture(scope="module")
def tables(records):
    said = records[0][0].evidence
    return {
        "facts": records[0],
        "entities": records[1],
        "triples": [
            Triple(
                str(n),
                "Zoë",
                f"s{n % 7}",
                "person",
                f"v{n % 3}",
                "be v",
                "x",
                f"o{n % 5}",
                "np",
                None,
                None,
                n % 4 / 4,
                said,
            )
            for n in range(200)
        ],
        "abbreviations": [Abbreviation(str(n), "A", f"a{n % 3}", "B", "b", 0.95, said) for n in range(12)],
        "links": [Link(kind, parent, 0.6, 2, said) for kind in ("poet", "ode") for parent in ("thing", "être")],
        "classes": [Class("poet", 3), Class("ode", 3), Class("être", 9)],
        "concepts": [Concept("1", None, 0, ["a\nb"], []), Concept("10", "poet", 0.5, [], ["X wrote"])],
        "senses": [Sense("Ode", "ode", "1", 1, 0.2), Sense("Ode", "ode", "10", 0, 0.4)],
        "similar": [Similar("Ode", "ode", [["poem", 0.3]])],
        "inferences": [Inference("Ode", "ode", "poem", 0.7)],
        "verbs": [Verb("found", 3, "PERSON found ORG", 2, [["a", "b"]], said[:1]), Verb("be", 9, "", 2, [], [])],
        "yields": [Yield("born", "<NAME> born", 4), Yield("is_a", "x", 1)],
    }


@pytest.fixture(scope="module", params=["embedded", "search"])
def store(request, tables, publish, load, tmp_path_factory):
    address = request.param == "search" and request.getfixturevalue("new_address")()
    kb = publish(tmp_path_factory.mktemp("contract"), *tables.values())
    opened = open_store(load(kb, address) if address else kb)
    yield opened.uncorrected
    opened.close()


QUERIES = [
    Facts(),
    Facts(least_confidence=0, limit=50_000),
    Facts(least_confidence=0.4995, limit=0),
    Facts(entities=["zoë", 'a"b\\', "𝒵", "nobody", "\ud800"], least_confidence=0),
    Facts(entities=[]),
    Facts(relations=["élan", "born"], after=("born", 1, "john g", ""), limit=700),
    Facts(object_keys=["new york"], relations=["is_a"], least_confidence=0.9),
    Facts(object_keys=["new"]),
    Facts(heads=["old new york poet", "poet"], words=["york", "new"]),
    Facts(words=["york"]),
    Facts(words=["yor"]),
    Facts(heads=["écrivain", "poet"], roles=["mayor paris"]),
    Facts(relations=["born"], patterns=['<NAME> " is <ANSWER>', "unknown"]),
    Facts(relations=["born"], patterns=["second"]),
    Facts(object_entities=["zoë"], relations=["élan"]),
    Facts(entities=["john", "zoe", "a*"], linked=True, least_confidence=0),
    Facts(documents=["d3", "d49", "none"], limit=1000),
    *(Entities(names=names, limit=12) for names in (["john"], ["zoe", "a*"], ["zoë", "𝒵", "\uffeeb"], ["a"], [])),
    *(Entities(starting=start, limit=7) for start in ("j", "john ", "john b", "barbarb", "zo", "zoë", "a*", "%", "")),
    Entities(ids=["john", "zoë#poet", "a*#poet", "zoe#other"]),
    Entities(keys=["john", "zoe"], after=(-0.5, "john")),
    Triples(verbs=["v1"], subject_keys=["s1", "s2"], least_confidence=0.25),
    Triples(object_keys=["o1"], after=(-0.75, "3"), limit=9),
    Abbreviations(short_keys=["a1"], long_keys=["b"]),
    Links(parents=["être"]),
    Classes(),
    Concepts(ids=["1", "10"]),
    Senses(keys=["ode"]),
    Similars(keys=["ode"]),
    Inferences(parents=["poem"]),
    Verbs(),
    Yields(relations=["born"]),
]


@pytest.mark.parametrize("counted", [False, True])
def test_every_query_gets_the_rows_that_it_accepts(store, tables, counted):
    queries = [replace(query, counted=counted) for query in QUERIES]
    for query, found in zip(queries, store.fetch(queries), strict=True):
        expected = page_of(query, tables[query.table])
        assert (found, found.total) == (expected, expected.total), query


def test_pages_cover_every_fact_once_and_pass_the_result_window(store, records, monkeypatch):
    monkeypatch.setattr(search_store, "WINDOW", 300)
    query, found = Facts(limit=650), []
    while page := store.fetch([query])[0]:
        found += page
        query = replace(query, after=page[-1].order)
    assert found == page_of(Facts(limit=10_000), records[0])


def test_near_names_come_as_their_weightiest_bearers(store, records):
    [near, none] = store.fetch([Entities(near="john bardenfal", limit=2), Entities(near="quartz")])
    assert [entity.key for entity in near] == ["john bardenfel", "john bardenhal"]
    assert near == [page_of(Entities(keys=[entity.key]), records[1])[0] for entity in near]
    assert not none


def test_the_documents_of_evidence_are_listed(store):
    assert set(store.fetch([Documents(ids=["d7", "d99"])])[0]) == {Document("d7", None, None, None)}


def test_notes(store):
    assert store.read_note("memo.txt") is None
    for text in ("première\n", ""):
        store.change_note("memo.txt", lambda _, text=text: text)
        assert store.read_note("memo.txt") == text
    with pytest.raises(HarvestError, match="note's name"):
        store.change_note("../harvest.json", lambda _: "")


def test_the_server_gives_the_same_replies_in_two_round_trips(demo_kb, load, address, relay_to):
    load(demo_kb, address)
    with relay_to(address) as (relay, relayed):
        local, remote = harvest.open(demo_kb), harvest.open(str(relayed))
        assert remote.catalogue.relations == local.catalogue.relations
        assert relations_at(str(relayed)) == relations_at(str(demo_kb))
        for question in QUESTIONS:
            relay.seen.clear()
            assert remote.ask(question) == local.ask(question)
            trips = sum("_msearch" in request.path for request in relay.seen)
            assert trips <= 2 or question in ABOUT_CLASSES, question
        assert remote.ask(QUESTIONS[2])["answers"]
