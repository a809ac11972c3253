"""The functions of `import harvest`, on each kind of input."""

import json
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

import harvest
from harvest.cli.demo import FILES
from harvest.given.documents import named_paths
from harvest.relations.relation import Pattern, Relation, write_relations

TEXTS = ["Yara Mensah is an architect.", None, "", "Thomas Reed is a lawyer. Odd text."]
CORPUS = [json.loads(line) for line in (FILES / "corpus.jsonl").read_text().splitlines()]


def named(facts):
    return [(fact["document"], fact["subject"]) for fact in facts]


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pd.Series,
        lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.DataFrame({"Body": texts, "other": [1, "a", None, {}]}),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]], pa.large_string()),
        lambda texts: pa.array(texts).dictionary_encode(),
        lambda texts: pa.table({"text": texts}),
        lambda texts: [{"content": text} for text in texts],
    ],
)
def test_every_kind_of_column_gives_the_same_facts(make):
    assert named(harvest.extract(make(TEXTS))) == [("0", "Yara Mensah"), ("3", "Thomas Reed")]


def test_documents_are_named_by_id_label_or_position():
    assert named(harvest.extract(pd.Series(TEXTS, list("abcd")).iloc[1:])) == [("d", "Thomas Reed")]
    table = pd.DataFrame({"id": [5, None, 7, None], "notes": TEXTS})
    assert named(harvest.extract(table, text_field="notes")) == [("5", "Yara Mensah"), ("3", "Thomas Reed")]
    assert [fact["document"] for fact in harvest.extract(TEXTS[:1] * 1000)] == list(map(str, range(1000)))
    assert harvest.extract([]) == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (7, "not int"),
        ([7], "must be a string"),
        (pa.array([1]), "must be a string"),
        (pd.DataFrame({"a": ["b"]}), "a."),
    ],
)
def test_what_is_no_text_is_refused(given, message):
    with pytest.raises(harvest.HarvestError, match=message):
        harvest.extract(given)


def test_a_list_is_paths_or_texts_and_never_both():
    assert named_paths(["my docs/missing.pdf", "news/*"]) == ["my docs/missing.pdf", "news/*"]
    assert named_paths(["Hello.", "Yara Mensah is an architect.", "word " * 5000]) is None
    with pytest.raises(harvest.HarvestError, match="mixes"):
        named_paths([str(FILES / "corpus.jsonl"), "Yara Mensah is an architect."])


def test_a_folder_of_patterns_is_read_again_once_it_changes(tmp_path):
    for verb, count in (("taught", 1), ("met", 0)):
        write_relations([Relation("pupil", patterns=(Pattern(f"<NAME> {verb} <ANSWER>", 0.9),))], tmp_path)
        assert len(harvest.extract(["Thomas Reed taught Helen Dorn."], patterns=tmp_path)) == count


def test_seeds_in_any_form_teach_the_same():
    table = pd.read_csv(FILES / "mouth.csv")
    [from_file] = harvest.learn(CORPUS, FILES / "mouth.csv")
    for seeds, name in ((table, "mouth"), ({"mouth": pa.table(table)}, None)):
        assert harvest.learn(pd.DataFrame(CORPUS), seeds, name=name)[0].patterns == from_file.patterns
    found = [
        (f["subject"], f["object"]) for f in harvest.extract(CORPUS, patterns=from_file) if f["relation"] == "mouth"
    ]
    assert len(found) > 2
    assert harvest.learn(CORPUS, {"mouth": found})[0].patterns
    with pytest.raises(harvest.HarvestError, match="which relation"):
        harvest.learn(CORPUS, found)


def test_a_reply_shows_its_evidence_and_keeps_text_as_text(answerer):
    reply = answerer.ask("Where was Marie Curie born?")
    assert json.loads(json.dumps(reply)) == reply
    assert ">Warsaw</mark>" in reply._repr_html_()
    assert "<script>" not in answerer.ask("Who is <script>?")._repr_html_()


def test_the_commands_that_look_after_a_knowledge_base_are_functions(kb_copy):
    [kind] = harvest.inspect(FILES / "corpus.jsonl")
    assert kind["read"]["documents"] == len(CORPUS)
    with harvest.open(kb_copy) as kb:
        first = kb.catalogue.manifest["version"]
        assert len(kb.relation("mouth")["seeds"]) == 7
        assert [fact["relation"] for fact in kb.sample(["is_a"], 3)] == ["is_a"] * 3
        assert kb.preview("withdraw", "po")["hides"]["facts"] and not kb.corrections()
    assert harvest.run(TEXTS, kb_copy, add=True).ask("Who is Yara Mensah?")["answers"]
    assert harvest.rollback(kb_copy) == first
    assert harvest.load(kb_copy) == len(harvest.open(kb_copy).to_arrow())


def test_a_sample_is_labelled_and_its_wrong_facts_are_rejected(kb_copy, tmp_path):
    with harvest.open(kb_copy) as kb:
        right, wrong = kb.sample(["is_a"], 2)
        kb.label(right, True, "ann")
        kb.label(wrong, False, "ann")
        [row] = kb.review(reject=True, feed=tmp_path / "fed")["relations"]
        assert (row["relation"], row["facts"], row["precision"]) == ("is_a", 2, 0.5)
        assert (tmp_path / "fed" / "is_a.csv").exists()
        with pytest.raises(harvest.HarvestError, match="no longer"):
            kb.label(wrong, True, "ann")


def test_patterns_are_listed_tried_and_compared(demo_kb, answerer):
    best = max(harvest.patterns(demo_kb, "mouth"), key=lambda pattern: pattern["yield"])
    assert answerer.pattern("mouth", best["text"])["facts"]
    [match] = harvest.try_patterns("Jo Park met Ida Holm.", "<NAME> met <ANSWER>")["matches"]
    assert (match["subject"], match["object"]) == ("Jo Park", "Ida Holm")
    assert [each.relation for each in harvest.compare_patterns("shipped", demo_kb) if each.added] == ["mouth"]
    found = harvest.check_seeds(CORPUS, {"mouth": [("Danube", "Black Sea"), ("Varn", "Barents Sea")]})["mouth"]
    assert [seed["finding"] for seed in found] == ["stated", "the subject is not in the corpus"]


def test_asking_imports_neither_numba_nor_spark(demo_kb):
    script = f"import sys, harvest; harvest.open({str(demo_kb)!r}).ask('Who is Ada Lovelace?'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "pyspark", "pandas"} & set(loaded)
