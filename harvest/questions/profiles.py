"""All that is known about an entity, and all who bear a name."""

from typing import Any

from harvest.errors import HarvestError
from harvest.questions.context import in_context
from harvest.questions.declarations import Declarations
from harvest.questions.entities import MOST_QUALIFIED, Bearer, bearers_of, chosen, full_name, introduced
from harvest.questions.forward import MOST_NAMESAKES
from harvest.questions.help import near_entities
from harvest.questions.listing import fact_page
from harvest.questions.paging import Page, page_of
from harvest.questions.plans import Plan, together

FACTS_PER_RELATION = 24


def required(name: str | None, id: str | None) -> Plan[list[Bearer]]:
    if name is None and id is None:
        raise HarvestError("Give the name or the id of an entity.")
    return chosen(name, id)


def near_names(name: str | None) -> Plan[dict[str, Any]]:
    near = yield from near_entities(name or "")
    return {"suggestions": list(map(full_name, near)), "near": (yield from introduced(near))}


def _mentions(bearer: Bearer) -> Plan[Page[dict[str, Any]]]:
    """The sure facts that have the entity as their object. A store that links no objects has only their spelling."""
    linked = yield from fact_page(None, FACTS_PER_RELATION, object_entities=bearer.ids)
    if linked or bearer.entity.qualifier:
        return linked
    spelt = yield from fact_page(None, FACTS_PER_RELATION, object_keys=[bearer.entity.key])
    unlinked = [fact for fact in spelt if not fact["object_entity"]]
    return Page(unlinked, len(unlinked))


def profile(declared: Declarations, name: str | None, id: str | None) -> Plan[dict[str, Any]]:
    """An entity's facts, sure or not, with the first page for each relation."""
    reply: dict[str, Any] = {"entity": None, "suggestions": [], "near": [], "namesakes": [], "namesakes_total": 0}
    reply |= {"facts": [], "lists": {}, "mentions": [], "mentions_total": 0, "mentions_next": None}
    if not (bearers := (yield from required(name, id))):
        return reply | (yield from near_names(name))
    parts: list[Plan[Any]] = [
        introduced([bearer.entity for bearer in bearers[: MOST_NAMESAKES + 1]]),
        _mentions(bearers[0]),
    ]
    for relation in declared.relations:
        parts.append(
            fact_page(None, FACTS_PER_RELATION, entities=bearers[0].ids, relations=[relation], least_confidence=0)
        )
    (entity, *others), mentions, *pages = yield from together(parts)
    return reply | {
        "entity": entity,
        "namesakes": others,
        "namesakes_total": len(bearers) - 1,
        "facts": [fact for page in pages for fact in page],
        "lists": {page[0]["relation"]: {"total": page.total, "next": page.next} for page in pages if page},
        "mentions": list(mentions),
        "mentions_total": mentions.total,
        "mentions_next": mentions.next,
    }


def namesakes(name: str, context: str | None, after: str | None, limit: int) -> Plan[dict[str, Any]]:
    bearers = yield from bearers_of(name, most=MOST_QUALIFIED)
    if context and len(bearers) > 1:
        bearers = yield from in_context(bearers, context)
    page = page_of(bearers, after, limit, len(bearers) >= MOST_QUALIFIED)
    return page.showing((yield from introduced([bearer.entity for bearer in page]))).public("entities")
