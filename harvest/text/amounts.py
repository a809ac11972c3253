"""The value and unit of a quantity, however it is spelt. Imports no Numba, so that answering can use it."""

import re
from decimal import Decimal
from typing import NamedTuple

from harvest.text.words import fold, word_meanings

_FIGURES, _SCALES, _CURRENCIES, _ISSUERS, _UNITS = (
    word_meanings()[name] for name in ("figure", "scale", "currency", "issuer", "unit")
)
_MONEY_SCALES = _SCALES | {"k": "1e3", "m": "1e6", "b": "1e9", "tn": "1e12"}  # "$5m" is no length
_POWERS = {"square": "2", "cubic": "3"}
_LONGEST = 200  # characters
_NUMBER = re.compile(r"(?:(\d+)[- ])?(\d+)/([1-9]\d?)(?!\d)|\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
_PIECE = re.compile(rf"{_NUMBER.pattern}|per cent|pounds sterling|° ?[cf]\b|u\.s\b\.?|[^\W\d]+(?:[23]\b)?|\S")
_PHRASES = {"per cent": "%", "pounds sterling": "£", "u.s.": "us", "° c": "°c", "° f": "°f"}
_DEGREES = {"°c": "°C", "°f": "°F"}


class Amount(NamedTuple):
    value: str  # a plain decimal number, or the two ends of a range with ".." between them
    unit: str | None


class _End(NamedTuple):
    number: Decimal
    scale: Decimal
    words: list[str]  # all that is neither figure nor scale


def _number(piece: str) -> Decimal | None:
    if piece in _FIGURES:
        return Decimal(_FIGURES[piece])
    if not (found := _NUMBER.fullmatch(piece)):
        return None
    if found[3]:
        return Decimal(found[1] or 0) + round(Decimal(found[2]) / Decimal(found[3]), 6)
    return Decimal(piece.replace(",", ""))


def _end(pieces: list[str], scales: dict[str, str]) -> _End | None:
    numbers = [number for piece in pieces if (number := _number(piece)) is not None]
    is_spelt = len(numbers) == 2 and sum(piece in _FIGURES for piece in pieces) == 2  # "twenty five"
    if len(numbers) != 1 and not (is_spelt and numbers[0] >= 20 and numbers[1] < 10):
        return None
    scale = Decimal(1)
    for piece in pieces:
        scale *= Decimal(scales.get(piece, 1))
    number = sum(numbers, Decimal(0)) * (-1 if pieces[0] == "-" else 1)
    return _End(number, scale, [p for p in pieces if p not in scales and p != "-" and _number(p) is None])


def _unit(words: list[str]) -> str | None:
    """The usual symbol; "" for no words, and None for words that are no unit."""
    if currencies := [_CURRENCIES[word] for word in words if word in _CURRENCIES]:
        issuers = [_ISSUERS.get(word) for word in words if word not in _CURRENCIES]
        return issuers[0] if issuers and all(issuers) else None if issuers else currencies[0]
    power = _POWERS.get(words[0], "") if words else ""
    words = words[bool(power) :]
    parts = [(_UNITS | _DEGREES | {"s": "s"}).get(word) for word in words[::2]]
    if None in parts or set(words[1::2]) - {"/", "per"}:
        return None
    return "/".join(f"{part}{power * (not place)}" for place, part in enumerate(parts))


def _split_range(pieces: list[str]) -> list[list[str]]:
    for at, piece in enumerate(pieces[1:-1], 1):
        is_compound = piece == "-" and pieces[at - 1] in _FIGURES and int(_FIGURES[pieces[at - 1]]) >= 20
        if piece in ("-", "to", "and") and not is_compound and any(_number(p) is not None for p in pieces[at:]):
            return [pieces[:at], pieces[at + 1 :]]
    return [pieces]


def read_amount(text: str) -> Amount | None:
    """None unless the whole text is a number, with or without a unit, or a range of two.

    >>> read_amount("$625 million"), read_amount("10 to 15 mg")
    (Amount(value='625000000', unit='USD'), Amount(value='10..15', unit='mg'))
    """
    if len(text) > _LONGEST:
        return None
    pieces = [_PHRASES.get(piece[0], piece[0]) for piece in _PIECE.finditer(fold(text.strip()).removesuffix("."))]
    scales = _MONEY_SCALES if any(piece in _CURRENCIES for piece in pieces) else _SCALES
    parts = _split_range(pieces)
    ends = [end for part in parts if (end := _end(part, scales))]
    units = {_unit(end.words) for end in ends}
    if len(ends) != len(parts) or None in units or len(units - {""}) > 1:
        return None
    low, high = ends[0], ends[-1]
    shares_scale = low.scale == 1 and low.number <= high.number  # "5 to 10 million", but not "900 to 2 million"
    values = [low.number * (high.scale if shares_scale else low.scale), high.number * high.scale][: len(ends)]
    return Amount("..".join(f"{value.normalize():f}" for value in values), next(filter(None, units), None))
