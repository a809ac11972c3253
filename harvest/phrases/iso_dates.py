"""The ISO 8601 value of a date's text."""

import calendar
import re
from functools import lru_cache

_MONTHS = {name: number for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}  # noqa: SIM905
_PART = re.compile(r"\d+(?:,\d{3}\b)*|[a-z]+")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_ROUGHLY = ("c", "ca", "circa", "about", "around")
LAST_YEAR = 9999  # the standard has four digits for a year


def _value(year: int, month: int | None, day: int | None) -> str:
    """A day that its month does not have is left out, since the month is still stated."""
    value = f"{'-' * (year < 0)}{abs(year):04}"
    if month and month <= len(_MONTHS):
        value += f"-{month:02}"
        if day and day <= calendar.monthrange(year, month)[1]:
            value += f"-{day:02}"
    return value


@lru_cache(1 << 17)
def iso_date(text: str) -> str | None:
    """ "4 March 1802" -> "1802-03-04", "412 BC" -> "-0411", "c. 1500" -> "1500~". None if it has no year that fits."""
    if iso := _ISO.fullmatch(text):
        return _value(*map(int, iso.groups()))
    parts = _PART.findall(text.lower().replace("b.c", "bc").replace("a.d", "ad").replace("c.e", "ce"))
    numbers = [int(part.replace(",", "")[:9]) for part in parts if part[0].isdigit()]
    month = next((_MONTHS[part[:3]] for part in parts if part[:3] in _MONTHS), None)
    before_christ = "bc" in parts or "bce" in parts
    if not numbers or not 0 < numbers[-1] <= LAST_YEAR:
        return None
    if numbers[-1] < 100 and not (before_christ or "ad" in parts or "ce" in parts):
        return None
    value = _value(1 - numbers[-1] if before_christ else numbers[-1], month, numbers[0] if len(numbers) > 1 else None)
    return value + "~" * (parts[0] in _ROUGHLY)
