"""The routes of teaching sessions. Learning goes on in the background while a session's state is `working`."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from harvest.jobs import runs, teaching
from harvest.jobs.erasing import corrected
from harvest.jobs.ledger import Record

from . import jobs_models as models
from .jobs import PROBLEMS, Guarded
from .replies import reply

router = APIRouter(responses=PROBLEMS)


def _corrected(request: Request, session: Record) -> Record:
    answerer = request.app.state.answerer
    return corrected(session, answerer.store.sieve()) if answerer else session


def _shown(request: Request, session: Record) -> Record:
    return teaching.public(_corrected(request, session))


@router.post("/teaching", response_model=models.Session, status_code=202)
def start(request: Request, desk: Guarded, given: models.SessionRequest) -> Response:
    """Start to teach a relation on files under the jobs folder, from seeds or from a question."""
    return reply(_shown(request, teaching.start(desk, **given.model_dump())), 202)


@router.get("/teaching", response_model=models.Sessions)
def list_sessions(request: Request, desk: Guarded) -> Response:
    """The newest first."""
    return reply({"sessions": [_shown(request, session) for session in reversed(desk.sessions.read().values())]})


@router.get("/teaching/{name}", response_model=models.Session)
def session(request: Request, desk: Guarded, name: str) -> Response:
    """A session's state, and its estimates of precision and yield."""
    return reply(_shown(request, teaching.find_session(desk.sessions.read(), name)))


@router.get("/teaching/{name}/doubts", response_model=models.Doubts)
def doubts(request: Request, desk: Guarded, name: str, limit: Annotated[int, Query(ge=1, le=100)] = 10) -> Response:
    """The matches that await a verdict. New ones replace those that get one, once it has been learned."""
    return reply(
        {"doubts": teaching.doubts(_corrected(request, teaching.find_session(desk.sessions.read(), name)))[:limit]}
    )


@router.post("/teaching/{name}/verdicts", response_model=models.Session, status_code=202)
def judge(request: Request, desk: Guarded, name: str, given: models.Verdicts) -> Response:
    """Say which doubts are right, and mend their spans."""
    return reply(_shown(request, teaching.judge(desk, name, given.model_dump()["verdicts"])), 202)


@router.post("/teaching/{name}/save", response_model=models.Session)
def save(request: Request, desk: Guarded, name: str) -> Response:
    """Write the relation, with its seeds and verdicts, to the folder that `saved` names."""
    return reply(_shown(request, teaching.save(desk, name)))


@router.post("/teaching/{name}/apply", response_model=models.Job, status_code=202)
def apply(desk: Guarded, name: str) -> Response:
    """Save the relation, and queue a job that finds it in the session's inputs and the knowledge base's own."""
    saved = teaching.save(desk, name)
    options = models.JobOptions(keep_going=True)  # as the session did, which may have passed over a damaged file
    request = models.JobRequest(
        inputs=saved["inputs"], patterns=[saved["saved"]], terms=saved["terms"], options=options
    )
    return reply(runs.submit(desk, request.model_dump()), 202)


@router.delete("/teaching/{name}", status_code=204)
def delete(desk: Guarded, name: str) -> Response:
    """End a session. What it saved stays."""
    teaching.delete(desk, name)
    return Response(status_code=204)
