"""How two sets of patterns differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from harvest.relations.relation import Pattern, Relation

NOTABLE = 0.05  # a change in precision


@dataclass(frozen=True)
class Difference:
    """One relation in both sets. `changed` holds each pattern as it was and as it is."""

    relation: str
    removed: list[Pattern]
    added: list[Pattern]
    changed: list[tuple[Pattern, Pattern]]
    same: int


def compare(before: Sequence[Relation], after: Sequence[Relation]) -> list[Difference]:
    sides = [{r.name: {pattern.text: pattern for pattern in r.patterns} for r in side} for side in (before, after)]
    differences = []
    for name in sorted({*sides[0], *sides[1]}):
        old, new = (side.get(name, {}) for side in sides)
        shared = [(pattern, new[text]) for text, pattern in old.items() if text in new]
        changed = [(a, b) for a, b in shared if abs(a.precision - b.precision) >= NOTABLE]
        removed, added = (
            [p for text, p in own.items() if text not in other] for own, other in ((old, new), (new, old))
        )
        differences.append(Difference(name, removed, added, changed, len(shared) - len(changed)))
    return differences
