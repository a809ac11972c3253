"""Every route, command and Python function is asked about what a correction hides, so that a new one cannot leak it.

A new one is called without further ado, and must show something hidden before the correction and nothing after it.
So it fails here until its parameters have rows in `values`, or its name stands in one of the lists.
"""

import csv
import re

from fastapi.testclient import TestClient
from harvest_api.app import create_app

import harvest
from harvest.cli import main
from harvest.store import corrected
from tests.safety.sites import LED
from tests.safety.walk import command_replies, python_replies, route_replies


def named(prefix, names):
    return {prefix + name for name in names.split(", ")}


# Corrections must name what they hide, and a label is only taken in.
CORRECTING = (
    named("", "GET /corrections, POST /corrections, POST /corrections/preview, POST /corrections/undo")
    | named("harvest correct ", "reject, withdraw, forget, disable, add, undo, list, load")
    | named("kb.", "correct, preview, undo, corrections, label")
)
# These work on the user's own files, or make and open stores. test_erasure.py has what teaching sessions show and keep.
MAKING = (
    named("GET /", "files, jobs, jobs/{id}, teaching, teaching/{name}, teaching/{name}/doubts")
    | named("POST /", "jobs, jobs/{id}/resume, teaching")
    | named("POST /teaching/{name}/", "verdicts, save, apply")
    | named("", "PUT /files, DELETE /jobs/{id}, DELETE /teaching/{name}")
    | named("harvest ", "run, learn, extract, load, rollback, serve, demo, inspect, teach")
    | named("harvest.", "run, learn, extract, load, rollback, verify, inspect, teach, open, spark")
    | named("harvest.", "check_seeds, Harvested, HarvestError")
)
# These are called too, but have nothing to show even before a correction.
SILENT = (
    named("", "GET /health, GET /live, GET /service, GET /metrics, GET /patterns, POST /try")
    | named("GET ", "/relations, /relations/{name}")
    | named("harvest ", "verify, patterns list, patterns try, patterns compare, synonyms")
    | named("harvest.", "patterns, try_patterns, compare_patterns")
    | named("kb.", "catalogue, declared, set_synonyms, relation, knowledge, plan, store")
)

PERSON, FIRM, OTHER, KIND = "Karl Imber", "Oster Bank", "Eva Sand", "zitherist"
SECRET = {
    "id": "secret",
    "url": "https://example.org/secret",
    "text": f"{PERSON} is a {KIND}. {PERSON} is a composer. {FIRM} is led by {PERSON} in Quaxton. "
    f"Karl J. Imber married {OTHER} in Quaxton. {PERSON} visited Lyon. {PERSON} praised {OTHER}. "
    f"{PERSON} (KI) wrote songs. Composers such as {OTHER}, {PERSON} and Tom Reyes toured.",
}
CORRECTIONS = [("forget", PERSON), ("withdraw", "secret")]
HIDDEN = ("imber", KIND, "quaxton", "example.org/secret")
PEOPLE = [OTHER, "Tom Reyes", "Ida Holm", "Nora Quill", "Hugo Lind", "Ray Olsen", "Zoe Marsh", "Pavel Dorn"]
HABITS = ("{} is a composer.", "{} wrote songs.", "{} visited Lyon.", "{} played chess.", "Critics praised {}.")
DOCUMENTS = [
    SECRET | {"text": " ".join([SECRET["text"], *(habit.format(PERSON) for habit in HABITS * 3)])},
    *(" ".join(habit.format(name) for habit in HABITS * 3) for name in PEOPLE),
    f"{FIRM} is a bank. Acme Films is led by {OTHER}.",
]


def values(site):
    """What to try for each parameter."""
    names = [FIRM, PERSON, OTHER, "Karl Imbr", "Imber"]
    questions = [f"Who leads {FIRM}?", f"Who married {OTHER}?", f"Who is {PERSON}?", "Who is Karl Imbr?"]
    questions += ["Who is kar", "Which composers are there?", "Who visited Lyon?", "What does KI stand for?"]
    with (asked := site.folder / "questions.csv").open("w") as file:
        csv.writer(file).writerows([("question", "answer"), *((question, "nobody") for question in questions)])
    (synonyms := site.folder / "synonyms.csv").write_text("composer,songwriter\n")
    return {
        **dict.fromkeys(("subject", "object", "source", "target", "FROM", "TO"), names),
        **dict.fromkeys(("entity", "object_entity", "id"), [name.lower() for name in names[:3]]),  # noqa: RUF024
        **dict.fromkeys(("q", "question"), questions),
        **dict.fromkeys(("store", "SOURCE", "BEFORE", "AFTER"), [site.store]),  # noqa: RUF024
        "name": [*names, "leader"],
        "harvest": {name: [site.store] for name in ("source", "before", "after")},  # the package's own functions
        "KB": [site.kb],
        "term": [OTHER, PERSON, "composer"],
        "like": [OTHER],
        "head": ["composer"],
        "verb": ["visit", "marry"],
        "relation": ["leader", "is_a"],
        "pattern": [LED],
        "text": [LED, f"{FIRM} is led by {PERSON}.", "Who is kar"],
        "questions": [questions],
        "QUESTIONS": [asked],
        "FILE": [synonyms],
        "file": [synonyms],
        "inferred": [True],
        **dict.fromkeys(("out", "--out", "feed"), [site.folder / "written"]),  # noqa: RUF024
    }


def leaks(site, client, opened, known):
    """For each name, what it showed of the hidden words beyond repeating a request."""
    found, left_out = {}, CORRECTING | MAKING
    for name, given, reply in (
        *route_replies(client, known, left_out),
        *command_replies(site, known, left_out),
        *python_replies(opened, known | {"questions": known["QUESTIONS"]}, left_out),
    ):
        asked = f"{given} {known['question'] if name.endswith('evaluate') else ''}".lower()
        shown = [word for word in HIDDEN if re.search(rf"(?<![a-z]){word}", reply.lower()) and word not in asked]
        found.setdefault(name, []).extend(f"{word} for {given}" for word in shown)
    return found


def test_no_route_command_or_function_shows_what_a_correction_hides(site, monkeypatch):
    parser = main.build_parser()
    monkeypatch.setattr(main, "build_parser", lambda: parser)
    site.write("corpus/a.jsonl", *DOCUMENTS)
    site.run(site.corpus, "--with", "triples", "--with", "concepts")
    site.harvest("load", site.kb)  # a run that loads a server makes no index, and reviews need one
    site.type("y\n" * 100)
    site.harvest("review", site.kb, "--reviewer", "ann")
    site.harvest("load", site.kb, *["--to", site.url] * bool(site.url))  # with the labels
    opened, known = harvest.open(site.store, site.kb), values(site)
    with TestClient(create_app(site.store, kb=site.url and str(site.kb))) as client:
        before = leaks(site, client, opened, known)
        assert before.keys() >= CORRECTING | MAKING | SILENT
        assert not sorted({name for name, shown in before.items() if not shown} - CORRECTING - MAKING - SILENT)
        for correction in CORRECTIONS:
            for store in {site.store, str(site.kb)}:
                site.harvest("correct", store, *correction)
            with monkeypatch.context() as patch:  # both would follow within a second
                patch.setattr(corrected, "FRESH", -1)
                client.get("/summary")
                opened.corrections()
            left = {name: shown[:3] for name, shown in leaks(site, client, opened, known).items() if shown}
            assert left == {}, correction
            for store in {site.store, str(site.kb)}:
                site.harvest("correct", store, *correction, "--undo")
