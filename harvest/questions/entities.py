"""Which entity a name in a question means."""

from dataclasses import dataclass

from rapidfuzz import fuzz, process

from harvest.facts.names import name_key, shorter_keys, singulars
from harvest.facts.records import Entity
from harvest.store.protocol import Store

# Shortened as a name would be, to its first and last words, a clause would meet something unrelated.
NOT_IN_NAMES = frozenset(("what", "which", "who", "is", "was", "does", "did", "in", "for", "an"))
MOST_NAMESAKES = 12
NEAR_ENOUGH, MOST_SUGGESTIONS = 80, 5
# What multiplies an entity's weight: a page under just this name; mentions by surname alone; a thing where a person
# is asked for, or the reverse.
MAIN_PAGE, STRAY_SURNAME, UNEXPECTED_KIND = 50, 0.05, 0.05
EXACT, VARIANT, SURNAME = 1.0, 0.95, 0.85  # how sure we are that an entity is the one meant


@dataclass(frozen=True)
class Bearer:
    """One bearer of a name: an entity, and the ids under which other texts speak of it."""

    entity: Entity
    ids: tuple[str, ...]
    certainty: float


def _certainty(entity: Entity, key: str, variants: list[str]) -> float:
    if entity.key == key:
        return EXACT
    if key in entity.names:
        return SURNAME if " " not in key and entity.kind == "person" and entity.key.endswith(f" {key}") else VARIANT
    # A shorter form of the question's name must be the entity's whole name: "John F. Smith" is not "John Q. Smith".
    return SURNAME if entity.key in variants else 0


def find_bearers(store: Store, name: str, person: bool | None = None) -> list[Bearer]:
    """The likeliest first, given whether a `person` is expected. A name may end in a qualifier: "Mercury (planet)"."""
    name, _, qualifier = name.removesuffix(")").partition(" (")
    key = name_key(name)
    as_person = shorter_keys(name, True) if NOT_IN_NAMES.isdisjoint(key.split()) else []
    variants = [k for k in dict.fromkeys([*as_person, *shorter_keys(name, False), *singulars(key)]) if k != key]
    found = [
        (e, sure) for e in store.entities([key, *variants], MOST_NAMESAKES) if (sure := _certainty(e, key, variants))
    ]
    if qualifier:
        found = [(e, sure) for e, sure in found if name_key(qualifier) in name_key(e.qualifier)] or [
            (e, s) for e, s in found if not e.qualifier
        ]

    def likelihood(item: tuple[Entity, float]) -> float:
        entity, sure = item
        is_person = entity.kind == "person"
        odds = entity.weight * {EXACT: 1.0, VARIANT: 0.6, SURNAME: 0.4}[sure]
        if entity.has_page and not entity.qualifier and sure == EXACT:
            odds *= MAIN_PAGE
        elif is_person and " " not in entity.key and not entity.has_page:
            odds *= STRAY_SURNAME
        elif entity.kind != "np" and entity.key in singulars(key):
            odds *= UNEXPECTED_KIND  # names have no plural
        return odds * (UNEXPECTED_KIND if person == (not is_person) else 1)

    found.sort(key=likelihood, reverse=True)
    bearers: list[Bearer] = []
    merged: set[str] = set()
    for entity, sure in found:
        if entity.id not in merged:
            # Mentions under a page's other full names are about the page's topic.
            same = [
                e.id
                for e, _ in found
                if not e.has_page and e.key in entity.names and " " in e.key and not entity.qualifier
            ]
            bearers.append(Bearer(entity, tuple(dict.fromkeys([entity.id, *same])), sure))
            merged.update(same)
    return bearers


def suggest(store: Store, name: str) -> list[str]:
    """Known names that are spelt nearly the same."""
    key = name_key(name)
    prefixes = dict.fromkeys(key[:length] for length in (len(key.partition(" ")[0]) + 2, 3))
    near: dict[str, str] = {}
    for prefix in prefixes if len(key) > 3 else ():
        near |= store.spellings(prefix)
    best = process.extract(key, sorted(near), scorer=fuzz.ratio, score_cutoff=NEAR_ENOUGH, limit=MOST_SUGGESTIONS)
    return [near[found] for found, _, _ in best]
