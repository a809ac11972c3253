"""The tutorial and the pages on teaching and patterns do what they say."""

import doctest
import json
import re
import shlex
import shutil
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import pytest

from harvest.relations.relation import Pattern, Relation
from harvest.workbench.trial import Trial

DOCS = Path(__file__).parents[2] / "docs"
PATTERNS = (DOCS / "patterns.md").read_text("utf-8")


def steps(page: str) -> list[tuple[list[str], str]]:
    """Each command of the page, and the output shown under it."""
    shown = re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |^```)", page)
    return [(shlex.split(command), output) for command, output in shown]


def rows(header: str) -> list[list[str]]:
    table = PATTERNS.split(f"\n{header}\n")[1].split("\n\n")[0].splitlines()[1:]
    return [[cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in table]


def gist(output: str) -> str:
    """Without what may change when the learner does: figures, the spaces that align them, and boundaries."""
    return " ".join(re.sub(r"\d[\d,.]*", "#", output).replace("|", "").split())


def follow(name: str, command, folder: Path, monkeypatch, page: Path | None = None) -> dict[str, list[str]]:
    """Run a page's commands in a copy of its files, and give what each verb printed."""
    monkeypatch.chdir(shutil.copytree(DOCS / name, folder / name))
    outputs = defaultdict(list)
    for (program, *arguments), shown in steps((page or DOCS / f"{name}.md").read_text("utf-8")):
        printed = Path(*arguments).read_text() if program == "cat" else command(*arguments)
        assert re.fullmatch(".*".join(re.escape(gist(part)) for part in shown.split("...\n")), gist(printed)), printed
        outputs[arguments[0]].append(printed)
    return outputs


def test_the_tutorial_goes_from_ten_seeds_to_a_better_answer(command, tmp_path, monkeypatch):
    evaluated = follow("tutorial", command, tmp_path, monkeypatch)["evaluate"]
    assert [printed.splitlines()[1].split()[3] for printed in evaluated] == ["0.75", "1.00"]


def test_the_page_on_teaching_finds_what_its_reports_state(command, tmp_path, monkeypatch):
    follow("teaching", command, tmp_path, monkeypatch)
    facts = [fact for fact in map(json.loads, command("export", "kb").splitlines()) if fact["relation"] == "causes"]
    assert len(facts) >= 36 and not any(re.search("received|did not", f["evidence"][0]["sentence"]) for f in facts)
    result = doctest.testfile(str(DOCS / "teaching.md"), module_relative=False)
    assert result.attempted and not result.failed


def test_the_readme_teaches_a_relation(command, tmp_path, monkeypatch):
    follow("teaching", command, tmp_path, monkeypatch, DOCS.parent / "README.md")
    assert "borvadipine" in Path("facts.csv").read_text("utf-8-sig")


@pytest.mark.parametrize("page", sorted([*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]), ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


@pytest.mark.parametrize(("words", "shown"), steps(PATTERNS))
def test_the_commands_on_patterns(command, words, shown):
    assert command(*words[1:], status=int(shown.startswith("harvest:"))) == shown


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    rows("| pattern | text | subject / answer |") + rows("| pattern | sentence | subject / answer |"),
)
def test_the_examples_of_the_language(pattern, text, expected):
    matches = Trial.of_pattern(pattern.strip("`")).run(text)["matches"]
    assert ("; ".join(f"{match['subject']} / {match['object']}" for match in matches) or "none") == expected


@pytest.mark.parametrize(("_", "text", "expected"), rows("| rule | text | lines |"))
def test_the_examples_of_the_view(_, text, expected):
    lines = Trial.of_pattern("<NAME>").run(text)["lines"]
    assert " ".join(f"`{' '.join(symbol['term'] for symbol in line)}`" for line in lines) == expected


def test_every_column_and_key_of_a_relation_s_folder_is_described():
    names = {field.name for record in (Pattern, Relation) for field in fields(record)} - {"patterns", "weights"}
    assert not {name for name in names if f"`{name}`" not in PATTERNS.partition("## A relation's folder")[2]}
