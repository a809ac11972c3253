"""Corrections hold through later runs, whatever happens to the corpus."""

import json
from functools import partial

import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

from harvest.corrections.notation import NOTE, make_correction
from harvest.kb.folder import KnowledgeBase
from harvest.spark import pipeline
from harvest.store import corrected
from harvest.store.opening import open_store
from harvest.workbench.correcting import correct
from tests.safety.sites import LED
from tests.safety.traces import files_with

ACME, CORVUS = "Acme Films is led by Ida Holm.", "Corvus Press is led by Tom Reyes. It is a publisher."
VARN = "Varn Records is led by Nora Quill."
ACME_FACT, VARN_FACT = "Acme Films leader Ida Holm", "Varn Records leader Nora Quill"
IMBER = (
    "Karl Imber is a composer. Oster Bank is led by Imber. He leads Delta Mills.",
    "Karl J. Imber married Eva Sand. Eva Sand is a painter.",
)


def test_a_withdrawal_stays_on_its_document_when_it_moves_and_is_edited(site):
    site.write("corpus/notes.jsonl", ACME, {"text": CORVUS, "title": "Publishers", "url": "https://example.org/p"})
    site.run(site.corpus)
    site.correct("withdraw", "notes.jsonl:2")
    assert "title=Publishers url=https://example.org/p" in site.correct("list")
    site.write("corpus/old/notes.jsonl", VARN, ACME, CORVUS + " It is a small firm.")
    site.write("corpus/notes.jsonl", "Nothing here.", "Oster Bank is a bank.")
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, "Oster Bank is_a bank", VARN_FACT]
    assert "next run" in site.correct("withdraw", "notes.jsonl:2", "--undo")
    site.run(site.corpus)
    assert "Corvus Press leader Tom Reyes" in site.facts()


def test_a_position_that_was_typed_by_hand_is_tied_to_its_document_by_the_next_run(site):
    site.write("corpus/notes.jsonl", ACME, CORVUS)
    site.run(site.corpus)
    open_store(site.store).change_note(NOTE, lambda _: "format 1\nwithdraw notes.jsonl:2\n")
    site.write("corpus/notes.jsonl", VARN, ACME, CORVUS)
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, VARN_FACT]


def test_a_withdrawn_file_does_not_hide_another_that_takes_its_name(site):
    site.corpus.mkdir()
    (report := site.corpus / "report.txt").write_text(CORVUS)
    site.run(site.corpus)
    site.correct("withdraw", "report.txt")
    report.rename(site.corpus / "old report.txt")
    report.write_text(VARN)
    site.run(site.corpus)
    assert site.facts() == [VARN_FACT]


def test_a_rejected_fact_returns_neither_reversed_nor_as_a_triple(site):
    married = "Ida Holm married Tom Reyes. Later, Tom Reyes married Ida Holm in Lyon."
    site.write("corpus/a.jsonl", "Tarn is the capital of Velia.", married, "Acme Films bought Varn Records.")
    site.run(site.corpus, "--with", "triples")
    questions = ("What is the capital of Velia?", "Who married Tom Reyes?", "What did Acme Films buy?")
    assert all(map(site.answers, questions))
    site.correct("reject", "Velia", "capital city", "Tarn")
    site.correct("reject", "Ida Holm", "spouse", "Tom Reyes")
    site.correct("reject", "Acme Films", "bought", "Varn Records")
    for _ in ("at once", "after a run"):
        assert list(map(site.answers, (*questions, "Who married Ida Holm?"))) == [[]] * 4
        site.run("--add")


def test_disabling_and_enabling_keeps_a_pattern_that_was_added(site):
    site.write("corpus/a.jsonl", "Oster Bank is run by Hugo Lind.", ACME)
    site.run(site.corpus, "--patterns", site.patterns)
    assert "has that pattern already" in site.correct("add", "leader", LED, status=1)
    pattern = ("owner", "<NAME> run by <ANSWER>")
    for change in (("add", *pattern), ("disable", *pattern), ("disable", *pattern, "--undo")):
        site.correct(*change)
    site.run("--add")
    assert site.facts() == [ACME_FACT, "Oster Bank owner Hugo Lind"]
    site.correct("add", *pattern, "--undo")
    site.run("--add")
    assert site.facts() == [ACME_FACT]


def test_a_correction_that_matches_nothing_is_refused_unless_it_is_for_text_to_come(site):
    site.write("corpus/a.jsonl", {"id": "7", "title": "Studios", "url": "https://example.org/old/7", "text": ACME})
    site.run(site.corpus)
    for arguments, near in (
        (("forget", "Ida Hollm"), "Ida Holm"),
        (("reject", "Acme Flims", "leader", "Ida Holm"), "Acme Films"),
        (("withdraw", "Studios"), "7"),
        (("withdraw", "https://example.org/old"), "https://example.org/old/"),
    ):
        assert f"Near matches: {near}" in site.correct(*arguments, status=1)
    (file := site.folder / "mine.txt").write_text('forget "Ida Hollm"\n')
    assert "Near matches: Ida Holm" in site.correct("load", file, status=1)
    assert not open_store(site.store).read_note(NOTE)
    site.correct("forget", "Nora Quill", "--force")
    site.run(site.write("b.jsonl", VARN + " Quill is a singer."), "--add")
    assert site.facts() == [ACME_FACT]


def test_one_person_is_forgotten_without_their_namesakes(site):
    site.write(
        "corpus/a.jsonl",
        {"title": "Jo Bell (poet)", "text": "Jo Bell is a poet. Bell leads Corvus Press."},
        {"title": "Jo Bell (pilot)", "text": "Jo Bell is a pilot. Bell leads Varn Airlines."},
        "Anna Bell is a chemist. Bell leads Acme Films.",
    )
    site.run(site.corpus)
    others = [fact for fact in site.facts() if "poet" not in fact and "Corvus" not in fact]
    assert len(others) == 4
    assert "Jo Bell (pilot); Jo Bell (poet)" in site.correct("forget", "Jo Bell", status=1)
    assert "These namesakes stay: Jo Bell (pilot)" in site.correct("forget", "Jo Bell (poet)")
    assert site.facts() == others
    site.run("--add")
    assert (site.facts(), files_with(site.kb, "Corvus")) == (others, [])


def test_the_next_run_erases_a_forgotten_person_from_every_file_and_version(site):
    site.write("corpus/a.jsonl", *IMBER, ACME)
    site.run(site.corpus, "--with", "triples", "--with", "concepts")
    before, left = site.facts(), [ACME_FACT, "Eva Sand is_a painter"]
    labels = "# labels, format 1\nann\tyes\tKarl Imber\tis_a\tcomposer\tkarl imber\t1\t2\t3\t4\n"
    (site.kb / "labels.txt").write_text(labels)
    assert len(files_with(site.kb, "Imber")) > 3
    assert f"Facts: {len(before) - 2}," in site.correct("forget", "Karl Imber", "--preview")
    assert site.facts() == before
    site.correct("forget", "Karl Imber")
    assert site.facts() == left
    site.run("--add")
    assert (site.facts(), site.manifest()["reused"]) == (left, 1)
    assert (files_with(site.kb, "Imber"), len(KnowledgeBase(site.kb).versions())) == ([NOTE], 1)
    assert "no earlier version" in site.harvest("rollback", site.store, status=1)
    assert "next run" in site.correct("forget", "Karl Imber", "--undo")
    site.run("--add")
    assert site.facts() == before


@pytest.mark.parametrize("mistake", ["rejcet x y z", 'forget "Zo\udceb Marsh"'])
def test_a_service_outlasts_a_mistake_in_the_file_with_the_earlier_corrections(site, mistake, monkeypatch, caplog):
    monkeypatch.setattr(corrected, "FRESH", -1)
    site.write("corpus/a.jsonl", ACME, VARN)
    site.run(site.corpus)
    site.correct("forget", "Nora Quill")
    mistake = mistake.encode(errors="replace").decode().replace('"', "", 1) if site.url else mistake
    app = create_app(site.store, may_edit=True, kb=site.url and str(site.kb))
    with TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1)) as client:
        open_store(site.store).change_note(NOTE, lambda text: f"{text}{mistake}\n")
        for path in ("/health", "/summary", "/relations", "/relations/leader", "/facts", "/table", "/export"):
            assert "Quill" not in client.get(path).raise_for_status().text
        assert f"{NOTE}:3" in json.dumps(client.get("/corrections").json()["trouble"])
    assert "The earlier corrections stay in force" in caplog.text


def test_a_rollback_does_not_show_a_withdrawn_document_as_it_was_before_an_edit(site):
    site.run(site.write("corpus/a.jsonl", ACME, CORVUS))
    site.run(site.write("corpus/a.jsonl", VARN, ACME, CORVUS + " It is a small firm."))
    site.correct("withdraw", "a.jsonl:3")
    site.harvest("rollback", site.store)
    assert site.facts() == [ACME_FACT]


def test_a_withdrawal_that_is_made_during_a_run_follows_its_document_into_that_run(site, monkeypatch):
    site.run(site.write("corpus/a.jsonl", ACME, CORVUS))
    withdraw = partial(correct, open_store(site.store), make_correction("withdraw", ["a.jsonl:2"]))
    monkeypatch.setattr(pipeline, "announce", lambda stage: stage == "grouping" and withdraw())
    site.run(site.write("corpus/a.jsonl", VARN, ACME, CORVUS + " It is a small firm."))
    assert site.facts() == [ACME_FACT, VARN_FACT]


def test_a_lost_or_older_file_of_corrections_brings_nothing_back_unsaid(site):
    site.run(site.write("corpus/a.jsonl", ACME, VARN))
    site.correct("forget", "Nora Quill")
    site.run("--add")
    (site.kb / NOTE).unlink()
    assert ("is missing" in site.run("--add", status=not site.url)) == (not site.url)  # a server has its own copy
    assert site.facts() == [ACME_FACT]
    (site.kb / NOTE).write_text('forget "Nora Quill"\n')
    (older := site.folder / "older.txt").write_text("format 2\n")
    assert 'Undone: forget "Nora Quill"' in site.correct("load", older)


def test_a_rejected_fact_does_not_return_under_another_form_of_a_name(site):
    pages = {
        "Velia": "Velia is a state. Tarn is the capital of Velia.",
        "Tarn, Velia": "Tarn is a city. It is the capital of Velia.",
        "Ida Holm": "Ida Holm is a poet. Ida Holm married Tom Reyes. Ida Holm married Tom Lind.",
        "Tom Reyes": "Tom Reyes is a pilot.",
    }
    records = ({"title": title, "text": text} for title, text in pages.items())
    site.run(site.write("a.jsonl", *records, "In 1990, Ida Holm married Tom.", "Holm is a pianist."))
    assert {"Velia capital_city Tarn, Velia", "Ida Holm spouse Tom"} < set(site.facts())
    site.correct("reject", "Velia", "capital city", "Tarn")
    site.correct("reject", "Holm", "spouse", "Tom Reyes")
    for _ in ("at once", "after a run"):
        assert [fact for fact in site.facts() if "is_a" not in fact] == ["Ida Holm spouse Tom Lind"]
        site.run("--add")


def test_a_bare_surname_is_forgotten_where_it_has_the_persons_facts(site):
    site.write(
        "corpus/a.jsonl",
        {"title": "Karl Imber", "text": "Karl Imber is a composer. Oster Bank is led by Karl Imber."},
        {"title": "Anna Imber", "text": "Anna Imber is a chemist."},
        "Oster Bank is led by Imber. Imber married Eva Sand.",
        "Delta Mills is led by Imber.",
        "K. Imber is a pianist.",
        "N. Imber is a teacher.",
        "Karl J. Imber is a violinist.",
    )
    site.run(site.corpus)
    site.correct("forget", "Karl Imber")
    for _ in ("at once", "after a run"):
        assert site.facts() == ["Anna Imber is_a chemist", "Delta Mills leader Imber", "N. Imber is_a teacher"]
        site.run("--add")
