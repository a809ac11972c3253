import pyarrow as pa
import pytest

from harvest.errors import HarvestError
from harvest.relations.match_labels import NO_VERDICT, MatchLabels, label_of, labels_text, read_labels, sentence_key

SENTENCE = "Since the war, Varn has been the largest port on the coast."


def match(answer="largest port", sentence=SENTENCE, **changes):
    start = sentence.index(answer)
    row = {"title": "Varn", "document": "wiki:7", "sentence": sentence, "subject": "Varn", "mention": "Varn"}
    return row | {"object": answer, "head": "port", "object_start": start, "object_end": start + len(answer)} | changes


def verdicts(labels, *matches):
    return labels.verdicts(pa.Table.from_pylist(matches)).tolist()


@pytest.mark.parametrize(
    "same",
    [
        match(document="dump-2030:12"),
        match("largest port on the coast"),
        match("port"),
        match(sentence="Trade grew. " + SENTENCE.replace("coast.", "coast, by far.")),
    ],
)
def test_a_label_outlasts_new_ids_chunks_and_sentences(same):
    assert verdicts(MatchLabels([label_of(match(), "right")]), same) == [1]


@pytest.mark.parametrize(
    "other",
    [
        match(title="Varn County"),
        match(subject="Lyra"),
        match("coast", head="coast"),
        match(sentence="Varn was never the largest port."),
    ],
)
def test_a_label_says_nothing_of_other_matches(other):
    assert verdicts(MatchLabels([label_of(match(), "right")]), other) == [NO_VERDICT]


def test_released_labels_are_read_and_written_beside_new_ones(tmp_path):
    path, old = tmp_path / "is_a.labels", match("coast", head="coast")
    key = sentence_key("wiki:7", SENTENCE, "Varn", "coast")
    path.write_text("document\tsentence\tmention\tobject\tright\n" + "\t".join(key) + "\t0\n")
    path.write_text(labels_text(MatchLabels([label_of(match(), "weak")], read_labels(path).by_sentence)))
    labels = read_labels(path)
    assert verdicts(labels, old, match()) == [0, 0.35]
    assert "Since the war" not in path.read_text()
    documents = pa.table({"id": ["wiki:7", "other", "third"], "title": [None, "Varn", "Lyra"]})
    assert labels.about(documents).tolist() == [True, True, False]


@pytest.mark.parametrize(
    "text", ["# match labels, format 3\n", "page\tcontext\tsubject\tobject\tverdict\na\tb\tc\td\tyes\n"]
)
def test_an_unreadable_file_is_named(tmp_path, text):
    (tmp_path / "x.labels").write_text(text)
    with pytest.raises(HarvestError, match=r"x\.labels"):
        read_labels(tmp_path / "x.labels")
