"""Page through facts."""

from collections.abc import Sequence
from typing import Any

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.questions.entities import EXACT, bearers_of, chosen
from harvest.questions.paging import Page, order_in, stored_page
from harvest.questions.plans import Plan, run
from harvest.store.protocol import Store
from harvest.store.queries import Facts

FACT_ORDER = (str, int, str, str)


def fact_page(after: str | None, limit: int, **conditions: Any) -> Plan[Page[dict[str, Any]]]:
    [rows] = yield [Facts(**conditions, after=order_in(after, FACT_ORDER), limit=limit + 1, counted=True)]
    page = stored_page(rows, limit)
    return page.showing(fact.public() for fact in page)


def _subjects(subject: str | None, entity: str | None) -> Plan[Sequence[str] | None]:
    """A name finds its namesakes too, but a surname only its best-attested bearer."""
    if entity:
        return [id for bearer in (yield from chosen(None, entity))[:1] for id in bearer.ids]
    if not subject:
        return None
    bearers = yield from bearers_of(subject)
    return [id for bearer in bearers if bearer is bearers[0] or bearer.fit == EXACT for id in bearer.ids]


def list_facts(
    store: Store,
    subject: str | None,
    relation: str | None,
    object: str | None,
    least_confidence: float,
    after: str | None,
    limit: int,
    pattern: str | None = None,
    *,
    entity: str | None = None,
    object_entity: str | None = None,
    head: str | None = None,
) -> dict[str, Any]:
    """A page of the facts that meet every condition given."""
    page = fact_page(
        after,
        limit,
        entities=run(store, _subjects(subject, entity)),
        relations=[relation] if relation else None,
        object_keys=[name_key(object)] if object else None,
        object_entities=[object_entity] if object_entity else None,
        heads=singular_keys(name_key(head)) if head else None,
        patterns=[pattern] if pattern else None,
        least_confidence=least_confidence,
    )
    return run(store, page).public("facts")
