"""Keep teaching sessions to the corrections. They read the documents themselves, and so pass no store's gate."""

from collections.abc import Collection
from pathlib import Path

from harvest.corrections.sieve import Sieve
from harvest.corrections.statements import Statement
from harvest.jobs import teaching
from harvest.jobs.desk import Desk
from harvest.jobs.files import TAUGHT
from harvest.jobs.ledger import Record
from harvest.store.protocol import Catalogue


def _is_shown(doubt: Record, sieve: Sieve) -> bool:
    said = Statement(doubt["subject"], doubt["relation"], doubt["object"], is_fact=True)
    return sieve.standing(said, doubt["evidence"]) is not None


def corrected(session: Record, sieve: Sieve) -> Record:
    """The session without the doubts that corrections hide, or its report on a forgotten person's seeds."""
    idle = [seed for seed in session.get("idle", ()) if not sieve.people.may_be_named(seed["subject"], seed["object"])]
    return session | {"doubts": [doubt for doubt in session["doubts"] if _is_shown(doubt, sieve)], "idle": idle}


def _erase_folder(folder: Path, sieve: Sieve) -> None:
    """A folder that a teacher saved."""
    from harvest.corrections.taught import erase_relation  # Numba is slow to import
    from harvest.relations.lesson import read_lessons
    from harvest.relations.lesson_files import lesson_files
    from harvest.relations.relation import read_relations, write_files
    from harvest.teaching.teacher import REMARK

    for lesson in read_lessons([folder]):
        if (left := sieve.lesson(lesson)) != lesson:
            write_files(lesson_files(left, REMARK), folder)
    for relation in read_relations(folder):
        if (rest := erase_relation(relation, sieve)) != relation:
            write_files(rest.to_files(), folder)


def _erase(desk: Desk, sessions: Collection[Record], taught: Collection[str], sieve: Sieve) -> None:
    for session in sessions:
        for part in ("recent", "pending"):
            session[part] = [label for label in session[part] if _is_shown(label["fact"], sieve)]
        if (saved := teaching.workspace(desk, session) / session["name"]).exists():
            for given in saved.parent.glob(f"{saved.name}.*"):  # the saved seeds have taken their place
                given.unlink()
            _erase_folder(saved, sieve)
    for name in {*taught, *(session["name"] for session in sessions if session["saved"])}:
        if (saved := desk.files.root / TAUGHT / name).exists():
            _erase_folder(saved, sieve)


def clear_sessions(desk: Desk, sieve: Sieve, catalogue: Catalogue) -> None:
    """Hidden doubts make room for others, and seeds and verdicts lose the people whom a run has erased.

    A session that is at work is the tutor's to write, and gets its turn when it is done.
    """
    erased = Sieve([line for line in sieve.corrections if line.key in catalogue.manifest.get("forgotten", ())], ())
    with desk.sessions.editing() as sessions:
        resting = [session for session in sessions.values() if session["state"] != teaching.WORKING]
        if erased:
            _erase(desk, resting, catalogue.manifest["taught"], erased)
        for session in resting:
            left = corrected(session, sieve)
            session |= left if left["doubts"] == session["doubts"] else left | {"state": teaching.WORKING}
