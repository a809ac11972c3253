"""How strongly a class goes with a term."""

import math
from typing import Any

from harvest.facts.forms import VAGUE

PERSON = "person"
VAGUE_CLASS = 0.05
LARGE_CLASS = 20_000  # members


def weight_of(confidence: Any, support: Any) -> Any:
    """What a fact counts for. Its further sentences count for less, as they often copy the first."""
    return confidence**2 * support**0.5


def association(name: str, size: int) -> float:
    """From 0 to 1. As in discounted mutual information, a class says less the more members it has, and one with very
    few is probably a turn of phrase. Words such as "thing" and "example" say next to nothing at any size."""
    size = max(size, 1)
    return (
        size
        / (size + 1.5)
        / (1 + math.log1p(size / LARGE_CLASS))
        * (VAGUE_CLASS if name in VAGUE and name != PERSON else 1)
    )
