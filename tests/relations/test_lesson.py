import pytest

from harvest.errors import HarvestError
from harvest.relations.lesson import Seed, read_lessons
from harvest.relations.wordings import split_questions

SEEDS = "question,answer\nWho built Varn Hall?,Tom Reed\nWho built Ost Tower?,Anna Greve\n"


@pytest.mark.parametrize(
    ("wording", "subjects"),
    [
        ("Where is <NAME> based?", ["Brantwick", "Reed & Dorn", "Bank of Ostland"]),
        ("What does <NAME> cross?", ["Varn Bridge", "Ost Bridge", "Quill Viaduct"]),
        ("Who is <NAME>'s teacher?", ["Ines Varga", "Tom Reed"]),
        ("Who built <NAME>?", ["New Varn", "New Ost", "Quill Hall"]),
        ("Who built <NAME>?", ["Varn Hall"]),
        ("what does <NAME> eat?", ["a heron", "pike", "the red fox"]),
    ],
)
def test_what_questions_share_is_the_wording(wording, subjects):
    assert split_questions([wording.replace("<NAME>", s) for s in subjects]) == [(wording, s) for s in subjects]


def test_a_seed_file_is_all_that_a_lesson_needs(tmp_path):
    (tmp_path / "Built By.csv").write_text(SEEDS)
    [lesson] = read_lessons([tmp_path])
    assert (lesson.name, lesson.wordings, lesson.many_answers) == ("built_by", ("Who built <NAME>?",), False)
    assert lesson.seeds == (Seed("Varn Hall", ("Tom Reed",)), Seed("Ost Tower", ("Anna Greve",)))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No seed files"),
        ({"a.csv": SEEDS, "a.toml": "wordings = 3"}, "wordings"),
        ({"a.csv": SEEDS, "a.toml": "colour = true"}, "colour"),
        ({"a.csv": SEEDS, "a.toml": "not toml"}, "a.toml"),
        ({"a.csv": SEEDS, "a.toml": 'patterns = ["<NAME> *"]'}, "gap"),
        ({"a b.csv": SEEDS, "a_b.csv": SEEDS}, "a_b"),
    ],
)
def test_faults_are_named(tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(HarvestError, match=cause):
        read_lessons([tmp_path])


def test_a_noun_that_ends_a_few_of_many_subjects_is_no_wording():
    names = [f"Varn {number} Bridge" for number in range(40)] + ["Ada covered bridge", "Old bridge", "Holm bridge"]
    others = ["What does Elm Bridge now cross?", "What does Fir Viaduct now cross?"]
    split = split_questions([f"What does {name} cross?" for name in names] + others)
    assert split[:-2] == [("What does <NAME> cross?", name) for name in names]
    assert split[-2] == ("What does <NAME> now cross?", "Elm Bridge")
