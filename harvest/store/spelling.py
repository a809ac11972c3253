"""Names that are spelt nearly alike. A store finds the candidates, and the choice among them is made here."""

from collections.abc import Iterable

from rapidfuzz import fuzz, process

CANDIDATES = 100  # the weightiest entities for each of the `starts`
NEAR_ENOUGH, SHORTEST_START = 80, 3


def starts(key: str) -> list[str]:
    """Where to look: a slip leaves the first word of a name whole, or else its last."""
    first, space, _ = key.partition(" ")
    found = (
        (key[: len(first) + 3], first + space, key.rpartition(" ")[2])
        if space
        else (key[:SHORTEST_START], key[: len(key) // 2 + 1])
    )
    return [start for start in dict.fromkeys(found) if len(start) >= SHORTEST_START < len(key)]


def nearest(key: str, candidates: Iterable[str], limit: int) -> list[str]:
    best = process.extract(key, sorted(candidates), scorer=fuzz.ratio, score_cutoff=NEAR_ENOUGH, limit=limit)
    return [found for found, _, _ in best]
