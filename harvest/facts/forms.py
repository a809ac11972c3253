"""Base forms of verbs and nouns, found without the lexicon so that questions can use them."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from harvest.text.words import word_lists

_LISTS = word_lists(__package__, "forms.txt")
_IRREGULAR = {form: forms[0] for forms in (row.split(":") for row in _LISTS["irregular"]) for form in forms[1:]}
_ALIKE = {verb: group for group in (row.split(":") for row in _LISTS["alike"]) for verb in group}
_SINGULAR = dict(zip(word_lists()["plurals"][::2], word_lists()["plurals"][1::2], strict=True))
REPORTING, IDLE, INVARIANT, FUNCTION = (frozenset(_LISTS[x]) for x in ("reporting", "idle", "invariant", "function"))
PREPOSITIONS = _LISTS["prepositions"]
NO_MODIFIER = IDLE | FUNCTION
VAGUE = frozenset(word_lists()["vague"])
_ENDINGS = (("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
_BEFORE_SILENT_E = ("at", "iz", "is", "yz", "c", "v", "u", "ur", "g", "bl")


def verb_bases(word: str) -> list[str]:
    """What a word could be a form of, the likeliest first and itself last: "stopped" -> stop, stopp, ..."""
    if word in _IRREGULAR:
        return [_IRREGULAR[word], word]
    bases = []
    for ending, replacement in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem + replacement) > 1 and not word.endswith("ss"):
            if ending in ("ed", "ing") and not replacement:
                bases += [stem[:-1]] * (stem[-1] == stem[-2] and stem[-1] not in "lsfz")
                bases += [stem + "e"] * stem.endswith(_BEFORE_SILENT_E)
            bases.append(stem + replacement)
    if word.endswith(("lled", "lling")):
        bases.append(word[: word.rindex("ll") + 1])
    return list(dict.fromkeys([*bases, word]))


def verb_base(word: str, listed: str, is_word: Callable[[str], bool]) -> str:
    """`listed` is the lexicon's base form, which is the word itself wherever the lexicon is in doubt."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if listed and listed != word:
        return listed
    if (
        not word.endswith(("ed", "s", "ing"))
        or word.endswith(("eed", "us"))
        or (listed and len(word) < 6 and word[-1] != "s")
    ):
        return word
    bases = verb_bases(word)
    return next(filter(is_word, bases[:-1]), bases[0])


def verbs_like(bases: list[str]) -> list[str]:
    return [verb for verb in chain.from_iterable(_ALIKE.get(base, ()) for base in bases) if verb not in bases]


def singulars(key: str) -> list[str]:
    """What a key could be the plural of."""
    return [key.removesuffix(end) + stem for end, stem in (("s", ""), ("es", ""), ("ies", "y")) if key.endswith(end)]


def singular_keys(key: str) -> list[str]:
    """A key, and each key that it could be the plural of."""
    start, of, rest = key.partition(" of ")
    stem, space, last = start.rpartition(" ")
    forms = [_SINGULAR[last]] if last in _SINGULAR else [] if last in INVARIANT else singulars(last)
    return [key, *(stem + space + form + of + rest for form in forms if len(form) > 1 and not last.endswith("ss"))]


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """What the inflections of a word share. It only has to be the same for all of them."""
    word = _SINGULAR.get(word) or verb_bases(word)[0]
    return word.rstrip("e") or word


def class_head(last: str, head: str | None) -> str:
    """A class in one word, or "". `last` ends the description's first phrase, and `head` is the lexicon's base form of
    its head, which is no singular where the noun looks like a verb or a plural: "building", "species"."""
    is_own_base = not head or (last.startswith(head[:3]) and (last in INVARIANT or last.endswith(("ing", "ed"))))
    name = last if is_own_base else head or ""
    return name if name.isalpha() else ""


def class_names(description: str, head: str | None) -> list[str]:
    """The key of a description, peeled: "old metal bands of norway" -> band, metal band."""
    *modifiers, last = ["", *description.partition(" of ")[0].split()]
    if not (name := class_head(last, head)):
        return []
    is_compound = last[:2] == name[:2] and modifiers[-1].isalpha() and modifiers[-1] not in NO_MODIFIER
    return [name, f"{modifiers[-1]} {name}"] if is_compound else [name]
