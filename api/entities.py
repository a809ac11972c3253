"""The routes of entities: by name, by id, and by the facts that join them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from harvest.questions.connections import MOST_STEPS

from .models import MOST_ANSWERS, EntityName, Fact, Paged
from .replies import After, Context, Given, Id, Text, reply

MOST_ENTITIES = 200
Limit = Annotated[int, Query(ge=1, le=MOST_ENTITIES)]
Few = Annotated[int, Query(ge=1, le=MOST_ANSWERS)]
router = APIRouter(prefix="/entities")


class Bearers(Paged):
    entities: list[EntityName]


class Completion(EntityName):
    start: int = Field(description="The character from which the name replaces the text.")


class Completions(BaseModel):
    start: int = Field(description="That of the first entity.")
    entities: list[Completion]


class Offering(BaseModel):
    suggestions: list[str] = Field(description="For an unknown name, the names of `near`.")
    near: list[EntityName]


class Rest(BaseModel):
    total: int
    next: str | None


class Profile(Offering):
    entity: EntityName | None
    namesakes: list[EntityName]
    namesakes_total: int
    facts: list[Fact] = Field(description="The first of each relation, also those under the threshold.")
    lists: dict[str, Rest] = Field(description="For each relation, how to go on at /facts with `min_confidence=0`.")
    mentions: list[Fact] = Field(description="The first facts that have the entity as their object.")
    mentions_total: int
    mentions_next: str | None


class Neighbour(BaseModel):
    entity: EntityName
    direction: Literal["out", "in"] = Field(description="`out` if the neighbour is the fact's object.")
    fact: Fact


class Neighbours(Paged, Offering):
    entity: EntityName | None
    neighbours: list[Neighbour]


class Path(BaseModel):
    entities: list[EntityName]
    facts: list[Fact]
    confidence: float


class Paths(Offering):
    source: EntityName | None
    target: EntityName | None
    paths: list[Path]
    complete: bool = Field(description="False if the search left out facts of an entity that has very many.")
    reason: str | None


@router.get("", response_model=Bearers)
def namesakes(
    request: Request, name: Given, context: Context = None, after: After = None, limit: Limit = 20
) -> Response:
    """The bearers of a name, the likeliest first."""
    return reply(request.app.state.answerer.namesakes(name, context, after, limit))


@router.get("/complete", response_model=Completions)
def complete(request: Request, q: Given, limit: Few = 8) -> Response:
    """The names that a question, as typed so far, could go on with."""
    return reply(request.app.state.answerer.complete(q, limit))


@router.get("/profile", response_model=Profile)
def profile(request: Request, name: Text = None, id: Id = None) -> Response:
    """What is known about an entity, or about the likeliest bearer of a name such as "Mercury (planet)"."""
    return reply(request.app.state.answerer.profile(name, id))


@router.get("/neighbours", response_model=Neighbours)
def neighbours(
    request: Request, name: Text = None, id: Id = None, relation: Text = None, after: After = None, limit: Limit = 20
) -> Response:
    """The entities that a fact joins to this one, in either direction."""
    return reply(request.app.state.answerer.neighbours(name, id, relation, after, limit))


@router.get("/paths", response_model=Paths)
def paths(
    request: Request,
    source: Text = None,
    target: Text = None,
    source_id: Id = None,
    target_id: Id = None,
    steps: Annotated[int, Query(ge=1, le=MOST_STEPS)] = 4,
    limit: Few = 3,
) -> Response:
    """The shortest chains of facts between two entities, each given by name or by id."""
    return reply(request.app.state.answerer.paths(source, target, source_id, target_id, steps, limit))
