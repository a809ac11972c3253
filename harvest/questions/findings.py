"""What is asked, and what one way of answering it found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from harvest.questions.entities import Bearer
from harvest.questions.interpretation import Reading, as_typed
from harvest.questions.ranking import Answer
from harvest.records import Entity

# Why there is no answer, from the reason that tells a reader least to the one that tells most.
WHYS = NOT_UNDERSTOOD, UNKNOWN_NAME, UNKNOWN_RELATION, NO_FACT, UNSURE = (
    "not_understood",
    "unknown_name",
    "unknown_relation",
    "no_fact",
    "below_threshold",
)


class Asked(NamedTuple):
    """`context` is text that says which namesake is meant, and `entity` is the id of the one that is."""

    question: str
    limit: int
    context: str | None = None
    entity: str | None = None


@dataclass(slots=True)
class Finding:
    """Answers, or `why` there are none. The first of the `bearers` is the one that it is about.

    `answering` holds the ids of namesakes that would have an answer, `near` the entities that an unknown name may be a
    slip for, once looked for, and `more` further fields of the reply.
    """

    reading: Reading
    answers: Sequence[Answer] = ()
    why: str | None = None
    reason: str | None = None
    bearers: Sequence[Bearer] = ()
    answering: frozenset[str] = frozenset()
    near: Sequence[Entity] | None = None
    more: dict[str, Any] = field(default_factory=dict)


def unknown_name(asked: Asked, reading: Reading) -> Finding:
    return Finding(reading, (), UNKNOWN_NAME, f'Nothing is known about "{as_typed(reading.name, asked.question)}".')


def in_words(relation: str) -> str:
    return relation.replace("_", " ")
