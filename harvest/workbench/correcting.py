"""Make and undo corrections, after checking them against the store."""

from collections.abc import Sequence

from harvest.corrections.notation import (
    ADD,
    DISABLE,
    FORGET,
    NOTE,
    REJECT,
    Correction,
    edit_corrections,
    parse_corrections,
)
from harvest.corrections.sieve import full_subject
from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.questions.entities import find_bearers
from harvest.relations.relation import Relation
from harvest.store.protocol import FactQuery, Store

SHOWN_OBJECTS = 8


def relation_named(relations: Sequence[Relation], name: str) -> Relation:
    for relation in relations:
        if relation.name == name:
            return relation
    raise HarvestError(f"There is no relation {name}. There are: {', '.join(r.name for r in relations)}.")


def corrections_of(store: Store) -> list[Correction]:
    return parse_corrections(store.read_note(NOTE))


def _rejections(store: Store, subject: str, relation: str, answer: str) -> list[Correction]:
    """One for each name under which the likeliest bearer has the fact."""
    bearers = find_bearers(store, subject)
    if not bearers:
        raise HarvestError(f'Nothing is known about "{subject}".')
    ids = [entity for bearer in bearers for entity in bearer.ids]
    facts = store.facts(FactQuery(ids, [relation], object_keys=[name_key(answer)], least_confidence=0))
    named = [fact.entity for fact in facts if name_key(full_subject(fact)) == name_key(subject)]
    meant = {*named, *next((bearer.ids for bearer in bearers if set(named) & set(bearer.ids)), bearers[0].ids)}
    if found := [fact for fact in facts if fact.entity in meant]:
        return [Correction(REJECT, (full_subject(fact), relation, fact.object)) for fact in found]
    others = store.facts(FactQuery(bearers[0].ids, [relation], least_confidence=0, limit=SHOWN_OBJECTS))
    known = "; ".join(fact.object for fact in others) or "none"
    raise HarvestError(f'{bearers[0].entity.name} has no {relation} fact "{answer}". Its {relation} facts: {known}.')


def _all_names(store: Store, name: str) -> list[str]:
    """The full names of the name's bearer. A bare surname is too easily someone else's."""
    key, bearers = name_key(name), find_bearers(store, name)
    if not bearers or key not in (entity := bearers[0].entity).names:
        return [name]
    if " " not in key and key != entity.key:
        raise HarvestError(f'"{name}" is only part of a name. Give all of it, as in "{entity.name}".')
    full = [other for other in entity.names if " " in other and other != entity.key]
    return [entity.name, *(n for n in full if n == key or any(entity.id in b.ids for b in find_bearers(store, n)[:1]))]


def _checked(store: Store, correction: Correction) -> list[Correction]:
    if correction.action == REJECT:
        return _rejections(store, *correction.arguments)
    if correction.action == FORGET:
        return [Correction(FORGET, tuple(n for name in correction.arguments for n in _all_names(store, name)))]
    if correction.action in (ADD, DISABLE):
        name, text = correction.arguments
        relation = relation_named(store.catalogue().relations, name)
        if correction.action == DISABLE and text not in (pattern.text for pattern in relation.patterns):
            raise HarvestError(f"{name} has no pattern {text}. `harvest patterns list` shows those that it has.")
    return [correction]


def record(store: Store, corrections: Sequence[Correction]) -> None:
    """Adding a pattern undoes disabling it, and the other way round."""
    opposite = {ADD: DISABLE, DISABLE: ADD}
    undone = [Correction(opposite[c.action], c.arguments) for c in corrections if c.action in opposite]
    store.change_note(NOTE, lambda text: edit_corrections(text, corrections, undone))


def correct(store: Store, correction: Correction) -> list[Correction]:
    """Record a correction. Gives the lines that stand for it, with names as the store has them."""
    if present := [c for c in corrections_of(store) if c.identity == correction.identity]:
        return present
    made = _checked(store, correction)
    record(store, made)
    return made


def undo(store: Store, correction: Correction) -> None:
    if correction.identity not in (present.identity for present in corrections_of(store)):
        raise HarvestError(f"There is no such correction: {correction}. `harvest correct STORE list` shows them.")
    store.change_note(NOTE, lambda text: edit_corrections(text, remove=[correction]))


def replace_corrections(store: Store, text: str, name: str) -> list[Correction]:
    """Put a whole file, such as one from version control, in the place of the store's."""
    corrections = parse_corrections(text, name)
    store.change_note(NOTE, lambda _: text)
    return corrections
