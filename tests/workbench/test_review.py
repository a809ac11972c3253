import json

import pytest

import harvest
from harvest.relations.lesson import read_lesson
from harvest.store.opening import open_store
from harvest.workbench.labels import add_label, labels_of
from harvest.workbench.review import draw_sample, label_of


def drawn(kb, size, draw=0):
    return draw_sample(str(kb), ["leader"], size, 0.5, draw)


def test_a_sample_is_repeatable_nested_and_even(kb):
    samples = [{fact.id for fact in drawn(kb, size)} for size in (2, 2, 4, 50)]
    assert samples[0] == samples[1] < samples[2] < samples[3]
    assert {drawn(kb, 1, draw)[0].id for draw in range(90)} == samples[3]


def test_a_sample_is_full_without_what_corrections_hide(kb, command):
    [first] = drawn(kb, 1)
    command("correct", kb, "forget", first.object)
    assert [fact.object != first.object for fact in drawn(kb, 2)] == [True, True]


def test_two_reviewers_get_a_precision_and_a_kappa_and_can_resume(kb, command):
    review = ("review", kb, "--relation", "leader", "--size", 4, "--reviewer")
    command(*review, "ann", typed="y\nwhat?\nYes\nq\n")
    printed = command(*review, "ann", typed="n\nn\n")
    assert "2 are still to be labelled" in printed
    assert printed.split()[-4:] == ["leader", "4", "0.50", "0.15-0.85"]
    assert "Kappa of ann and bob, on 4 facts: 0.50" in command(*review, "bob", typed="y\ny\ny\nn\n")
    assert "Rejected 1 " in command("review", kb, "--reject")


@pytest.fixture
def labelled(kb):
    for fact in drawn(kb, 50):
        add_label(open_store(kb), label_of(fact, "ann", "no" if fact.object == "Nora Quill" else "yes"))
    return kb


def test_labels_become_verdicts_beside_the_seeds(labelled, command, tmp_path):
    (tmp_path / "leader.csv").write_text("question,answer\nWho runs Elm Works?,Jo Park\nWho runs Fir Mill?,Al Ng\n")
    for _ in range(2):
        command("review", labelled, "--feed", tmp_path / "fed", "--seeds", tmp_path / "leader.csv")
        lesson = read_lesson(tmp_path / "fed/leader.csv")
        assert [seed.subject for seed in lesson.seeds] == ["Elm Works", "Fir Mill"]
        assert lesson.wordings == ("Who runs <NAME>?",)
        said = {(v.sentence[slice(*v.subject)], v.sentence[slice(*v.object)]): v.right for v in lesson.verdicts}
        assert sorted(verdict.right for verdict in lesson.verdicts) == [False] + [True] * 5
    assert said["It", "Ida Holm"] and [answer for (_, answer), right in said.items() if not right] == ["Nora Quill"]


def test_feeding_never_overwrites_a_person_s_seed_file(labelled, command, tmp_path):
    (tmp_path / "leader.csv").write_text("mine")
    assert "in the way" in command("review", labelled, "--feed", tmp_path, status=1)
    assert (tmp_path / "leader.csv").read_text() == "mine"


def test_a_damaged_file_of_labels_is_named_and_kept(labelled, command):
    assert len(labels_of(harvest.open(labelled).store)) == 7
    damaged = (labelled / "labels.txt").read_text() + "ann\tperhaps\n"
    (labelled / "labels.txt").write_text(damaged)
    assert "labels.txt:10" in command("review", labelled, typed="y\n", status=1)
    assert (labelled / "labels.txt").read_text() == damaged


QUESTIONS = ["Who leads Acme Films?", "Who leads Oster Bank?", "Who leads Elm Works?", "Who leads Corvus Press?"]


@pytest.mark.parametrize("form", ["plain", "regex", "topics", "numbered"])
def test_evaluation_reads_each_form_and_scores_by_relation_and_source(kb, command, tmp_path, form):
    second = harvest.open(kb).ask(QUESTIONS[3])["answers"][1]["text"]
    expected = ["Nobody|holm" if form == "plain" else r"Ida\s+(Holm|X)", "Lin Hugo", "Jo Park", second]
    file, patterns, options = tmp_path / "questions.jsonl", tmp_path / "patterns", ["--regex"] * (form == "regex")
    lines = [json.dumps({"question": q, "answer": a}) for q, a in zip(QUESTIONS, expected, strict=True)]
    if form in ("topics", "numbered"):
        topic = "<top>\n<num> Number: {}\n<desc> Description:\n{}\n</top>" if form == "topics" else "{} {}"
        lines = [topic.format(number, q) for number, q in enumerate([*QUESTIONS, "Has no pattern?"], 201)]
        patterns.write_text("201 Nobody\n" + "".join(f"{number} {a}\n" for number, a in enumerate(expected, 201)))
        options = ["--answer-patterns", patterns]
    file.write_text("\n".join(lines))
    report = json.loads(command("evaluate", kb, file, "--json", *options))
    figures = {"questions": 4, "answered": 3, "accuracy": 0.25, "mrr": 0.375, "precision": 0.333}
    assert report["all"] == report["relations"]["leader"] == figures
    assert report["sources"]["one.example.org"]["answered"] >= 2
    assert [miss["why"] for miss in report["misses"]] == [None, "unknown_name", None]


def test_a_bad_regular_expression_is_named_by_its_line(kb, command, tmp_path):
    (tmp_path / "q.csv").write_text("question,answer\nWho leads Acme Films?,Ida (\n")
    assert "q.csv:2: not a regular expression" in command("evaluate", kb, tmp_path / "q.csv", "--regex", status=1)
