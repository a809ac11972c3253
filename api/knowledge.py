"""The routes of the taxonomy, concepts and triples."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field, create_model

from harvest.questions.knowledge import Knowledge

from .models import Evidence, Paged
from .replies import After, Given, Id, Text, reply

router = APIRouter()
MOST_ITEMS = 200


async def _knowledge(request: Request) -> Knowledge:
    return request.app.state.answerer.knowledge


Known = Annotated[Knowledge, Depends(_knowledge)]
Limit = Annotated[int, Query(ge=1, le=MOST_ITEMS)]


class Scored(BaseModel):
    text: str
    confidence: float


class Link(Scored):
    path: list[str] = Field(description="From the narrower term up to the class.")
    entity: str | None = Field(description="The id of the first term of the path.")
    inferred: bool = Field(description="Whether a concept suggests the first link, rather than a sentence.")
    evidence: list[Evidence]


class Sense(BaseModel):
    name: str
    named: bool = Field(description="Whether `name` is a class of the members, rather than a few of them.")
    agreement: float = Field(description="The share of the members with any class that have this one.")
    members: list[str]
    templates: list[str]
    confidence: float


class Triple(BaseModel):
    subject: str
    verb: str
    object: str
    date: str | None
    confidence: float
    evidence: list[Evidence]


class Verb(BaseModel):
    verb: str
    facts: int
    pattern: str = Field(description="The verb between its commonest kinds of name.")
    matches: int
    examples: list[tuple[str, str]]


def _list(name: str, item: Any) -> Any:
    """A route that gives a page of items under its own name."""
    items: dict[str, Any] = {name: (list[item], ...)}
    return router.get(f"/{name}", response_model=create_model(name.title(), __base__=Paged, **items))


@_list("hypernyms", Link)
def hypernyms(
    known: Known, term: Given = "", entity: Id = None, limit: Limit = 10, inferred: bool = False, after: After = None
) -> Response:
    """The classes of a term, or of one entity."""
    return reply(known.hypernyms(term, limit, inferred, after, entity).public("hypernyms"))


@_list("hyponyms", Link)
def hyponyms(
    known: Known, term: Given, limit: Limit = 10, inferred: bool = False, like: Text = None, after: After = None
) -> Response:
    """The members and kinds of a class."""
    return reply(known.hyponyms(term, limit, inferred, like, after).public("hyponyms"))


@_list("senses", Sense)
def senses(known: Known, term: Given, limit: Limit = 10, after: After = None) -> Response:
    """The concepts that a term belongs to."""
    return reply(known.senses(term, limit, after).public("senses"))


@_list("similar", Scored)
def similar(known: Known, term: Given, limit: Limit = 10, after: After = None) -> Response:
    """The terms that are used most like a term."""
    return reply(known.similar(term, limit, after).public("similar"))


@_list("triples", Triple)
def triples(
    known: Known, subject: Text = None, verb: Text = None, object: Text = None, limit: Limit = 20, after: After = None
) -> Response:
    """The triples with a subject, a verb, an object, or several of these."""
    return reply(known.triples(subject, verb, object, limit, after).public("triples"))


@_list("verbs", Verb)
def verbs(known: Known, limit: Limit = 50, after: After = None) -> Response:
    """The relations that are worth teaching."""
    return reply(known.verbs(limit, after).public("verbs"))
