"""What was taught and labelled with release 0.1."""

import json

import harvest
from harvest.cli.demo import FILES
from harvest.cli.main import main
from harvest.relations.lesson import read_lessons
from harvest.store.opening import open_store
from harvest.workbench.labels import labels_of


def test_a_released_relation_still_gives_its_facts(released, tmp_path):
    [folder] = (released / "kb").glob("versions/*/patterns/mouth")
    assert main(["export", str(released / "kb"), "--out", str(tmp_path / "facts.jsonl")]) == 0
    had = [json.loads(line) for line in (tmp_path / "facts.jsonl").read_text("utf-8").splitlines()]
    texts = [json.loads(line) for line in (FILES / "corpus.jsonl").read_text("utf-8").splitlines()]
    before, now = (
        {fact["evidence"][0]["sentence"] for fact in facts if fact["relation"] == "mouth"}
        for facts in (had, harvest.extract(texts, patterns=folder))
    )
    assert before and before <= now


def test_released_labels_are_fed_back(released_kb, tmp_path):
    labelled = {label.relation for label in labels_of(open_store(released_kb))}
    assert main(["review", str(released_kb), "--feed", str(tmp_path / "fed")]) == 0
    lessons = read_lessons([tmp_path / "fed"])
    assert labelled and {lesson.name for lesson in lessons if lesson.labels or lesson.verdicts} == labelled
