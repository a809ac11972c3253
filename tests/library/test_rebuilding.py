"""The steps of docs/library.md, for a new relation in a library of its own."""

import csv
import json

import pytest

from harvest.library.__main__ import main
from harvest.relations.match_labels import HEADING, MatchLabel
from harvest.relations.relation import read_relations

PEOPLE = [
    f"{first} {last}"
    for first in ["Anna", "Karl", "Edith", "Peter", "Maria", "John"]
    for last in ["Berg", "Holm", "Lund", "Reed", "Hale", "Ward", "Dahl", "Frost", "Marsh", "Stone"]
]
SETTINGS = """subject_kinds = ["person"]
answer_kinds = ["place"]
patterns = ["<NAME> buried in <ANSWER>", "<NAME> buried near <ANSWER>"]
"""


def write_corpus(path, people, prefix="", opening=""):
    text = "{0} was a poet. {1}{0} was buried in Oslo. {0} was buried near Paris."
    rows = ({"id": f"{prefix}{i}", "title": name, "text": text.format(name, opening)} for i, name in enumerate(people))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


@pytest.fixture
def library(tmp_path, capsys):
    seeds = tmp_path / "library" / "seeds"
    seeds.mkdir(parents=True)
    (seeds / "grave.csv").write_text(
        "question,answer\nWhere is Anna Berg buried?,Oslo\nWhere is Karl Holm buried?,Oslo\n"
    )
    (seeds / "grave.toml").write_text(SETTINGS)
    main([write_corpus(tmp_path / "old.jsonl", PEOPLE), "--library", str(seeds.parent), "--draw", "grave"])
    drawn = csv.reader(capsys.readouterr().out.splitlines(), delimiter="\t")
    rows = [[HEADING], MatchLabel._fields, *([*row[:4], "right" if row[5] == "Oslo" else "wrong"] for row in drawn)]
    (seeds / "grave.labels").write_text("".join("\t".join(row) + "\n" for row in rows))
    return seeds.parent


def test_labels_from_one_dump_rebuild_the_library_on_another(library, tmp_path):
    main([write_corpus(tmp_path / "new.jsonl", PEOPLE[::-1], "page-", "Much was added. "), "--library", str(library)])
    [grave] = read_relations(library)
    assert grave.report["labelled_matches"] == grave.report["labels"] == 2 * len(PEOPLE)
    assert grave.report["held_out_precision"] == grave.report["held_out_recall"] == 1
    assert grave.weights["between=in"] > 0 > grave.weights["between=near"]
    assert grave.subject_kinds == ("person",)
    assert "life.ends_while_alive" in (library / "plausibility.tsv").read_text()


def test_the_library_s_own_sentences_are_drawn_and_fitted(library, tmp_path, capsys):
    (library / "sentences.txt").write_text("# A remark.\nRuth Varn was buried in Oslo.\n")
    arguments = [write_corpus(tmp_path / "same.jsonl", PEOPLE), "--library", str(library)]
    main([*arguments, "--draw", "grave"])
    [row] = csv.reader(capsys.readouterr().out.splitlines(), delimiter="\t")
    with (library / "seeds" / "grave.labels").open("a") as labels:
        labels.write("\t".join([*row[:4], "right"]) + "\n")
    main(arguments)
    assert read_relations(library)[0].report["labelled_matches"] > 2 * len(PEOPLE)


def test_too_few_labels_are_an_error_and_nothing_is_written(library, tmp_path):
    with pytest.raises(SystemExit, match="Only 20 of the 120 labels of grave apply"):
        main([write_corpus(tmp_path / "few.jsonl", PEOPLE[:10]), "--library", str(library)])
    assert [path.name for path in library.iterdir()] == ["seeds"]


def test_labelled_matches_are_not_drawn_again(library, tmp_path, capsys):
    main([write_corpus(tmp_path / "more.jsonl", [*PEOPLE, "Ruth Varn"]), "--library", str(library), "--draw", "grave"])
    assert [line.split("\t")[2] for line in capsys.readouterr().out.splitlines()] == ["Ruth Varn"] * 2
