"""From an entity's `is_a` facts to who or what it is, and to a line about it."""

from collections.abc import Sequence

from harvest.facts.dates import year_of
from harvest.facts.forms import VAGUE
from harvest.questions.entities import PERSON
from harvest.questions.ranking import Answer, answer
from harvest.records import Entity, Fact
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, Relation

SHORT_DESCRIPTION = 40  # characters, after which a second one is not added
SURE_ENOUGH_TO_ADD = (THRESHOLD + LEAST_ANSWER) / 2


def _repeats(fact: Fact, better: Fact) -> bool:
    return (
        (fact.head is not None and fact.head == better.head and not fact.role)
        or fact.object in better.phrase
        or f" {fact.object_key} " in f" {better.object_key} "
    )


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


def describe(entity: Entity, facts: Sequence[Fact], limit: int) -> list[Answer]:
    """A person is never merely a "friend", and a short description of one takes a second beside it."""
    is_person = entity.kind == PERSON
    telling: list[Fact] = []
    for fact in facts:
        is_empty = is_person and fact.head in VAGUE and not fact.role
        if not is_empty and not any(_repeats(fact, better) for better in telling):
            telling.append(fact)
            if len(telling) > max(limit, 2):
                break
    groups = [[fact] for fact in telling]
    if is_person and len(telling) > 1 and len((first := telling[0]).phrase) < SHORT_DESCRIPTION:
        adding = (f for f in telling[1:3] if f.head != first.head and f.confidence >= SURE_ENOUGH_TO_ADD)
        if " and " not in first.phrase and (second := next(adding, None)):
            groups = [[first, second], *([fact] for fact in telling[1:] if fact is not second)]
    return [answer(" and ".join(map(_plainly, group)), group) for group in groups[:limit]]


def profile(entity: Entity, description: str, relations: Sequence[Relation], facts: Sequence[Fact]) -> str:
    """ "Ada Brannick (1931–2004), Irish actor, born in Cork", from the relations that say how they read in one."""
    best = {fact.relation: fact for fact in reversed(facts)}
    years, others = [], []
    for relation in relations:
        if (fact := best.get(relation.name)) and relation.profile:
            if relation.answer_kinds != ("date",):
                others.append(relation.profile.replace("<ANSWER>", fact.object))
            elif fact.value and fact.value[0] != "-":
                years.append((year_of(fact.value), relation.profile))
    if len(years) == 2:
        dates = "–".join(year.lstrip("0") for year, _ in sorted(years))
    else:
        dates = ", ".join(phrase.replace("<ANSWER>", year.lstrip("0")) for year, phrase in sorted(years))
    return ", ".join([f"{entity.name} ({dates})" if dates else entity.name, description, *others]).rstrip(".") + "."
