"""The requests and replies of files, jobs and teaching. A request with any other field is refused."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

LONGEST_PATH = 1000  # characters
Text = Annotated[str, StringConstraints(min_length=1, max_length=300, strip_whitespace=True)]
FilePath = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_PATH)]
Paths = Annotated[list[FilePath], Field(max_length=1000, description='Under the jobs folder; "." is all of it.')]
Offset = Annotated[int, Field(ge=0)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Service(BaseModel):
    ready: bool = Field(description="Whether a store is open.")
    version: str | None
    may_edit: bool
    jobs: bool
    exports: bool
    upload_bytes: int


class File(BaseModel):
    name: str
    path: str
    is_folder: bool
    bytes: int
    modified: str


class Files(BaseModel):
    path: str
    files: list[File]
    total: int


class JobOptions(Strict):
    add: bool = Field(default=True, description="Keep the inputs and taught relations that the knowledge base has.")
    keep_going: bool = False
    fresh: bool = False
    format: Text | None = None
    text_field: Text | None = None
    encoding: Text | None = None
    keep_fields: list[Text] = Field(default=[], max_length=50)
    extras: list[Literal["triples", "concepts"]] = Field(default=[], max_length=2)


class JobRequest(Strict):
    inputs: Paths = []
    seeds: Paths = []
    patterns: Paths = []
    terms: FilePath | None = None
    options: JobOptions = JobOptions()


class Progress(BaseModel):
    done: int
    total: int


class JobSummary(BaseModel):
    version: str
    documents: int
    text_bytes: int
    files: int
    facts: dict[str, int]
    taught: list[str]
    skipped: dict[str, int]
    damaged: dict[str, str]
    seconds: float
    warnings: list[str]


class Job(BaseModel):
    id: str
    state: Literal["queued", "running", "succeeded", "failed", "cancelled", "interrupted"]
    stage: str | None
    progress: Progress | None = Field(description="Of the stage's tasks.")
    request: JobRequest
    created: str
    started: str | None
    ended: str | None
    error: str | None
    summary: JobSummary | None


class Jobs(BaseModel):
    jobs: list[Job]


class Seed(Strict):
    subject: Text
    object: Text


class SessionRequest(Strict):
    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,49}$", description="The relation's name.")
    inputs: Paths = Field(min_length=1)
    seeds: list[Seed] = Field(default=[], max_length=2000)
    seed_file: FilePath | None = None
    terms: FilePath | None = None
    question: Text | None = None


class IdleSeed(BaseModel):
    subject: str
    object: str
    finding: str = Field(description="Why it taught nothing.")


class Estimate(BaseModel):
    verdicts: int
    precision: float | None
    found: int | None = Field(alias="yield")


class Session(Estimate):
    name: str
    state: Literal["working", "ready", "failed"]
    error: str | None
    inputs: list[str]
    question: str | None
    terms: str | None
    seeds: int
    idle: list[IdleSeed]
    history: list[Estimate]
    saved: str | None = Field(description="The path to give as a job's `patterns`.")


class Sessions(BaseModel):
    sessions: list[Session]


class Doubt(BaseModel):
    id: str
    document: str
    title: str | None
    sentence: str
    subject: str
    object: str
    subject_start: int | None
    subject_end: int | None
    object_start: int | None
    object_end: int | None
    confidence: float


class Doubts(BaseModel):
    doubts: list[Doubt]


class Verdict(Strict):
    """A span is a start and an end in the doubt's sentence. It mends that slot, and makes the fact right.

    A `right` of null passes the doubt over. A second verdict on one of the latest doubts replaces the first.
    """

    id: Text
    right: bool | None
    subject: tuple[Offset, Offset] | None = None
    object: tuple[Offset, Offset] | None = None


class Verdicts(Strict):
    verdicts: list[Verdict] = Field(min_length=1, max_length=100)
