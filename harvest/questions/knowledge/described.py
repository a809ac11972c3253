"""Who or what a description fits: "the deepest lake in Africa", "a novel by Steinbeck", "which city"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import orjson

from harvest.facts.names import name_key
from harvest.facts.records import Fact
from harvest.facts.roles import role_key
from harvest.questions.entities import find_bearers
from harvest.questions.knowledge.filling import MAIN_CLASSES, stems
from harvest.questions.knowledge.hierarchy import Chain, Item, by_member, chain_to, hyponyms, members
from harvest.questions.knowledge.query import query
from harvest.questions.knowledge.search import look_up
from harvest.questions.ranking import Answer, answer
from harvest.relations.relation import LEAST_ANSWER, LOCATION
from harvest.store.protocol import Store
from harvest.taxonomy.english import FUNCTION, singular_keys
from harvest.taxonomy.ranking import weight_of
from harvest.taxonomy.rows import MARK, VERB

SLACK = 2  # words of a sentence that may stand among those of a description
MOST_STEPS, MOST_PLACES = 3, 4  # from a place outwards; tried at each step
_SINGLING_OUT = re.compile(r"\b(?:\w{2,}est|most|first|second|third|last|only)\b")
_EVERYWHERE = frozenset(("world", "earth"))
_ONE_OF = re.compile(r"\b(?:(?:one of|among) (?:the )?(?:\S+ )?|\d+(?:st|nd|rd|th)?[ -]|(?:second|third)[ -])$")
_OWNER = re.compile(r"\w+(?=['’]s )")
_RANKING = {VERB + "be": 1.0, VERB + "become": 1.0}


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


def _says(item: Item, slot: str, described: list[str], rest: list[str]) -> bool:
    """Whether a sentence gives the whole description in one stretch, and does not narrow it further."""
    sentence, start, end = item["sentence"], item[f"{slot}_start"], item[f"{slot}_end"]
    if _ONE_OF.search(sentence[:start]):
        return False
    owners = _OWNER.findall(sentence[max(start - 20, 0) : start + 1])[-1:]
    own = name_key(" ".join(["x", *owners, re.sub(r"['’]s\b", "", sentence[start:end])])).split()[1:]
    if own[:1] in (["its"], ["his"], ["her"]):
        own += name_key(item["title"] or "?").split()[-1:]
    after = name_key("x " + re.split(r"[,;(.]| (?:is|was|and) ", sentence[end:])[0]).split()[1:]
    wanted = _gist(described + (rest or ["world"]))
    said = _gist([*own, *after])
    return _gist(own) <= wanted <= said and len(said - wanted) <= SLACK


def _bearers(store: Store, described: list[str], rest: list[str]) -> Iterator[tuple[str, Fact]]:
    """From `is_a` facts, and from triples that say "X is the deepest lake" or "the deepest lake is X"."""
    phrase = " ".join(described)
    for fact in members(store, phrase):
        if any(_says(item, "object", described, rest) for item in orjson.loads(fact.evidence)):
            yield fact.subject, fact
    owner = " ".join(word for word in rest if word not in FUNCTION)
    keys = dict.fromkeys((MARK + phrase, f"{MARK}{phrase} of {owner}"), 1.0)
    for slot in ("subject", "object"):
        for triple in look_up(store, slot, keys, _RANKING):
            name = triple.row.object if slot == "subject" else triple.row.subject
            if not name.islower() and _says(triple.evidence, slot, described, rest):
                yield name, triple.row


def singled_out(store: Store, description: str) -> list[Answer]:
    """The bearers of a description that only one thing should have, the best attested first."""
    described, rest = _split(description)
    if len(described) < 2 or not _SINGLING_OUT.search(" ".join(described[:-1])):
        return []
    groups, weights = defaultdict(list), defaultdict[str, float](float)
    for name, fact in _bearers(store, described, rest):
        groups[name_key(name)].append((name, fact))
        weights[name_key(name)] += weight_of(fact.confidence, 1)
    answers = []
    for key in sorted(groups, key=lambda key: -weights[key]):
        names, facts = zip(*sorted(groups[key], key=lambda found: -found[1].confidence)[:3], strict=True)
        answers.append(answer(names[0], facts, (weights[key] / sum(weights.values())) ** 0.5))
    return [found for found in answers if found["confidence"] >= LEAST_ANSWER]


def some_members(store: Store, description: str) -> list[Chain]:
    """A class's members. What the class itself lacks of the description must follow it in the member's sentence."""
    described, rest = _split(description)
    if not described or (not rest and (chains := hyponyms(store, description))):
        return chains if described else []
    wanted, fitting = stems(described + rest), []
    for fact in members(store, described[-1], wide=True):
        for item in orjson.loads(fact.evidence):
            if wanted <= stems([item["sentence"][item["object_start"] :]]):
                fitting.append(fact._replace(evidence=orjson.dumps([item]).decode()))
    return sorted(by_member(fitting, description), key=lambda chain: -chain.rank)


def enclosing(store: Store, places: list[Answer], name: str) -> Answer | None:
    """Of the places that something lies in, and those that they lie in, the nearest that is of a class."""
    heads = singular_keys(name)
    for _ in range(MOST_STEPS):
        parts = [found | {"text": part} for found in places for part in found["text"].split(", ")][:MOST_PLACES]
        for part in parts:
            if name_key(part["text"]).rpartition(" ")[2] in heads or chain_to(
                store, part["text"], name, among=MAIN_CLASSES
            ):
                return part
        places = [
            answer(fact.object, [fact], part["confidence"])
            | {"evidence": part["evidence"][:1] + orjson.loads(fact.evidence)[:1]}
            for part in parts
            for bearer in find_bearers(store, part["text"])[:1]
            for fact in store.facts(query(entities=bearer.ids, relations=[LOCATION], limit=2))
            if fact.confidence * part["confidence"] >= LEAST_ANSWER
        ]
    return None
