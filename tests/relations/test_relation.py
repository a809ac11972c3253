import json

import pytest

from harvest.errors import HarvestError
from harvest.relations.lesson import read_lessons
from harvest.relations.relation import (
    DECLARATIONS,
    Pattern,
    Relation,
    library_folder,
    read_relations,
    shipped_relations,
    write_relations,
)

BUILDER = Relation(
    "builder",
    ("Who built <NAME>?",),
    patterns=(Pattern("<ANSWER> built <NAME>", 0.75, 3, 1, seeds='Zoë\t"Hall"'),),
    weights={'between="': -0.5},
)


def test_a_relation_survives_its_folder(tmp_path):
    write_relations([BUILDER], tmp_path)
    assert read_relations(tmp_path) == read_relations(tmp_path / "builder") == [BUILDER]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("relation.json", '{"format": 99}', "format is 99"),
        ("relation.json", "{", "builder"),
        ("patterns.tsv", "text\tprecision\n<NAME> x\thigh\n", "high"),
        ("weights.tsv", "a\tb\n1\t2\n", "builder"),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, name, content, cause):
    write_relations([BUILDER], tmp_path)
    (tmp_path / "builder" / name).write_text(content)
    with pytest.raises(HarvestError, match=cause):
        read_relations(tmp_path)


def test_every_shipped_seed_file_has_its_patterns():
    learned = {relation.name for relation in shipped_relations() if relation.patterns}
    assert learned == {lesson.name for lesson in read_lessons([library_folder() / "seeds"])}


def test_a_folder_of_the_first_format_takes_the_declarations_of_the_shipped_relation(tmp_path):
    shipped = next(relation for relation in shipped_relations() if relation.name == "spouse")
    write_relations([Relation("spouse"), BUILDER], tmp_path)
    for name in ("spouse", "builder"):
        (tmp_path / name / "relation.json").write_text(json.dumps({"format": 1, "name": name}))
    builder, spouse = read_relations(tmp_path)
    assert [getattr(spouse, name) for name in DECLARATIONS] == [getattr(shipped, name) for name in DECLARATIONS]
    assert (builder.statuses, builder.symmetric, builder.subject_kinds) == (("stated",), False, ())


def test_declarations_are_read_beside_the_seeds(tmp_path):
    (tmp_path / "twin.csv").write_text("subject,answer\nCork,Rennes\n")
    (tmp_path / "twin.toml").write_text('symmetric = true\nanswer_kinds = ["place"]')
    assert read_lessons([tmp_path])[0].declared == {"symmetric": True, "answer_kinds": ("place",)}
    (tmp_path / "twin.toml").write_text('statuses = ["rumoured"]')
    with pytest.raises(HarvestError, match="Choose from stated, reported"):
        read_lessons([tmp_path])
