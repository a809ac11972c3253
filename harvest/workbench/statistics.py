"""How far a count of right and wrong can be trusted, and how far two people agree."""

import math
from collections.abc import Sequence

Z = 1.96  # for 95%


def interval(share: float, trials: int) -> tuple[float, float]:
    """The score interval (Wilson 1927), which stays inside 0 to 1 however few the trials."""
    if not trials:
        return 0.0, 1.0
    spread = Z * Z / trials
    reach = Z * math.sqrt((share * (1 - share) + spread / 4) / trials)
    low, high = ((share + spread / 2 + side * reach) / (1 + spread) for side in (-1, 1))
    return round(max(low, 0), 3), round(min(high, 1), 3)


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Agreement beyond chance (Cohen 1960). None if chance alone would have them agree on everything."""
    first, second = (sum(labels) / len(pairs) for labels in zip(*pairs, strict=True))
    chance = first * second + (1 - first) * (1 - second)
    observed = sum(a == b for a, b in pairs) / len(pairs)
    return round((observed - chance) / (1 - chance), 3) if chance < 1 else None
