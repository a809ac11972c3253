"""Page through facts."""

from typing import Any

from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.questions.entities import find_bearers
from harvest.store.protocol import Cursor, FactQuery, Store
from harvest.taxonomy.rows import MARK


def _cursor(text: str) -> Cursor:
    try:
        relation, place, fact = text.split(":")
        return relation, max(min(int(place), 1 << 62), -1 << 62), fact
    except ValueError:
        raise HarvestError("`after` must be the `next` of an earlier page.") from None


def list_facts(
    store: Store,
    subject: str | None,
    relation: str | None,
    object: str | None,
    least_confidence: float,
    after: str | None,
    limit: int,
    pattern: str | None = None,
) -> dict[str, Any]:
    """A subject finds its namesakes too, but a surname only its best-attested bearer."""
    bearers = find_bearers(store, subject) if subject else []
    query = FactQuery(
        entities=[i for b in bearers if b is bearers[0] or b.certainty == 1 for i in b.ids] if subject else None,
        relations=[relation] if relation else None,
        object_keys=[name_key(object)] if object else None,
        least_confidence=least_confidence,
        after=_cursor(after) if after else None,
        limit=limit + 1,
        patterns=[pattern] if pattern else None,
    )
    facts = [fact for fact in store.facts(query) if not fact.relation.startswith(MARK)]  # those rows sort last
    last = facts[limit - 1] if len(facts) > limit else None
    return {
        "facts": [fact.public() for fact in facts[:limit]],
        "next": last and f"{last.relation}:{last.place}:{last.id}",
    }
