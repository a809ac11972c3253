"""The routes of the taxonomy, concepts and triples."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from harvest.questions.answering import LONGEST_QUESTION
from harvest.questions.knowledge.knowledge import Knowledge

from .models import Evidence
from .replies import Text, reply

router = APIRouter()
MOST_ITEMS = 200


async def _knowledge(request: Request) -> Knowledge:
    return request.app.state.answerer.knowledge


Known = Annotated[Knowledge, Depends(_knowledge)]
Term = Annotated[str, Query(max_length=LONGEST_QUESTION)]
Limit = Annotated[int, Query(ge=1, le=MOST_ITEMS)]


class Scored(BaseModel):
    text: str
    confidence: float


class Link(Scored):
    path: list[str] = Field(description="From the narrower term up to the class.")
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


@router.get("/hypernyms", response_model=dict[str, list[Link]])
def hypernyms(known: Known, term: Term, limit: Limit = 10, inferred: bool = False) -> Response:
    return reply({"hypernyms": known.hypernyms(term, limit, inferred)})


@router.get("/hyponyms", response_model=dict[str, list[Link]])
def hyponyms(known: Known, term: Term, limit: Limit = 10, inferred: bool = False, like: Text = None) -> Response:
    return reply({"hyponyms": known.hyponyms(term, limit, inferred, like)})


@router.get("/senses", response_model=dict[str, list[Sense]])
def senses(known: Known, term: Term) -> Response:
    return reply({"senses": known.senses(term)})


@router.get("/similar", response_model=dict[str, list[Scored]])
def similar(known: Known, term: Term, limit: Limit = 10) -> Response:
    return reply({"similar": known.similar(term, limit)})


@router.get("/triples", response_model=dict[str, list[Triple]])
def triples(known: Known, subject: Text = None, verb: Text = None, object: Text = None, limit: Limit = 20) -> Response:
    return reply({"triples": known.triples(subject, verb, object, limit)})


@router.get("/verbs", response_model=dict[str, list[Verb]])
def verbs(known: Known, limit: Limit = 50) -> Response:
    return reply({"verbs": known.verbs(limit)})
