"""When or where a fact came about, from its qualifiers: "When was Corvus Films founded?"."""

import re
from collections.abc import Iterator

from harvest.facts.names import name_key
from harvest.questions.declarations import Declarations
from harvest.questions.findings import NO_FACT, Asked, Finding, in_words
from harvest.questions.forward import facts_of, subjects
from harvest.questions.interpretation import Interpreter, Reading
from harvest.questions.plans import Plan
from harvest.questions.ranking import answer
from harvest.relations.relation import IS_A, LEAST_ANSWER

_QUESTION = re.compile(
    r"(?:in )?(?:(?P<time>when|(?:what|which) (?:year|date))|(?P<place>where)|(?P<amount>(?:for )?how much)) "
    r"(?:(?:is|was|were) (?P<name>.+?)(?: first)? (?P<verb>\w+)(?: in| for)?|did (?P<clause>.+))"
)


def _parties(found: re.Match[str]) -> Iterator[tuple[str, str]]:
    """Questions for the other party to the same fact, each with that party if it is named."""
    if found["verb"]:
        yield f"who {found['verb']} {found['name']}", ""
        yield f"who is {found['name']} {found['verb']} by", ""
        return
    words = found["clause"].split()
    for at in range(1, len(words)):
        doer, verb, other = " ".join(words[:at]), words[at], " ".join(words[at + 1 :])
        yield f"what does {doer} {verb}", other
        yield f"who does {doer} {verb}", other


def _circumstance(
    declared: Declarations, asked: Asked, reading: Reading, other: str, kind: str
) -> Plan[Finding | None]:
    if reading.backward:
        reading, other = Reading(reading.relation, other), reading.name
    if not (reading.name and (bearers := (yield from subjects(declared, asked, reading)))):
        return None
    [facts] = yield from facts_of(declared, reading.relation, bearers[:1], LEAST_ANSWER)
    answers, seen = [], set()
    for fact in facts:
        for said in fact.qualifiers if set(name_key(other).split()) <= set(fact.object_key.split()) else ():
            if said["kind"] == kind and (gist := said["value"] or said["text"]) not in seen:
                seen.add(gist)
                stating = {"evidence": [fact.evidence[said["evidence"]]], "qualifiers": [said | {"evidence": 0}]}
                answers.append(answer(said["text"], [fact]) | stating | {"value": said["value"], "unit": None})
    if answers:
        return Finding(reading, answers[: asked.limit], bearers=bearers)
    reason = f"No {in_words(reading.relation)} fact about {bearers[0].entity.name} gives the {kind}."
    return Finding(reading, (), NO_FACT, reason, bearers)


def circumstances(
    declared: Declarations, interpreter: Interpreter, asked: Asked, text: str
) -> Iterator[Plan[Finding | None]]:
    """`text` is the question made plain."""
    if found := _QUESTION.fullmatch(text):
        kind = next(kind for kind in ("time", "place", "amount") if found[kind])
        for question, other in _parties(found):
            for reading in interpreter.read(question, question)[:1]:
                if reading.relation != IS_A and (other or not reading.backward):
                    yield _circumstance(declared, asked, reading, other, kind)
                    return
