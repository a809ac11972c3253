"""From an entity's facts of one relation to answers."""

from collections.abc import Sequence
from typing import Any

from harvest.facts.names import name_key
from harvest.questions.whereabouts import address, joined, leading
from harvest.records import STATED, Evidence, Fact
from harvest.relations.relation import Relation

Answer = dict[str, Any]
MOST_EVIDENCE = 5


def answer(text: str, facts: Sequence[Fact], entity: str | None = None) -> Answer:
    """An answer that the first fact gives, and is as sure as, and that the others add to."""
    best = facts[0]
    if len(facts) == 1:
        evidence = best.evidence[:MOST_EVIDENCE]
    else:
        evidence = [item for fact in facts for item in fact.evidence[: MOST_EVIDENCE // len(facts) or 1]]
    is_qualified = any(item["qualifiers"] for item in evidence)
    return {
        "text": text,
        "confidence": best.confidence,
        "value": best.value,
        "unit": best.unit,
        "status": best.status,
        "qualifiers": best._replace(evidence=evidence).qualifiers if is_qualified else [],
        "fact": best.id,
        "entity": entity,
        "evidence": evidence,
    }


def inferred_answer(text: str, confidence: float, evidence: Sequence[Evidence], **more: Any) -> Answer:
    """An answer that is no single fact."""
    blank: Answer = {"value": None, "unit": None, "status": STATED, "qualifiers": [], "fact": "", "entity": None}
    return {"text": text, "confidence": round(confidence, 3), **blank, "evidence": list(evidence), **more}


class Turned(Fact):
    """A fact of a symmetric or inverse relation, as seen from its object. Its id and evidence are the stored fact's."""

    stored: Fact

    @property
    def id(self) -> str:
        return self.stored.id


def turned(fact: Fact, bearer_id: str) -> Fact:
    other = fact._replace(object=fact.subject, object_key=name_key(fact.subject), object_entity=fact.entity)
    other = other._replace(phrase=fact.subject, head=None, role=None, value=None, unit=None)
    seen = Turned(*other._replace(entity=bearer_id, subject=fact.object))
    seen.stored = fact
    return seen


def repeats(fact: Fact, better: Fact) -> bool:
    if fact.value and better.value:
        if fact.unit or better.unit:
            return (fact.value, fact.unit) == (better.value, better.unit)
        return better.value.startswith(fact.value) or fact.value.startswith(better.value)
    if fact.object_entity and fact.object_entity == better.object_entity:
        return True
    return f" {fact.object_key} " in f" {better.object_key} "


def answers_of(relation: Relation, facts: Sequence[Fact], limit: int) -> list[Answer]:
    """`facts` are the best first. Those that only repeat part of a better one are left out."""
    elaborates = "elaborates" in relation.traits
    kept: list[Fact] = []
    for fact in facts[: 4 * limit]:
        if not any(repeats(fact, other) or (elaborates and fact.object in other.phrase) for other in kept):
            kept.append(fact)
    if kept and relation.answer_kinds == ("place",):
        del kept[limit + 1 :]
        best = leading(kept)
        places = joined(best, [fact for fact in kept if not repeats(fact, best)])[:limit]
        return [answer(address(place), place, place[0].object_entity) for place in places]
    return [answer(fact.phrase if elaborates else fact.object, [fact], fact.object_entity) for fact in kept[:limit]]
