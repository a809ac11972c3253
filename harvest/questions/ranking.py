"""From an entity's facts to answers, and to a sentence about it."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from harvest.facts.dates import year_of
from harvest.facts.records import PAGE_WEIGHT, Entity, Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER, THRESHOLD
from harvest.text.words import word_lists

Answer = dict[str, Any]
VAGUE = frozenset(word_lists()["vague"])
SHORT_DESCRIPTION = 40  # characters, after which a second one is not added
MOST_EVIDENCE, BRIEF_WORDS = 5, 3
SILENCE, MOST_FROM_QUESTION = 0.005, 0.9


def answer(text: str, facts: Sequence[Fact], certainty: float = 1.0) -> Answer:
    evidence = [item for fact in facts for item in orjson.loads(fact.evidence)[: MOST_EVIDENCE // len(facts) or 1]]
    best = facts[0]
    return {
        "text": text,
        "confidence": round(best.confidence * certainty, 3),
        "value": best.value,
        "fact": best.id,
        "evidence": evidence,
    }


def _distinct(facts: Iterable[Fact]) -> list[Fact]:
    """Without facts that only repeat part of a better one."""
    kept: list[Fact] = []
    for fact in facts:
        if not any(_repeats(fact, other) for other in kept):
            kept.append(fact)
    return kept


def _repeats(fact: Fact, better: Fact) -> bool:
    if fact.value and better.value:
        return better.value.startswith(fact.value) or fact.value.startswith(better.value)
    same_head = fact.head is not None and fact.head == better.head and not fact.role
    return (
        same_head
        or fact.phrase == better.phrase
        or f" {fact.object_key} " in f" {better.object_key} "
        or fact.object in better.phrase
    )


def _adds_to(fact: Fact, first: Fact) -> bool:
    return fact.head != first.head and fact.head not in VAGUE and fact.confidence >= (THRESHOLD + LEAST_ANSWER) / 2


def describe(entity: Entity, facts: Sequence[Fact], limit: int, certainty: float) -> list[Answer]:
    """Descriptions. A person is never merely a "friend", and a short description takes a second one beside it."""
    is_person = entity.kind == "person"
    telling = _distinct(fact for fact in facts if fact.head not in VAGUE or not is_person or fact.role)
    groups = [[fact] for fact in telling[: limit + 1]]
    if is_person and telling and len(telling[0].phrase) < SHORT_DESCRIPTION and " and " not in telling[0].phrase:
        first = telling[0]
        for second in [fact for fact in telling[1:3] if _adds_to(fact, first)][:1]:
            groups = [[first, second], *(group for group in groups[1:] if group != [second])]
    return [answer(" and ".join(_plainly(fact) for fact in group), group, certainty) for group in groups[:limit]]


def _plainly(fact: Fact) -> str:
    """A description in short and in the singular: "composers such as Mozart" makes him a composer."""
    if fact.object.count(",") > 1 and " of " not in fact.object:  # "American movie, stage, radio and voice actor"
        first, *_, noun = fact.object.split()
        return f"{first} {noun}" if first.istitle() and first.isalpha() else noun
    stem, _, last = fact.phrase.rpartition(" ")
    is_plural = (
        fact.head and fact.phrase == fact.object and last.lower() != fact.head and last.lower()[:3] == fact.head[:3]
    )
    return f"{stem} {fact.head}".strip() if is_plural and " of " not in fact.phrase else fact.phrase


def _briefly(fact: Fact) -> str:
    """A long noun phrase without its first modifiers, so that it leads with what was asked."""
    is_long = fact.head and len(fact.object) > SHORT_DESCRIPTION and " of " not in fact.object
    return " ".join(fact.object.rpartition(" and ")[2].split()[-BRIEF_WORDS:]) if is_long else fact.object


def answers_for(entity: Entity, facts: Sequence[Fact], limit: int, certainty: float) -> list[Answer]:
    """`facts` are of one relation, best first."""
    if facts and facts[0].relation == IS_A:
        return describe(entity, facts, limit, certainty)
    long_form = bool(facts) and facts[0].relation == "known_for"
    return [
        answer(fact.phrase if long_form else _briefly(fact), [fact], certainty)
        for fact in _distinct(facts[: 4 * limit])[:limit]
    ]


def profile(entity: Entity, description: str, life: Sequence[Fact]) -> str:
    """ "Ada Brannick (1931–2004), Irish actor, born in Cork.\""""
    best = {fact.relation: fact for fact in reversed(life)}
    born, died = (
        year_of(best[r].value or "").lstrip("0") if r in best and (best[r].value or "-")[0] != "-" else ""
        for r in ("birth_date", "death_date")
    )
    years = f" ({born}–{died})" if born and died else f" (born {born})" if born else f" (died {died})" if died else ""
    place = f", born in {best['birth_place'].object}" if "birth_place" in best else ""
    return f"{entity.name}{years}, {description}{place}".rstrip(".") + "."


def given_the_question(entity: Entity, facts: Sequence[Fact]) -> list[Fact]:
    """The facts of a paired relation, with the best one as sure as it is once somebody has asked for it.

    A stored confidence is against all pairs in the corpus, of which next to none state the relation. A question says
    that this subject has it, so the best pair competes only with its rivals and with the chance that the corpus is
    silent. The more the corpus says of a subject, the more stray pairs it has, and the less the question helps.
    """
    if not facts:
        return []
    best, *rivals = (fact.confidence / (1 - fact.confidence) for fact in _distinct(facts))
    confidence = best / (best + sum(rivals) + min(SILENCE * max(entity.weight - PAGE_WEIGHT * entity.has_page, 1), 1))
    return [facts[0]._replace(confidence=max(min(confidence, MOST_FROM_QUESTION), facts[0].confidence)), *facts[1:]]
