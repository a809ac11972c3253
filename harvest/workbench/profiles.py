"""Find entities as their names are typed, and gather what is known about one."""

import re
from typing import Any

from harvest.facts.names import name_key
from harvest.facts.records import Entity, Fact
from harvest.questions.answering import Answerer
from harvest.questions.entities import find_bearers, suggest
from harvest.store.protocol import FactQuery

SHORTEST_PREFIX = 2
FACTS_PER_RELATION = 24
_OPENERS = frozenset(("a", "an", "the", "is", "was", "are", "were", "did", "does", "do", "which", "s"))


def _public(entity: Entity) -> dict[str, str]:
    return {"id": entity.id, "name": entity.name, "qualifier": entity.qualifier, "kind": entity.kind}


def complete_name(answerer: Answerer, text: str, limit: int) -> dict[str, Any]:
    """Names that the end of a question could be the start of: "Who is Ada Lov" -> Ada Lovelace, from character 7."""
    wordings = " ".join(wording for r in answerer.catalogue.relations for wording in (*r.wordings, *r.backward))
    asking = _OPENERS.union(re.findall(r"\w+", re.sub(r"<\w+>", " ", wordings).lower()))
    start = next((word.start() for word in re.finditer(r"\w+", text) if word[0].lower() not in asking), len(text))
    prefix = name_key(text[start:])
    found = answerer.store.complete(prefix, limit) if len(prefix) >= SHORTEST_PREFIX and "?" not in text else []
    return {"start": start, "entities": [_public(entity) for entity in found]}


def entity_profile(answerer: Answerer, name: str) -> dict[str, Any]:
    """The likeliest bearer's facts, sure or not, and the sure facts that have it as their object."""
    store, bearers = answerer.store, find_bearers(answerer.store, name)
    if not bearers:
        return {"entity": None, "suggestions": suggest(store, name), "namesakes": [], "facts": [], "mentions": []}
    entity, relations = bearers[0].entity, [relation.name for relation in answerer.catalogue.relations]
    facts: list[Fact] = []
    for relation in relations:
        facts += store.facts(FactQuery(bearers[0].ids, [relation], least_confidence=0, limit=FACTS_PER_RELATION))
    mentions = store.facts(FactQuery(relations=relations, object_keys=[entity.key], limit=FACTS_PER_RELATION))
    return {
        "entity": _public(entity),
        "suggestions": [],
        "namesakes": [_public(bearer.entity) for bearer in bearers[1:]],
        "facts": [fact.public() for fact in facts],
        "mentions": [] if entity.qualifier else [fact.public() for fact in mentions],
    }
