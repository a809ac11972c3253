"""Every route and every command is asked about what a correction hides, so that a new one cannot leak it.

Requests are made up from the service's schema and the command's parser. A new parameter needs a row in `values`, and a
route or command that shows nothing of a store needs its name in one of the sets.
"""

import argparse
import csv
import re
from dataclasses import dataclass
from itertools import islice, product

from fastapi.testclient import TestClient
from harvest_api.app import create_app

from harvest.cli import main
from harvest.store import corrected
from tests.safety.sites import LED

# Corrections must name what they hide, and the others read the user's files or nothing at all.
NOT_READING_ROUTES = re.compile(r"/(corrections|jobs|files|teaching|metrics)\b")
NOT_READING_COMMANDS = {"run", "learn", "extract", "load", "rollback", "serve", "correct", "demo", "inspect", "teach"}
# These are asked too, but have nothing to show even before a correction.
SILENT = {"/health", "/live", "/service", "/try", "/patterns", "verify", "patterns try", "patterns compare", "synonyms"}
MOST_REQUESTS = 40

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
    SECRET | {"text": " ".join([SECRET["text"], *(habit.format(PERSON) for habit in HABITS[3:])])},
    *(" ".join(habit.format(name) for habit in HABITS) for name in PEOPLE),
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
        **dict.fromkeys(("subject", "object", "name", "source", "target"), names),
        **dict.fromkeys(("entity", "object_entity", "id"), [name.lower() for name in names[:3]]),  # noqa: RUF024
        **dict.fromkeys(("q", "question"), questions),
        **dict.fromkeys(("store", "SOURCE", "BEFORE", "AFTER"), [site.store]),  # noqa: RUF024
        "KB": [site.kb],
        "term": [OTHER, PERSON, "composer"],
        "like": [OTHER],
        "head": ["composer"],
        "verb": ["visit", "marry"],
        "relation": ["leader", "is_a"],
        "pattern": [LED],
        "text": [LED, f"{FIRM} is led by {OTHER}."],
        "questions": [questions],
        "QUESTIONS": [asked],
        "FILE": [synonyms],
        "inferred": [True],
        "misses": [True],
        "json": [True],
    }


@dataclass(frozen=True)
class Parameter:
    name: str
    tries: list
    is_required: bool


def requests(parameters):
    """Every choice of the required parameters, and then with each other parameter in turn."""
    required = [p for p in parameters if p.is_required]
    assert all(p.tries for p in required), f"`values` has nothing for {[p.name for p in required if not p.tries]}"
    for optional in [[], *([p] for p in parameters if not p.is_required and p.tries)]:
        given = required + optional
        choices = islice(product(*(p.tries for p in given)), MOST_REQUESTS)
        yield from ({p.name: value for p, value in zip(given, choice, strict=True)} for choice in choices)


def route_replies(client, known):
    schema = client.app.openapi()

    def resolved(part):
        return schema["components"]["schemas"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part

    def tries(name, part):
        return [each for each in resolved(part).get("enum", ()) if each != "parquet"] or known.get(name, [])

    for path, methods in schema["paths"].items():
        for method, route in () if NOT_READING_ROUTES.match(path) else methods.items():
            path_values = [path.replace("{name}", relation) for relation in known["relation"]]
            parameters = [Parameter("/", sorted(set(path_values)), True)]
            for p in (p for p in route.get("parameters", ()) if p["in"] == "query"):
                parameters.append(Parameter(p["name"], tries(p["name"], p["schema"]), p.get("required", False)))
            for content in route.get("requestBody", {}).get("content", {}).values():
                body = resolved(content["schema"])
                for name, part in body["properties"].items():
                    parameters.append(Parameter(name, tries(name, part), name in body.get("required", ())))
            if path.endswith("/paths"):  # both ends are optional, since each can be a name or an id
                parameters = [Parameter(p.name, p.tries, p.is_required or p.name in known) for p in parameters]
            for given in requests(parameters):
                reply = client.request(method, given.pop("/"), **{"params" if method == "get" else "json": given})
                assert reply.status_code < 500, (path, given)
                yield path, given, reply.text


def commands(parser, words=()):
    if not (verbs := [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]):
        yield words, parser
    for name, command in verbs[0].choices.items() if verbs else ():
        yield from () if not words and name in NOT_READING_COMMANDS else commands(command, (*words, name))


def command_replies(site, known):
    for words, parser in commands(main.build_parser()):
        parameters, fed = [], site.folder / "fed"
        for action in parser._actions:
            tries = known.get(action.metavar) or known.get(action.dest, [])
            tries = [each for each in action.choices or () if each != "parquet"] or tries
            is_typed = action.nargs == 0 and tries != [True]
            name = action.option_strings[-1] if action.option_strings else action.dest
            tries = [fed] if name == "--feed" else [] if is_typed or name == "--out" else tries
            parameters.append(Parameter(name, tries, action.required or action.metavar == "SOURCE"))
        for given in requests(parameters):
            arguments = [part for name, value in given.items() for part in [name] * (name[0] == "-") + [value]]
            site.type("y\n" * 3)
            printed = site.harvest(*words, *(part for part in arguments if part is not True), status=None)
            written = [file.read_text() for file in fed.glob("*")] if "--feed" in given else []
            yield " ".join(words), given, "\n".join([printed, *written])


def leaks(site, client, known):
    """For each route and command, what it showed of the hidden words beyond repeating a request."""
    found = {}
    for name, given, reply in (*route_replies(client, known), *command_replies(site, known)):
        asked = f"{given} {known['question'] if name == 'evaluate' else ''}".lower()
        shown = [word for word in HIDDEN if word in reply.lower() and word not in asked]
        found.setdefault(name, []).extend(f"{word} for {given}" for word in shown)
    return found


def test_no_route_or_command_shows_what_a_correction_hides(site, monkeypatch):
    parser = main.build_parser()
    monkeypatch.setattr(main, "build_parser", lambda: parser)
    site.write("corpus/a.jsonl", *DOCUMENTS)
    site.run(site.corpus, "--with", "triples", "--with", "concepts")
    site.type("y\n" * 100)
    site.harvest("review", site.kb, "--reviewer", "ann")
    with TestClient(create_app(site.store, kb=site.url and str(site.kb))) as client:
        known = values(site)
        before = leaks(site, client, known)
        assert {name for name, shown in before.items() if not shown} <= SILENT
        for correction in CORRECTIONS:
            for store in {site.store, str(site.kb)}:
                site.harvest("correct", store, *correction)
            with monkeypatch.context() as patch:  # the service would follow within a second
                patch.setattr(corrected, "FRESH", -1)
                client.get("/summary")
            assert {name: shown[:3] for name, shown in leaks(site, client, known).items() if shown} == {}, correction
            for store in {site.store, str(site.kb)}:
                site.harvest("correct", store, *correction, "--undo")
