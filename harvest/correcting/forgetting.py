"""Work out whom a name means, which spellings are theirs, who shares them, and where the store speaks of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harvest.correcting.bearers import MOST_BEARERS, bearers_of, called, near_names, shown
from harvest.corrections.notation import FORGET, Correction
from harvest.corrections.people import Person
from harvest.corrections.sieve import statement_of
from harvest.corrections.statements import Statement, document_mark, mark
from harvest.errors import NothingMatches
from harvest.facts.names import STYLES, SUFFIXES, name_key, surname
from harvest.gate.changes import about, every_row
from harvest.records import Entity
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store
from harvest.store.queries import Documents, Entities, Facts

CLEAR_LEAD = 3  # times the weight of any other bearer of a surname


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


def _has_own_page(store: Store, entity: Entity) -> bool:
    """A title tells people apart. A text that merely opens with another spelling of a name does not."""
    return entity.has_page and bool(entity.qualifier or store.fetch([Documents(titles=[entity.name], limit=1)])[0])


def relatives_of(store: Store, chosen: Entity) -> tuple[list[Entity], list[Entity]]:
    """Of the others who go by one of the entity's full names: those who are the same person, and the namesakes.

    "Karl J. Imber" is Karl Imber, unless he has a page of his own or there is a Karl P. Imber too.
    """
    keys = [key for key in chosen.names if " " in key or key == chosen.key]
    found = [e for e in store.fetch([Entities(names=keys, limit=MOST_BEARERS)])[0] if e.id != chosen.id]
    found = [e for e in found if " " in chosen.key or e.key == chosen.key]
    middle, suffix = _middle_and_suffix(chosen.key)
    middles = {middle, *(_middle_and_suffix(e.key)[0] for e in found)} - {""}
    pages = [e for e in found if _has_own_page(store, e)]

    def is_same(other: Entity) -> bool:
        its_middle, its_suffix = _middle_and_suffix(other.key)
        is_contested = any(other.key in page.names for page in pages)
        return not is_contested and its_suffix == suffix and (its_middle == middle or len(middles) == 1)

    return [e for e in found if is_same(e)], [e for e in found if not is_same(e)]


def _by_initials(store: Store, chosen: Entity, same: Sequence[Entity]) -> list[Entity]:
    """ "K. J. Imber" is Karl Johann Imber, unless he has a page of his own or another Imber has those initials."""

    def initials(entity: Entity) -> set[str]:
        given = (words[:-1] for words in map(str.split, entity.names))
        return {"".join(word[0] for word in words) for words in given if words and len(words[0]) > 2}

    last = surname(chosen.key)
    bearers = called(store, last) if last and last in chosen.names else []
    own = initials(chosen).difference(*(initials(e) for e in bearers if e.id != chosen.id and e not in same))
    found = (e for e in bearers if e.key.removesuffix(f" {last}") in own and "." in e.name)
    return [e for e in found if not _has_own_page(store, e)]


def _owns_surname(store: Store, chosen: Entity, last: str) -> bool:
    """Whether the bare surname means them wherever a document does not say whose it is.

    No other bearer may come near their weight, and most of what describes the bare name must describe them too.
    """
    described = Facts(relations=[IS_A], limit=MOST_BEARERS)
    bare, own = store.fetch([replace(described, entities=[each]) for each in (last, chosen.id)])
    others = [e for e in called(store, last) if not set(e.names) & set(chosen.names) - {last}]
    rivals = [e for e in others if e.id != last or e.has_page or e.kind not in ("person", "name")]
    heads = {fact.head for fact in own}
    is_alike = 2 * sum(fact.support for fact in bare if fact.head in heads) >= sum(fact.support for fact in bare)
    return is_alike and all(e.id != last and CLEAR_LEAD * e.weight <= chosen.weight for e in rivals)


def _claims(said: Statement, is_theirs: Callable[[str], bool]) -> set[tuple[str, int, str]]:
    """What it says of each side that is theirs. A description fits too many to tell anyone."""
    sides = said.subject, said.object
    others = ((at, name_key(sides[1 - at])) for at in (0, 1) if is_theirs(sides[at]))
    return {(said.relation, *other) for other in others if said.relation != IS_A}


def _found_in(store: Store, line: Correction, last: str | None, owns_surname: bool) -> list[str]:
    """The marks of the person's documents, and of those sentences of theirs that do not give their name.

    A bare surname is theirs too where it has a fact that they have: "Wagner's Lohengrin", if he wrote that.
    """
    person, marks = Person(line), set[str]()
    queries = about([*line.arguments, *filter(None, [last])], line.pinned("entity"))
    rows = [(statement_of(row), row) for query in queries for row in every_row(store, query)]
    known = {claim for said, row in rows if row.confidence >= LEAST_ANSWER for claim in _claims(said, person.is_named)}

    def is_bare(text: str) -> bool:
        return name_key(text) == last and text[:1].isupper()

    for said, row in rows:
        is_stray = any(is_bare(text) and set(ids) <= {last} for text, ids in said.sides)
        is_theirs = is_stray and (owns_surname or not known.isdisjoint(_claims(said, is_bare)))
        for item in row.evidence if is_theirs or person.is_meant(said) else ():
            is_anothers = person.is_anothers_page(item["title"])
            marks.update(() if is_anothers else [document_mark(item)])
            is_plain = person.owns_page(item["title"]) or person.is_named(item["sentence"])
            marks.update(() if is_plain or (is_anothers and is_theirs) else [mark(item["sentence"])])
    return sorted(marks)


def _line_for(store: Store, chosen: Entity, more_names: Sequence[str]) -> Correction:
    same, namesakes = relatives_of(store, chosen)
    same += _by_initials(store, chosen, same)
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
        line = _line_for(stored, chosen, more_names)
        last = last if (last := surname(chosen.key)) in chosen.names else None
    else:
        line, last = typed.with_pins(shared=surname(name_key(name))), None
    owns_surname = bool(chosen and last and _owns_surname(stored, chosen, last))
    if not (marks := _found_in(stored, line, last, owns_surname)) and not chosen:
        raise NothingMatches(f'Nothing is known about "{name}".', near_names(store, name))
    return [line.with_pins(found_in=" ".join(marks))]
