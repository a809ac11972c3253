"""Both stores, against the plainest reading of the protocol."""

from dataclasses import replace

import pytest

import harvest
from harvest.errors import HarvestError
from harvest.store import search
from harvest.store.opening import open_store, relations_at
from harvest.store.protocol import CONDITIONS, NEAR_NAMES, FactQuery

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


@pytest.fixture(scope="module", params=["sqlite", "search"])
def store(request, records, publish, load, tmp_path_factory):
    address = request.param == "search" and request.getfixturevalue("new_address")()
    kb = publish(tmp_path_factory.mktemp("contract"), *records)
    opened = open_store(load(kb, address) if address else kb)
    yield opened.uncorrected
    opened.close()


def expected_facts(facts, query):
    conditions = [(column, getattr(query, name)) for name, column in CONDITIONS.items()]
    found = [
        fact
        for fact in facts
        if fact.confidence >= query.least_confidence
        and all(wanted is None or getattr(fact, column) in wanted for column, wanted in conditions)
        and set(query.words) <= set(fact.object_key.split())
        and (not query.after or (fact.relation, fact.place, fact.id) > query.after)
    ]
    return sorted(found, key=lambda fact: (fact.relation, fact.place, fact.id))[: query.limit]


@pytest.mark.parametrize(
    "query",
    [
        FactQuery(),
        FactQuery(least_confidence=0, limit=50_000),
        FactQuery(entities=["zoë", 'a"b\\', "𝒵", "nobody"], least_confidence=0),
        FactQuery(entities=[]),
        FactQuery(relations=["élan", "born"], after=("born", 1, "8"), limit=700),
        FactQuery(object_keys=["new york"], relations=["is_a"], least_confidence=0.9),
        FactQuery(object_keys=["new"]),
        FactQuery(heads=["new york", "poet"], words=["york", "new"]),
        FactQuery(words=["yor"]),
        FactQuery(heads=["écrivain", "poet"], roles=["mayor paris"]),
        FactQuery(relations=["born"], patterns=['<NAME> " is <ANSWER>', "unknown"]),
        FactQuery(relations=["born"], patterns=["second"]),
    ],
)
def test_facts(store, records, query):
    assert store.facts(query) == expected_facts(records[0], query)


def test_pages_cover_every_fact_once_and_pass_the_result_window(store, records, monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 300)
    query, found = FactQuery(limit=650), []
    while page := store.facts(query):
        found += page
        query = replace(query, after=(page[-1].relation, page[-1].place, page[-1].id))
    assert found == expected_facts(records[0], FactQuery(limit=10_000))


@pytest.mark.parametrize("names", [["john"], ["zoe", "john", "a*"], ["zoë", "𝒵", "\uffeeb"], ["a"], []])
def test_entities(store, records, names):
    bearers = [entity for entity in records[1] if set(names) & set(entity.names)]
    assert store.entities(names, 12) == sorted(bearers, key=lambda e: (e.key not in names, -e.weight, e.id))[:12]


@pytest.mark.parametrize("prefix", ["j", "joh", "john ", "john b", "zo", "a*", "%", "q"])
def test_completions_and_spellings(store, records, prefix):
    starting = sorted((e for e in records[1] if e.key.startswith(prefix)), key=lambda e: (-e.weight, e.id))
    assert store.complete(prefix, 7) == starting[:7]
    assert store.spellings(prefix) == {entity.key: entity.name for entity in starting[:NEAR_NAMES]}


def test_yields(store, records, monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 1)
    patterns = [fact.pattern for fact in expected_facts(records[0], FactQuery(relations=["born"], limit=10_000))]
    assert store.yields("born") == {pattern: patterns.count(pattern) for pattern in set(patterns) - {None}}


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
