"""The HTTP service."""

import json
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import asdict
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST

from harvest.errors import HarvestError
from harvest.jobs.desk import Desk
from harvest.jobs.settings import JobSettings
from harvest.jobs.supervisor import Supervisor
from harvest.store.corrected import fact_counts
from harvest.store.opening import is_search_url
from harvest.store.protocol import StoreUnavailable

from . import asking, exports, knowledge, models, teaching, workbench
from .gate import Gate
from .jobs import STATUSES, refused
from .jobs import router as jobs_router
from .jobs_models import Service
from .metrics import Metrics
from .reloading import Reloader
from .replies import Text, reply

API_KEY, WORKER_SETTINGS = "HARVEST_API_KEY", "HARVEST_WORKER_SETTINGS"
router = APIRouter()


@router.get("/relations", response_model=models.Relations)
def relations(request: Request) -> Response:
    """The relations, with the ways to ask for each."""
    catalogue = request.app.state.answerer.catalogue
    counts = fact_counts(request.app.state.answerer.store)
    rows = [
        {
            "name": r.name,
            "wordings": r.wordings,
            "taught": r.name in catalogue.manifest["taught"],
            "patterns": len(r.patterns),
            "facts": counts.get(r.name, 0),
        }
        for r in catalogue.relations
    ]
    return reply({"relations": rows})


@router.get("/patterns", response_model=models.Patterns)
def patterns(request: Request, relation: Text = None) -> Response:
    """The patterns that the store was made with."""
    chosen = [r for r in request.app.state.answerer.catalogue.relations if relation in (None, r.name)]
    if not chosen:
        raise HTTPException(404, f"There is no relation {relation}.")
    return reply({"patterns": [{"relation": r.name, **asdict(pattern)} for r in chosen for pattern in r.patterns]})


@router.get("/health", response_model=models.Health)
async def health(request: Request) -> Response:
    """Readiness: 503 while the store cannot be reached."""
    if trouble := request.app.state.trouble:
        raise StoreUnavailable(trouble)
    return reply({"status": "ok", "version": request.app.state.answerer.catalogue.manifest["version"]})


@router.get("/service", response_model=Service)
async def service(request: Request) -> Response:
    """What this service offers. It replies even while there is no store."""
    state = request.app.state
    offers = {"may_edit": state.may_edit, "jobs": bool(state.desk), "exports": bool(state.kb)}
    current = state.answerer and state.answerer.catalogue.manifest["version"]
    return reply({"ready": bool(current), "version": current, **offers, "upload_bytes": state.upload_bytes})


@router.get("/live")
async def live() -> dict[str, str]:
    """Liveness: 200 for as long as the process replies."""
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    """Metrics for Prometheus."""
    return Response(request.app.state.metrics.text(), media_type=CONTENT_TYPE_LATEST)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    """Without the input itself, which may be long, or no valid text."""
    return reply({"detail": [{name: fault[name] for name in ("loc", "msg", "type")} for fault in error.errors()]}, 422)


def _open_desk(location: str, jobs: JobSettings | None, kb: str | None) -> Desk | None:
    if jobs and not kb:
        raise HarvestError("Jobs write a knowledge base before they load the search server. Name it with --kb KB.")
    return Desk.open(jobs, kb, location if is_search_url(location) else None) if jobs and kb else None


def create_app(
    location: str,
    may_edit: bool = False,
    api_key: str | None = None,
    log_requests: bool = False,
    jobs: JobSettings | None = None,
    kb: str | None = None,
) -> FastAPI:
    """`kb` is the knowledge base behind a search server, for jobs, tables and exports."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with (
            reloader.polling(),
            Supervisor(desk).running() if desk else nullcontext(),
            exports.preparing_table(app.state) if desk or may_edit else nullcontext(),  # others may only be asked
        ):
            yield

    if kb and not is_search_url(location):
        raise HarvestError("--kb names the knowledge base behind a search server, and this store is not one.")
    app = FastAPI(title="Harvest", version=version("fact-harvest"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.may_edit, app.state.api_key, app.state.metrics = may_edit, api_key, Metrics()
    app.state.kb = kb if is_search_url(location) else location
    app.state.desk = desk = _open_desk(location, jobs, app.state.kb)
    app.state.upload_bytes = jobs.upload_bytes if jobs else 0
    reloader = Reloader(location, app.state, may_wait=bool(desk))
    for routes in (
        asking.router,
        router,
        knowledge.router,
        workbench.router,
        exports.router,
        jobs_router,
        teaching.router,
    ):
        app.include_router(routes)
    app.exception_handler(RequestValidationError)(_invalid)
    for kind in STATUSES:
        app.exception_handler(kind)(refused)
    app.add_middleware(asking.Shortcut, is_remote=is_search_url(location))
    app.add_middleware(Gate, log_requests=log_requests)
    return app


def worker_app() -> FastAPI:
    """The app of one process of `harvest serve`, which hands it its settings through the environment."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("harvest").setLevel(logging.INFO)
    settings = json.loads(os.environ[WORKER_SETTINGS])
    settings["jobs"] = settings["jobs"] and JobSettings(**settings["jobs"])
    return create_app(**settings, api_key=os.environ.get(API_KEY, "").strip() or None)
