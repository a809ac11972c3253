"""Dates in any usual spelling, rewritten as the corpus usually has them: "27 January 1756"."""

import calendar
import datetime
import re
from collections.abc import Iterable

MONTHS = calendar.month_name[1:]

_MONTH_NUMBERS = {
    spelling.lower(): number for number, name in enumerate(MONTHS, 1) for spelling in (name, name[:3], name[:4])
}
_TIME = r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?P<year>\d{2,4})"
_GAP = r"[-/., ]{1,2}"
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling + _TIME, re.IGNORECASE | re.ASCII)
    for spelling in (
        rf"\+?(?P<year>\d{{4}}){_GAP}(?P<month>\d\d?|[a-z]{{3,9}}){_GAP}(?P<day>\d\d?)",
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:\., |{_GAP})?{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"(?P<first>\d\d?)(?P<gap>[-/.] ?)(?P<second>\d\d?)(?P=gap){_YEAR}",
    )
]


def day_comes_first(answers: Iterable[str]) -> bool | None:
    """The order of day and month in dates such as 27/01/1756, if these answers settle it."""
    orders = set()
    for parts in filter(None, map(_parts, answers)):
        if "first" in parts:
            first, second = int(parts["first"]), int(parts["second"])
            if min(first, second) <= 12 < max(first, second):
                orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def normalise_date(answer: str, day_first: bool | None) -> str:
    """Rewrite a full date, and leave any other answer alone. A date that is unclear or impossible is a ValueError."""
    parts = _parts(answer)
    if not parts:
        return answer
    if "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        if min(day, month) > 12 or not day or not month:
            return answer  # a version, a score or a code
        if day_first is None and day != month and max(day, month) <= 12:
            raise ValueError(
                f"{answer!r} could be {day} {MONTHS[month - 1]} or {month} {MONTHS[day - 1]}; write the month's name"
            )
        if month > 12 or (day <= 12 and not day_first):
            day, month = month, day
    else:
        day, month = int(parts["day"]), _MONTH_NUMBERS.get(parts["month"].lower()) or int(parts["month"])
    if len(parts["year"]) == 2:
        raise ValueError(f"{answer!r} does not give the century; write the year with four digits")
    year = int(parts["year"])
    try:
        datetime.date(2000 if year % 4 == 0 else 2001, month, day)  # the Julian calendar had 29 February 1700
    except ValueError:
        raise ValueError(f"{answer!r} is not a date that exists") from None
    return f"{day} {MONTHS[month - 1]} {year}"


def _parts(answer: str) -> dict[str, str] | None:
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(answer):
            month = match.groupdict().get("month", "1")
            if month.isdigit() or month.lower() in _MONTH_NUMBERS:
                return match.groupdict()
    return None
