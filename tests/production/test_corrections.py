"""The workbench and corrections on a search server."""

from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from harvest.cli.main import main

CORRECTIONS = (
    ("withdraw", "danube"),
    ("forget", "Mary Shelley"),
    ("reject", "Ada Lovelace", "birth_place", "London"),
)


def test_corrections_reach_both_stores_and_the_workbench_shows_the_same_on_each(kb_copy, address, load):
    assert main(["correct", str(kb_copy), *CORRECTIONS[0]]) == 0
    load(kb_copy, address)
    assert harvest.open(str(address)).ask("What does the Danube flow into?")["answers"]
    assert main(["correct", str(address), "load", str(kb_copy / "corrections.txt")]) == 0
    for store in (kb_copy, address):
        for correction in CORRECTIONS[1:]:
            assert main(["correct", str(store), *correction]) == 0
    with TestClient(create_app(str(kb_copy))) as local, TestClient(create_app(str(address))) as remote:
        for question in ("What does the Danube flow into?", "Who is Mary Shelley?", "Where was Ada Lovelace born?"):
            assert remote.get("/ask", params={"q": question}).json()["answers"] == []
        pattern = max(local.get("/relations/mouth").json()["patterns"], key=lambda pattern: pattern["yield"])
        for path, parameters in (
            ("/facts", {"min_confidence": 0}),
            ("/relations/mouth", {}),
            ("/relations/mouth/pattern", {"text": pattern["text"], "limit": 2}),
            ("/entities/profile", {"name": "Marie Curie"}),
            ("/entities/complete", {"q": "Who is mar"}),
        ):
            here, there = (client.get(path, params=parameters).raise_for_status().json() for client in (local, remote))
            assert here == there
