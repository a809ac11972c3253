"""A knowledge base of release 0.1 keeps its corrections, labels, relations and extras through today's runs."""

import shutil

import pytest

from harvest.corrections.notation import NOTE
from harvest.relations.relation import shipped_relations
from harvest.spark import pipeline
from tests.safety.traces import files_with

KEPT = {
    "Where did Chopin die?": "Paris",
    "What does the Rhine flow into?": "North Sea",
    "Who is Edwin Marsh?": "explorer",
    "What causes malaria?": "Mosquitoes",
    "What does MSA stand for?": "Marine Survey Agency",
}
HIDDEN = ("Where was Marie Curie born?", "Where was Greta Lindqvist born?", "Who is Hugo Brandl?")


@pytest.fixture
def old(site, released, released_kb, monkeypatch):
    """With its corpus where the manifest and the receipt say."""
    monkeypatch.setattr(pipeline, "shipped_relations", shipped_relations)
    shutil.copytree(released / "corpus", site.corpus)
    for file in released_kb.glob("versions/*/**/*.json"):
        file.write_text(file.read_text().replace("/tmp/released", str(site.folder)))
    return site


def insert_a_line(corpus):
    notes = corpus / "notes.jsonl"
    notes.write_text('{"text": "Nothing here."}\n' + notes.read_text())


CHANGES = {
    "a line is inserted": insert_a_line,
    "a file is moved": lambda corpus: (corpus / "notes.jsonl").rename(corpus / "moved.jsonl"),
    "a file is deleted": lambda corpus: (corpus / "notes.jsonl").unlink(),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_nothing_is_lost_doubled_or_returned_by_adding(old, change):
    change(old.corpus)
    pages = old.corpus / "pages.jsonl"
    pages.write_text(pages.read_text().replace("an Irish poet", "a Welsh poet"))
    old.write("corpus/new.jsonl", "Ada Brannick is an Irish poet.")
    old.run(old.corpus, "--add", "--drop", "concepts")
    for question, answer in (KEPT | {"Who is Ada Brannick?": "poet"}).items():
        assert answer in str(old.answers(question)), question
    assert list(map(old.answers, HIDDEN)) == [[]] * 3
    assert "Irish" not in str(old.reply("facts", "Tom Reed"))
    for fact in old.listed():
        sentences = [item["sentence"] for item in fact["evidence"]]
        assert fact["support"] == len(set(sentences)) or fact["support"] > len(sentences), fact
    assert len(old.manifest()["inputs"]) == 5
    assert files_with(old.kb, "Brandl") == [NOTE]
    assert "Tagus" in (old.kb / "labels.txt").read_text()
