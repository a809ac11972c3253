"""The shapes of requests and replies, as OpenAPI describes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from harvest.questions.answering import LONGEST_QUESTION

USUAL_ANSWERS, MOST_ANSWERS, LARGEST_PAGE, LARGEST_BATCH = 5, 50, 1000, 100


class Evidence(BaseModel):
    """A sentence that states a fact. Offsets count characters of `sentence`."""

    document: str
    title: str | None
    url: str | None
    date: str | None
    sentence: str
    pattern: str
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int


class Answer(BaseModel):
    text: str
    confidence: float
    value: str | None = Field(description="A date in ISO 8601; `~` marks circa.")
    fact: str
    period: str | None = Field(None, description="When the sources say that an office was held.")
    evidence: list[Evidence]


class Interpretation(BaseModel):
    relation: str
    subject: str


class EntityName(BaseModel):
    id: str
    name: str
    qualifier: str


class Reply(BaseModel):
    question: str
    interpretation: Interpretation | None
    answers: list[Answer]
    reason: str | None
    why: Literal["not_understood", "unknown_name", "no_fact", "below_threshold"] | None = None
    entity: EntityName | None = None
    namesakes: list[EntityName] = []
    profile: str | None = None
    suggestions: list[str] = []
    unsure: list[Answer] = []


class Batch(BaseModel):
    questions: list[Annotated[str, Field(max_length=LONGEST_QUESTION)]] = Field(max_length=LARGEST_BATCH)
    limit: int = Field(USUAL_ANSWERS, ge=1, le=MOST_ANSWERS)


class Replies(BaseModel):
    replies: list[Reply]


class Fact(BaseModel):
    id: str
    subject: str
    relation: str
    object: str
    value: str | None
    confidence: float
    entity: str
    support: int
    evidence: list[Evidence]


class Facts(BaseModel):
    facts: list[Fact]
    next: str | None


class Relation(BaseModel):
    name: str
    wordings: list[str]
    taught: bool
    patterns: int
    facts: int


class Relations(BaseModel):
    relations: list[Relation]


class Patterns(BaseModel):
    patterns: list[dict[str, Any]]


class Health(BaseModel):
    status: str
    version: str
