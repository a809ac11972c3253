"""The notation of wordings, and the regular expression that each one stands for.

A wording is a question with <NAME> or <ANSWER> in it. `(a|b|)` offers alternatives, `*` stands for any words, PLACE
for any noun for a place, and CLASS for up to two words that name a kind of thing. Tense, "the", punctuation and letter
case are ignored.
"""

import re
from collections.abc import Sequence

from harvest.facts.forms import FUNCTION, verb_bases
from harvest.text.words import fold, word_lists

_ALIKE = {"is": "is|was|are|were|'s", "does": "does|did|do", "who": "who|whom", "what": "what|which"}
_ALIKE |= {word: forms for forms in list(_ALIKE.values()) for word in forms.split("|") if word != "'s"}
_ALIKE["PLACE"] = "place|city|town|country|state|county|region|location|area|village|province|continent|island|nation"
_IRREGULAR = {row.partition(":")[0]: row.split(":") for row in word_lists("harvest.facts", "forms.txt")["irregular"]}
_PIECE = re.compile(r"<[A-Z]+>|[()|*]|'s|s'|[\w-]+")
_GROUP = re.compile(r"\(([^()]*)\)")
_COMMON = frozenset(("what", "who", "where", "when", "is", "does"))
_ASKING = "(?:what|which|who|when|where|is|was|'s|name|tell|give|me|list)"  # these belong to an opening `*`
_SYMBOLS = {
    "(": "(?:",
    "|": "|",
    ")": ")",
    "*": r"(?:\S+ ){0,6}?",
    "CLASS": rf"(?:(?!(?:{'|'.join(sorted(FUNCTION))}|'s) )\S+ ){{0,2}}?",
}
# An opening `*` must not hide what is really asked: "what is the population of | the capital of France".
_OPENING = (
    r"(?!whom? (?!is|was|are|were|'s)\S+ the )"
    r"(?:(?:(?:names?|one|kind|type|sort|part) of|wh\w+ 's|(?!(?:of|'s|how|why) )\S+) ){0,6}?"
)


def _inflections(word: str) -> list[str]:
    """More than there are: a form that is no word is never typed."""
    forms = [word]
    for base in verb_bases(word):
        stems = (base.removesuffix("e"), base + base[-1], base.removesuffix("y") + "i")
        forms += _IRREGULAR.get(base, ())
        forms += [base, base + "s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
    return list(dict.fromkeys(forms))


def _forms(word: str, inflect: bool) -> list[str]:
    if alike := _ALIKE.get(word) or _ALIKE.get(word.lower()):
        return alike.split("|")
    word = fold(word)
    return _inflections(word) if inflect and len(word) > 2 and word not in FUNCTION else [word]


def _words(text: str) -> list[str]:
    return [w for w in _PIECE.findall(text) if w[0] != "<" and w not in _SYMBOLS and w.lower() != "the"]


def cues(wording: str, inflect: bool) -> list[str]:
    """Words, as rare as can be had, of which every question that fits the wording has one. Failing that, ""."""
    outside = _GROUP.sub(" ", wording)
    choices = [[word] for word in _words(outside)] + [group.split("|") for group in _GROUP.findall(wording)]
    best = [""]
    for alternatives in () if set(outside) & set("(|)") else choices:
        if all(words := [_words(text) for text in alternatives]):
            forms = [form for some in words for form in _forms(max(some, key=len), inflect)]
            best = max(best, forms, key=lambda cues: (cues != [""], _COMMON.isdisjoint(cues), min(map(len, cues))))
    return best


def expression(wording: str, inflect: bool, kinds: Sequence[str] = ()) -> re.Pattern[str]:
    """Matches folded words that each have a space after them. The one group is the name.

    An opening `*` takes "when" or "where" only if that asks for one of the answer's `kinds`.
    """
    is_open = "*" in wording[:2]
    parts = [
        f"(?!{word} )"
        for word, kind in (("when", "date"), ("where", "place"))
        if is_open and kinds and kind not in kinds
    ]
    for number, piece in enumerate(_PIECE.findall(wording)):
        if piece.startswith("<"):
            parts.append(f"((?!{_ASKING} ).+?) " if is_open else "(.+?) ")
        elif piece in _SYMBOLS:
            parts.append(_OPENING if (number, piece) == (0, "*") else _SYMBOLS[piece])
        elif piece.lower() != "the":
            parts.append(f"(?:the )?(?:{'|'.join(map(re.escape, _forms(piece, inflect)))}) ")
    return re.compile("".join(parts))


def weight(wording: str) -> int:
    """How many letters a question can have in common with the wording."""
    longest = _GROUP.sub(lambda found: max(found[1].split("|"), key=len), wording)
    return len(re.sub(r"<\w+>|CLASS|\W", "", longest))


def as_question(wording: str) -> str | None:
    """ "who (founded|started) <NAME>" -> "Who founded <NAME>?". None if it leaves words open."""
    while (shorter := re.sub(r"\(([^()|]*)[^()]*\)", r"\1", wording)) != wording:
        wording = shorter
    wording = re.sub(r"^\* (?:(?=<)|(?:the )?(?=[\w -]+ of <))", lambda found: "what is ", wording)
    text = " ".join(re.sub(r"^what is (?=(?!the )[\w -]+ of <)", "what is the ", wording).rstrip("?").split())
    return None if re.search(r"\*|PLACE|CLASS", text) else f"{text[:1].upper()}{text[1:]}?"
