"""The shapes of the workbench's requests and replies."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from .models import EntityName, Evidence, Fact, Paged

LONGEST_TEXT, LONGEST_ARGUMENT = 20_000, 2000  # characters
Argument = Annotated[str, Field(max_length=LONGEST_ARGUMENT)]


class Problem(BaseModel):
    detail: str
    column: int | None = Field(None, description="Where in a mistyped pattern the mistake is, from 0.")


class Pattern(BaseModel):
    text: str
    precision: float | None = Field(description="On the corpus that it was learned from; null if that is not known.")
    low: float | None = Field(description="With `high`, the 95% interval of the precision.")
    high: float | None
    right: int
    wrong: int
    support: int = Field(description="The seeds that judged the pattern.")
    found: int = Field(alias="yield", description="The listed facts that are credited to it.")
    round: int
    origin: str | None
    seeds: str
    state: Literal["active", "disabled", "waiting"]


class Seed(BaseModel):
    subject: str
    answers: list[str]
    finding: str = Field(description="Whether the corpus that the relation was learned from states the seed.")
    found: str | None = Field(description="This store's answer.")
    agrees: bool


class Weight(BaseModel):
    feature: str
    weight: float


class RelationDetail(BaseModel):
    name: str
    wordings: list[str]
    many_answers: bool
    facts: int
    seeds: list[Seed]
    rounds: list[dict[str, Any]]
    stopped: str | None
    patterns: list[Pattern]
    weights: list[Weight]


class PatternDetail(Paged):
    relation: str
    pattern: Pattern
    judged_here: dict[str, int] = Field(description="How many of this store's facts a seed or a review judges.")
    right: list[Fact]
    wrong: list[Fact]
    facts: list[Fact] = Field(description="All that can answer a question, so also some that are not listed.")


class CheckRequest(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)
    title: Argument | None = None


class Claim(BaseModel):
    subject: str
    relation: str
    object: str
    verdict: Literal["supported", "contradicted", "unknown"]
    evidence: list[Evidence] = Field(description="The store's sentences.")
    entity: EntityName | None
    stored: str | None = Field(description="The object of the fact that supports or contradicts the claim.")
    claim: Evidence = Field(description="The sentence of the text that makes the claim.")


class Claims(BaseModel):
    claims: list[Claim]


class TrialRequest(BaseModel):
    """Without a pattern, those of the store are tried: all, or one relation's."""

    text: str = Field(max_length=LONGEST_TEXT)
    title: Argument | None = None
    pattern: Argument | None = None
    relation: Argument | None = None


class Symbol(BaseModel):
    term: str
    kind: str
    text: str
    refers_to: str | None


class Match(BaseModel):
    subject: str
    relation: str | None
    object: str
    confidence: float | None
    evidence: list[Evidence]


class TrialReply(BaseModel):
    lines: list[list[Symbol]]
    matches: list[Match]


class Summary(BaseModel):
    version: str
    files: int
    documents: int
    text_bytes: int
    skipped: dict[str, int]
    damaged: int
    matches: int
    seconds: dict[str, float]
    facts: dict[str, int]
    built: list[str] = Field(description="Of concepts and triples, those that the store has.")
    wordings: dict[str, str] = Field(description="A way to ask for each relation.")
    examples: list[str] = Field(description="Questions that the store can answer.")
    threshold: float
    may_edit: bool
    corrections: int
    reviews: dict[str, Any]


class Correction(BaseModel):
    action: Literal["reject", "withdraw", "forget", "disable", "add"]
    arguments: list[Argument] = Field(max_length=20, description="As on a line of corrections.txt.")


class Corrections(BaseModel):
    corrections: list[Correction]
