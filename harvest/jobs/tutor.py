"""The child process that learns for teaching sessions, so that the service goes on answering meanwhile."""

import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from harvest.jobs import teaching
from harvest.jobs.children import join_service, reason
from harvest.jobs.desk import Desk
from harvest.jobs.ledger import Record
from harvest.teaching import Teacher, teach

POLL_SECONDS, IDLE_SECONDS = 0.1, 900
OPEN_DOUBTS = 10  # few, so that each is chosen in the light of the latest verdicts
TEACHERS_KEPT = 3
Opener = Callable[[Path, str, tuple[str, ...], str | None, str | None], Teacher]


def open_teacher(
    desk: Desk, folder: Path, name: str, inputs: tuple[str, ...], question: str | None, terms: str | None
) -> Teacher:
    """From what the session has taught so far, or else from its seeds or its question."""
    seeds = folder / name if (folder / name).exists() else next(folder.glob(f"{name}.*"), None)
    return teach(
        desk.files.locate(inputs),
        seeds,
        question=question,
        name=name,
        terms=desk.files.given_file(terms),
        keep_going=True,
    )


def _idle_seeds(teacher: Teacher) -> list[Record]:
    seeds = (seed for seed in teacher.relation.report["seeds"] if not seed["lines"])
    return [{"subject": s["subject"], "object": s["answers"][0], "finding": s["finding"]} for s in seeds]


def _learn(desk: Desk, session: Record, opener: Opener) -> tuple[Record, list[Record]]:
    """The estimate after the pending verdicts, and new doubts."""
    folder = teaching.workspace(desk, session)
    teacher = opener(folder, session["name"], tuple(session["inputs"]), session["question"], session["terms"])
    for label in session["pending"]:
        teacher.label(**label)
    teacher.save(folder)
    wanted = OPEN_DOUBTS - len(session["doubts"])
    return teacher.estimate() | {"idle": _idle_seeds(teacher)}, teacher.doubts(wanted) if wanted > 0 else []


def _record(session: Record, seen: Record, estimate: Record, doubts: list[Record]) -> None:
    """More verdicts may have come since the session was `seen`."""
    offered = {fact["id"] for fact in (*session["doubts"], *(label["fact"] for label in session["recent"]))}
    session["doubts"] += [fact for fact in doubts if fact["id"] not in offered]
    del session["pending"][: len(seen["pending"])]
    is_emptied = not session["doubts"] and session["recent"] != seen["recent"]
    figures = {name: estimate[name] for name in ("precision", "yield")}
    session["history"].append({"verdicts": estimate["verdicts"], **figures})
    session |= {
        **figures,
        "seeds": estimate["seeds"],
        "idle": estimate["idle"],
        "state": teaching.WORKING if session["pending"] or is_emptied else teaching.READY,
    }


def step(desk: Desk, session: Record, opener: Opener) -> None:
    try:
        learned, failure = _learn(desk, session, opener), None
    except Exception as error:
        learned, failure = None, reason(desk, error)
    with desk.sessions.editing() as sessions:
        latest = sessions.get(session["name"])
        if not latest or latest["key"] != session["key"]:  # it was deleted meanwhile
            return
        if learned:
            _record(latest, session, *learned)
        else:
            latest |= {"state": teaching.FAILED, "error": failure}


def serve(desk: Desk) -> None:
    """Ends when it has long been idle, to free its memory. The supervisor starts another when there is work."""
    opener, last_busy = lru_cache(TEACHERS_KEPT)(partial(open_teacher, desk)), time.monotonic()
    while time.monotonic() - last_busy < IDLE_SECONDS:
        for session in desk.sessions.read().values():
            if session["state"] == teaching.WORKING:
                step(desk, session, opener)
                last_busy = time.monotonic()
        time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    serve(join_service())
