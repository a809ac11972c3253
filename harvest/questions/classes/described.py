"""Who or what a description fits: "the deepest lake in Africa", "a novel by Steinbeck"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, pairwise

from harvest.facts.forms import FUNCTION
from harvest.facts.names import name_key
from harvest.facts.offices import role_key
from harvest.questions.classes.chains import Chain
from harvest.questions.classes.members import FEW_MEMBERS, MANY_MEMBERS, by_member, described_so, hyponyms
from harvest.questions.plans import ROWS_IN_A_PAGE, Plan, in_pages, together
from harvest.questions.ranking import Answer, inferred_answer
from harvest.questions.words import stems
from harvest.records import Evidence, Fact, Triple
from harvest.relations.relation import LEAST_ANSWER
from harvest.store.queries import Triples
from harvest.taxonomy.ranking import weight_of
from harvest.text.words import fold

SLACK = 2  # words of a sentence that may stand among those of a description
MOST_SOURCES, MOST_READ = 3, 50  # of one fact; facts whose sentences are read whatever their description
_SINGLING_OUT = re.compile(r"\b(?:\w{2,}est|most|first|second|third|last|only)\b")
_EVERYWHERE = frozenset(("world", "earth"))
_ONE_OF = re.compile(r"\b(?:(?:one of|among) (?:the )?(?:\S+ )?|\d+(?:st|nd|rd|th)?[ -]|(?:second|third)[ -])$")
_OWNER = re.compile(r"\w+(?=['’]s )")
_BEING = ("be", "become")


def _split(description: str) -> tuple[list[str], list[str]]:
    """The words up to the head, and those after it."""
    owner, genitive, owned = description.replace("’", "'").partition("'s ")
    words = name_key(f"{owned} in {owner}" if genitive else description).split()
    ends = (
        i
        for i, word in enumerate(words)
        if word in FUNCTION or (word.endswith(("ed", "en")) and words[i + 1 : i + 2] in (["by"], ["in"]))
    )
    cut = next(ends, len(words))
    return words[:cut], words[cut:]


def _gist(words: list[str]) -> set[str]:
    """Stems, with one for all the names of a country and one for the world."""
    text = f" {' '.join(words)} "
    for name in (*map(" ".join, pairwise(words)), *words):
        text = text.replace(f" {name} ", f" {role_key('', name).removeprefix(' of ').replace(' ', '')} ")
    return {"world" if word in _EVERYWHERE else word for word in stems(text.split())}


def _says(item: Evidence, slot: str, wanted: set[str]) -> bool:
    """Whether a sentence gives the whole description in one stretch, and does not narrow it further."""
    sentence, start, end = item["sentence"], item[f"{slot}_start"], item[f"{slot}_end"]
    if _ONE_OF.search(sentence[:start]):
        return False
    owners = _OWNER.findall(sentence[max(start - 20, 0) : start + 1])[-1:]
    own = name_key(" ".join(["x", *owners, re.sub(r"['’]s\b", "", sentence[start:end])])).split()[1:]
    if own[:1] in (["its"], ["his"], ["her"]):
        own += name_key(item["title"] or "?").split()[-1:]
    after = name_key("x " + re.split(r"[,;(.]| (?:is|was|and) ", sentence[end:])[0]).split()[1:]
    said = _gist([*own, *after])
    return _gist(own) <= wanted <= said and len(said - wanted) <= SLACK


def _bearers(described: list[str], rest: list[str]) -> Plan[list[Answer]]:
    """From `is_a` facts, and from triples that say "X is the deepest lake" or "the deepest lake is X"."""
    phrase, wanted = " ".join(described), _gist(described + (rest or ["world"]))
    keys = [phrase, f"{phrase} of {' '.join(word for word in rest if word not in FUNCTION)}"]

    def stated(name: str, entity: str | None, slot: str, row: Fact | Triple) -> Iterator[Answer]:
        items = row.evidence[:MOST_SOURCES] if entity or not name.islower() else ()
        if item := next((item for item in items if _says(item, slot, wanted)), None):
            yield inferred_answer(name, row.confidence, [item], entity=entity, fact=row.id)

    def of_fact(fact: Fact) -> Iterable[Answer]:
        """Sentences are slow to read, so a description that goes on to speak of something else is passed over."""
        added = _gist(name_key(fact.phrase).split()) - _gist(described)
        return () if added and wanted.isdisjoint(added) else stated(fact.subject, fact.entity, "object", fact)

    found = yield from together(
        [
            in_pages(described_so(phrase, FEW_MEMBERS), of_fact),
            in_pages(Triples(subject_keys=keys, verbs=_BEING), lambda row: stated(row.object, None, "subject", row)),
            in_pages(Triples(object_keys=keys, verbs=_BEING), lambda row: stated(row.subject, None, "object", row)),
        ]
    )
    return [answer for answers in found for answer in answers]


def is_singling_out(description: str) -> bool:
    """Whether only one thing should have the description."""
    return bool(_SINGLING_OUT.search(description) and _SINGLING_OUT.search(" ".join(_split(description)[0][:-1])))


def singled_out(description: str) -> Plan[list[Answer]]:
    """The bearers of such a description, the best attested first. Rivals count against each other."""
    groups, weights = defaultdict[str, list[Answer]](list), defaultdict[str, float](float)
    for found in sorted((yield from _bearers(*_split(description))), key=lambda found: -found["confidence"]):
        groups[name_key(found["text"])].append(found)
        weights[name_key(found["text"])] += weight_of(found["confidence"], 1)
    answers: list[Answer] = []
    for key in sorted(groups, key=lambda key: -weights[key]):
        group = groups[key][:MOST_SOURCES]
        confidence = round(group[0]["confidence"] * (weights[key] / sum(weights.values())) ** 0.5, 3)
        answers.append(group[0] | {"confidence": confidence, "evidence": [found["evidence"][0] for found in group]})
    return [found for found in answers if found["confidence"] >= LEAST_ANSWER]


def some_members(description: str, enough: int) -> Plan[list[Chain]]:
    """A class's members. What follows the class in the description must follow it in the member's sentence."""
    described, rest = _split(description)
    if not rest:
        return (yield from hyponyms(description, most=ROWS_IN_A_PAGE))[0]
    wanted, unread = stems(described + rest), count(MOST_READ, -1)
    rarest = max(stems(rest), key=len, default="")[:-1]

    def fitting(fact: Fact) -> Iterator[Fact]:
        """Past the most telling members, the description itself must promise a fit."""
        for item in fact.evidence[:MOST_SOURCES] if next(unread) > 0 or rarest in fold(fact.phrase) else ():
            said = item["sentence"][item["object_start"] :]
            if rarest in fold(said) and wanted <= stems([said]):
                yield fact._replace(evidence=[item])

    facts = (yield from in_pages(described_so(described[-1], MANY_MEMBERS), fitting, enough)) if described else []
    return sorted(by_member(facts, description), key=lambda chain: -chain.rank)
