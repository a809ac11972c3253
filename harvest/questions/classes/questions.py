"""The questions that are about classes: "Is a tomato a fruit?", "Name some composers", "Which city is X in?"."""

import re
from collections.abc import Iterator

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.questions.classes.described import is_singling_out, singled_out, some_members
from harvest.questions.classes.hierarchy import MAIN_CLASSES, chain_to, hypernyms
from harvest.questions.declarations import Declarations
from harvest.questions.entities import chosen
from harvest.questions.findings import NO_FACT, Asked, Finding
from harvest.questions.interpretation import Reading
from harvest.questions.plans import Plan, together
from harvest.questions.ranking import Answer, answer
from harvest.questions.triples.gaps import words_of
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.queries import Facts

MOST_STEPS, MOST_PLACES = 3, 4  # from a place outwards; tried at each step
_IS_IT = re.compile(r"(?:is|was) (.+) an? (?:(?:kind|type|sort) of )?(.+)|(?:are|were) (.+) (\S+)", re.IGNORECASE)
_SOME = re.compile(
    r"(?:(?:name|list|give me) (?:some|an?|a few|several)|(?:who|what) are some) "
    r"(?:(?:kinds?|types?|examples?) of )?(.+)",
    re.IGNORECASE,
)
_THE_ONE = re.compile(r"(?:what|who|which) (?:is|was) (?:the name of )?(the .+|.+['’]s .+)", re.IGNORECASE)
_WHICH_PLACE = re.compile(r"\b(?:what|which) (city|town|county|state|province|country|continent)\b", re.IGNORECASE)


def _members(asked: Asked, description: str) -> Plan[Finding | None]:
    chains, reading = (yield from some_members(description, asked.limit)), Reading(IS_A, description, True)
    if chains:
        return Finding(reading, [chain.answer() for chain in chains[: asked.limit]])
    return Finding(reading, (), NO_FACT, f'No member of "{description}" is known.')


def _membership(asked: Asked, term: str, name: str) -> Plan[Finding | None]:
    bare, reading = re.sub(r"^an? ", "", term), Reading(IS_A, term)
    bearers = yield from chosen(bare, asked.entity, False if bare.islower() else None)
    if chain := (yield from chain_to(bare, name, entity=asked.entity)):
        return Finding(reading, [chain.answer("Yes: {path}")], bearers=bearers)
    known = ", ".join(chain.path[-1] for chain in (yield from hypernyms(bare, entity=asked.entity))[:3])
    reason = f'No source says that "{term}" is of the class "{name}".' + (known and f" Its classes: {known}.")
    return Finding(reading, (), NO_FACT, reason, bearers)


def _the_one(asked: Asked, description: str) -> Plan[Finding | None]:
    answers = yield from singled_out(description)
    return Finding(Reading(IS_A, description, True), answers[: asked.limit]) if answers else None


def class_plans(asked: Asked) -> Iterator[Plan[Finding | None]]:
    text = " ".join(words_of(asked.question))
    if found := _SOME.fullmatch(text):
        yield _members(asked, found[1])
    elif found := _IS_IT.fullmatch(text):
        yield _membership(asked, *filter(None, found.groups()))
    elif (found := _THE_ONE.fullmatch(text)) and is_singling_out(found[1]) and not asked.entity:
        yield _the_one(asked, found[1])


def _is_of_class(place: Answer, name: str) -> Plan[bool]:
    if name_key(place["text"]).rpartition(" ")[2] in singular_keys(name):
        return True
    return (yield from chain_to(place["text"], name, MAIN_CLASSES, place["entity"])) is not None


def _around(declared: Declarations, place: Answer) -> Plan[list[Answer]]:
    bearers = yield from chosen(place["text"], place["entity"], False)
    ids = bearers[0].ids if bearers else ()
    least = min(LEAST_ANSWER / place["confidence"], 1)
    [facts] = yield [Facts(entities=ids, relations=declared.having("contains"), least_confidence=least, limit=2)]
    return [
        answer(fact.object, [fact], fact.object_entity)
        | {"confidence": round(fact.confidence * place["confidence"], 3), "qualifiers": []}
        | {"evidence": place["evidence"][:1] + fact.evidence[:1]}
        for fact in facts
    ]


def nearest_of_class(declared: Declarations, asked: Asked, found: Finding) -> Plan[Finding]:
    """Of the places that something lies in, and those that they lie in, the nearest of the class that is asked for."""
    if not (wanted := _WHICH_PLACE.search(asked.question)):
        return found
    name, places = wanted[1].lower(), found.answers
    for _ in range(MOST_STEPS):
        parts = [
            place | {"text": part, "entity": None if number else place["entity"]}
            for place in places
            for number, part in enumerate(place["text"].split(", "))
        ][:MOST_PLACES]
        fitting = yield from together(_is_of_class(part, name) for part in parts)
        if any(fitting):
            return Finding(found.reading, [parts[fitting.index(True)]], bearers=found.bearers)
        places = [
            place for outer in (yield from together(_around(declared, part) for part in parts)) for place in outer
        ]
    reason = f"No {name} is known that {found.bearers[0].entity.name} lies in."
    return Finding(found.reading, (), NO_FACT, reason, found.bearers)
