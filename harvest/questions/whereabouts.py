"""A place as an answer: with the places around it that its sources give."""

import re
from collections.abc import Sequence

from harvest.facts.names import name_key
from harvest.facts.offices import COUNTRIES
from harvest.records import Fact
from harvest.relations.relation import THRESHOLD
from harvest.text.words import word_lists

LONGEST_TOWN = 25  # characters; what has a longer name is a building, which an answer does not lead with
MOST_AROUND = 3
_TIMES = frozenset(word for name in ("month", "weekday", "era") for word in word_lists()[name])
_NAME = r"(?:St\. )?[A-ZÀ-Þ][\w-]*(?:(?: of| upon| on| am| de)? [A-ZÀ-Þ][\w-]*){0,3}"
_AROUND = re.compile(
    r"(?:(?P<now> \(|,? )(?:now|today|present-day|modern-day)(?: in| called| part of)?|,? (?P<near>near)|,? in|,"
    r"|,? on(?= the (?:island|coast)))"
    rf" (?:the )?(?:(?:island|coast|state|county|province|region) of )?(?P<name>{_NAME})"
    r"(?= ?[,;()]|\.(?!\w)|$| (?:in|on|near|to|at|where|after|when)\b| and [a-z])"
)
_WIDER = re.compile(r"\b(?:Europe|Asia|Africa|America|Oceania|Ocean|Sea|Pacific|Atlantic|Caribbean|Middle East)$")
_LIST = re.compile(rf"(?:, {_NAME})+,? (?:and|or) (?:the )?[A-Z]")


def _in_country(place: str) -> bool:
    return not COUNTRIES.keys().isdisjoint(map(name_key, place.split(", ")))


def _completes(fact: Fact, place: Sequence[Fact]) -> bool:
    """Whether a place is the country of another one, by the same document."""
    return (
        fact.object_key in COUNTRIES
        and not _WIDER.search(place[0].object)
        and not any(_in_country(each.object) for each in place)
        and fact.evidence[0]["document"] == place[0].evidence[0]["document"]
    )


def _follows(fact: Fact, place: Sequence[Fact]) -> bool:
    """Whether a sentence gives a place straight after another, as the one that holds it: "at Elston in Sussex"."""
    inner, outer = place[-1].evidence[0], fact.evidence[0]
    between = inner["sentence"][inner["object_end"] : outer["object_start"]]
    return inner["sentence"] == outer["sentence"] and between.strip(" ,") in ("", "in", "in the") and bool(between)


def leading(facts: Sequence[Fact]) -> Fact:
    """The first place, unless another lies in it: one that says so, or any sure town where the first is a country."""
    first = facts[0]
    inner = [fact for fact in facts if fact.object.endswith(", " + first.object)]
    if first.object_key in COUNTRIES:
        towns = (fact for fact in facts if fact.object_key not in COUNTRIES and not _WIDER.search(fact.object))
        inner += (fact for fact in towns if fact.confidence >= THRESHOLD)
    return inner[0] if inner else first


def joined(best: Fact, rivals: Sequence[Fact]) -> list[list[Fact]]:
    """The best place with those that a text puts it in, or in it, from the inmost; then each of the others."""
    place, others = [best], []
    for fact in rivals:
        if _follows(fact, place) or _completes(fact, place):
            place.append(fact)
        elif (
            len(place) == 1
            and len(fact.object) <= LONGEST_TOWN
            and (_follows(best, [fact]) or _completes(best, [fact]))
        ):
            place.insert(0, fact)
        else:
            others.append([fact])
    return [place, *others]


def _around(fact: Fact) -> str:
    """What its sentence goes on to say: "[Edo] (now Tokyo)", "[Elston], near Newark", "[Candia] in Crete"."""
    item, text, last = fact.evidence[0], "", fact.object
    sentence, end = item["sentence"], item["object_end"]
    for _ in range(MOST_AROUND):
        if not (found := _AROUND.match(sentence, end)) or _LIST.match(sentence, end):
            break
        name, is_subject = found["name"], end <= item["subject_start"] < found.end()
        if is_subject or not _TIMES.isdisjoint(name.lower().split()) or (_in_country(last) and not found["now"]):
            break
        text += f" (now {name})" if found["now"] else f", near {name}" if found["near"] else f", {name}"
        last, end = name, found.end() + (found["now"] == " (" and sentence.startswith(")", found.end()))
    return text


def address(place: Sequence[Fact]) -> str:
    text = place[0].object + _around(place[0])
    for fact in place[1:]:
        text += "" if fact.object in text else f", {fact.object}{_around(fact)}"
    return text
