"""A small knowledge base made with written patterns, so that what it holds does not depend on the learner."""

import io
import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from harvest_api.app import create_app

from harvest.cli.main import main
from harvest.relations.relation import Pattern, Relation, write_relations

LED, LEADS, VISITED = "<NAME> led by <ANSWER>", "<ANSWER> leads <NAME>", "<NAME> visited by <ANSWER>"
MARKUP = "<img src=x onerror=window.hacked=1><script>window.hacked=1</script>"
DOCUMENTS = [
    ("a", "Acme Films", "https://one.example.org/a", "Acme Films is a studio and publisher. It is led by Ida Holm."),
    ("b", None, "https://www.two.example.net/b", "Ida Holm leads Acme Films. Corvus Press is led by Tom Reyes."),
    ("c", None, "https://one.example.org/old/c", "Corvus Press is led by Nora Quill in Lyon."),
    ("d", "Ida Holm", "https://one.example.org/d", "Ida Holm is a producer. Delta Mills was visited by Pavel Dorn."),
    ("e", MARKUP, "javascript:window.hacked=1", f"With 🎻🎻 on top, Varn Records is led by Zoë Marsh, with {MARKUP}"),
    ("=1+1", None, 'https://one.example.org/"><b>', 'Oster Bank is led by Hugo Lind, a "quiet\\" man.'),
    ("g", "Mercury (band)", None, "Mercury is a band. Mercury is led by Ray Olsen."),
    ("h", "Mercury (company)", None, "Mercury is a company. Mercury is led by Ray Olsen."),
]
SEEDS = {"Acme Films": "Ida Holm", "Corvus Press": "Tom Reyes", "Nowhere Ltd": "Jo Bloggs"}
RELATIONS = [
    Relation(
        "leader",
        ("Who leads <NAME>?",),
        patterns=(Pattern(LED, 0.9, 9, 1, origin="suffix"), Pattern(LEADS, 0.8, 4, 1), Pattern(VISITED, 0.3, 1, 2)),
        report={
            "seeds": [{"subject": s, "answers": [a], "lines": 1, "finding": "stated"} for s, a in SEEDS.items()],
            "rounds": [{"round": 0, "seeds": 3, "stated": 2, "patterns": 3, "answered": 2, "precision": 1, "yield": 5}],
        },
    ),
    Relation("is_a", ("(who|what) is <NAME>",), many_answers=True, patterns=(Pattern("<NAME> is a <ANSWER:NP>", 0.9),)),
]


@pytest.fixture(scope="session")
def harvest_into(tmp_path_factory):
    """Runs the pipeline over the documents, into a knowledge base."""
    folder = tmp_path_factory.mktemp("workbench")
    lines = (json.dumps(dict(zip(("id", "title", "url", "text"), row, strict=True))) + "\n" for row in DOCUMENTS)
    (folder / "corpus.jsonl").write_text("".join(lines))
    write_relations(RELATIONS, folder / "patterns")

    def harvest_into(kb: Path) -> Path:
        given = [folder / "corpus.jsonl", "--patterns", folder / "patterns", "--out", kb]
        assert main(["run", *map(str, given)]) == 0
        return kb

    return harvest_into


@pytest.fixture(scope="session")
def untouched_kb(harvest_into, tmp_path_factory) -> Path:
    return harvest_into(tmp_path_factory.mktemp("untouched") / "kb")


@pytest.fixture
def kb(untouched_kb, tmp_path) -> Path:
    return shutil.copytree(untouched_kb, tmp_path / "kb", symlinks=True)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs `harvest`, checks its status, and gives what it printed."""

    def command(*arguments, typed: str = "", status: int = 0) -> str:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        capsys.readouterr()
        found = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return command


@pytest.fixture
def service(kb):
    """Makes a client of the service, which by default seems to be on the same machine."""
    with ExitStack() as stack:

        def service(host: str = "localhost", peer: str = "127.0.0.1", **settings) -> TestClient:
            app = create_app(str(kb), **settings)
            return stack.enter_context(TestClient(app, base_url=f"http://{host}", client=(peer, 50000)))

        yield service
