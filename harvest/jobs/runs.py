"""The list of jobs: submit, find, cancel and resume."""

import secrets

from harvest.errors import HarvestError
from harvest.jobs.desk import Desk
from harvest.jobs.files import SEEDS, TAUGHT
from harvest.jobs.ledger import Record, now
from harvest.jobs.refusals import Conflict, Full, Missing
from harvest.kb.folder import KnowledgeBase

MOST_WAITING, MOST_KEPT = 20, 200
QUEUED, RUNNING, SUCCEEDED = "queued", "running", "succeeded"
FAILED, CANCELLED, INTERRUPTED = "failed", "cancelled", "interrupted"
_UNSTARTED = {"state": QUEUED} | dict.fromkeys(("stage", "progress", "started", "ended", "error", "summary"))


def ending(state: str, **outcome: object) -> Record:
    """The changes that end a job."""
    return {"state": state, "ended": now(), "stage": None, "progress": None, **outcome}


def find_job(jobs: dict[str, Record], key: str) -> Record:
    if key not in jobs:
        raise Missing("There is no such job.")
    return jobs[key]


def _check_room(jobs: dict[str, Record]) -> None:
    if sum(job["state"] == QUEUED for job in jobs.values()) >= MOST_WAITING:
        raise Full(f"{MOST_WAITING} jobs are waiting already. Try again when one has ended.")


def _check_request(desk: Desk, request: Record) -> None:
    from harvest.corpus.formats import FORMATS, PATH_LIST

    formats = [name for name in FORMATS if name != PATH_LIST]
    if request["options"]["format"] not in (None, *formats):
        raise HarvestError(f"A job's format is one of {', '.join(formats)}.")
    if not request["inputs"]:
        if not request["options"]["add"]:
            raise HarvestError("A job that does not add to the knowledge base needs inputs.")
        try:
            KnowledgeBase(desk.kb).current()
        except HarvestError:
            raise HarvestError("The knowledge base has no documents yet, so the job needs inputs.") from None
    for role, hidden in (("inputs", ""), ("seeds", SEEDS), ("patterns", TAUGHT)):
        desk.files.locate(request[role], hidden)
    desk.files.given_file(request["terms"])


def submit(desk: Desk, request: Record) -> Record:
    _check_request(desk, request)
    key = secrets.token_hex(6)
    with desk.jobs.editing() as jobs:
        _check_room(jobs)
        jobs[key] = {"id": key, "request": request, "created": now(), **_UNSTARTED}
        for old in [old for old, job in jobs.items() if job["ended"]][:-MOST_KEPT]:
            del jobs[old]
    return jobs[key]


def cancel(desk: Desk, key: str) -> Record:
    """A job that has ended leaves the list. The supervisor stops a running one as soon as it sees the new state."""
    with desk.jobs.editing() as jobs:
        job = find_job(jobs, key)
        if job["ended"]:
            del jobs[key]
        else:
            job |= ending(CANCELLED)
    return job


def resume(desk: Desk, key: str) -> Record:
    """The run takes over the tasks that it finished before, as every run does."""
    with desk.jobs.editing() as jobs:
        job = find_job(jobs, key)
        if job["state"] not in (FAILED, CANCELLED, INTERRUPTED):
            raise Conflict(f"The job is {job['state']}, so there is nothing to resume.")
        _check_room(jobs)
        job |= _UNSTARTED
    return job
