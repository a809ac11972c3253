"""A corpus, its knowledge base and the command, in this process and with written patterns, so that a run is quick."""

import io
import json
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import pytest

from harvest.cli.main import main
from harvest.kb.folder import KnowledgeBase
from harvest.relations.relation import Pattern, Relation, write_relations
from harvest.spark import job, load, pipeline
from harvest.spark.workers import InProcess


def written(name, wording, *patterns, **declared):
    return Relation(name, (wording,), many_answers=True, patterns=tuple(Pattern(p, 0.9) for p in patterns), **declared)


LED, LEADS = "<NAME> led by <ANSWER>", "<ANSWER> leads <NAME>"
LIBRARY = [
    written("is_a", "(who|what) is <NAME>", "<NAME> is a <ANSWER:NP>"),
    written("leader", "Who leads <NAME>?", LED, LEADS),
    written("spouse", "Who married <NAME>?", "<NAME> married <ANSWER>", symmetric=True),
    written("capital_city", "What is the capital of <NAME>?", "<ANSWER> is NP:capital of <NAME>"),
]
OWNER = written("owner", "Who owns <NAME>?", "<NAME> owned by <ANSWER>")


@dataclass
class Site:
    """With a `url`, every run loads that search server, and that is the `store` to ask and correct."""

    folder: Path
    capsys: pytest.CaptureFixture
    monkeypatch: pytest.MonkeyPatch
    url: str | None = None

    def __post_init__(self):
        self.corpus, self.kb, self.patterns = (self.folder / name for name in ("corpus", "kb", "patterns"))
        write_relations([OWNER], self.patterns)
        for module in (job, load):
            self.monkeypatch.setattr(module, "spark_context", lambda *_: nullcontext(InProcess()))
        self.monkeypatch.setattr(pipeline, "shipped_relations", lambda: LIBRARY)

    @property
    def store(self):
        return self.url or str(self.kb)

    def manifest(self):
        return KnowledgeBase(self.kb).current().manifest()

    def write(self, name, *records):
        """A record is a text, or all its fields."""
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps({"text": r} if isinstance(r, str) else r) + "\n" for r in records))
        return path

    def type(self, text):
        self.monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))

    def harvest(self, *arguments, status=0):
        self.capsys.readouterr()
        found = main(list(map(str, arguments)))
        printed = self.capsys.readouterr()
        assert status in (found, None), printed.out + printed.err
        return printed.out + printed.err if found else printed.out

    def run(self, *arguments, status=0):
        return self.harvest("run", *arguments, "--out", self.kb, *["--to", self.url] * bool(self.url), status=status)

    def correct(self, *arguments, status=0):
        return self.harvest("correct", self.store, *arguments, status=status)

    def reply(self, command, *arguments):
        return json.loads(self.harvest(command, self.store, *arguments, "--json"))

    def listed(self):
        return self.reply("facts", "--min-confidence", 0, "--limit", 1000)["facts"]

    def exported(self):
        self.harvest("export", self.kb, "--min-confidence", 0, "--out", out := self.folder / "out.jsonl")
        return list(map(json.loads, out.read_text().splitlines()))

    def facts(self):
        return sorted(f"{fact['subject']} {fact['relation']} {fact['object']}" for fact in self.listed())

    def answers(self, question):
        return [answer["text"] for answer in self.reply("ask", question)["answers"]]
