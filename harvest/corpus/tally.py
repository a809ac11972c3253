"""What was read, and what was left out and why."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from harvest.errors import HarvestError

EXAMPLES_PER_REASON = 3


@dataclass
class Tally:
    """Counts from one task, or from many once merged.

    `skipped` maps a reason to a count, and `examples` maps it to a few places, as "path" or "path:line".
    `damaged` maps each file that could not be read to its end to the cause.
    """

    documents: int = 0
    text_bytes: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    damaged: dict[str, str] = field(default_factory=dict)

    def skip(self, reason: str, path: str, line: int | None = None, count: int = 1) -> None:
        if count:
            self._add(reason, count, [path if line is None else f"{path}:{line}"])

    def merge(self, other: Tally) -> Tally:
        """Add the other's counts to this tally, and return it."""
        self.documents += other.documents
        self.text_bytes += other.text_bytes
        for reason, count in other.skipped.items():
            self._add(reason, count, other.examples.get(reason, []))
        for path, cause in other.damaged.items():
            self.damaged.setdefault(path, cause)
        return self

    def to_json(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Tally:
        return cls().merge(cls(**data))

    def _add(self, reason: str, count: int, places: list[str]) -> None:
        self.skipped[reason] = self.skipped.get(reason, 0) + count
        examples = self.examples.setdefault(reason, [])
        for place in places:
            if len(examples) < EXAMPLES_PER_REASON and place not in examples:
                examples.append(place)


def check_reading(tally: Tally, keep_going: bool) -> None:
    damaged = [f"  {path}: {cause}" for path, cause in tally.damaged.items()]
    if not tally.documents:
        reasons = [f"{count} skipped for {reason}" for reason, count in tally.skipped.items()]
        reasons += [f"{len(damaged)} could not be read"] if damaged else []
        summary = f"The inputs hold no documents ({', '.join(reasons) or 'they are empty'})."
        raise HarvestError("\n".join([summary, *damaged]))
    if damaged and not keep_going:
        raise HarvestError(
            "\n".join(["Some inputs could not be read:", *damaged, "Pass --keep-going to keep what can be read."])
        )
