"""Who or what a description with an owner fits: "the mayor of Paris", "France's president", "the god of the sea"."""

import re

from harvest.facts.names import name_key
from harvest.facts.offices import COUNTRIES, role_key
from harvest.questions.backward import MOST_FACTS, attestation, by_subject, subject_answer
from harvest.questions.findings import UNSURE, Asked, Finding
from harvest.questions.interpretation import Reading, as_typed
from harvest.questions.plans import Plan
from harvest.records import Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.queries import Facts

FORMER, OF_THE_PAST = frozenset(("former", "ex", "late", "previous", "then")), 0.3
LEADING_SHARE = 0.25  # of all attestation, that a holder needs to be the answer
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


def split_owner(description: str) -> tuple[str, str] | None:
    """ "the mayor of paris" and "paris's mayor" -> ("mayor", "paris")."""
    title, of, owner = description.removeprefix("the name of ").partition(" of ")
    if not of:
        owner, _, title = title.rpartition("'s ")
    return (title.removeprefix("the "), owner) if owner and name_key(title) else None


def _words(text: str) -> set[str]:
    return {_ORDINALS.get(word, word) for word in name_key(text).split()}


def _period(fact: Fact) -> str | None:
    """The years that follow the office in a source, or else the date of that source."""
    stated = (
        found[0].strip("()")
        for item in fact.evidence
        if (found := _YEARS.search(item["sentence"], item["object_end"], item["object_end"] + 60))
    )
    return next(stated, None) or next((f"as of {item['date'][:10]}" for item in fact.evidence if item["date"]), None)


def _ranked(asked: Asked, reading: Reading, groups: list[tuple[float, list[Fact]]]) -> Finding:
    whole, answers = sum(total for total, _ in groups), []
    least = LEAST_ANSWER if groups[0][0] >= LEADING_SHARE * whole else 0
    for total, facts in groups[: asked.limit]:
        confidence = round(least + (facts[0].confidence - least) * total / whole, 3)
        answers.append(subject_answer(facts) | {"period": _period(facts[0]), "confidence": confidence})
    if least:
        return Finding(reading, answers)
    reason = f"The sources describe {len(groups)} holders so, and none stands out."
    return Finding(reading, (), UNSURE, reason, more={"unsure": answers})


def holders(asked: Asked, reading: Reading) -> Plan[Finding | None]:
    """All who are described so, the best attested first. Rivals make each less surely the one meant."""
    first, _, rest = reading.name.removeprefix("the ").partition(" ")
    title, owner = split_owner(reading.name) or (rest, first)  # "the French president"
    if not (key := name_key(title)):
        return None
    head, wanted = key.split()[-1], _words(title) - _IDLE
    # Only a name makes an office, which has a key of its own. Other owners must be spelt as in the description.
    spelt = sorted({f"{noun} of {the}{name_key(owner)}" for noun in (head, key) for the in ("", "the ")})
    offices, others = yield [
        Facts(roles=[role_key(head, owner)], relations=[IS_A], least_confidence=LEAST_ANSWER, limit=MOST_FACTS),
        Facts(object_keys=spelt, relations=[IS_A], limit=MOST_FACTS),
    ]
    is_noun = as_typed(owner, asked.question).islower() or owner.startswith("the ")
    others = [fact for fact in others if is_noun and fact.role != role_key(head, owner)]
    # "In Greek myth, he is the god of the sea" makes him the Greek one.
    scored, peoples = [], wanted & COUNTRIES.keys()
    for fact in (*offices, *others):
        words = _words(fact.object)
        is_said = wanted <= words or (wanted - words <= peoples and wanted <= _words(fact.evidence[0]["sentence"]))
        if is_said and LESSER.isdisjoint(words - wanted):
            scored.append((attestation(fact) * (1 if FORMER.isdisjoint(words - wanted) else OF_THE_PAST), fact))
    return _ranked(asked, reading._replace(backward=True), by_subject(scored)) if scored else None
