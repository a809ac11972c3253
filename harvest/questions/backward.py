"""Questions that give the object and ask for the subject: "What did Edison invent?", "Who is the mayor of Paris?"."""

import re
from collections.abc import Iterable
from functools import partial

import orjson

from harvest.facts.names import name_key, singulars
from harvest.facts.records import Fact
from harvest.facts.roles import role_key
from harvest.questions.entities import find_bearers
from harvest.questions.interpretation import Reading
from harvest.questions.ranking import Answer, answer
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.protocol import FactQuery, Store

MOST_FACTS = 300
_query = partial(FactQuery, least_confidence=LEAST_ANSWER, limit=MOST_FACTS)
FORMER = frozenset(("former", "ex", "late", "previous", "then"))
# Words that make another office of one: a vice president is not a president.
LESSER = frozenset(
    ("vice", "deputy", "assistant", "associate", "acting", "shadow", "honorary", "future", "elect", "lieutenant")
)
_IDLE = frozenset(("current", "present", "the", "new"))
_ORDINALS = dict(
    zip(
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"],
        ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th"],
        strict=True,
    )
)
_YEARS = re.compile(
    r"\b(?:from|since|between|until|in) (?:\w+ ){0,2}?(?:\d+, )?\d{4}"
    r"(?: (?:to|and|until) (?:\w+ ){0,2}?(?:\d+, )?\d{4})?|\(\d{4}\W+\d{2,4}\)"
)


def _by_subject(facts: Iterable[tuple[float, Fact]], limit: int) -> list[list[Fact]]:
    groups: dict[str, list[Fact]] = {}
    totals: dict[str, float] = {}
    for score, fact in sorted(facts, key=lambda item: -item[0]):
        groups.setdefault(fact.entity, []).append(fact)
        totals[fact.entity] = totals.get(fact.entity, 0) + score
    return [groups[entity][:3] for entity in sorted(groups, key=lambda entity: -totals[entity])[:limit]]


def subjects_of(store: Store, reading: Reading, limit: int) -> list[Answer]:
    key = name_key(reading.name)
    if reading.relation == IS_A:
        *modifiers, head = key.split() or [""]
        heads = [head, *singulars(head)]
        facts = store.facts(_query(relations=[IS_A], heads=heads, words=modifiers))
    else:
        names = [name for bearer in find_bearers(store, reading.name)[:1] for name in bearer.entity.names]
        facts = store.facts(_query(relations=[reading.relation], object_keys=sorted({key, *names})))
    return [
        answer(group[0].subject, group)
        for group in _by_subject(((f.confidence * f.support**0.5, f) for f in facts), limit)
    ]


def _words(text: str) -> set[str]:
    return {_ORDINALS.get(word, word) for word in name_key(text).split()}


def _period(fact: Fact) -> str | None:
    """The years that follow the office in a source, or else the date of that source."""
    evidence = orjson.loads(fact.evidence)
    stated = (
        found[0].strip("()")
        for e in evidence
        if (found := _YEARS.search(e["sentence"], e["object_end"], e["object_end"] + 60))
    )
    return next(stated, None) or next((f"as of {e['date'][:10]}" for e in evidence if e["date"]), None)


def office_holders(store: Store, office: str, limit: int) -> list[Answer]:
    """Everyone described as "president of France" or "France's president", the best attested first."""
    title, of, owner = office.partition(" of ")
    if not of:
        owner, of, title = office.partition("'s ")
    if not of and len(words := office.removeprefix("the ").split()) > 1:
        owner, title = words[0], " ".join(words[1:])
    if not owner or not (key := name_key(title)):
        return []
    wanted, scored = _words(title) - _IDLE, []
    for fact in store.facts(_query(relations=[IS_A], roles=[role_key(key.split()[-1], owner)])):
        words_found = _words(fact.object)
        if wanted <= words_found and not (words_found - wanted) & LESSER:
            scored.append((fact.confidence * fact.support**0.5 * (0.3 if (words_found - wanted) & FORMER else 1), fact))
    return [answer(group[0].subject, group) | {"period": _period(group[0])} for group in _by_subject(scored, limit)]
