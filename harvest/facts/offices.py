"""The key of an office, which "President of France", "French president" and "France's president" share."""

import re
from functools import lru_cache
from importlib.resources import files

from harvest.facts.names import name_key

_ROWS = [line.split(",") for line in files(__package__).joinpath("countries.txt").read_text("utf-8").splitlines()]
COUNTRIES = {name_key(form): name_key(row[0]) for row in _ROWS if row[0][0] != "#" for form in row}
_OWNER = re.compile(r"(?:[a-z][\w-]* )*((?:[A-Z][\w.&'-]* )+)")
_GENITIVE = re.compile(r"(.+?) ?['’]s? $")


@lru_cache(1 << 16)
def role_key(head: str, owner: str) -> str:
    key = name_key(owner)
    return f"{head} of {COUNTRIES.get(key, key)}"


def role_of(description: str, phrase: str, head: str) -> str | None:
    """The office that a description names, if it or the `phrase` around it says whose it is."""
    owner, genitive, _ = description.replace("’", "'").partition("'s ")
    if genitive and not owner.islower():
        return role_key(head, owner)
    if owned := _GENITIVE.match(phrase, 0, max(phrase.find(description), 0)):
        return role_key(head, owned[1])
    _, of, owner = description.partition(" of ")
    if of:
        return None if owner.islower() else role_key(head, owner)
    if not (opening := _OWNER.match(description)):
        return None
    words = opening[1].removeprefix("Former ").split()
    country = next((form for size in (2, 1) if name_key(form := " ".join(words[:size])) in COUNTRIES), None)
    return role_key(head, country or " ".join(words)) if words else None
