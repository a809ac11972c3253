"""Which entity a name means."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from harvest.facts.forms import singular_keys, stem
from harvest.facts.names import COMPANY_FORMS, NUMERALS, STYLES, name_key, shorter_keys
from harvest.questions.plans import Plan, run
from harvest.records import Entity, Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.protocol import Store
from harvest.store.queries import Entities, Facts

PERSON, NOUN = "person", "np"
# Shortened as a name would be, to its first and last words, a clause would meet something unrelated.
NOT_IN_NAMES = frozenset(("what", "which", "who", "is", "was", "does", "did", "in", "for", "an", "and"))
INDEX_PAGE = "disambiguation"  # the qualifier of a page that only lists a name's bearers
GENERATIONS = ("jr", "sr")  # the son is not the father
MOST_BEARERS, SURNAME_BEARERS, MOST_QUALIFIED, MOST_DESCRIPTIONS = 48, 12, 1000, 30
# What multiplies an entity's weight. It has the name as its own, as another of its names, or only in part:
EXACT, VARIANT, PARTIAL = 1.0, 0.6, 0.4
# It has a page under just this name; is mentioned by surname alone; is a thing where a person is meant, or the reverse:
MAIN_PAGE, STRAY_SURNAME, UNEXPECTED_KIND = 50, 0.05, 0.05
PAGE_ALIAS = 3  # it is a thing with a page, and this is another of its names
WHOLE_NAME = 1000  # a page under a name of several words is what that name means
_BRITISH = {"tre": "ter", "bre": "ber", "our": "or", "isation": "ization", "ogue": "og", "ence": "ense"}  # and American
_RESPELT = _BRITISH | {american: british for british, american in _BRITISH.items()}
_ENDINGS = tuple(_RESPELT)


class Bearer(NamedTuple):
    """One bearer of a name, with the ids under which texts speak of it: its own, and its other numbers and names."""

    entity: Entity
    ids: tuple[str, ...]
    fit: float = EXACT
    odds: float = 1.0


def public(entity: Entity) -> dict[str, Any]:
    return {"id": entity.id, "name": entity.name, "qualifier": entity.qualifier, "kind": entity.kind}


def full_name(entity: Entity) -> str:
    return f"{entity.name} ({entity.qualifier})" if entity.qualifier else entity.name


def _other_keys(name: str, key: str) -> dict[str, str]:
    """The other keys that may mean the same, each with what it takes for that: a person, a noun or an "org"."""
    words = key.split()
    others = dict.fromkeys(singular_keys(key)[1:], NOUN) if key[-1:] in "sn" or " of " in key else {}
    if key.endswith(_ENDINGS):
        others |= {key.removesuffix(end) + other: NOUN for end, other in _RESPELT.items() if key.endswith(end)}
    if len(words) > 1 and words[-1] in COMPANY_FORMS:
        others |= dict.fromkeys(shorter_keys(name, False), "org")
    elif len(words) > 2 and NOT_IN_NAMES.isdisjoint(words) and not name.startswith("the "):
        generation = words[-1] if words[-1] in GENERATIONS else ""
        others |= {form: PERSON for form in shorter_keys(name, True) if form.endswith(generation)}
        if " of " in key:  # many realms have had a Peter II
            others = {form: kind for form, kind in others.items() if form.rpartition(" ")[2] not in NUMERALS}
    others.pop(key, None)
    return others


def _fit(entity: Entity, key: str, others: dict[str, str], may_be_plural: bool) -> float:
    is_person = entity.kind == PERSON
    if entity.key == key:
        return EXACT
    if key in entity.names:
        return PARTIAL if is_person and " " not in key and f" {key}" in entity.key else VARIANT
    title, _, untitled = key.partition(" ")
    if is_person and title in STYLES and " " in untitled and untitled in entity.names:
        return VARIANT
    # A shorter form of the name must be the entity's whole name: "John F. Smith" is not "John Q. Smith".
    taken = others.get(entity.key)
    if taken == NOUN:  # names have no plural: Ida Adams is not Ida Adam
        return VARIANT * (may_be_plural and not is_person and not entity.qualifier)
    if taken == PERSON:
        return PARTIAL * (entity.kind in (PERSON, "name") and (" " in entity.key or (is_person and entity.has_page)))
    return PARTIAL * (taken is not None and not is_person)


def _odds(entity: Entity, fit: float, person: bool | None) -> float:
    is_person, odds = entity.kind == PERSON, (entity.weight + 0.1) * fit
    if entity.has_page and not entity.qualifier and fit == EXACT:
        odds *= WHOLE_NAME if " " in entity.key else MAIN_PAGE
    elif entity.has_page and not entity.qualifier and fit == VARIANT and not is_person:
        odds *= PAGE_ALIAS
    elif is_person and " " not in entity.key and not entity.has_page:
        odds *= STRAY_SURNAME
    return odds * UNEXPECTED_KIND if person == (not is_person) else odds


def _is_same(stray: Entity, entity: Entity) -> bool:
    """Mentions without a page, under another full name of an entity or in its other number, are about it."""
    if stray.has_page or stray.qualifier or entity.qualifier:
        return False
    if stray.kind == NOUN and entity.kind != PERSON:
        return entity.key in stray.names or stray.key in entity.names or stray.key in singular_keys(entity.key)
    title, _, untitled = stray.key.partition(" ")
    if title in STYLES and " " in untitled and untitled == entity.key:
        return True
    return " " in stray.key and stray.key in entity.names and not entity.key.endswith(GENERATIONS)


def _merged(found: list[Bearer]) -> list[Bearer]:
    found.sort(key=lambda bearer: -bearer.odds)
    strays = [bearer.entity for bearer in found if not bearer.entity.has_page]
    bearers: list[Bearer] = []
    taken: set[str] = set()
    for bearer in found:
        if (entity := bearer.entity).id not in taken:
            taken.add(entity.id)
            same = [stray.id for stray in strays if stray.id not in taken and _is_same(stray, entity)]
            bearers.append(bearer._replace(ids=(entity.id, *same)) if same else bearer)
            taken.update(same)
    return bearers


def _bearers(name: str, person: bool | None, typed: str, most: int) -> Plan[list[Bearer]]:
    key = name_key(name)
    others = _other_keys(name, key)
    keys = [key, *others]
    if " " in key:
        [entities] = yield [Entities(names=keys, limit=most)]
    else:  # the many who have a surname must not crowd out those whose whole name it is
        surnames = SURNAME_BEARERS if most == MOST_BEARERS else most
        own, named = yield [Entities(keys=keys, limit=most), Entities(names=[key], limit=surnames)]
        entities = {entity.id: entity for entity in (*own, *named)}.values()
    found = []
    for entity in entities:
        is_noun = entity.kind == NOUN or (typed or name).find(key[key.rfind(" ") + 1 :]) >= 0
        if entity.qualifier != INDEX_PAGE and (
            fit := _fit(entity, key, others, is_noun and not (person and " " in key))
        ):
            found.append(Bearer(entity, (entity.id,), fit, _odds(entity, fit, person)))
    return _merged(found) if len(found) > 1 else found


def described_as(bearers: Sequence[Bearer], description: str) -> Plan[list[Bearer]]:
    """Those whose qualifier is the description, else those described so, else those whose qualifier has its words."""
    key = name_key(description)
    wanted = set(map(stem, key.split()))

    def says(text: str) -> bool:
        return wanted <= set(map(stem, name_key(text).split()))

    qualified = [bearer for bearer in bearers if bearer.entity.qualifier and says(bearer.entity.qualifier)]
    qualified.sort(key=lambda bearer: (-bearer.fit, name_key(bearer.entity.qualifier) != key))
    head = key.rpartition(" ")[2]
    if (exact := [each for each in qualified if name_key(each.entity.qualifier).endswith(head)]) or not bearers:
        return exact
    bearers = bearers[:SURNAME_BEARERS]
    rows = yield [descriptions_of(bearer.ids, MOST_DESCRIPTIONS) for bearer in bearers]
    described = (bearer for bearer, facts in zip(bearers, rows, strict=True) if any(says(f.object) for f in facts))
    return [bearer for bearer in described if bearer not in qualified] + qualified


def bearers_of(name: str, person: bool | None = None, typed: str = "", most: int = MOST_BEARERS) -> Plan[list[Bearer]]:
    """The likeliest first, given whether a `person` is expected. A name may end in a qualifier: "Mercury (planet)".

    `typed` is the text that the name was folded from, if it was.
    """
    if not name.endswith(")") or " (" not in name:
        return _bearers(name, person, typed, most)
    return _qualified_bearers(name, person, typed)


def _qualified_bearers(name: str, person: bool | None, typed: str) -> Plan[list[Bearer]]:
    bare, _, qualifier = name[:-1].rpartition(" (")
    bearers = yield from _bearers(bare, person, typed, MOST_QUALIFIED)
    found = yield from described_as(bearers, qualifier)
    return found or (yield from _bearers(name_key(name), person, typed, MOST_BEARERS))  # the brackets are in the name


def chosen(name: str | None, id: str | None, person: bool | None = None, typed: str = "") -> Plan[list[Bearer]]:
    """The entity with this id and then the other bearers of its name, or else the bearers of the name."""
    if id is None:
        return (yield from bearers_of(name or "", person, typed))
    [found] = yield [Entities(ids=[id], limit=1)]
    if not found:
        return []
    entity = found[0]
    bearers = yield from _bearers(entity.name, person, "", MOST_BEARERS)
    ids = next((bearer.ids for bearer in bearers if bearer.entity.id == id), (id,))
    return [Bearer(entity, ids), *(bearer for bearer in bearers if bearer.entity.id not in ids)]


def find_bearers(store: Store, name: str) -> list[Bearer]:
    return run(store, bearers_of(name))


def descriptions_of(ids: Sequence[str], limit: int) -> Facts:
    return Facts(entities=ids, relations=[IS_A], least_confidence=LEAST_ANSWER, limit=limit)


def introduced(entities: Sequence[Entity]) -> Plan[list[dict[str, Any]]]:
    """The entities as replies show them in a list, each with a description to tell it from its namesakes."""
    rows: Sequence[list[Fact]] = yield [descriptions_of([entity.id], 1) for entity in entities]
    return [
        public(e) | {"description": facts[0].object if facts else ""} for e, facts in zip(entities, rows, strict=True)
    ]
