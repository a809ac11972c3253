"""Runs on one warm Spark context, with a library of written patterns, so that each takes a fraction of a second."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from harvest.cli.main import main
from harvest.relations.relation import Pattern, Relation, write_relations
from harvest.spark import job, pipeline
from harvest.spark.workers import borrowed


def written(name, wording, *patterns, **declared):
    return Relation(name, (wording,), many_answers=True, patterns=tuple(Pattern(p, 0.9) for p in patterns), **declared)


LIBRARY = [
    written("is_a", "(who|what) is <NAME>", "<NAME> is a <ANSWER:NP>"),
    written("leader", "Who leads <NAME>?", "<NAME> led by <ANSWER>", "<ANSWER> leads <NAME>"),
    written("spouse", "Who married <NAME>?", "<NAME> married <ANSWER>", symmetric=True),
]
OWNER = written("owner", "Who owns <NAME>?", "<NAME> owned by <ANSWER>")


@dataclass
class Site:
    """A folder with a corpus and a knowledge base, and the command to work on them."""

    folder: Path
    capsys: pytest.CaptureFixture

    def __post_init__(self):
        self.corpus, self.kb, self.patterns = (self.folder / name for name in ("corpus", "kb", "patterns"))
        write_relations([OWNER], self.patterns)

    def write(self, name, *records):
        """A record is a text, or all its fields."""
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps({"text": r} if isinstance(r, str) else r) + "\n" for r in records))
        return path

    def harvest(self, *arguments, status=0):
        self.capsys.readouterr()
        found = main(list(map(str, arguments)))
        printed = self.capsys.readouterr()
        assert found == status, printed.out + printed.err
        return printed.out + printed.err if status else printed.out

    def run(self, *arguments, status=0):
        return self.harvest("run", *arguments, "--out", self.kb, status=status)

    def exported(self, *arguments):
        self.harvest("export", self.kb, "--min-confidence", 0, "--out", out := self.folder / "out.jsonl", *arguments)
        return list(map(json.loads, out.read_text().splitlines()))

    def facts(self):
        return sorted(f"{fact['subject']} {fact['relation']} {fact['object']}" for fact in self.exported())

    def triples(self, subject):
        return json.loads(self.harvest("triples", self.kb, "--subject", subject, "--json"))["triples"]


@pytest.fixture
def site(spark, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(job, "spark_context", lambda *_: borrowed(spark))
    monkeypatch.setattr(pipeline, "shipped_relations", lambda: LIBRARY)
    return Site(tmp_path, capsys)
