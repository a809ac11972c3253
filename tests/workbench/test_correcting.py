import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import harvest
from harvest.corrections.notation import make_correction
from harvest.errors import HarvestError
from harvest.kb.folder import KnowledgeBase
from harvest.questions.listing import list_facts
from harvest.store import corrected
from harvest.store.opening import open_store
from harvest.store.queries import Facts
from harvest.workbench.correcting import correct, corrections_of

LED, VISITED = "<NAME> led by <ANSWER>", "<NAME> visited by <ANSWER>"


def answers(kb, question):
    return [answer["text"] for answer in harvest.open(kb).ask(question)["answers"]]


def test_a_rejected_fact_is_gone_until_that_is_undone(kb, command):
    before = answers(kb, "Who leads Corvus Press?")
    assert sorted(before) == ["Nora Quill", "Tom Reyes"]
    assert "reject" in command("correct", kb, "reject", "corvus press", "leader", "NORA QUILL")
    assert (kb / "corrections.txt").read_text().startswith('format 2\nreject "Corvus Press" leader "Nora Quill" ')
    assert answers(kb, "Who leads Corvus Press?") == ["Tom Reyes"]
    command("correct", kb, "reject", "Corvus Press", "leader", "Nora Quill", "--undo")
    assert answers(kb, "Who leads Corvus Press?") == before


def test_a_rejected_description_leaves_the_phrase_of_its_neighbour(kb, command):
    assert "publisher" in answers(kb, "What is Acme Films?")[0]
    command("correct", kb, "reject", "Acme Films", "is_a", "publisher")
    assert answers(kb, "What is Acme Films?") == ["studio"]


def test_a_rejection_spares_a_namesake(kb, command):
    command("correct", kb, "reject", "Mercury (band)", "leader", "Ray Olsen")
    [facts] = open_store(kb).fetch([Facts(object_keys=["ray olsen"], relations=["leader"])])
    assert [fact.entity for fact in facts] == ["mercury#company"]


def test_a_withdrawal_takes_its_sentences_and_lowers_what_they_supported(kb, command):
    [before] = harvest.open(kb).ask("Who leads Acme Films?")["answers"]
    assert "Near matches: two.example.net" in command("correct", kb, "withdraw", "tow.example.net", status=1)
    assert "Facts: 1, triples: 0, sentences: 2, documents: 1." in command("correct", kb, "withdraw", "two.example.net")
    [after] = harvest.open(kb).ask("Who leads Acme Films?")["answers"]
    assert [[item["document"] for item in answer["evidence"]] for answer in (before, after)] == [["a", "b"], ["a"]]
    assert 0.8 < after["confidence"] < before["confidence"]
    assert answers(kb, "Who leads Corvus Press?") == ["Nora Quill"]


def test_a_forgotten_person_appears_in_no_reply_or_export(kb, command, service, tmp_path):
    command("correct", kb, "forget", "Ida Holm")
    command("export", kb, "--min-confidence", 0, "--out", tmp_path / "all.jsonl")
    client = service()
    paths = ["/facts?min_confidence=0", "/entities/complete?q=ida", "/ask?q=Who is Ida Holn", "/ask?q=Who is Holm"]
    paths += ["/entities/profile?name=Acme Films", "/summary", f"/relations/leader/pattern?text={LED}"]
    for text in [(tmp_path / "all.jsonl").read_text(), *(client.get(path).text for path in paths)]:
        assert "ida holm" not in text.lower()
    assert answers(kb, "What is Acme Films?")


def test_pages_stay_full_and_complete_when_facts_are_sifted_out(kb, command):
    command("correct", kb, "withdraw", "one.example.org")
    store, after, paged = open_store(kb), None, []
    while (page := list_facts(store, None, "leader", None, 0, after, 2))["next"]:
        assert len(page["facts"]) == 2
        after, paged = page["next"], paged + page["facts"]
    assert paged + page["facts"] == list_facts(store, None, "leader", None, 0, None, 100)["facts"]
    assert len(paged + page["facts"]) == 5


def test_a_later_run_keeps_corrections_and_leaves_what_they_hide_out_of_the_index(kb, command, harvest_into):
    command("correct", kb, "withdraw", "https://one.example.org/old/")
    command("correct", kb, "forget", "Zoe Marsh")
    command("correct", kb, "reject", "Mercury (band)", "leader", "Ray Olsen")
    harvest_into(kb)
    assert KnowledgeBase(kb).current().manifest()["reused"] == 1
    [stored] = open_store(kb).uncorrected.fetch([Facts(relations=["leader"])])
    assert {fact.entity: fact.object for fact in stored} == {
        "acme films": "Ida Holm",
        "corvus press": "Tom Reyes",
        "oster bank": "Hugo Lind",
        "mercury#company": "Ray Olsen",
    }


def test_a_disabled_pattern_stops_at_once_and_an_added_one_starts_with_the_next_run(kb, command, harvest_into):
    added = "<NAME> led by NAME in <ANSWER>"
    command("correct", kb, "disable", "leader", "<NAME:NAME>  led by <ANSWER>")
    command("correct", kb, "add", "leader", added)
    assert (answers(kb, "Who leads Corvus Press?"), answers(kb, "Who leads Acme Films?")) == ([], ["Ida Holm"])

    def states():
        listed = json.loads(command("patterns", "list", kb, "--relation", "leader", "--json"))
        return [pattern["state"] for text in (LED, added) for pattern in listed if pattern["text"] == text]

    assert states() == ["disabled", "waiting"]
    harvest_into(kb)
    assert states() == ["disabled", "active"]
    assert answers(kb, "Who leads Corvus Press?") == ["Lyon"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reject", "Nobody Known", "leader", "X"], "Nothing is known"),
        (["reject", "Acme Films", "leader", "Someone Else"], "Near matches: Ida Holm"),
        (["disable", "leader", "<NAME> owned by <ANSWER>"], "has no pattern"),
        (["add", "boss", LED], "no relation boss"),
        (["add", "leader", "led by <ANSWER>"], "needs both"),
        (["add", "leader", "<NAME> Led by <ANSWER>"], "\n         ^"),
        (["forget", "Holm"], "Near matches: Ida Holm"),
        (["forget", "Ida Hollm"], "Near matches: Ida Holm"),
        (["withdraw", "Mercury (band)"], "Near matches: g"),
        (["withdraw", "https://one.example.org/old"], "Near matches: https://one.example.org/old/"),
        (["reject", "Mercury", "leader", "Ray Olsen"], "Mercury (band); Mercury (company)"),
        (["reject", "Acme Films", "leeder", "Ida Holm"], "Near matches: leader"),
        (["add", "leader", VISITED], "has that pattern already"),
        (["forget", "?!"], "empty"),
        (["withdraw", "x", "--undo"], "no such correction"),
    ],
)
def test_a_mistaken_correction_is_refused_and_writes_nothing(kb, command, arguments, message):
    assert message in command("correct", kb, *arguments, status=1)
    assert not (kb / "corrections.txt").exists()


def test_a_file_is_loaded_only_if_all_of_it_is_right(kb, command, tmp_path):
    file = tmp_path / "mine.txt"
    file.write_bytes(b"\xef\xbb\xbf# ours\r\nwithdraw b  # a rumour\r\n")
    assert command("correct", kb, "load", file).startswith("1 ")
    file.write_text("withdraw a\nrejcet x y z\n")
    assert "mine.txt:2:" in command("correct", kb, "load", file, status=1)
    assert command("correct", kb, "list") == "# ours\nwithdraw b  # a rumour\n"


def test_an_open_store_follows_the_file_and_outlasts_a_mistake_in_it(kb, monkeypatch):
    monkeypatch.setattr(corrected, "FRESH", -1)
    answerer = harvest.open(kb)
    assert answerer.ask("Who leads Oster Bank?")["answers"]
    for text in ('forget "Hugo Lind"', 'forget "Hugo Lind'):
        (kb / "corrections.txt").write_text(text)
        assert not answerer.ask("Who leads Oster Bank?")["answers"]
    with pytest.raises(HarvestError, match=r"corrections\.txt:1"):
        harvest.open(kb).ask("Who leads Oster Bank?")


def test_corrections_made_at_the_same_time_are_all_kept(kb):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda i: correct(open_store(kb), make_correction("withdraw", [f"d{i}"]), force=True), range(18)))
    assert len(corrections_of(open_store(kb))) == 18
