"""Whether what was found is the answer that a person gave."""

import re
from collections.abc import Iterable

from harvest.facts.forms import singulars
from harvest.facts.names import name_key, shorter_keys
from harvest.phrases.iso_dates import iso_date


def _is_date(expected: str, value: str | None) -> bool:
    wanted = iso_date(expected) if value and re.search(r"\d", expected) else None
    return wanted is not None and str(value).startswith(wanted.rstrip("~"))


def agrees(expected: Iterable[str], text: str, value: str | None) -> bool:
    """The text holds the words of an expected answer, or its ISO `value` lies within an expected date."""
    key = name_key(text)
    forms = [f" {form} " for form in (key, *singulars(key), *shorter_keys(text, True))]
    return any(any(f" {name_key(answer)} " in form for form in forms) or _is_date(answer, value) for answer in expected)
