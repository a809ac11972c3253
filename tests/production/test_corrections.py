"""The tests of corrections and of memory with a search server as the store, and what only a server has."""

import json
import os

import pytest

from harvest.store.opening import open_store
from tests.safety.sites import Site
from tests.safety.test_corrections import *  # noqa: F403
from tests.safety.test_corrections import ACME, ACME_FACT, CORVUS, IMBER, VARN, VARN_FACT
from tests.safety.test_erasure import *  # noqa: F403
from tests.safety.test_memory import *  # noqa: F403
from tests.safety.test_released import *  # noqa: F403
from tests.safety.test_versions import *  # noqa: F403
from tests.safety.traces import files_with

if "HARVEST_TEST_LONG" in os.environ:  # each of these makes dozens of loads
    from tests.safety.test_gate import test_no_route_command_or_function_shows_what_a_correction_hides  # noqa: F401
    from tests.safety.test_histories import test_no_fact_is_lost_and_none_returns  # noqa: F401


@pytest.fixture
def site(tmp_path, capsys, monkeypatch, address):
    return Site(tmp_path, capsys, monkeypatch, str(address))


def indexes_with(address, word):
    with address.connect(60) as client:
        client.indices.refresh(index=f"{address.alias}*")
        hits = client.search(index=f"{address.alias}*", size=10_000)["hits"]["hits"]
    return {hit["_index"].removeprefix(address.alias) for hit in hits if word in json.dumps(hit).lower()}


def test_a_run_erases_from_both_sides_whom_either_has_forgotten(site, address):
    site.write("corpus/a.jsonl", *IMBER, ACME, VARN)
    site.harvest("run", site.corpus, "--out", site.kb)  # with an index, so that it can be corrected too
    site.run(site.corpus)
    site.run(site.corpus)
    assert len(indexes_with(address, "imber")) == 2
    (synonyms := site.folder / "synonyms.csv").write_text("Karl Imber,the maestro\nbank,lender\n")
    site.harvest("synonyms", site.url, synonyms)
    site.correct("forget", "Karl Imber")
    site.harvest("correct", site.kb, "forget", "Nora Quill")
    site.run("--add")
    for name in ("imber", "quill"):
        assert (indexes_with(address, name), files_with(site.kb, name)) == ({".notes"}, ["corrections.txt"])
    assert open_store(site.url).uncorrected.read_note("synonyms.txt").split()[-2:] == ["bank", "lender"]
    assert "maestro" not in open_store(site.url).uncorrected.read_note("synonyms.txt")


def test_a_knowledge_base_that_is_built_anew_takes_no_correction_from_the_server(site):
    site.write("corpus/a.jsonl", ACME, CORVUS, VARN)
    site.run(site.corpus)
    site.correct("forget", "Nora Quill")
    site.run(site.corpus)
    site.harvest("run", site.corpus, "--out", other := site.folder / "other")
    site.harvest("correct", other, "withdraw", "a.jsonl:2")
    site.harvest("load", other, "--to", site.url)
    assert site.facts() == [ACME_FACT]


def test_a_run_that_loads_a_server_keeps_the_index_of_its_knowledge_base(site):
    site.harvest("run", site.write("a.jsonl", ACME), "--out", site.kb)
    site.run(site.write("b.jsonl", VARN), "--add")
    assert "Nora Quill" in site.harvest("ask", site.kb, "Who leads Varn Records?")


def test_the_server_is_tried_before_any_text_is_read(site, address):
    with address.connect(60) as client:
        client.indices.create(index=address.alias)
    assert "Harvest did not make it" in site.run(site.write("a.jsonl", ACME), status=1)
    assert not site.kb.exists()


def test_a_withdrawal_on_the_server_follows_its_document_into_a_version_that_was_built_without_it(site):
    site.run(site.write("a.jsonl", ACME, CORVUS))
    site.correct("withdraw", "a.jsonl:2")
    site.harvest("run", site.write("a.jsonl", VARN, ACME, CORVUS + " It is a small firm."), "--out", site.kb)
    site.harvest("load", site.kb, "--to", site.url)
    assert site.facts() == [ACME_FACT, VARN_FACT]


def test_an_undo_on_one_side_holds_though_the_other_has_pinned_the_line(site):
    site.run(site.write("a.jsonl", ACME, CORVUS))
    site.correct("withdraw", "a.jsonl:2")
    site.run("--add")
    site.harvest("run", site.write("a.jsonl", ACME, CORVUS + " It is a small firm."), "--out", site.kb)
    site.correct("withdraw", "a.jsonl:2", "--undo")
    site.run("--add")
    assert "Corvus Press leader Tom Reyes" in site.facts()
