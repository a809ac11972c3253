"""From plain sentences about invented people, through a real run with the shipped relations, to replies."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harvest
from harvest.errors import HarvestError
from harvest.questions.listing import list_facts
from harvest.spark import pipeline

PAGES = {
    "Inés Varga": "Inés Maria Varga (4 May 1902 – 9 June 1971) was a Hungarian poet and critic."
    " She was born in Budapest. Her father was born in Vienna. Inés Varga died in Paris.",
    "Peter Varga": "Peter Varga is a Canadian chemist.",
    "Thomas Reed (boxer)": "Thomas Reed (born 2 April 1960) is an English boxer.",
    "Thomas Reed (painter)": "Thomas Reed (1801 – 1866) was an American painter.",
    "John Quincy Brannick": "John Quincy Brannick is an Irish actor. He was not born in Dublin.",
    "Varnometer": "A varnometer is an instrument for measuring fog. The varnometer was invented by Anna Greve.",
    "Colin Greve": "David Colin Greve is a Scottish comedian. Nora Quill is Colin Greve's manager.",
    "Talks end": "Helen Dorn is the president of Peru. Robert Holloway is the vice president of Peru.",
}


@pytest.fixture(scope="module")
def answerer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    lines = (json.dumps({"id": title, "title": title, "text": text}) for title, text in PAGES.items())
    (folder / "pages.jsonl").write_text("\n".join(lines))
    pipeline.run(pipeline.Job([str(folder / "pages.jsonl")], folder / "kb", master="local[1]"))
    return harvest.open(folder / "kb")


def texts(reply: dict) -> list[str]:
    return [answer["text"] for answer in reply["answers"]]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is Inés Varga?", "Hungarian poet"),
        ("who was ines varga", "Hungarian poet"),
        ("Ines Maria Varga", "Hungarian poet"),
        ("Who is Varga?", "Hungarian poet"),
        ("Who is John Brannick?", "Irish actor"),
        ("Who is Thomas Reed (painter)?", "American painter"),
        ("Who is Thomas Reed (boxer)?", "English boxer"),
        ("What is a varnometer?", "instrument"),
        ("When was Ines Varga born?", "4 May 1902"),
        ("When did Ines Varga die?", "9 June 1971"),
        ("Where was Ines Varga born?", "Budapest"),
        ("Where did Ines Varga die?", "Paris"),
        ("Who invented the varnometer?", "Anna Greve"),
        ("What did Anna Greve invent?", "Varnometer"),
        ("Who is the president of Peru?", "Helen Dorn"),
        ("Who is Colin Greve's manager?", "Nora Quill"),
        ("Where was the poet Ines Varga born?", "Budapest"),
    ],
)
def test_the_first_answer_and_its_evidence(answerer, question, expected):
    first = answerer.ask(question)["answers"][0]
    assert first["text"].lower().startswith(expected.lower())
    assert any(expected.lower() in item["sentence"].lower() for item in first["evidence"])
    assert all(item["sentence"] in PAGES[item["document"]] and item["pattern"] for item in first["evidence"])


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("Who is Martin Quill?", "unknown_name"),
        ("Who is Martin Varga?", "unknown_name"),
        ("Who is John Xavier Brannick?", "unknown_name"),
        ("Who is David Greve?", "unknown_name"),
        ("Where was Peter Varga born?", "no_fact"),
        ("Where was John Brannick born?", "no_fact"),
        ("When did Thomas Reed (boxer) die?", "no_fact"),
        ("How tall is Ines Varga?", "not_understood"),
        ("", "not_understood"),
        ("Who is " + "very " * 5000, "not_understood"),
    ],
    ids=lambda value: value[:40],
)
def test_silence_has_a_reason(answerer, question, why):
    reply = answerer.ask(question)
    assert (reply["answers"], reply["why"]) == ([], why)
    assert reply["reason"]


def test_other_peoples_facts_are_not_given(answerer):
    assert "Vienna" not in texts(answerer.ask("Where was Ines Varga born?"))
    assert "Robert Holloway" not in texts(answerer.ask("Who is the president of Peru?"))


def test_a_misspelt_name_gets_suggestions_and_no_facts(answerer):
    reply = answerer.ask("Who is Peter Vargo?")
    assert (reply["answers"], reply["suggestions"][0]) == ([], "Peter Varga")


def test_namesakes_are_listed(answerer):
    reply = answerer.ask("Who is Thomas Reed?")
    assert {entity["qualifier"] for entity in (reply["entity"], *reply["namesakes"])} == {"boxer", "painter"}


def test_a_profile_is_composed_of_facts(answerer):
    profile = answerer.ask("Who is Ines Varga?")["profile"]
    assert all(part in profile for part in ("Inés Varga", "1902", "1971", "poet", "Budapest"))


@given(st.sampled_from(["", "Who is ", "What did ", "Who is the president of "]), st.text(st.characters()))
def test_any_question_gets_a_reply(answerer, opening, rest):
    reply = answerer.ask(opening + rest)
    assert reply["answers"] or reply["reason"]


@pytest.mark.parametrize("size", [1, 3])
def test_pages_of_facts_leave_none_out(answerer, size):
    def page(after: str | None, limit: int) -> dict:
        return list_facts(answerer.store, None, None, None, 0, after, limit)

    pages = [page(None, size)]
    while pages[-1]["next"]:
        pages.append(page(pages[-1]["next"], size))
    assert len(pages) > 2
    assert [fact for each in pages for fact in each["facts"]] == page(None, 1000)["facts"]
    with pytest.raises(HarvestError, match="after"):
        page("nonsense", size)
