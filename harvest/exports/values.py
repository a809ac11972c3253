"""The type of a fact's object, for formats that have types."""

import re
from datetime import date

from harvest.facts.dates import iso_date
from harvest.records import STATED, Fact
from harvest.relations.relation import Relation

TEXT, DATE, NUMBER = "text", "date", "number"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_YEAR = re.compile(r"-?\d+")


def type_of(text: str, value: str | None, unit: str | None, relation: Relation) -> str:
    """Of an object. "1500" may be a year or a count, and then the relation's declared kinds decide."""
    if value is None:
        return TEXT
    counts = "quantity" in relation.answer_kinds and "date" not in relation.answer_kinds
    return NUMBER if unit or counts or iso_date(text) != value else DATE


def heading(fact: Fact) -> str:
    """The relation's name where there is no room for a status, so that a plan never reads as a fact."""
    return fact.relation if fact.status == STATED else f"{fact.relation}_{fact.status}"


def number_of(value: str) -> float | None:
    """None for a range."""
    return float(value) if _NUMBER.fullmatch(value) else None


def year_in(value: str) -> int | None:
    found = _YEAR.match(value)
    return int(found[0]) if found else None


def magnitude(value: str, is_date: bool) -> float | None:
    """A number that sorts dates, or quantities."""
    if not is_date:
        return number_of(value.partition("..")[0])
    if (year := year_in(value)) is None:
        return None
    return year * 10_000 + int("".join(filter(str.isdigit, value.lstrip("-")[4:])).ljust(4, "0")[:4])


def day_of(value: str) -> date | None:
    """None unless the value is exact and names a day of the common era."""
    try:
        return date.fromisoformat(value) if len(value) == len("2000-01-01") else None
    except ValueError:
        return None
