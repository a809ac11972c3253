"""The ISO 8601 value of a date's text."""

import re

_MONTHS = {name: number for number, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)}  # noqa: SIM905
_PART = re.compile(r"\d+|[a-z]+")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")


def iso_date(text: str) -> str | None:
    """ "4 March 1802" -> "1802-03-04", "412 BC" -> "-0411", "c. 1500" -> "1500~". None if there is no year."""
    if _ISO.fullmatch(text):
        return text
    parts = _PART.findall(text.lower().replace("b.c", "bc").replace("a.d", "ad").replace("c.e", "ce"))
    numbers = [int(part) for part in parts if part.isdigit()]
    month = next((_MONTHS[part[:3]] for part in parts if part[:3] in _MONTHS), None)
    before_christ = "bc" in parts or "bce" in parts
    if not numbers or (numbers[-1] < 100 and not (before_christ or "ad" in parts or "ce" in parts)):
        return None
    value = f"-{numbers[-1] - 1:04}" if before_christ and numbers[-1] > 1 else f"{numbers[-1] - before_christ:04}"
    if month:
        value += f"-{month:02}" + (f"-{numbers[0]:02}" if len(numbers) > 1 else "")
    return value + "~" * (parts[0] in ("c", "ca", "circa", "about", "around"))


def year_of(value: str) -> str:
    return value[: 4 + value.startswith("-")]
