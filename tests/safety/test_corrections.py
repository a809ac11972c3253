"""Corrections hold through later runs, whatever happens to the corpus."""

import json

import pyarrow.parquet as pq

from harvest.kb.folder import KnowledgeBase

ACME, CORVUS = "Acme Films is led by Ida Holm.", "Corvus Press is led by Tom Reyes. It is a publisher."
VARN = "Varn Records is led by Nora Quill."
ACME_FACT, VARN_FACT = "Acme Films leader Ida Holm", "Varn Records leader Nora Quill"


def test_a_withdrawal_stays_on_its_document_when_it_moves_and_is_edited(site):
    site.write("corpus/notes.jsonl", ACME, CORVUS)
    site.run(site.corpus)
    site.harvest("correct", site.kb, "withdraw", "notes.jsonl:2")
    site.write("corpus/notes.jsonl", VARN, ACME, CORVUS + " It is a small firm.")
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, VARN_FACT]
    (site.corpus / "notes.jsonl").rename(site.corpus / "old.jsonl")
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, VARN_FACT]
    assert "next run" in site.harvest("correct", site.kb, "withdraw", "notes.jsonl:2", "--undo")
    site.run(site.corpus)
    assert "Corvus Press leader Tom Reyes" in site.facts()


def test_a_position_that_was_typed_by_hand_is_tied_to_its_document_by_the_next_run(site):
    site.write("corpus/notes.jsonl", ACME, CORVUS)
    site.run(site.corpus)
    (site.kb / "corrections.txt").write_text("format 1\nwithdraw notes.jsonl:2\n")
    site.write("corpus/notes.jsonl", VARN, ACME, CORVUS)
    site.run(site.corpus)
    assert site.facts() == [ACME_FACT, VARN_FACT]


def test_disabling_and_enabling_keeps_a_pattern_that_was_added(site):
    site.write("corpus/a.jsonl", "Oster Bank is run by Hugo Lind.", ACME)
    site.run(site.corpus, "--patterns", site.patterns)
    pattern = ("owner", "<NAME> run by <ANSWER>")
    for change in (("add", *pattern), ("disable", *pattern), ("disable", *pattern, "--undo")):
        site.harvest("correct", site.kb, *change)
    site.run("--add")
    assert site.facts() == [ACME_FACT, "Oster Bank owner Hugo Lind"]
    site.harvest("correct", site.kb, "add", *pattern, "--undo")
    site.run("--add")
    assert site.facts() == [ACME_FACT]


def test_force_keeps_a_correction_for_text_to_come(site):
    site.write("corpus/a.jsonl", ACME)
    site.run(site.corpus)
    site.harvest("correct", site.kb, "forget", "Nora Quill", "--force")
    site.run(site.write("b.jsonl", VARN + " Quill is a singer."), "--add")
    assert site.facts() == [ACME_FACT]


def text_of(file):
    return (
        json.dumps(pq.read_table(file).to_pylist(), default=str)
        if file.suffix == ".parquet"
        else str(file.read_bytes())
    )


def test_the_next_run_erases_a_forgotten_person_from_every_file(site):
    site.write(
        "corpus/a.jsonl",
        "Karl Imber is a composer. Oster Bank is led by Imber. He leads Delta Mills.",
        "Karl J. Imber married Eva Sand. Eva Sand is a painter.",
        ACME,
    )
    site.run(site.corpus, "--with", "triples")
    before = site.facts()
    (site.kb / "labels.txt").write_text(
        "# labels, format 1\nann\tyes\tKarl Imber\tis_a\tcomposer\tkarl imber\t1\t2\t3\t4\n"
    )
    assert "Nothing was changed" in site.harvest("correct", site.kb, "forget", "Karl Imber", "--preview")
    assert site.facts() == before
    assert f"Facts: {len(before) - 2}," in site.harvest("correct", site.kb, "forget", "Karl Imber")
    assert site.facts() == [ACME_FACT, "Eva Sand is_a painter"]
    site.run("--add")
    assert (site.facts(), KnowledgeBase(site.kb).current().manifest()["reused"]) == (
        [ACME_FACT, "Eva Sand is_a painter"],
        1,
    )
    files = [file for file in site.kb.rglob("*") if file.is_file() and "imber" in text_of(file).lower()]
    assert ([file.name for file in files], len(KnowledgeBase(site.kb).versions())) == (["corrections.txt"], 1)
    site.harvest("correct", site.kb, "forget", "Karl Imber", "--undo")
    site.run("--add")
    assert site.facts() == before
