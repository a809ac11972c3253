"""Questions of several steps, whose subject is itself an answer: "Where was the founder of Corvus Films born?"."""

import re
from collections.abc import Sequence
from typing import Any

from harvest.questions.declarations import Declarations
from harvest.questions.entities import PARTIAL, Bearer, bearers_of
from harvest.questions.findings import NO_FACT, Asked, Finding
from harvest.questions.forward import about
from harvest.questions.interpretation import Reading
from harvest.questions.plans import Plan, together
from harvest.questions.ranking import Answer
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.queries import Entities

MOST_STEPS, MOST_FOLLOWED = 3, 3
_DESCRIPTION = re.compile(r"the \w+ (?:who|that|which) (.+)|the .+|.+(?: of |'s ).+")


def inner_question(name: str) -> str | None:
    """The question that a subject such as "the founder of corvus films" is the answer to."""
    found = _DESCRIPTION.fullmatch(name)
    return found and (f"who {found[1]}" if found[1] else f"what is {name}")


def _step(finding: Finding, answer: Answer) -> list[dict[str, Any]]:
    if "steps" in answer:
        return list(answer["steps"])
    entity = finding.bearers[0].entity if finding.bearers else None
    ends = [(entity.name, entity.id) if entity else (finding.reading.name, None), (answer["text"], answer["entity"])]
    (subject, id), (object, object_id) = ends[::-1] if finding.reading.backward else ends
    said = {"subject": subject, "relation": finding.reading.relation, "object": object}
    return [said | {"entity": id, "object_entity": object_id, "fact": answer["fact"]}]


def _bearer(answer: Answer) -> Plan[Sequence[Bearer]]:
    """The entity that an answer names. If the store has not linked it, its name must have one clear bearer."""
    if answer["entity"]:
        [found] = yield [Entities(ids=[answer["entity"]], limit=1)]
        return [Bearer(entity, (entity.id,)) for entity in found]
    bearers = [bearer for bearer in (yield from bearers_of(answer["text"])) if bearer.fit > PARTIAL]
    is_clear = len(bearers) == 1 or [bearer for bearer in bearers if bearer.entity.has_page] == bearers[:1]
    return bearers[:1] if is_clear else []


def _onward(declared: Declarations, asked: Asked, reading: Reading, inner: Finding, first: Answer) -> Plan[Finding]:
    if not (bearers := (yield from _bearer(first))):
        return Finding(reading, (), NO_FACT, f"That is {first['text']}, which leads to no known entity.")
    found = yield from about(declared, asked, reading, bearers)
    before = _step(inner, first)
    found.answers = [
        last
        | {
            "confidence": round(first["confidence"] * last["confidence"], 3),
            "steps": before + _step(found, last),
            "evidence": first["evidence"][: len(before)] + last["evidence"][:1],
        }
        for last in found.answers
        if first["confidence"] * last["confidence"] >= LEAST_ANSWER**2
    ]
    return found


def follow(declared: Declarations, asked: Asked, reading: Reading, inner: Finding) -> Plan[Finding]:
    """Ask on from the answers of the inner question: from each of them, where it has many that are all true."""
    relation = declared.relations.get(inner.reading.relation)
    are_many = relation is not None and relation.name != IS_A and relation.many_answers
    firsts = inner.answers[: MOST_FOLLOWED if are_many else 1]
    findings = yield from together(_onward(declared, asked, reading, inner, first) for first in firsts)
    best = next((finding for finding in findings if finding.answers), findings[0])
    best.answers = [answer for finding in findings for answer in finding.answers][: asked.limit]
    return best
