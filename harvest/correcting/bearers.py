"""The entities that a typed name could mean."""

from harvest.corrections.statements import full_name, handle_of, without_qualifier
from harvest.facts.names import name_key
from harvest.records import Entity
from harvest.store.protocol import Store
from harvest.store.queries import Entities

MOST_BEARERS = 500


def bearers_of(store: Store, name: str, entity: str | None = None) -> list[Entity]:
    """Just the one with the id, or whose name and qualifier are as typed. Failing that, all who go by the name."""
    if entity:
        return list(store.fetch([Entities(ids=[entity])])[0])
    keys = [name_key(without_qualifier(name))]
    own, others = store.fetch([Entities(keys=keys, limit=MOST_BEARERS), Entities(names=keys, limit=MOST_BEARERS)])
    if exact := [bearer for bearer in own if handle_of(bearer.id) == name_key(name)]:
        return exact
    return [] if name != without_qualifier(name) else list(own or others)


def called(store: Store, name: str) -> list[Entity]:
    """All who go by the name, if only as their surname."""
    return list(store.fetch([Entities(names=[name_key(name)], limit=MOST_BEARERS)])[0])


def shown(entity: Entity) -> str:
    return full_name(entity.name, entity.id)


def near_names(store: Store, name: str) -> list[str]:
    key = name_key(without_qualifier(name))
    return [shown(entity) for rows in store.fetch([Entities(names=[key]), Entities(near=key)]) for entity in rows]
