"""What release 0.1 stored opens whole: as it is, with a new index, and in a search server."""

import json

import pytest

import harvest
from harvest.cli.main import main
from harvest.gate.changes import every_row
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import index_version, scan
from harvest.records import TABLES
from harvest.store.opening import open_store
from harvest.store.queries import QUERIES


@pytest.fixture(params=["as it is", "indexed again"])
def kb(request, released_kb):
    if request.param == "indexed again":
        index_version(KnowledgeBase(released_kb).current())
    return released_kb


def texts(items):
    return [item["text"] for item in items]


def test_it_gives_the_answers_that_it_gave(kb, released):
    replies, opened = json.loads((released / "replies.json").read_text()), harvest.open(kb)
    assert sum(bool(reply["answers"]) for reply in replies["ask"].values()) == 7  # corrections hide the others
    for question, reply in replies["ask"].items():
        assert texts(opened.ask(question)["answers"])[:1] == texts(reply["answers"])[:1], question
    for method in ("hypernyms", "hyponyms", "similar"):
        [(term, items)] = replies[method].items()
        assert set(texts(getattr(opened.knowledge, method)(term))) == set(texts(items)) != set()
    assert [sense["members"] for sense in opened.knowledge.senses("Boston")] == [
        sense["members"] for sense in replies["senses"]["Boston"]
    ]
    assert [verb["verb"] for verb in opened.knowledge.verbs()] == [verb["verb"] for verb in replies["verbs"]]


def test_every_table_is_whole_in_the_index(kb):
    version, store = KnowledgeBase(kb).current(), open_store(kb).uncorrected
    for table, query in QUERIES.items():
        stored = [row for batch in scan(version, table) for row in batch]
        everything = query(least_confidence=0) if table in ("facts", "triples") else query()
        assert stored, table
        assert set(map(repr, every_row(store, everything))) == set(map(repr, stored)), table
    assert QUERIES.keys() == TABLES.keys()


def test_the_export_has_the_facts_that_it_had(released_kb, released, tmp_path):
    assert main(["export", str(released_kb), "--min-confidence", "0", "--out", str(tmp_path / "facts.jsonl")]) == 0
    now, then = ([json.loads(line) for line in (folder / "facts.jsonl").open()] for folder in (tmp_path, released))
    now = {fact["id"]: fact for fact in now}
    assert len(now) == len(then)
    for fact in then:
        same = now[fact["id"]]
        evidence = [
            {name: new[name] for name in old} for old, new in zip(fact["evidence"], same["evidence"], strict=True)
        ]
        assert {name: same[name] for name in fact} | {"evidence": evidence} == fact
