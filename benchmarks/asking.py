"""Varied questions about what a knowledge base holds, and the time that answering takes."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.timing import cpu_seconds
from harvest.kb.folder import KnowledgeBase
from harvest.kb.tables import scan

WORDINGS = ("Who is {}?", "Who is {}?", "When was {} born?", "Where was {} born?")


def questions_about(kb: Path, count: int) -> list[str]:
    """About random people, whether or not the answer is known."""
    rng, names = random.Random(0), []
    for entities in scan(KnowledgeBase(kb).current(), "entities"):
        names += [entity.name for entity in entities if entity.kind == "person" and entity.weight]
    return [rng.choice(WORDINGS).format(name) for name in rng.choices(names, k=count)]


def milliseconds_each(ask: Callable[[str], object], questions: Sequence[str]) -> Callable[[], float]:
    """Measures the mean CPU time of a question."""

    def ask_all() -> None:
        for question in questions:
            ask(question)

    ask(questions[0])
    return lambda: 1000 * cpu_seconds(ask_all) / len(questions)
