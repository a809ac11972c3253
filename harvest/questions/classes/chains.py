"""A way from a term up to a class."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from harvest.questions.plans import Plan
from harvest.questions.ranking import Answer, inferred_answer
from harvest.records import Evidence, Fact, Link
from harvest.store.queries import Inferences

STEP_UP = 0.8  # what is left of a class's rank after a link
MOST_INFERRED = 300


class Chain(NamedTuple):
    """`sources` are the facts and links that state it, and `entity` is the id of the first term, if it has one."""

    path: tuple[str, ...]
    confidence: float
    rank: float
    sources: tuple[Fact | Link, ...] = ()
    entity: str | None = None
    inferred: bool = False

    @classmethod
    def of(cls, fact: Fact, name: str, rank: float) -> "Chain":
        return cls((fact.subject, name), fact.confidence, rank, (fact,), fact.entity)

    def up(self, link: Link) -> "Chain":
        rank, sure = self.rank * link.confidence * STEP_UP, self.confidence * link.confidence
        return Chain((*self.path, link.parent), sure, rank, (*self.sources, link), self.entity, self.inferred)

    def _shown(self) -> tuple[list[str], list[Evidence]]:
        """The first term is in lower case if its sentence has it so, whatever the title of its page."""
        evidence = [item for source in self.sources for item in source.evidence[:1]]
        first, *others = self.path
        is_noun = any(item["sentence"].startswith(first.lower(), item["subject_start"]) for item in evidence[:1])
        return [first.lower() if is_noun else first, *others], evidence

    def public(self, end: int = -1) -> dict[str, Any]:
        path, evidence = self._shown()
        shown = {"text": path[end], "confidence": round(self.confidence, 3), "path": path, "entity": self.entity}
        return shown | {"inferred": self.inferred, "evidence": evidence}

    def answer(self, form: str = "{first}") -> Answer:
        path, evidence = self._shown()
        text = form.format(first=path[0], path=" > ".join(path))
        return inferred_answer(text, self.confidence, evidence, path=path, entity=self.entity, inferred=self.inferred)


def inferences(**conditions: Iterable[str]) -> Plan[list[Chain]]:
    """The classes that only concepts suggest."""
    [rows] = yield [Inferences(**conditions, limit=MOST_INFERRED)]  # type: ignore[arg-type]
    return [Chain((row.term, row.parent), row.confidence, row.confidence / 10, inferred=True) for row in rows]
