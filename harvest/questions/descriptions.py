"""From an entity's `is_a` facts to who or what it is, and to a line about it."""

import re
from collections.abc import Sequence
from itertools import islice

from harvest.facts.dates import year_of
from harvest.facts.forms import VAGUE
from harvest.questions.ranking import Answer, answer
from harvest.records import Entity, Fact
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, Relation

SHORT_DESCRIPTION = 40  # characters, after which a second one is not added
MOST_JOINED, AS_TELLING = 3, 2000  # descriptions; a difference of rank
_PROPER = re.compile(r"(?:[A-Z][\w-]+ )+(?=[a-z])")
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


def _telling(facts: Sequence[Fact], is_person: bool, limit: int) -> list[Fact]:
    """A person is never merely a "friend", and a bare "player" gives way to a sure "tennis player"."""
    telling: list[Fact] = []
    for fact in facts:
        if is_person and fact.head in VAGUE and not fact.role:
            continue
        at = next((at for at, better in enumerate(telling) if _repeats(fact, better)), None)
        if at is None:
            telling += [fact] if len(telling) < limit else []
        elif " " not in telling[at].phrase and fact.head == telling[at].head and fact.confidence >= THRESHOLD:
            telling[at] = fact if fact.object.count(" ") in (1, 2) else telling[at]
    return telling


def _leading(telling: Sequence[Fact]) -> list[Fact]:
    """The descriptions that make one answer. A long one is led by a short one that is as telling."""
    first, *others = telling[: MOST_JOINED + 1]
    others = [fact for fact in others if fact.head != first.head and fact.confidence >= SURE_ENOUGH_TO_ADD]
    if len(first.phrase) >= SHORT_DESCRIPTION:
        short = (
            fact for fact in others if len(fact.phrase) < SHORT_DESCRIPTION and fact.rank - first.rank < AS_TELLING
        )
        return [first] if " and " in first.phrase else [*islice(short, 1), first]
    group = [first]
    for fact in others[: 0 if " and " in first.phrase else MOST_JOINED - 1]:
        if len(group) == 1 or (len(_together(group)) < SHORT_DESCRIPTION and fact.confidence >= THRESHOLD):
            group.append(fact)
    return group


def _together(group: Sequence[Fact]) -> str:
    """A word such as "Irish" is not said again: "Irish poet and Irish senator" -> "Irish poet and senator"."""
    first, *others = map(_plainly, group)
    if opening := _PROPER.match(first) if others else None:
        others = [text.removeprefix(opening[0]) for text in others]
    return f"{', '.join([first, *others[:-1]])} and {others[-1]}" if others else first


def describe(facts: Sequence[Fact], is_person: bool, limit: int) -> list[Answer]:
    telling = _telling(facts, is_person, max(limit, MOST_JOINED) + 1)
    group = _leading(telling) if len(telling) > 1 and (is_person or " " not in telling[0].phrase) else telling[:1]
    groups = [group, *([fact] for fact in telling if not any(fact is each for each in group))]
    return [answer(_together(group), group) for group in groups[:limit] if group]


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
