import csv
import json

import pyarrow.parquet as pq
import pytest
import rdflib


@pytest.fixture
def export(kb, command, tmp_path):
    def export(name, *options):
        command("export", kb, "--relation", "leader", "--out", tmp_path / name, *options)
        return tmp_path / name

    return export


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_format_holds_the_same_facts(export, service):
    facts = lines(export("facts.jsonl"))
    served = service().get("/facts?relation=leader").json()["facts"]
    assert sorted(facts, key=str) == sorted(served, key=str)
    assert pq.read_table(export("facts.parquet")).to_pylist() == facts
    with export("facts.csv").open(encoding="utf-8-sig") as file:
        assert [row["sentence"] for row in csv.DictReader(file)] == [f["evidence"][0]["sentence"] for f in facts]
    graph = rdflib.Graph().parse(export("facts.nt"), format="nt")
    pairs = graph.subject_objects(rdflib.URIRef("urn:harvest:relation:leader"))
    named = sorted((str(graph.value(subject, rdflib.RDFS.label)), str(answer)) for subject, answer in pairs)
    assert named == sorted((fact["subject"], fact["object"]) for fact in facts)


def test_a_spreadsheet_finds_no_formula(export):
    assert ",'=1+1," in export("facts.csv").read_text()


def test_confidence_filters_and_an_empty_export_is_well_formed(export):
    assert len(lines(export("all.jsonl", "--min-confidence", 0))) == len(lines(export("sure.jsonl"))) + 1
    assert pq.read_table(export("none.parquet", "--min-confidence", 1)).num_rows == 0


def test_a_failed_export_leaves_the_old_file(kb, command, export):
    file = export("facts.jsonl")
    before = file.read_bytes()
    assert "no relation boss" in command("export", kb, "--relation", "boss", "--out", file, status=1)
    (kb / "corrections.txt").write_text("nonsense")
    assert "corrections.txt:1" in command("export", kb, "--out", file, status=1)
    assert file.read_bytes() == before
