"""The routes that give the knowledge base as a table to browse, and as files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, StringConstraints
from starlette.datastructures import State

from harvest.errors import HarvestError
from harvest.exports.choices import Format, What
from harvest.kb.folder import KnowledgeBase
from harvest.relations.relation import THRESHOLD

from .replies import reply
from .workbench_models import Problem

if TYPE_CHECKING:
    from harvest.exports.browsing import Browser

Short = Annotated[str, StringConstraints(max_length=300)]
Relations = Annotated[list[Short], Query(default_factory=list, max_length=200)]
Confidence = Annotated[float, Query(ge=0, le=1)]
POLL_SECONDS = 0.25
MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "nt": "application/n-triples",
    "graphml": "application/graphml+xml",
    "neo4j": "application/zip",
}

router = APIRouter(responses={400: {"model": Problem}})
_building = Lock()


class Column(BaseModel):
    name: str
    type: Literal["text", "date", "number"]
    many: bool


class TableRow(BaseModel):
    entity: str
    name: str
    cells: dict[str, list[str]]


class Table(BaseModel):
    columns: list[Column]
    rows: list[TableRow]
    total: int


def _folder(request: Request) -> str:
    if not request.app.state.kb:
        raise HarvestError("Tables and exports need the knowledge base's folder. Start the service with --kb KB.")
    return str(request.app.state.kb)


@lru_cache(1)
def _built(folder: str, min_confidence: float, version: str) -> "Browser":
    """`version` is only part of the key."""
    from harvest.exports.browsing import Browser

    return Browser(KnowledgeBase(folder).current(), min_confidence)


def _browser(folder: str, min_confidence: float) -> "Browser":
    with _building:
        return _built(folder, min_confidence, KnowledgeBase(folder).current().path.name)


@contextmanager
def preparing_table(state: State) -> Iterator[None]:
    """Index the table of each version as it comes to be served, so that no request has to wait for that."""
    stopped = Event()

    def follow() -> None:
        prepared = None
        while not stopped.wait(POLL_SECONDS):
            if state.kb and prepared is not (prepared := state.answerer):
                with suppress(HarvestError, OSError):  # a request for the table will say what is wrong
                    _browser(str(state.kb), THRESHOLD).prepare()

    (thread := Thread(target=follow)).start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


@router.get("/table", response_model=Table)
def table(
    request: Request,
    relation: Relations,
    q: Short = "",
    sort: Short = "",
    descending: bool = False,
    min_confidence: Confidence = THRESHOLD,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=100)] = 50,
) -> Response:
    """A row for each entity whose name holds `q`, and a column for each relation.

    `sort` is `name` or a relation. Without it, the entities that are best attested come first.
    """
    browser, store = _browser(_folder(request), min_confidence), request.app.state.answerer.store
    return reply(browser.page(store, relation, q, sort, descending, slice(offset, offset + limit)))


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export(
    request: Request,
    relation: Relations,
    what: What = "facts",
    format: Format = "jsonl",
    min_confidence: Confidence = THRESHOLD,
) -> Response:
    """What `harvest export` writes, as an attachment. Neo4j's two files come as a zip archive."""
    from harvest.exports.export import stream_of
    from harvest.exports.selection import Selection

    sieve = request.app.state.answerer.store.sieve()
    selection = Selection(KnowledgeBase(_folder(request)), relation, min_confidence, sieve)
    name = "facts-neo4j.zip" if format == "neo4j" else f"{what}.{format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "X-Content-Type-Options": "nosniff"}
    return StreamingResponse(stream_of(selection, what, format), headers=headers, media_type=MEDIA_TYPES[format])
