"""After `forget` and a run, nothing that Harvest wrote holds the person, and all else is as it was."""

from fastapi.testclient import TestClient
from harvest_api.app import create_app
from harvest_api.reloading import Reloader

import harvest
from harvest.corrections.notation import NOTE, parse_corrections
from harvest.corrections.sieve import Sieve
from harvest.corrections.taught import erase_relation
from harvest.jobs import tutor
from harvest.jobs.settings import JobSettings
from harvest.relations.relation import Pattern, Relation
from harvest.store import corrected
from tests.safety.test_corrections import ACME, ACME_FACT, IMBER
from tests.safety.traces import files_with

PUPILS = {"Karl Imber": "Eva Sand", "Ida Holm": "Tom Reyes", "Nora Quill": "Hugo Lind", "Ray Olsen": "Zoe Marsh"}
LESSONS = [
    *(f"{pupil} studied under {teacher} in Lyon." for pupil, teacher in PUPILS.items()),
    "Pavel Dorn studied under Karl Imber in Graz. Later, Lena Roth studied under Imber.",
    "Omar Faber studied under Greta Voss in Graz. Omar Faber dined with Greta Voss.",
]


def forget_and_run(site, *arguments):
    site.correct("forget", "Karl Imber")
    return site.run("--add", *arguments)


def test_seeds_verdicts_and_weights_lose_the_person_though_they_are_given_again(site):
    teacher = harvest.teach(
        site.write("corpus/a.jsonl", *LESSONS), [*PUPILS.items(), ("Imber", "Nobody")], name="tutor"
    )
    for doubt in teacher.doubts(20):
        teacher.label(doubt, "studied" in doubt["evidence"][0]["sentence"])
    saved = teacher.save(site.folder / "taught")
    assert "tutor.verdicts" in files_with(saved, "Imber")
    printed = site.run(site.corpus, "--seeds", saved)
    assert "tutor: estimated precision" in printed
    assert "1 of its 5 seeds taught nothing:\n    Imber / Nobody" in printed
    assert "Imber" not in forget_and_run(site)
    for again in ([], ["--seeds", saved], ["--patterns", saved]):
        assert "tutor: estimated precision" in site.run("--add", *again)
        assert files_with(site.kb, "Imber") == [NOTE]
        assert "Ida Holm tutor Tom Reyes" in site.facts()


def test_a_name_that_is_an_ordinary_word_stays_in_a_taught_relation():
    def knowing(*words):
        patterns = tuple(Pattern(f"<NAME> {word} <ANSWER>", 0.9) for word in words)
        return Relation("cost", patterns=patterns, weights={f"between={word}": 1 for word in words})

    sieve = Sieve(parse_corrections('forget "Ann Price"\nforget "Karl Imber"'), ())
    assert erase_relation(knowing("price", "imber"), sieve) == knowing("price")


def test_terms_lose_the_person_and_another_name_for_them_stays_forgotten(site):
    (terms := site.folder / "terms.csv").write_text("term,same_as\nKalle,Karl Imber\nKarl Imber,\nAcme,Acme Films\n")
    site.write("corpus/a.jsonl", "Oster Bank is led by Kalle.", "Acme is led by Ida Holm.")
    site.run(site.corpus, "--terms", terms)
    assert site.facts() == [ACME_FACT, "Oster Bank leader Karl Imber"]
    forget_and_run(site)
    site.run(site.write("b.jsonl", "Delta Mills is led by Kalle."), "--add")
    assert site.facts() == [ACME_FACT]
    assert files_with(site.kb, "Imber") == files_with(site.kb, "Kalle") == [NOTE]


def test_a_kept_field_of_another_document_loses_the_name(site):
    site.write("corpus/a.jsonl", *IMBER, {"text": ACME, "author": "Karl Imber", "desk": "Films"})
    site.run(site.corpus, "--keep-field", "author", "--keep-field", "desk")

    def acme():
        return site.reply("facts", "Acme Films")["facts"]

    [before] = acme()
    site.correct("forget", "Karl Imber")
    for _ in ("at once", "after a run"):
        [fact] = acme()
        assert fact["evidence"][0]["fields"] == {"author": None, "desk": "Films"}
        assert fact["confidence"] == before["confidence"]
        site.run("--add")
    assert files_with(site.kb, "Imber") == [NOTE]


def test_concepts_are_not_built_from_the_surname(site):
    habits = ("{} wrote songs.", "{} visited Lyon.", "{} played chess.", "Critics praised {}.", "We met {}.")
    people = ["Karl Imber", *PUPILS.values(), "Pavel Dorn", "Lena Roth", "Omar Faber"]
    lives = (" ".join([f"{p} is a composer.", *(habit.format(p.split()[1]) for habit in habits * 3)]) for p in people)
    site.run(site.write("corpus/a.jsonl", *lives), "--with", "concepts")
    assert "Imber" in site.harvest("similar", site.store, "Sand") + site.harvest("similar", site.store, "Eva Sand")
    forget_and_run(site)
    assert files_with(site.kb, "Imber") == [NOTE]


def test_documents_that_a_killed_program_left_in_the_knowledge_base_go_too(site):
    site.run(site.write("corpus/a.jsonl", *IMBER, ACME))
    site.write("kb/documents/0123456789ab/part-0.jsonl", *IMBER)
    forget_and_run(site)
    assert files_with(site.kb, "Imber") == [NOTE]


def test_a_teaching_session_hides_the_person_at_once_and_loses_them_after_a_run(site, monkeypatch):
    monkeypatch.setattr(corrected, "FRESH", -1)
    monkeypatch.setattr(tutor, "IDLE_SECONDS", 0.05)  # one round, in this process
    site.run(site.write("corpus/a.jsonl", *LESSONS, *IMBER))
    app = create_app(site.store, jobs=JobSettings(site.corpus), kb=site.url and str(site.kb))
    client, desk = TestClient(app, base_url="http://localhost", client=("127.0.0.1", 1)), app.state.desk
    seeds = [{"subject": pupil, "object": teacher} for pupil, teacher in PUPILS.items()]
    seeds.append({"subject": "Karl Imber", "object": "Nobody"})
    client.post("/teaching", json={"name": "tutor", "inputs": ["a.jsonl"], "seeds": seeds}).raise_for_status()
    tutor.serve(desk)
    his = [d for d in client.get("/teaching/tutor/doubts").json()["doubts"] if "Imber" in d["sentence"]]
    client.post("/teaching/tutor/verdicts", json={"verdicts": [{"id": his[0]["id"], "right": True}]})
    tutor.serve(desk)
    client.post("/teaching/tutor/save").raise_for_status()
    assert "Imber" in client.get("/teaching/tutor/doubts").text
    site.correct("forget", "Karl Imber")
    assert "Imber" not in client.get("/teaching/tutor/doubts").text
    (reloader := Reloader(site.store, app.state)).refresh()
    assert "Imber" not in client.get("/teaching").text
    assert ".taught/tutor/tutor.verdicts" in files_with(site.corpus, "Imber")  # so that an undo loses nothing
    site.run("--add")
    for _ in range(5):
        reloader.refresh()
        tutor.serve(desk)
    reloader.refresh()
    assert files_with(site.corpus, "Imber") == ["a.jsonl"]
    assert "Ida Holm" in (site.corpus / ".taught/tutor/tutor.csv").read_text()
