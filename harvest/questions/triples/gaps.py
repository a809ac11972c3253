"""Read a question as a clause with a gap in it. With no tagger at hand, every word that could be the verb is tried."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harvest.facts.forms import FUNCTION, IDLE, PREPOSITIONS, verb_bases

SUBJECT, OBJECT, WHEN, WHERE, AMOUNT = "subject", "object", "when", "where", "amount"
ANY_VERB = ""  # an event is dated by whatever happened in it
LONGEST_CLASS, MOST_READINGS = 3, 8
_LINKS = "|".join(PREPOSITIONS)
_OPENING = re.compile(
    rf"(?:(?P<link>{_LINKS}) )?(?:(?P<when>when|(?:what|which) (?:year|date|day))|(?P<where>where)|(?P<who>whom?)"
    r"|how (?:many|much)|how (?P<measure>\w+)|(?P<what>what|which))(?: (?:kind|type|sort) of)? (?P<rest>.+)",
    re.IGNORECASE,
)
_REWORDINGS = (
    (r"^name (the .+|.+['’]s .+)", r"what is \1"),
    (r"^(?:who|what) (?:is|was) (?:the name of )?the (\w+) (?:who|that|which) (?=\w)", r"which \1 "),
    (
        r"^(?:what (?:is|was) the name of|(?:who|what) (?:is|was)(?= one of)|name) (?:an?|one of(?: the)?) ",
        "name some ",
    ),
    (rf"^(?!wh|how)(.+?) (is|was|are|were) (.*?\b(?:{_LINKS})) (what|which)\b(.*)", r"\4\5 \2 \1 \3"),
)
_DO, _BE = frozenset(("do", "does", "did", "can", "has", "have", "had")), frozenset(("is", "was", "are", "were"))
_IDLE = frozenset(("first", "originally", "officially", "mainly", "usually", "mostly", "actually", "get", "been"))


@dataclass(frozen=True)
class Gap:
    """`term` is the side of the clause that the question gives. What fills the gap must be of the class `wanted`, the
    verb must have these `links` after it, and the sentence must also hold the words of `rest`."""

    slot: str
    term: str
    verb: str
    passive: bool = False
    wanted: str = ""
    links: tuple[str, ...] = ()
    rest: tuple[str, ...] = ()

    @property
    def relation(self) -> str:
        """As a reply names it."""
        return self.verb or "happen"


def words_of(question: str) -> list[str]:
    text = re.sub(r"(?i)^(who|what|where|when)['’]s\b", r"\1 is", question.strip(" ?!."))
    text = " ".join(re.sub(r'[?"“”,]|``|\'\'', " ", text).split())
    for wording, plain in _REWORDINGS:
        text = re.sub(wording, plain, text, flags=re.IGNORECASE)
    return text.split()


def _could_be_verb(word: str, inflected: bool) -> bool:
    is_open = word.islower() and (word not in FUNCTION or word in ("has", "have", "had"))
    return is_open and word not in _IDLE and (not inflected or len(verb_bases(word)) > 1 or word.endswith("t"))


def _terms(words: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A phrase, whole and then cut before each preposition, less any nouns that introduce a name: "the film Jaws"."""
    cuts = [len(words), *(i for i in range(len(words) - 1, 0, -1) if words[i] in (*PREPOSITIONS, "and", "that"))]
    for cut in cuts:
        term, rest = words[:cut], tuple(words[cut:])
        if term:
            yield " ".join(term), rest
        name = next((i for i, word in enumerate(term) if not word.islower()), 0)
        if name and term[0] == "the" and name > 1 and not (FUNCTION | IDLE).intersection(term[1:name]):
            yield " ".join(term[name:]), rest


def _links(words: list[str]) -> tuple[tuple[str, ...], list[str]]:
    count = next((i for i, word in enumerate(words) if word not in PREPOSITIONS), len(words))
    return tuple(words[:count]), words[count:]


def _subject_gaps(words: list[str], wanted: str) -> Iterator[Gap]:
    """Who | wrote Hamlet; what | river flows through Cairo; what | is made from milk"""
    for at, verb in enumerate(words[: 2 if wanted else LONGEST_CLASS + 2]):
        passive = at > 0 and words[at - 1] in _BE
        before = [word for word in words[: at - passive] if word not in _IDLE and word not in _DO]
        if _could_be_verb(verb, at == 0 or passive) and not (wanted and before) and not FUNCTION.intersection(before):
            links, after = _links(words[at + 1 :])
            for term, rest in _terms(after):
                rest += ("first",) * ("first" in words[:at])
                if passive and links == ("by",):
                    yield Gap(OBJECT, term, verb, False, wanted or " ".join(before), (), rest)
                else:
                    yield Gap(SUBJECT, term, verb, passive, wanted or " ".join(before), links, rest)


def _inverted_gaps(slot: str, words: list[str], wanted: str, link: tuple[str, ...]) -> Iterator[Gap]:
    """What | do otters eat; when | was the bridge built; which | college did Ann Lee attend"""
    at = next((i for i, word in enumerate(words[: LONGEST_CLASS + 1]) if word in _DO | _BE), None)
    if at is None or (at and slot in (WHEN, WHERE)):
        return
    passive, wanted, clause = words[at] in _BE, wanted or " ".join(words[:at]), words[at + 1 :]
    for place in range(len(clause) - 1, 0, -1):
        if _could_be_verb(clause[place], passive) and clause[place - 1] not in FUNCTION:
            after, links = clause[place + 1 :], link
            if slot in (OBJECT, WHERE) and after and after[-1] in PREPOSITIONS:
                after, links = after[:-1], (after[-1],)
            given = clause[: place - (clause[place - 1] in _IDLE)]
            for term, rest in _terms(given):
                if passive and links == ("by",):
                    yield Gap(SUBJECT, term, clause[place], False, wanted, (), (*rest, *after))
                else:
                    yield Gap(slot, term, clause[place], passive, wanted, links, (*rest, *after))


def _attribute_gaps(words: list[str], wanted: str) -> Iterator[Gap]:
    """What | is the population of Malta; what | is Malta's population"""
    phrase = re.sub(r"^(?:the )?name of (?=.+(?: of |'s ))", "", " ".join(words[1:]))
    if words[0] in _BE and (" of " in phrase or "'s " in phrase):
        yield Gap(OBJECT, phrase, "be", wanted=wanted)
        noun, _, owner = phrase.removeprefix("the ").partition(" of ")
        if not owner:
            owner, _, noun = phrase.partition("'s ")
        yield Gap(AMOUNT, owner, "have", wanted=noun, links=("of",))


def _gaps(question: str) -> Iterator[Gap]:
    if not (found := _OPENING.fullmatch(" ".join(words_of(question)))):
        return
    words, link = found["rest"].split(), (found["link"].lower(),) if found["link"] else ()
    if found["when"] or found["where"]:
        yield from _inverted_gaps(WHEN if found["when"] else WHERE, words, "", ())
        if found["when"] and words[0] in ("was", "were") and not words[-1].endswith("ed"):
            yield from (Gap(WHEN, term, ANY_VERB, rest=rest) for term, rest in _terms(words[1:]))
    elif found["measure"]:
        if words[0] in _BE and len(words) > 1:
            yield Gap(AMOUNT, " ".join(words[1:]), "be", wanted=found["measure"].lower())
    elif found["who"] or found["what"]:
        wanted = "who" if found["who"] else ""
        yield from _inverted_gaps(OBJECT, words, wanted, link)
        if not link:
            yield from _subject_gaps(words, wanted)
            yield from _attribute_gaps(words, wanted)
    else:
        yield from _inverted_gaps(AMOUNT, words, "", ())


def read_gaps(question: str) -> list[Gap]:
    """The likeliest readings first."""
    return list(dict.fromkeys(_gaps(question)))[:MOST_READINGS]
