"""Teaching sessions, as records. Requests only change the records; the tutor's process does the learning."""

import csv
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from harvest.errors import HarvestError
from harvest.jobs.desk import Desk
from harvest.jobs.files import TAUGHT
from harvest.jobs.ledger import Record
from harvest.jobs.refusals import Conflict, Full, Missing
from harvest.kb.places import writing

WORKING, READY, FAILED = "working", "ready", "failed"
MOST_SESSIONS = 50
MOST_RECENT = 30  # doubts whose verdicts can still be changed
SLOTS = ("subject", "object")
_PRIVATE = ("key", "doubts", "pending", "recent")


def public(session: Record) -> Record:
    return {name: value for name, value in session.items() if name not in _PRIVATE}


def find_session(sessions: dict[str, Record], name: str) -> Record:
    if name not in sessions:
        raise Missing("There is no such teaching session.")
    return sessions[name]


def workspace(desk: Desk, session: Record) -> Path:
    """Holds the seed file as it was given and, in a folder named after the relation, all that has been taught."""
    return desk.home / f"teaching-{session['key']}"


def _keep_seeds(folder: Path, name: str, seeds: Sequence[Record], seed_file: Path | None) -> None:
    folder.mkdir()
    if seed_file:
        shutil.copyfile(seed_file, folder / f"{name}{seed_file.suffix}")
    if seeds:
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([SLOTS, *([seed[slot] for slot in SLOTS] for seed in seeds)])


def start(
    desk: Desk,
    name: str,
    inputs: Sequence[str],
    seeds: Sequence[Record],
    seed_file: str | None,
    question: str | None,
    terms: str | None,
) -> Record:
    if not (seeds or seed_file or question):
        raise HarvestError("Give some seeds, a seed file, or a question such as: Who leads <NAME>?")
    if seeds and seed_file:
        raise HarvestError("Give seeds or a seed file, not both.")
    desk.files.locate(inputs)
    desk.files.given_file(terms)
    if (given := desk.files.given_file(seed_file)) and not given.suffix:
        raise HarvestError(f"{seed_file} is not a seed file, such as {name}.csv.")
    session: Record = {"name": name, "state": WORKING, "inputs": list(inputs), "question": question, "terms": terms}
    session |= {
        "seeds": len(seeds),
        "verdicts": 0,
        "history": [],
        "idle": [],
        "key": secrets.token_hex(6),
        "doubts": [],
        "pending": [],
        "recent": [],
    }
    session |= dict.fromkeys(("error", "precision", "yield", "saved"))
    with desk.sessions.editing() as sessions:
        if name in sessions:
            raise Conflict(f"There is a session for {name} already. Go on with it, or delete it first.")
        if len(sessions) >= MOST_SESSIONS:
            raise Full(f"There are {MOST_SESSIONS} teaching sessions already. Delete one first.")
        _keep_seeds(workspace(desk, session), name, seeds, given)
        sessions[name] = session
    return session


def doubts(session: Record) -> list[Record]:
    """Those that await a verdict."""
    if not session["history"]:
        raise Conflict(session["error"] or "The documents are still being read.")
    shown = ("document", "title", "sentence", *(f"{slot}_{edge}" for slot in SLOTS for edge in ("start", "end")))
    return [
        {name: fact[name] for name in ("id", *SLOTS, "confidence")}
        | {name: fact["evidence"][0][name] for name in shown}
        for fact in session["doubts"]
    ]


def _label(fact: Record, verdict: Record) -> Record:
    """The arguments of `Teacher.label`, unless `right` is None."""
    item, mended = fact["evidence"][0], {}
    sentence = item["sentence"]
    for slot in filter(verdict.get, SLOTS):
        start, end = verdict[slot]
        mended[slot] = sentence[start:end].strip()
        if end > len(sentence) or not any(map(str.isalnum, mended[slot])):
            raise HarvestError(f"The {slot} must be some words of the sentence, which has {len(sentence)} characters.")
    starts, ends = zip(*(verdict[slot] or (item[f"{slot}_start"], item[f"{slot}_end"]) for slot in SLOTS), strict=True)
    if mended and max(starts) < min(ends):
        raise HarvestError("The subject and the answer must be different words of the sentence.")
    return {"fact": fact, "right": True if mended else verdict["right"], **mended}


def judge(desk: Desk, name: str, verdicts: Sequence[Record]) -> Record:
    """All of the verdicts are stored, or none."""
    with desk.sessions.editing() as sessions:
        session = find_session(sessions, name)
        open_doubts = {fact["id"]: fact for fact in session["doubts"]}
        recent = {label["fact"]["id"]: label for label in session["recent"]}
        for verdict in verdicts:
            earlier = recent.pop(verdict["id"], {"fact": open_doubts.pop(verdict["id"], None), "right": None})
            if not earlier["fact"]:
                raise Conflict("That doubt was never offered, or had its verdict long ago.")
            label = recent[verdict["id"]] = _label(earlier["fact"], verdict)
            if label["right"] is None and earlier["right"] is not None:
                raise Conflict("That doubt has a verdict, which can be changed but not passed over.")
            if label["right"] is not None:
                session["pending"].append(label)
                session["verdicts"] += earlier["right"] is None
        session |= {"doubts": list(open_doubts.values()), "recent": list(recent.values())[-MOST_RECENT:]}
        session |= {"state": WORKING, "error": None}
    return session


def save(desk: Desk, name: str) -> Record:
    """Copy what has been taught to where jobs and commands can use it, and where it outlives the session."""
    with desk.sessions.editing() as sessions:
        session = find_session(sessions, name)
        if session["state"] != READY:
            raise Conflict(session["error"] or "The latest verdicts are still being learned. Try again in a moment.")
        (target := desk.files.root / TAUGHT / name).mkdir(parents=True, exist_ok=True)

        for source in (workspace(desk, session) / name).iterdir():
            with writing(target / source.name) as file:
                file.write(source.read_bytes())
        session["saved"] = f"{TAUGHT}/{name}"
    return session


def delete(desk: Desk, name: str) -> None:
    with desk.sessions.editing() as sessions:
        shutil.rmtree(workspace(desk, find_session(sessions, name)), ignore_errors=True)
        del sessions[name]
