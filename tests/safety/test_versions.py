"""A version is checked before it is used, and keeps its index."""

import json
import signal

from harvest.kb.folder import KnowledgeBase
from harvest.spark import pipeline
from tests.safety.test_memory import ACME, ACME_FACT, CORVUS


def test_extract_keeps_an_index_but_makes_no_first_one(site):
    site.write("corpus/a.jsonl", ACME)
    site.harvest("extract", site.corpus, "--out", site.kb)
    assert not KnowledgeBase(site.kb).current().has_index
    site.harvest("run", site.corpus, "--out", site.kb)
    site.harvest("rollback", site.kb)
    assert "Ida Holm" in site.harvest("ask", site.kb, "Who leads Acme Films?")
    site.harvest("extract", site.write("b.jsonl", CORVUS), "--add", "--out", site.kb)
    assert "Tom Reyes" in site.harvest("ask", site.kb, "Who leads Corvus Press?")


def test_damage_is_named_before_use_and_a_run_mends_it(site):
    site.write("corpus/a.jsonl", ACME)
    site.run(site.corpus)
    assert "damaged" not in site.harvest("verify", site.kb)
    version = KnowledgeBase(site.kb).current()
    for table in ("facts", "matches"):
        min((version.path / table).glob("*.rows")).unlink()
    for arguments in (["export"], ["load", *["--to", site.url] * bool(site.url)], ["verify"]):
        assert "is missing" in site.harvest(*arguments, site.kb, status=1)
    assert not site.url or site.facts() == [ACME_FACT]
    site.run("--add")
    assert site.facts() == [ACME_FACT]
    assert "earlier version is damaged" in site.harvest("rollback", site.kb, status=1)


def test_a_damaged_manifest_is_an_error_with_a_way_out(site):
    site.write("corpus/a.jsonl", ACME)
    site.run(site.corpus)
    path = KnowledgeBase(site.kb).current().path / "manifest.json"
    whole = json.loads(path.read_text())
    for content in ("{", "[]", "{}", '{"format": 1}', json.dumps(whole | {"taught": 3})):
        path.write_text(content)
        for arguments in (["export"], ["load"], ["verify"], ["run", site.corpus, "--out"]):
            assert "manifest.json" in site.harvest(*arguments, site.kb, status=1)
    site.run(site.corpus, "--fresh")
    assert site.facts() == [ACME_FACT]


def test_ctrl_c_ends_a_run_quietly_and_the_next_takes_over_what_it_read(site, monkeypatch):
    site.run(site.write("corpus/a.jsonl", ACME))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "announce", lambda stage: stage == "grouping" and signal.raise_signal(signal.SIGINT))
        assert "Traceback" not in site.run(site.write("b.jsonl", CORVUS), "--add", status=130)
    assert site.facts() == [ACME_FACT]
    site.run(site.folder / "b.jsonl", "--add")
    assert (len(site.facts()), site.manifest()["reused"]) == (2, 2)
