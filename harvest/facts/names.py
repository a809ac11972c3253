"""The keys under which names are stored and looked up."""

import re

from harvest.text.words import fold, word_lists

_LISTS = word_lists()
ARTICLES = frozenset(("the", "a", "an"))
STYLES = frozenset((*_LISTS["honorific"], *_LISTS["courtesy"]))
SUFFIXES, NUMERALS, PARTICLES = (frozenset(_LISTS[name]) for name in ("suffix", "numeral", "particle"))
COMPANY_FORMS = SUFFIXES - {"jr", "sr"} | {"corporation", "company", "limited", "group"}
LONGEST_KEY = 200  # characters
_WORD = re.compile(r"[^\W_]+(?:\+\+|#)?|&")
_PEER = re.compile(rf"([^,]+ [^,]+), (?:\d+\w\w )?(?:{'|'.join(_LISTS['honorific'])})\b", re.IGNORECASE)
_NICKNAME = re.compile(r' ["“(][^"”)]*["”)](?= )')


def name_key(name: str) -> str:
    """What all spellings of a name share: "The U.S. Mint", "u s mint" and "US Mint" are all "us mint"."""
    text = fold(name)
    if "." in text or "'" in text:
        text = re.sub(r"(?<=\b\w)\. ?(?=\w\b)|'", "", text)
    words = text.split() if text.replace(" ", "").isalnum() else _WORD.findall(text)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return " ".join(words).replace("&", "and")[:LONGEST_KEY]


def is_peer(name: str) -> bool:
    """As in "Tom Reed, 2nd Earl of Lyme"."""
    return _PEER.match(name) is not None


def shorter_keys(name: str, is_person: bool) -> list[str]:
    """Fuller forms first, the keys that still pick out the bearer: less style, nickname, realm or middle names."""
    words = name_key(_NICKNAME.sub("", name)).split()
    forms = [words]
    if is_person and "," in name and (peer := _PEER.match(name)):
        return [" ".join(words), *shorter_keys(peer[1], True)]
    if not is_person:
        if len(words) > 1 and words[-1] in COMPANY_FORMS:
            forms.append(words[: -2 if len(words) > 2 and words[-2] == "and" else -1])
    else:
        if len(words) > 2 and words[0] in STYLES:
            forms.append(words := words[1:])
        if len(words) > 2 and words[1] in NUMERALS and words[2] != "of" and "." not in name:
            forms.append(words[:2])
        if "of" in words[2:]:
            forms.append(words[: words.index("of", 2)])
        elif len(words) > 2 and words[-1] in SUFFIXES:
            forms.append(words := words[:-1])
        if len(words) > 2 and "of" not in words and "the" not in words and not NUMERALS.intersection(words[-1:]):
            if min(map(len, words[1:-1])) > 2 and PARTICLES.isdisjoint(words) and words[1] not in NUMERALS:
                forms.append([words[0], "".join(word[0] for word in words[1:-1]), words[-1]])
            forms.append([words[0], words[-1]])
    return [" ".join(form) for form in forms]


def surname(key: str) -> str | None:
    words = [word for word in key.split() if word not in SUFFIXES]
    return (
        words[-1] if len(words) > 1 and words[-1] not in NUMERALS and "of" not in words and "the" not in words else None
    )


def term_key(term: str) -> str:
    """ "the Duke of the Abruzzi" -> "duke of abruzzi", and "Rome's army" -> "army of rome"."""
    owner, genitive, owned = term.replace("’", "'").partition("'s ")
    if genitive and owned.islower():
        return f"{term_key(owned)} of {term_key(owner)}"
    return name_key(term).replace(" the ", " ")


def key_of(entity: str) -> str:
    """The key in an entity's id: "mercury#planet" -> "mercury", and "c#" -> "c#"."""
    key, mark, qualifier = entity.rpartition("#")
    return key if mark and qualifier[:1].isalnum() else entity
