"""A search index of release 0.1 is served as it is, and a released knowledge base loads into one of today."""

import json

import pytest
from elasticsearch.helpers import bulk

import harvest
from harvest.gate.changes import every_row
from harvest.gate.rolling_back import roll_back
from harvest.store.opening import open_store
from harvest.store.queries import QUERIES


@pytest.fixture
def served(released, address):
    stored, index = json.loads((released / "search-index.json").read_text()), f"{address.alias}.v0"
    mappings = {"dynamic": "strict", "_meta": {"harvest": {"format": 1, "alias": address.alias}}}
    with address.connect(60) as client:
        client.indices.create(index=index, mappings=mappings | {"properties": stored["fields"]})
        client.index(index=index, id="catalogue", document={"text": stored["catalogue"]})
        bulk(client, ({"_source": document} for document in stored["documents"]), index=index, refresh=True)
        client.indices.put_alias(index=index, name=address.alias, is_write_index=True)
        notes = f"{address.alias}.notes"
        client.indices.create(index=notes, mappings=mappings | {"properties": {"text": stored["fields"]["text"]}})
        text = (released / "kb" / "corrections.txt").read_text()
        client.index(index=notes, id="corrections.txt", document={"text": text})
    return str(address)


def everything(location, questions):
    store, opened = open_store(location), harvest.open(location)
    tables = {table: sorted(map(repr, every_row(store, query()))) for table, query in QUERIES.items()}
    return tables, [opened.ask(question)["answers"] for question in questions]


def test_it_is_served_before_a_load_after_it_and_after_a_rollback(released, served, load, address):
    questions = json.loads((released / "replies.json").read_text())["ask"]
    expected = everything(released / "kb", questions)
    assert everything(served, questions) == expected
    assert everything(load(released / "kb", address), questions) == expected
    roll_back(served)
    assert everything(served, questions) == expected
