"""Ways on from a question that has no answer: names spelt nearly so, and what can be asked."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from harvest.facts.names import name_key
from harvest.questions.declarations import Declarations, is_of_people
from harvest.questions.entities import PERSON, bearers_of, full_name, public
from harvest.questions.findings import NOT_UNDERSTOOD, UNKNOWN_RELATION, Asked, Finding
from harvest.questions.interpretation import Reading, as_typed, span_of
from harvest.questions.plans import Plan
from harvest.records import Entity
from harvest.relations.relation import IS_A
from harvest.store.queries import Entities, Facts

MOST_NEAR, LONGEST_NAME, SHORTEST_SLIP = 5, 6, 5  # names; words; letters
_ASKING = re.compile(r"(?:wh(?:at|ich|o|ere|en|y)|how) ")
_CAPITALS = re.compile(r" [a-z]+ ([A-Z][\w.&-]*(?: (?:of |the |de |van |von )?[A-Z][\w.&-]*)*)")


def _slips(word: str) -> list[str]:
    """What a name of one word may have been before two letters were swapped, or one of its first went wrong."""
    if " " in word or len(word) < SHORTEST_SLIP:
        return []
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    changed = (word[:at] + new + word[at + cut :] for at in (0, 1) for cut in (0, 1) for new in ("", *ascii_lowercase))
    return sorted({*swapped, *changed} - {word})


def near_entities(name: str) -> Plan[list[Entity]]:
    """Those whose names are spelt nearly so. For a qualifier that no one has, they are the bearers of the bare name."""
    bare, bracket, _ = name.partition(" (")
    if not (key := name_key(bare)) or key.count(" ") >= LONGEST_NAME or _ASKING.match(key):
        return []
    if bracket:
        return list((yield [Entities(keys=[key], limit=MOST_NEAR)])[0])
    near, slipped = yield [Entities(near=key, limit=MOST_NEAR), Entities(names=_slips(key), limit=2)]
    return list({entity.id: entity for entity in (*slipped, *near)}.values())[:MOST_NEAR]


def offer(near: Sequence[Entity], name: str, question: str) -> dict[str, Any]:
    """The fields of a reply that offer near names, each with the question as it would be put."""
    start, end = span_of(name, question) or (0, len(question))
    return {
        "suggestions": list(map(full_name, near)),
        "near": [public(each) | {"question": question[:start] + full_name(each) + question[end:]} for each in near],
    }


def general_questions(declared: Declarations) -> list[str]:
    return list(filter(None, (declared.question(relation, "X") for relation in declared.relations)))


def what_is_known(declared: Declarations, asked: Asked, name: str, wanted: str | None) -> Plan[Finding | None]:
    """For a question about a known name that asks for something else, `wanted`, than any relation gives."""
    if not (bearers := (yield from bearers_of(name, None, asked.question))):
        return None
    entity, is_person = bearers[0].entity, bearers[0].entity.kind == PERSON
    fitting = [
        name for name, each in declared.relations.items() if is_of_people(each.subject_kinds) in (None, is_person)
    ]
    rows = yield [Facts(entities=bearers[0].ids, relations=[each], limit=1) for each in fitting]
    questions = (declared.question(facts[0].relation, full_name(entity), entity.kind) for facts in rows if facts)
    more: dict[str, Any] = {"can_ask": list(filter(None, questions))}
    if wanted is None:
        return Finding(Reading(IS_A, name), (), NOT_UNDERSTOOD, None, bearers, more=more)
    wanted = as_typed(wanted, asked.question)
    reason = f'No relation gives the "{wanted}" of {full_name(entity)}. `harvest teach` adds one from examples.'
    return Finding(Reading(wanted, name), (), UNKNOWN_RELATION, reason, bearers, more=more | {"wanted": wanted})


def name_in(question: str) -> str | None:
    """The last run of capitalised words."""
    return next(reversed(_CAPITALS.findall(question)), None)
