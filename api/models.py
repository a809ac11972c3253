"""The shapes of requests and replies, as OpenAPI describes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from harvest.questions.answering import LONGEST_QUESTION
from harvest.questions.context import LONGEST_CONTEXT

USUAL_ANSWERS, MOST_ANSWERS, LARGEST_PAGE, LARGEST_BATCH = 5, 50, 1000, 100


class Evidence(BaseModel):
    """A sentence that states a fact. Offsets count characters of `sentence`."""

    document: str
    title: str | None
    url: str | None
    date: str | None
    place: str | None = Field(None, description="Where in the document it stands, such as a page.")
    fields: dict[str, Any] | None = Field(None, description="The document's kept fields.")
    digest: str | None = None
    sentence: str
    pattern: str
    qualifiers: list["Qualifier"] | None = None
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int


class Qualifier(BaseModel):
    """A time, place or amount that a fact's sentence states."""

    kind: str
    text: str
    value: str | None = None
    start: int
    end: int
    evidence: int | None = Field(None, description="The number, from 0, of the sentence that the offsets are in.")


class Paged(BaseModel):
    total: int
    capped: bool = Field(description="Whether there are more than `total`, which are too many to rank.")
    next: str | None = Field(description="Pass it as `after` for the following page.")


class Step(BaseModel):
    subject: str
    relation: str
    object: str
    entity: str | None
    object_entity: str | None
    fact: str


class Answer(BaseModel):
    text: str
    confidence: float
    value: str | None = Field(description="A date in ISO 8601, where `~` marks circa, or a number of `unit`s.")
    unit: str | None
    status: str
    qualifiers: list[Qualifier]
    fact: str
    entity: str | None = Field(description="The id of what the answer names.")
    period: str | None = Field(None, description="When the sources say that an office was held.")
    path: list[str] | None = Field(None, description="From a member up to its class.")
    steps: list[Step] | None = Field(
        None, description="The facts that were followed, each with a sentence in `evidence`."
    )
    evidence: list[Evidence]


class Interpretation(BaseModel):
    relation: str
    subject: str
    backward: bool = Field(description="Whether the question gives the object and asks for the subject.")
    text: str


class EntityName(BaseModel):
    id: str
    name: str
    qualifier: str
    kind: str
    description: str | None = None


class Namesake(EntityName):
    has_answer: bool = False


class NearName(EntityName):
    question: str | None = Field(None, description="The question with this name in it.")


class Reply(BaseModel):
    question: str
    interpretation: Interpretation | None
    answers: list[Answer]
    reason: str | None
    why: Literal["not_understood", "unknown_name", "unknown_relation", "no_fact", "below_threshold"] | None = None
    entity: EntityName | None = None
    namesakes: list[Namesake] = []
    namesakes_total: int = 0
    profile: str | None = None
    suggestions: list[str] = []
    near: list[NearName] = []
    unsure: list[Answer] = []
    wanted: str | None = Field(None, description="What was asked for, where no relation gives it.")
    can_ask: list[str] = []


class Batch(BaseModel):
    questions: list[Annotated[str, Field(max_length=LONGEST_QUESTION)]] = Field(max_length=LARGEST_BATCH)
    limit: int = Field(USUAL_ANSWERS, ge=1, le=MOST_ANSWERS)
    context: str | None = Field(None, max_length=LONGEST_CONTEXT)


class Replies(BaseModel):
    replies: list[Reply]


class Fact(BaseModel):
    id: str
    subject: str
    relation: str
    object: str
    value: str | None
    unit: str | None
    status: str
    confidence: float
    entity: str
    object_entity: str | None
    support: int
    qualifiers: list[Qualifier]
    evidence: list[Evidence]


class Facts(Paged):
    facts: list[Fact]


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
