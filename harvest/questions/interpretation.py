"""Which relation a question asks for, and about whom.

A wording is a question with <NAME> or <ANSWER> in it. `(a|b|)` offers alternatives, `*` any words, and PLACE any noun
for a place. Tense, "the", punctuation and letter case are ignored.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from harvest.relations.relation import IS_A, Relation
from harvest.text.words import fold

_ALIKE = {"is": "is|was|are|were|'s", "does": "does|did|do", "who": "who|whom", "what": "what|which"}
_ALIKE |= {word: forms for forms in list(_ALIKE.values()) for word in forms.split("|") if word != "'s"}
_ALIKE["PLACE"] = "place|city|town|country|state|county|region|location|area|village|province|continent|island|nation"
_PIECE = re.compile(r"<[A-Z]+>|[()|*]|'s|s'|[\w-]+")
_GROUP = re.compile(r"\(([^()]*)\)")
_COMMON = frozenset(("what", "who", "where", "when", "is", "does"))
_ASKING = "(?:what|which|who|when|where|is|was|'s|name|tell|give|me|list)"  # these belong to an opening `*`
_GENERAL = ("(what|who) is {} of <NAME>", "(what|who) is <NAME>'s {}")
_CLASSED = re.compile(r'\bthe (?:([a-z]+),? ["“]?([A-Z][^"”?,]*?)["”?,]*(?: [a-z]+\W*)?$|((?:[A-Z]\S* )+)([a-z]+))')
_RUN_TOGETHER = re.compile(r"^(who|what|where|when)s\b")
_GENITIVE, _MARKS = re.compile(r"'s\b|(?<=s)'(?= )"), re.compile(r'[?",:]')
_POLITE = re.compile(r"^(?:please |(?:can|could) you tell me |do you know )+| please$")


@dataclass(frozen=True)
class Reading:
    """`name` is the subject, or the object if the question runs `backward`."""

    relation: str
    name: str
    backward: bool = False


def _plain(question: str) -> str:
    """Folded words, each with a space after it."""
    text = _RUN_TOGETHER.sub(lambda found: f"{found[1]}'s", fold(question).strip(" ?!."))
    text = _GENITIVE.sub(" 's ", _MARKS.sub(" ", text))
    return _POLITE.sub("", " ".join(text.split())) + " "


def _forms(word: str, inflect: bool) -> list[str]:
    if alike := _ALIKE.get(word) or _ALIKE.get(word.lower()):
        return alike.split("|")
    word = fold(word)
    if inflect and len(word) > 3:
        stem = re.sub(r"(?<=...)(ed|es|e|(?<!s)s|ing)$", "", word)
        return [stem + ending for ending in ("", "e", "s", "es", "ed", "ing")]
    return [word]


def _cues(wording: str, inflect: bool) -> list[str]:
    """Words, as rare as can be had, of which every question that fits the wording has one. Failing that, ""."""
    outside = _GROUP.sub(" ", wording)
    choices = [[word] for word in _PIECE.findall(outside)] + [group.split("|") for group in _GROUP.findall(wording)]
    best = [""]
    for alternatives in () if set(outside) & set("(|)") else choices:
        words = [[w for w in _PIECE.findall(text) if w[0] not in "<*" and w.lower() != "the"] for text in alternatives]
        if all(words):
            forms = [form for some in words for form in _forms(max(some, key=len), inflect)]
            best = max(best, forms, key=lambda cues: (cues != [""], _COMMON.isdisjoint(cues), min(map(len, cues))))
    return best


def _expression(wording: str, group: str, inflect: bool) -> str:
    parts = []
    for piece in _PIECE.findall(wording):
        if piece.startswith("<"):
            parts.append(f"(?P<{group}>(?!{_ASKING} ).+?) " if "*" in wording[:2] else f"(?P<{group}>.+?) ")
        elif piece in "(|)*":
            parts.append({"(": "(?:", "*": r"(?:\S+ ){0,6}?"}.get(piece, piece))
        elif piece.lower() != "the":
            parts.append(f"(?:the )?(?:{'|'.join(map(re.escape, _forms(piece, inflect)))}) ")
    return "".join(parts)


def _weight(wording: str) -> int:
    """How many letters a question can have in common with the wording."""
    return len(re.sub(r"<\w+>|\W", "", _GROUP.sub(lambda found: max(found[1].split("|"), key=len), wording)))


class Interpreter:
    def __init__(self, relations: Sequence[Relation], taught: Collection[str]) -> None:
        self._expressions: list[tuple[re.Pattern[str], str, bool]] = []
        self._cued: dict[str, list[int]] = {}
        for relation in relations:
            is_taught = relation.name in taught
            general = [wording.format(relation.name.replace("_", " ")) for wording in _GENERAL] if is_taught else []
            for wording in sorted((*relation.wordings, *general, *relation.backward), key=_weight, reverse=True):
                for cue in _cues(wording, is_taught):
                    self._cued.setdefault(cue, []).append(len(self._expressions))
                expression = _expression(wording, "backward" if "<ANSWER>" in wording else "forward", is_taught)
                self._expressions.append((re.compile(expression), relation.name, is_taught))

    def read(self, question: str) -> list[Reading]:
        """The readings, first those that explain most of the question. Among equals, a taught wording wins."""
        plain, readings, settled = _plain(question), [], None
        for number in sorted({number for word in plain.split(" ") for number in self._cued.get(word, ())}):
            expression, relation, is_taught = self._expressions[number]
            if relation != settled and (found := expression.fullmatch(plain)) and found.lastgroup:
                name, settled = found[found.lastgroup].replace(" 's", "'s"), relation
                reading = Reading(relation, name, found.lastgroup == "backward")
                readings.append(((len(name.removeprefix("the ")), not is_taught), reading))
        return [reading for _, reading in sorted(readings, key=lambda item: item[0])]


def without_class(reading: Reading, question: str) -> Reading | None:
    """The reading about the name alone, where the question says "the film Vertigo" or "the Lidl stores"."""
    for found in _CLASSED.finditer(question):
        name, noun = as_bare_name(found[2] or found[3]).name, found[1] or found[4]
        if reading.name.removeprefix("the ") in (f"{noun} {name}", f"{name} {noun}"):
            return replace(reading, name=name)
    return None


def as_bare_name(question: str) -> Reading:
    return Reading(IS_A, _plain(question).strip().replace(" 's", "'s"))


def example(relation: Relation) -> str:
    """A question that asks for the relation."""
    return relation.wordings[0].replace("<NAME>", "X")
