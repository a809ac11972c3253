import pytest

from harvest.errors import HarvestError
from harvest.relations.lesson import read_lessons
from harvest.relations.relation import (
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
