"""Score a store's answers against those that a user expects."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from harvest.corrections.sieve import host_of
from harvest.questions.answering import Answerer
from harvest.workbench.questions import Question

RANKS = 5
NOT_UNDERSTOOD, NO_SITE = "(not understood)", "(no URL)"


@dataclass(frozen=True)
class Outcome:
    """`rank` is that of the first right answer, or 0. `answer` and `source` are those of the top answer, if any."""

    question: Question
    relation: str
    rank: int
    answer: str | None
    source: str | None
    why: str | None


def _outcome(answerer: Answerer, question: Question) -> Outcome:
    reply = answerer.ask(question.text, RANKS)
    answers = reply["answers"]
    rank = next((i for i, a in enumerate(answers, 1) if question.accepts(a["text"], a.get("value"))), 0)
    relation = reply["interpretation"]["relation"] if reply["interpretation"] else NOT_UNDERSTOOD
    if not answers:
        return Outcome(question, relation, rank, None, None, reply.get("why"))
    site = next((host_of(item["url"]) for item in answers[0]["evidence"]), "")
    return Outcome(question, relation, rank, answers[0]["text"], site or NO_SITE, None)


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    answered, right = sum(o.answer is not None for o in outcomes), sum(o.rank == 1 for o in outcomes)
    return {
        "questions": len(outcomes),
        "answered": answered,
        "accuracy": round(right / len(outcomes), 3),
        "mrr": round(sum(1 / o.rank for o in outcomes if o.rank) / len(outcomes), 3),
        "precision": round(right / answered, 3) if answered else None,
    }


def _grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], str | None]) -> dict[str, dict[str, Any]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        if name := key(outcome):
            groups.setdefault(name, []).append(outcome)
    return {name: _figures(group) for name, group in sorted(groups.items(), key=lambda g: (-len(g[1]), g[0]))}


def evaluate(answerer: Answerer, questions: Iterable[Question]) -> dict[str, Any]:
    """Accuracy is right top answers over questions, precision over those answered; MRR looks at the top five."""
    outcomes = [_outcome(answerer, question) for question in questions]
    return {
        "all": _figures(outcomes),
        "relations": _grouped(outcomes, lambda outcome: outcome.relation),
        "sources": _grouped(outcomes, lambda outcome: outcome.source),
        "misses": [
            {"question": o.question.text, "expected": o.question.expected, "answer": o.answer, "why": o.why}
            for o in outcomes
            if o.rank != 1
        ],
    }
