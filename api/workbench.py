"""The routes of the page and the pattern workbench."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from harvest.corrections.notation import NOTE
from harvest.errors import HarvestError
from harvest.questions.answering import Answerer
from harvest.relations.pattern import PatternError
from harvest.relations.relation import Relation
from harvest.workbench.correcting import relation_named
from harvest.workbench.inspection import describe_relation, inspect_pattern
from harvest.workbench.summary import summarise_run

from . import entities, workbench_editing
from . import workbench_models as models
from .models import MOST_ANSWERS
from .replies import After, Given, reply

if TYPE_CHECKING:
    from harvest.workbench.trial import Trial

Limit = Annotated[int, Query(ge=1, le=MOST_ANSWERS)]
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
STATIC = {path.name: path for path in (Path(__file__).parent / "static").glob("*") if path.suffix in MEDIA_TYPES}
# The page loads nothing from elsewhere, runs no script that is not one of its files, and parses no string as markup.
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "object-src 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

router = APIRouter(responses={status: {"model": models.Problem} for status in (400, 404)})
router.include_router(workbench_editing.router)
router.include_router(entities.router)


@router.get("/", include_in_schema=False)
def page() -> Response:
    return static("index.html")


@router.get("/static/{name}", include_in_schema=False)
def static(name: str) -> Response:
    if name not in STATIC:
        raise HTTPException(404, "There is no such file.")
    return Response(STATIC[name].read_bytes(), headers=PAGE_HEADERS, media_type=MEDIA_TYPES[STATIC[name].suffix])


def _relation(answerer: Answerer, name: str) -> Relation:
    try:
        return relation_named(answerer.catalogue.relations, name)
    except HarvestError as error:
        raise HTTPException(404, str(error)) from None


@router.get("/summary", response_model=models.Summary)
def summary(request: Request) -> Response:
    """The last run."""
    return reply(summarise_run(request.app.state.answerer) | {"may_edit": request.app.state.may_edit})


@router.get("/relations/{name}", response_model=models.RelationDetail)
def relation(request: Request, name: str) -> Response:
    """A relation's seeds, rounds, patterns and strongest weights."""
    answerer = request.app.state.answerer
    return reply(describe_relation(answerer.store, _relation(answerer, name)))


@router.get("/relations/{name}/pattern", response_model=models.PatternDetail)
def pattern(request: Request, name: str, text: Given, after: After = None, limit: Limit = 20) -> Response:
    """A pattern's figures, its right and wrong examples, and a page of its facts."""
    answerer = request.app.state.answerer
    return reply(inspect_pattern(answerer.store, _relation(answerer, name), text, after, limit))


@router.post("/check", response_model=models.Claims)
def check_text(request: Request, given: models.CheckRequest) -> Response:
    """The claims in a text, and whether the store supports or contradicts each. Nothing is stored."""
    from harvest.workbench.checking import check  # as for a trial, Numba is loaded only now

    return reply(check(request.app.state.answerer, given.text, given.title))


@lru_cache(2)
def _library(answerer: Answerer, name: str | None, corrections: str | None) -> "Trial":
    """`corrections` is only part of the key."""
    from harvest.workbench.trial import Trial

    return Trial.of_library([_relation(answerer, name)] if name else answerer.catalogue.relations, answerer.store)


@router.post("/try", response_model=models.TrialReply)
def try_patterns(request: Request, given: models.TrialRequest) -> Response:
    """The symbols of a text, and what a pattern or the store's patterns match in it. Nothing is stored."""
    from harvest.workbench.trial import Trial  # Numba is loaded only for those who try something

    answerer = request.app.state.answerer
    if not (given.pattern or "").strip():
        trial = _library(answerer, given.relation, answerer.store.read_note(NOTE))
    else:
        try:
            trial = Trial.of_pattern(str(given.pattern))
        except PatternError as error:
            return reply({"detail": str(error), "column": error.column}, 400)
    return reply(trial.run(given.text, given.title))
