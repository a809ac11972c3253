"""The year of a stored date."""

from harvest.phrases.iso_dates import iso_date

__all__ = ["iso_date", "year_of"]


def year_of(value: str) -> str:
    return value[: 4 + value.startswith("-")]
