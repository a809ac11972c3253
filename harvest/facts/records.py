"""Facts and entities as they are stored and served."""

from typing import Any, NamedTuple

import orjson

PAGE_WEIGHT = 5.0  # what having a page adds to an entity's weight


class Fact(NamedTuple):
    """`entity` is the subject's id. Facts are listed by `relation`, then `place` (most telling first), then `id`.

    `phrase` is the object with the rest of its list or description, `head` the base form of its head noun, `role` the
    office that it names, and `value` its ISO date. `support` counts matches. `evidence` is a JSON list.
    """

    id: str
    entity: str
    subject: str
    relation: str
    object: str
    object_key: str
    phrase: str
    head: str | None
    role: str | None
    value: str | None
    confidence: float
    place: int
    support: int
    evidence: str

    @property
    def pattern(self) -> str | None:
        """The pattern that the fact is credited to: that of its strongest evidence."""
        return next((item["pattern"] for item in orjson.loads(self.evidence)), None)

    def public(self) -> dict[str, Any]:
        """The fact as the API and exports give it."""
        return {
            "id": self.id,
            "subject": self.subject,
            "relation": self.relation,
            "object": self.object,
            "value": self.value,
            "confidence": self.confidence,
            "entity": self.entity,
            "support": self.support,
            "evidence": orjson.loads(self.evidence),
        }


class Entity(NamedTuple):
    """`id` is `key`, with "#" and the `qualifier` of a title such as "Mercury (planet)" after it.

    `names` holds every key that finds the entity. `weight` says how well it is attested.
    """

    id: str
    name: str
    key: str
    qualifier: str
    kind: str
    has_page: bool
    weight: float
    names: list[str]
