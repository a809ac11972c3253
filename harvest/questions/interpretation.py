"""Which relation a question asks for, and about whom."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

from harvest.facts.forms import FUNCTION, PREPOSITIONS
from harvest.questions import wordings
from harvest.questions.turning import further_wordings
from harvest.relations.relation import Relation
from harvest.text.words import fold, word_lists

_RUN_TOGETHER = re.compile(r"^(who|what|where|when)s\b")
_GENITIVE, _MARKS = re.compile(r"'s\b|(?<=s)'(?= )"), re.compile(r'[?",:]')
_POLITE = re.compile(r"^(?:please |(?:can|could) you tell me |do you know )+| please$")
_UNUSUAL = re.compile(r"""['?",:]|^(?:wh\w+s|can|could|do)\b|please""")
_TOKEN = re.compile(r"""['’]s\b|(?<=s)['’](?= )|(?:(?!['’]s\b|(?<=s)['’] )[^\s?",:“”])+""")
_CLASS_FIRST = re.compile(r'(?:the )?(?:[a-z-]+ ){0,2}?(?!the )\b([a-z]+),? ["“]?([A-Z0-9].*)')
_CLASS_LAST = re.compile(r"(?:the )?([A-Z].*?) (?:[a-z]+ )?([a-z]+)")
_TITLES = frozenset(title for name in ("honorific", "job") for title in word_lists()[name])
_ASKS = r"(?:what|which|whom?|where|when)"
_PARTICIPLE, _LINK = r"(?: \w+ed| born| known| famous| found| written)?", f"(?: (?:{'|'.join(PREPOSITIONS)}))"
# Other orders of words, and the usual one: "X is famous for what", "tell me where X is", "which painter founded X".
_REORDERINGS = tuple(
    (re.compile(order), usual)
    for order, usual in (
        (rf"(?!{_ASKS} )(.+?) (is|was|are|were) ((?:.+ )?)({_ASKS}(?: \w+)?|what \w+ of .+)", r"\4 \2 \1 \3"),
        (rf"(?:tell me )?({_ASKS}(?: \w+)??) (.+) (is|was|are|were)({_PARTICIPLE}{_LINK}?)", r"\1 \3 \2\4"),
        (rf"(?!{_ASKS} )(.+) (\w+)({_LINK}) ((?:what|which)(?: \w+)?)", r"\4 does \1 \2\3"),
        (r"(?:what|which) (?:(?!(?:is|was|are|were|did|does|do) )\S+ ){1,3}?((?:was \w+ed|\w+ed|wrote) .+)", r"who \1"),
    )
)
TAUGHT, SHIPPED, DERIVED = range(3)  # where a wording comes from, in the order of precedence


class Reading(NamedTuple):
    """`name` is the subject, or the object if the question runs `backward`. It is folded, as `plain` gives it."""

    relation: str
    name: str
    backward: bool = False


class _Wording(NamedTuple):
    expression: Callable[[], re.Pattern[str]]  # compiled when first cued
    relation: str
    backward: bool
    source: int


def plain(question: str) -> str:
    """Folded words, with "'s" as a word of its own."""
    text = fold(question).strip(" ?!.")
    if _UNUSUAL.search(text):
        text = _GENITIVE.sub(" 's ", _MARKS.sub(" ", _RUN_TOGETHER.sub(r"\1's", text)))
        return _POLITE.sub("", " ".join(text.split()))
    return " ".join(text.split())


def span_of(name: str, question: str) -> tuple[int, int] | None:
    """Where the name of a reading stands in the question as it was typed."""
    typed = list(_TOKEN.finditer(question.rstrip(" ?!.")))
    words = ["'s" if token[0] in "'’" else fold(token[0]) for token in typed]
    wanted = name.replace("'s", " 's").split()
    for start in range(len(words) - len(wanted), -1, -1) if wanted else ():
        if words[start : start + len(wanted)] == wanted:
            return typed[start].start(), typed[start + len(wanted) - 1].end()
    return None


def as_typed(name: str, question: str) -> str:
    return question[slice(*span)] if (span := span_of(name, question)) else name


def without_class(reading: Reading, question: str) -> tuple[Reading, str] | None:
    """The reading about the name alone and the noun beside it, for "the film Vertigo", "President Dorn"."""
    typed = as_typed(reading.name, question)
    title, _, name = reading.name.partition(" ")
    if title in _TITLES and name and not name.startswith("of "):
        return reading._replace(name=name), title
    if found := _CLASS_FIRST.fullmatch(typed):
        noun, name = found.groups()
    elif found := _CLASS_LAST.fullmatch(typed):
        name, noun = found.groups()
    else:
        return None
    is_class = FUNCTION.isdisjoint(typed.removeprefix("the ").replace(name, "").split()) and "'s" not in reading.name
    return (reading._replace(name=plain(name)), noun) if is_class else None


def _whole_names(found: re.Match[str], question: str) -> list[str]:
    """A taught wording may hold a word that ended its seeds' names: "What does <NAME> bridge cross?".

    So the name is also tried with the next word, and only so where that word is typed as part of a name.
    """
    name, (word, _, rest) = found[1], found.string[found.end(1) + 1 :].partition(" ")
    if not rest or word in FUNCTION or word == "'s" or rest.partition(" ")[0] in FUNCTION:
        return [name]
    return (
        [f"{name} {word}"] if f" {word.title()} " in question and not question.istitle() else [f"{name} {word}", name]
    )


class Interpreter:
    def __init__(self, relations: Sequence[Relation], taught: Collection[str]) -> None:
        self._wordings: list[_Wording] = []
        self._cued: dict[str, list[int]] = {}
        for relation in relations:
            is_taught = relation.name in taught
            sources = dict.fromkeys(further_wordings(relation) if is_taught else (), DERIVED)
            sources |= dict.fromkeys((*relation.wordings, *relation.backward), TAUGHT if is_taught else SHIPPED)
            for wording in sorted(sources, key=wordings.weight, reverse=True):
                for cue in wordings.cues(wording, is_taught):
                    self._cued.setdefault(cue, []).append(len(self._wordings))
                expression = cache(partial(wordings.expression, wording, is_taught, relation.answer_kinds))
                self._wordings.append(_Wording(expression, relation.name, "<ANSWER>" in wording, sources[wording]))
        self._uncued = self._cued.pop("", [])

    def read(self, question: str, text: str | None = None) -> list[Reading]:
        """The readings, first those that explain most of the question. Among equals, a taught wording wins.

        `text` is the question made `plain`, if the caller has that at hand.
        """
        if readings := self._read(question, text := text or plain(question)):
            return readings
        for order, usual in _REORDERINGS:
            if (found := order.fullmatch(text)) and (readings := self._read(question, found.expand(usual).rstrip())):
                break
        return readings

    def _read(self, question: str, text: str) -> list[Reading]:
        numbers = set(self._uncued)
        for word in self._cued.keys() & text.split(" "):
            numbers.update(self._cued[word])
        text, settled = text + " ", None
        readings: list[tuple[tuple[int, int], int, Reading]] = []
        for number in sorted(numbers):
            expression, relation, backward, source = self._wordings[number]
            if relation != settled and (found := expression().fullmatch(text)) and found.lastindex:
                name = found[found.lastindex]
                settled = (
                    None if " of " in name or name.endswith("'s") else relation
                )  # a lighter wording may yet explain the rest
                rank = len(name.removeprefix("the ")), source
                for whole in [name] if source == SHIPPED else _whole_names(found, question):
                    readings.append((rank, len(readings), Reading(relation, whole.replace(" 's", "'s"), backward)))
        return list(dict.fromkeys(reading for _, _, reading in sorted(readings)))
