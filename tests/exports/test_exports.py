"""Each format, loaded with its own library, holds the facts that the knowledge base has."""

import csv
import io
import json
import shutil
import zipfile
from datetime import date

import duckdb
import networkx
import pandas as pd
import pyarrow.parquet as pq
import pytest
import rdflib
from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from harvest.cli.main import main
from harvest.exports.choices import FORMATS, WHATS
from harvest.relations.relation import Pattern, Relation

ODD = '"<x>&\\\x01</x> ]]> 🎻"'
DOCUMENTS = [
    {
        "id": "=1+1",
        "title": "Acme Films",
        "text": f"Acme Films is a studio. It is led by Ida Holm, who put the {ODD} on top.",
    },
    {"id": "b", "title": "Ida Holm", "text": "Ida Holm is a producer and writer. She was born on 4 May 1902."},
    {"id": "c", "text": "Corvus Press is led by Tom Reyes. Tom Reyes was born in 1899. Tom Reyes is a producer."},
    {"id": "d", "text": "Acme Films cost $625 million. Corvus Press cost $90 million. Delta Mills visited Pavel Dorn."},
    {"id": "e", "text": "Tom Reyes wrote of acute renal failure (ARF)."},
]


def written(name, pattern, precision=0.9, **declared):
    return Relation(name, patterns=(Pattern(pattern, precision),), **declared)


RELATIONS = [
    written("leader", "<NAME> led by <ANSWER>"),
    written("price", "<NAME> cost <ANSWER:NUMBER>", answer_kinds=("quantity",)),
    written("guest", "<NAME> visited <ANSWER>", 0.6),
]
ENTITY, RELATION = rdflib.Namespace("urn:harvest:entity:"), rdflib.Namespace("urn:harvest:relation:")


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports") / "kb"
    harvest.run(DOCUMENTS, folder, patterns=RELATIONS, triples=True)
    return folder


@pytest.fixture
def kb(untouched, tmp_path):
    return shutil.copytree(untouched, tmp_path / "kb", symlinks=True)


@pytest.fixture
def export(kb, tmp_path):
    def export(name, *options, status=0):
        assert main(["export", str(kb), "--out", str(tmp_path / name), *options]) == status
        return tmp_path / name

    return export


@pytest.fixture
def facts(export):
    return lines(export("facts.jsonl"))


@pytest.fixture
def client(kb):
    return TestClient(create_app(str(kb), may_edit=True), base_url="http://localhost", client=("127.0.0.1", 1))


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_the_tabular_formats_hold_the_facts_that_are_served(export, facts, client):
    assert sorted(facts, key=str) == sorted(client.get("/facts").json()["facts"], key=str)
    assert pq.read_table(export("facts.parquet")).to_pylist() == facts
    rows = pd.read_csv(export("facts.csv"))
    assert list(rows.sentence) == [fact["evidence"][0]["sentence"] for fact in facts]
    assert "'=1+1" in set(rows.document)


def test_graphml_has_an_edge_for_each_fact(export, facts):
    graph = networkx.read_graphml(export("kb.graphml"), force_multigraph=True)
    edges = {data["fact"]: (a, data["relation"], data["confidence"]) for a, _, data in graph.edges(data=True)}
    assert edges == {fact["id"]: (fact["entity"], fact["relation"], fact["confidence"]) for fact in facts}
    assert all(data["label"] for _, data in graph.nodes(data=True))
    [led] = graph["acme films"]["ida holm"].values()
    assert ODD.replace("\x01", " ") in led["sentence"]
    assert networkx.has_path(graph.to_undirected(), "acme films", "corvus press")  # both leaders are producers


def test_neo4j_s_files_join_up(export, facts):
    folder = export("graph", "--format", "neo4j")
    nodes, edges = (duckdb.read_csv(folder / name, header=True) for name in ("nodes.csv", "relationships.csv"))
    assert (nodes.columns[0], edges.columns[:3]) == ("id:ID", [":START_ID", ":END_ID", ":TYPE"])
    joined = duckdb.sql(
        'select a.name, e.":TYPE", b.name, b.":LABEL" from edges e '
        'join nodes a on a."id:ID" = e.":START_ID" join nodes b on b."id:ID" = e.":END_ID"'
    ).fetchall()
    assert len(joined) == len(facts)
    assert {("Acme Films", "leader", "Ida Holm", "Entity"), ("Acme Films", "is_a", "studio", "Value")} <= set(joined)


def test_ntriples_has_iris_and_typed_values(export):
    graph = rdflib.Graph().parse(export("kb.nt"), format="nt")
    leader = graph.value(ENTITY["acme%20films"], RELATION.leader)
    assert str(graph.value(leader, rdflib.RDFS.label)) == "Ida Holm"
    assert graph.value(leader, RELATION.birth_date).toPython() == date(1902, 5, 4)
    assert graph.value(ENTITY["tom%20reyes"], RELATION.birth_date).datatype == rdflib.XSD.gYear
    assert graph.value(ENTITY["acme%20films"], RELATION.price).toPython() == 625_000_000
    assert graph.value(ENTITY["acme%20films"], rdflib.URIRef("urn:harvest:quantity:price")).datatype.endswith(":USD")


def test_the_table_has_typed_columns(export):
    table = duckdb.read_parquet(str(export("table.parquet", "--table")))
    born = table.filter("birth_date_year < 1950").order("subject").select("subject, birth_date, list_sort(is_a)")
    assert born.fetchall() == [
        ("Ida Holm", date(1902, 5, 4), ["producer", "writer"]),
        ("Tom Reyes", None, ["producer"]),
    ]
    assert table.aggregate("sum(price), min(price_unit)").fetchall() == [(715e6, "USD")]
    with export("table.csv", "--table", "--relation", "guest").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["entity", "subject", "guest"]]


@pytest.mark.parametrize(
    ("what", "row"),
    [
        ("entities", {"id": "ida holm", "name": "Ida Holm", "has_page": True}),
        ("triples", {"subject": "Delta Mills", "verb": "visit", "object": "Pavel Dorn"}),
        ("taxonomy", {"kind": "producer", "parent": "person"}),
        ("abbreviations", {"short": "ARF", "long": "acute renal failure"}),
    ],
)
def test_the_other_records(export, what, row):
    options = ("--what", what, "--min-confidence", "0.5")
    rows = lines(export("rows.jsonl", *options))
    assert any(row.items() <= found.items() for found in rows), rows
    assert pq.read_table(export("rows.parquet", *options)).to_pylist() == rows
    assert len(pd.read_csv(export("rows.csv", *options))) == len(rows)


def test_confidence_filters_and_an_empty_export_is_well_formed(export, facts):
    assert "guest" in {f["relation"] for f in lines(export("all.jsonl", "--min-confidence", "0.5")) if f not in facts}
    assert pq.read_table(export("none.parquet", "--relation", "guest")).num_rows == 0
    assert not networkx.read_graphml(export("none.graphml", "--relation", "guest"))


def test_a_failed_export_leaves_the_old_file(kb, export, capsys):
    before = export("facts.jsonl").read_bytes()
    export("facts.jsonl", "--relation", "boss", status=1)
    export("facts.jsonl", "--what", "entities", "--format", "nt", status=1)
    (kb / "corrections.txt").write_text("nonsense")
    assert export("facts.jsonl", status=1).read_bytes() == before
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("no relation boss", "graph of facts", "corrections.txt:1"))


def downloaded(client, what, format):
    reply = client.get("/export", params={"what": what, "format": format, "min_confidence": 0})
    assert reply.headers["content-disposition"].startswith("attachment")
    if format == "neo4j":
        with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist()).lower()
    return (str(pq.read_table(io.BytesIO(reply.content)).to_pylist()) if format == "parquet" else reply.text).lower()


def test_no_download_or_table_names_a_forgotten_person(client):
    choices = [("facts", format) for format in FORMATS] + [(what, "csv") for what in WHATS if what != "taxonomy"]
    assert all("reyes" in downloaded(client, *choice) for choice in choices) and "Reyes" in client.get("/table").text
    client.post("/corrections", json={"action": "forget", "arguments": ["Tom Reyes"]}).raise_for_status()
    assert not any("reyes" in downloaded(client, *choice) for choice in choices)
    assert "Reyes" not in client.get("/table").text
    assert client.get("/table?q=reyes&offset=5").json()["total"] == 0


def test_the_served_table_sorts_by_value_and_searches_names(client):
    def names(query):
        return [row["name"] for row in client.get(f"/table?{query}").json()["rows"]]

    assert names("relation=price&sort=price") == ["Corvus Press", "Acme Films"]
    assert names("relation=birth_date&sort=birth_date") == ["Tom Reyes", "Ida Holm"]
    both = "relation=birth_date&relation=price&sort=birth_date&descending=true"
    assert names(both) == ["Ida Holm", "Tom Reyes", "Acme Films", "Corvus Press"]
    assert names(f"{both}&offset=1&limit=2") == ["Tom Reyes", "Acme Films"]
    page = client.get("/table?q=ACME&relation=price").json()
    assert page["columns"] == [{"name": "price", "type": "number", "many": False}]
    assert (page["total"], page["rows"][0]["cells"]) == (1, {"price": ["$625 million"]})
    rejection = {"action": "reject", "arguments": ["Tom Reyes", "birth_date", "1899"]}
    client.post("/corrections", json=rejection).raise_for_status()
    assert names("relation=birth_date&relation=is_a&sort=birth_date")[0] == "Ida Holm"
    assert client.get("/table?sort=boss").status_code == 400
