"""The command as a user meets it: its output, its exit code, and what it leaves on disk."""

import json
import os
import subprocess
import sys

import pytest

from harvest.cli.demo import FILES
from harvest.cli.main import main

CORPUS, SEEDS = FILES / "corpus.jsonl", FILES / "mouth.csv"
GOOD_LINE = json.dumps({"id": "reed", "text": "Thomas Reed is an English boxer."})


@pytest.fixture
def harvest(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and gives its output or, if it `fails`, its error."""
    monkeypatch.chdir(tmp_path)

    def harvest(*arguments: object, fails: bool = False) -> str:
        code, printed = main([str(argument) for argument in arguments]), capsys.readouterr()
        assert bool(code) == fails, printed
        return printed.err if fails else printed.out

    return harvest


def test_the_stages_one_at_a_time_apply_patterns_to_another_corpus(harvest, tmp_path):
    (tmp_path / "varn.txt").write_text("The Varn is a river in Norway. It passes Oslo and flows into the Barents Sea.")
    assert "mouth" in harvest("learn", CORPUS, "--seeds", SEEDS, "--out", "learned")
    harvest("extract", "varn.txt", "--patterns", "learned", "--out", "kb")
    harvest("load", "kb")
    assert harvest("ask", "kb", "What does the Varn flow into?").startswith("Barents Sea")
    assert not json.loads(harvest("ask", "kb", "What does the Nile flow into?", "--json"))["answers"]  # only a seed


def test_a_bad_line_is_counted_with_its_place_and_costs_nothing_else(harvest, tmp_path):
    (tmp_path / "a.jsonl").write_text(f"{GOOD_LINE}\n{{broken\n")
    summary = harvest("run", "a.jsonl", "--out", "kb")
    assert "skipped 1" in summary
    assert "a.jsonl:2" in summary
    assert "English boxer" in harvest("ask", "kb", "who", "is", "thomas", "reed")


def test_a_run_that_finds_nothing_says_why(harvest, tmp_path):
    (tmp_path / "a.txt").write_text("it rained all day.")
    assert "No sentence matched" in harvest("run", "a.txt", "--out", "kb")
    assert "Nothing is known" in harvest("ask", "kb", "Who is Thomas Reed?")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "a.jsonl"),
        ("", [], "empty|no documents"),
        ('{"colour": 3, "size": 4}', [], "colour"),
        (GOOD_LINE, ["--text-field", "prose"], "prose"),
        (GOOD_LINE, ["--format", "papyrus"], "papyrus"),
        (GOOD_LINE, ["--seeds", "absent.csv"], "absent.csv"),
        (GOOD_LINE, ["--patterns", "absent"], "absent"),
        (GOOD_LINE, ["--seeds", SEEDS], "Danube / Black Sea: the subject is not in the corpus"),
    ],
)
def test_bad_input_is_named_and_the_last_version_stays(harvest, tmp_path, kb_copy, content, options, cause):
    if content is not None:
        (tmp_path / "a.jsonl").write_text(content)
    error = harvest("run", "a.jsonl", "--out", kb_copy, *options, fails=True)
    assert any(words in error for words in cause.split("|"))
    assert "Traceback" not in error
    assert "mathematician" in harvest("ask", kb_copy, "Who is Ada Lovelace?")


def test_a_folder_of_other_things_is_neither_overwritten_nor_asked(harvest, tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    assert "not a knowledge base" in harvest("run", CORPUS, "--out", ".", fails=True)
    assert "not a knowledge base" in harvest("ask", ".", "Who is Ada Lovelace?", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("variable", ["PATH", "JAVA_HOME"])
def test_missing_java_is_one_line_with_the_fix(harvest, monkeypatch, tmp_path, variable):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    [line] = harvest("run", CORPUS, "--out", "kb", "--master", "local[1]", fails=True).splitlines()
    assert "Java 17" in line
    assert "install" in line


def test_workers_use_the_drivers_python(harvest, monkeypatch):
    monkeypatch.setenv("PYSPARK_PYTHON", "/no/such/python")
    assert "facts" in harvest("extract", CORPUS, "--out", "kb", "--master", "local[1]")


@pytest.mark.parametrize("arguments", [["--help"], ["ask", "{kb}", "Who is Ada Lovelace?"]])
def test_asking_loads_neither_spark_nor_numba(demo_kb, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "harvest", *(a.format(kb=demo_kb) for a in arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | {"PATH": ""})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "harvest.cli.main" in imported
    assert not imported & {"pyspark", "numba"}
