"""The routes of the jobs folder and of jobs, and who may use them."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from starlette.requests import ClientDisconnect

from harvest.jobs import runs
from harvest.jobs.desk import Desk
from harvest.jobs.refusals import Conflict, Full, Missing

from . import jobs_models as models
from .replies import reply
from .workbench_editing import check_origin
from .workbench_models import Problem

STATUSES = {Missing: 404, Conflict: 409, Full: 429}
PROBLEMS: dict[int | str, Any] = {status: {"model": Problem} for status in (400, 403, *STATUSES.values())}
_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


def _desk(request: Request) -> Desk:
    desk: Desk | None = request.app.state.desk
    if not desk:
        raise HTTPException(403, "The service takes no jobs. Start it with --jobs FOLDER.")
    check_origin(request)
    return desk


async def refused(_: Request, error: Exception) -> Response:
    return reply({"detail": str(error)}, next(status for kind, status in STATUSES.items() if isinstance(error, kind)))


Guarded = Annotated[Desk, Depends(_desk)]
FilePath = Annotated[str, Query(max_length=models.LONGEST_PATH)]
router = APIRouter(responses=PROBLEMS)


@router.get("/files", response_model=models.Files)
def list_files(
    desk: Guarded,
    path: FilePath = ".",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> Response:
    """A page of one folder under the jobs folder."""
    return reply(desk.files.listing(path, offset, limit))


@router.put("/files", response_model=models.File, status_code=201, openapi_extra={"requestBody": _BYTES})
async def upload(request: Request, desk: Guarded, path: FilePath, replace: bool = False) -> Response:
    """Store the request's body as a file under the jobs folder."""
    try:
        with desk.files.receiving(path, int(request.headers.get("content-length", 0)), replace) as (place, file):
            async for chunk in request.stream():
                file.write(chunk)
    except ClientDisconnect:
        raise HTTPException(400, "The upload was cut short.") from None
    return reply(desk.files.describe(place), 201)


@router.post("/jobs", response_model=models.Job, status_code=202)
def submit(desk: Guarded, given: models.JobRequest) -> Response:
    """Queue a run. Jobs run one at a time, and answers switch to the new version when one succeeds."""
    return reply(runs.submit(desk, given.model_dump()), 202)


@router.get("/jobs", response_model=models.Jobs)
def list_jobs(desk: Guarded) -> Response:
    """The newest first."""
    return reply({"jobs": list(desk.jobs.read().values())[::-1]})


@router.get("/jobs/{id}", response_model=models.Job)
def job(desk: Guarded, id: str) -> Response:
    """A job's state, stage and progress, and at its end a summary or an error."""
    return reply(runs.find_job(desk.jobs.read(), id))


@router.delete("/jobs/{id}", response_model=models.Job)
def cancel(desk: Guarded, id: str) -> Response:
    """Cancel a queued or running job, or take one that has ended off the list."""
    return reply(runs.cancel(desk, id))


@router.post("/jobs/{id}/resume", response_model=models.Job, status_code=202)
def resume(desk: Guarded, id: str) -> Response:
    """Queue an interrupted, failed or cancelled job again. It does not repeat the reading that it finished."""
    return reply(runs.resume(desk, id), 202)
