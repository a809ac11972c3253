import json
from dataclasses import replace

import pytest

from harvest.cli.main import main
from harvest.errors import HarvestError
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.lesson import read_lessons
from harvest.relations.relation import THRESHOLD, read_relations
from harvest.teaching import teach


@pytest.fixture
def teacher(reports):
    return teach(reports / "reports.jsonl", reports / "causes.csv")


@pytest.fixture(scope="module")
def found(model, documents):
    def found(relation, text, floor=THRESHOLD):
        matches = find_matches(documents(text), Matcher([relation], model.lexicon), model, floor).to_pylist()
        return {(match["subject"], match["object"]): match for match in matches}

    return found


def test_seeds_teach_slots_that_are_no_chunks(teacher, found):
    text = "We report a case of borvamycin-induced loss of hearing. The man received borvamycin for gout."
    assert list(found(teacher.relation, text)) == [("borvamycin", "loss of hearing")]
    assert not found(teacher.relation, "In this patient, borvamycin did not cause fever.", 0.01)
    assert teacher.estimate()["precision"] > 0.6


def test_a_relation_lists_the_statuses_of_its_seeds(teacher, found, reports, tmp_path):
    hedged = "In this patient, borvamycin may cause fever."
    assert teacher.relation.statuses == ("stated",) and not found(teacher.relation, hedged, 0.01)
    (tmp_path / "hedged.jsonl").write_text((reports / "reports.jsonl").read_text().replace(" caused ", " may cause "))
    relation = teach(tmp_path / "hedged.jsonl", reports / "causes.csv").relation
    assert found(relation, hedged)["borvamycin", "fever"]["status"] == "possible"


def test_doubts_are_facts_with_one_sentence_and_none_comes_twice(teacher, is_true):
    offered = []
    for _ in range(3):
        for fact in teacher.doubts(5):
            [evidence] = fact["evidence"]
            assert evidence["sentence"][evidence["object_start"] : evidence["object_end"]] == fact["object"]
            offered.append(fact["id"])
            teacher.label(json.loads(json.dumps(fact)), is_true(fact))
    assert len(set(offered)) == 15 == teacher.estimate()["verdicts"]


def test_verdicts_teach_a_wording_that_no_seed_has(teacher, found):
    text = "In most patients, borvamycin relieves nausea."
    assert not found(teacher.relation, text)
    relieving = [fact for fact in teacher.doubts(200) if "relieves" in fact["evidence"][0]["sentence"]]
    for fact in [fact for fact in relieving if fact["object"] == "nausea"][:15]:
        teacher.label(fact, right=True)
    assert list(found(teacher.relation, text)) == [("borvamycin", "nausea")]


def test_wrong_verdicts_silence_a_wording_and_leave_the_rest(teacher, found):
    for fact in [fact for fact in teacher.doubts(200) if "developed" in fact["evidence"][0]["sentence"]]:
        teacher.label(fact, right=False)
    assert not found(teacher.relation, "The woman developed fever after borvamycin.")
    assert found(teacher.relation, "In this patient, borvamycin caused fever.")


def test_a_mended_span_is_kept_and_a_later_verdict_replaces_it(teacher):
    fact = next(fact for fact in teacher.doubts(200) if fact["object"] == "acute renal failure")
    teacher.label(fact, object="renal  Failure")
    [verdict] = teacher.lesson.verdicts
    assert verdict.sentence[slice(*verdict.object)] == "renal failure"
    teacher.label(fact, right=False)
    assert [verdict.right for verdict in teacher.lesson.verdicts] == [False]
    with pytest.raises(HarvestError, match="not in the sentence"):
        teacher.label(fact, object="zebra")


def test_what_is_saved_is_resumed_even_with_new_ids(teacher, reports, is_true, tmp_path):
    judged = teacher.doubts(6)
    for fact in judged:
        teacher.label(fact, is_true(fact))
    saved = teacher.save(tmp_path / "taught")
    assert read_relations(saved)[0].to_files() == teacher.relation.to_files()
    assert read_lessons([saved.parent]) == [teacher.lesson]
    (tmp_path / "moved.jsonl").write_text((reports / "reports.jsonl").read_text().replace("case-", "report-"))
    resumed = teach(tmp_path / "moved.jsonl", saved)
    assert resumed.relation.report["verdicts"] == 6
    assert not {fact["id"] for fact in judged} & {fact["id"] for fact in resumed.doubts(200)}


def test_a_question_alone_finds_first_candidates(reports, is_true, found, tmp_path):
    teacher = teach(reports / "reports.jsonl", question="What does <NAME> cause?")
    assert teacher.estimate() == {"precision": None, "yield": 0, "seeds": 0, "verdicts": 0}
    teacher = teach(reports / "reports.jsonl", teacher.save(tmp_path))
    first = teacher.doubts(10)
    assert sum(map(is_true, first)) >= 5
    for fact in first:
        teacher.label(fact, is_true(fact))
    assert list(found(teacher.relation, "In this patient, borvamycin caused fever.")) == [("borvamycin", "fever")]


def test_a_relation_from_another_chunker_warns_and_still_matches(teacher, found, caplog):
    foreign = replace(teacher.relation, chunker="0123456789ab")
    assert found(foreign, "In this patient, velomycin caused fever.", 0.5)
    assert "learned with another chunker" in caplog.text


def test_the_command_stops_and_goes_on(reports, tmp_path, monkeypatch, capsys):
    for typed in (["y", "s", "m", "", "zebra", "n", "q"], ["y", "q"]):
        monkeypatch.setattr("builtins.input", lambda _, typed=typed: typed.pop(0))
        arguments = [reports / "reports.jsonl", "--seeds", reports / "causes.csv", "--out", tmp_path, "--batch", 3]
        assert main(["teach", *map(str, arguments)]) == 0
    assert len(read_lessons([tmp_path])[0].verdicts) == 3
    assert "estimated precision" in (printed := capsys.readouterr().out) and '"zebra" is not in' in printed


def test_a_fact_is_not_found_the_other_way_round_or_twice_in_a_sentence(teacher, model, documents):
    text = "In this patient, borvamycin caused fever. Varn Corp said it caused anemia."
    matches = find_matches(documents(text), Matcher([teacher.relation], model.lexicon), model, 0.3).to_pylist()
    pairs = [(match["subject"], match["object"]) for match in matches]
    assert ("borvamycin", "fever") in pairs and ("fever", "borvamycin") not in pairs and len(set(pairs)) == len(pairs)
