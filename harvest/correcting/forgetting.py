"""Work out whom a name means, which spellings are theirs, who shares them, and where the store speaks of them."""

from collections.abc import Sequence

from harvest.correcting.bearers import MOST_BEARERS, bearers_of, near_names, shown
from harvest.corrections.notation import FORGET, Correction
from harvest.corrections.people import Person
from harvest.corrections.sieve import statement_of
from harvest.corrections.statements import document_mark, mark
from harvest.errors import NothingMatches
from harvest.facts.names import STYLES, SUFFIXES, name_key, surname
from harvest.gate.changes import about, every_row
from harvest.records import Entity
from harvest.relations.relation import IS_A
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store
from harvest.store.queries import Entities, Facts


def _chosen(store: CorrectedStore, name: str, entity: str | None) -> Entity | None:
    """None for someone whom sentences name, but who is no entity."""
    bearers, key = bearers_of(store.uncorrected, name, entity), name_key(name)
    is_bare = not entity and " " not in key and not any(bearer.has_page and bearer.key == key for bearer in bearers)
    if is_bare and (fuller := [shown(e) for e in store.fetch([Entities(names=[key])])[0] if e.key != key]):
        raise NothingMatches(f'"{name}" is only part of a name. Give all of it.', fuller)
    if len(bearers) > 1:
        raise NothingMatches(f'Several go by "{name}". Name one.', map(shown, bearers))
    return next(iter(bearers), None)


def _middle_and_suffix(key: str) -> tuple[str, list[str]]:
    words = [word for word in key.split() if word not in STYLES and word not in SUFFIXES]
    return "".join(word[0] for word in words[1:-1]), [word for word in key.split() if word in SUFFIXES]


def relatives_of(store: Store, chosen: Entity) -> tuple[list[Entity], list[Entity]]:
    """Of the others who go by one of the entity's full names: those who are the same person, and the namesakes.

    "Karl J. Imber" is Karl Imber, unless he has a page of his own or there is a Karl P. Imber too.
    """
    keys = [key for key in chosen.names if " " in key or key == chosen.key]
    found = [e for e in store.fetch([Entities(names=keys, limit=MOST_BEARERS)])[0] if e.id != chosen.id]
    found = [e for e in found if " " in chosen.key or e.key == chosen.key]
    middle, suffix = _middle_and_suffix(chosen.key)
    middles = {middle, *(_middle_and_suffix(e.key)[0] for e in found)} - {""}
    pages = [e for e in found if e.has_page]

    def is_same(other: Entity) -> bool:
        its_middle, its_suffix = _middle_and_suffix(other.key)
        is_contested = any(other.key in page.names for page in pages)
        return not is_contested and its_suffix == suffix and (its_middle == middle or len(middles) == 1)

    return [e for e in found if is_same(e)], [e for e in found if not is_same(e)]


def _stray_surname(store: Store, chosen: Entity) -> list[str]:
    """The entity of a bare surname, if nobody else has that name and no text says what else it is."""
    if not (last := surname(chosen.key)) or last not in chosen.names:
        return []
    bearers, described = store.fetch([Entities(names=[last]), Facts(entities=[last], relations=[IS_A])])
    others = [e for e in bearers if not set(e.names) & set(chosen.names) - {last}]
    is_stray = all(e.id == last and not e.has_page and e.kind in ("person", "name") for e in others)
    return [last] if is_stray and not described else []


def _found_in(store: Store, line: Correction, strays: Sequence[str]) -> list[str]:
    """The marks of the person's documents, and of those sentences of theirs that do not give their name."""
    person, marks = Person(line), set[str]()
    for query in about([*line.arguments, *strays], line.pinned("entity")):
        for row in every_row(store, query):
            said = statement_of(row)
            is_stray = said.is_fact and not set(strays).isdisjoint(said.subjects)
            for item in row.evidence if is_stray or person.is_meant(said) else ():
                marks.update(() if person.is_anothers_page(item["title"]) else [document_mark(item)])
                is_plain = person.owns_page(item["title"]) or person.is_named(item["sentence"])
                marks.update(() if is_plain else [mark(item["sentence"])])
    return sorted(marks)


def _line_for(store: Store, chosen: Entity, more_names: Sequence[str]) -> Correction:
    same, namesakes = relatives_of(store, chosen)
    spelt = {key: key for key in chosen.names if " " in key} | {e.key: e.name for e in same}
    spelt |= {name_key(name): name for name in more_names} | {chosen.key: chosen.name}
    taken = {e.key for e in namesakes} | {key for e in namesakes for key in e.names if key != chosen.key}
    single = [key for key in chosen.names if " " not in key and key != chosen.key]
    last = surname(chosen.key) if chosen.kind == "name" else None
    own = [name for key, name in spelt.items() if key not in taken and key != chosen.key and " " in name]
    return Correction(FORGET, (shown(chosen), *own)).with_pins(
        entity=[chosen.id, *(e.id for e in same)],
        shared=[*(name for key, name in spelt.items() if key in taken), *single, last or ""],
        spared=[e.name for e in namesakes if e.key not in spelt],
    )


def forgettings(store: CorrectedStore, typed: Correction, entity: str | None) -> list[Correction]:
    name, *more_names = typed.arguments
    stored = store.uncorrected
    if chosen := _chosen(store, name, entity):
        line, strays = _line_for(stored, chosen, more_names), _stray_surname(stored, chosen)
    else:
        line, strays = typed.with_pins(shared=surname(name_key(name))), []
    if not (marks := _found_in(stored, line, strays)) and not chosen:
        raise NothingMatches(f'Nothing is known about "{name}".', near_names(store, name))
    return [line.with_pins(found_in=" ".join(marks))]
