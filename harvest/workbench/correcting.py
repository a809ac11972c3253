"""Make, preview, list and undo corrections."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, cast

from rapidfuzz import process

from harvest.correcting.bearers import bearers_of
from harvest.correcting.forgetting import forgettings, relatives_of
from harvest.correcting.rejecting import rejections
from harvest.correcting.withdrawing import withdrawals
from harvest.corrections.notation import (
    ADD,
    ARGUMENTS,
    DISABLE,
    FORGET,
    NOTE,
    REJECT,
    WITHDRAW,
    Correction,
    edit_corrections,
    parse_corrections,
)
from harvest.corrections.rejections import relation_spelt
from harvest.corrections.sieve import Sieve
from harvest.errors import HarvestError, NothingMatches
from harvest.gate.changes import find_changes
from harvest.records import Fact, Triple
from harvest.relations.relation import Relation
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store

EXAMPLES = 5
MOST_COUNTED = 2_000  # rows of a large store, for an "at least" that nobody has to wait for
Reply = dict[str, Any]


def relation_named(relations: Sequence[Relation], name: str) -> Relation:
    for relation in relations:
        if relation.name == name:
            return relation
    raise HarvestError(f"There is no relation {name}. There are: {', '.join(r.name for r in relations)}.")


def corrections_of(store: Store) -> Sequence[Correction]:
    """Those in force, which a mistake in the file does not change."""
    return cast(CorrectedStore, store).sieve().corrections


def _patterns(store: CorrectedStore, typed: Correction, _: str | None) -> list[Correction]:
    name, text = typed.arguments
    known = [pattern.text for pattern in relation_named(store.catalogue().relations, name).patterns]
    lines = {line.action for line in corrections_of(store) if line.arguments == typed.arguments}
    if typed.action == ADD and text in known and not lines:
        raise HarvestError(f"{name} has that pattern already, with the precision that was measured for it.")
    if typed.action == DISABLE and text not in known and ADD not in lines:
        raise NothingMatches(f"{name} has no pattern {text}.", (near for near, _, _ in process.extract(text, known)))
    return [typed]


_RESOLVERS: dict[str, Callable[[CorrectedStore, Correction, str | None], list[Correction]]] = {
    REJECT: rejections,
    WITHDRAW: withdrawals,
    FORGET: forgettings,
    DISABLE: _patterns,
    ADD: _patterns,
}


def _as_spelt(store: Store, typed: Correction) -> Correction:
    named = zip(typed.arguments, ARGUMENTS[typed.action] * len(typed.arguments), strict=False)
    known = store.catalogue().relations
    return replace(typed, arguments=tuple(relation_spelt(v, known) if role == "relation" else v for v, role in named))


def _lines_for(store: CorrectedStore, typed: Correction, entity: str | None, force: bool) -> list[Correction]:
    """With names as the store has them. A line that is there already stands for itself."""
    typed, present = _as_spelt(store, typed), {line.id: line for line in corrections_of(store)}
    try:
        return list(
            {line.id: present.get(line.id, line) for line in _RESOLVERS[typed.action](store, typed, entity)}.values()
        )
    except NothingMatches:
        if lines := _meant_by(store, typed, entity) or [typed] * force:  # a run has left out what they matched
            return lines
        raise


def _meant_by(store: Store, typed: Correction, entity: str | None = None) -> list[Correction]:
    return [
        line
        for line in corrections_of(store)
        if line.spelling == typed.spelling
        or (line.action == typed.action == FORGET and entity in line.pinned("entity"))
        or (line.action == typed.action == WITHDRAW and typed.arguments[0] in line.pinned("digest"))
    ]


def _public(store: Store, lines: Sequence[Correction]) -> list[Reply]:
    manifest = store.catalogue().manifest
    return [
        {"id": line.id, "action": line.action, "arguments": list(line.arguments)}
        | {name: line.pin(name) for name in ("entity", "title", "url")}
        # A run of the first format did not say which corrections it applied.
        | {"is_applied": line.id in manifest["corrections"] if "corrections" in manifest else not line.pins}
        for line in lines
    ]


def _hides(store: CorrectedStore, lines: Sequence[Correction]) -> Reply:
    catalogue, hiding = store.catalogue(), [line for line in lines if line.action != ADD]
    sieve = Sieve(hiding, catalogue.relations)
    changes = find_changes(store.uncorrected, catalogue.manifest, sieve, hiding, MOST_COUNTED)
    items = [e for row, after in changes.rows for e in row.evidence if not after or e not in list(after.evidence)]
    sentences, gone = (
        dict.fromkeys(item["sentence"] for item in items),
        [row for row, after in changes.rows if not after],
    )
    people = [line for line in lines if line.action == FORGET]
    chosen = [e for line in people if line.pin("entity") for e in bearers_of(store.uncorrected, "", line.pin("entity"))]
    spared = [other for entity in chosen for other in relatives_of(store, entity)[1]]
    return {
        "facts": sum(isinstance(row, Fact) for row in gone),
        "triples": sum(isinstance(row, Triple) for row in gone),
        "sentences": len(sentences),
        "documents": len({item["document"] for item in items}),
        "is_exact": changes.is_exact,
        "names": [name for line in people for name in line.arguments],
        "spared": [{"id": e.id, "name": e.name, "qualifier": e.qualifier} for e in spared],
        "examples": list(islice(sentences, EXAMPLES)),
    }


def record(store: Store, corrections: Sequence[Correction]) -> None:
    """Adding a pattern undoes disabling it."""
    undone = [Correction(DISABLE, line.arguments) for line in corrections if line.action == ADD]
    store.change_note(NOTE, lambda text: edit_corrections(text, corrections, undone))


def correct(
    store: Store,
    typed: Correction,
    entity: str | None = None,
    force: bool = False,
    agrees: Callable[[Reply], bool] = lambda _: True,
) -> Reply:
    """Record a correction, if the caller `agrees` to what it hides. `entity` is the id of its subject.

    One that matches nothing is refused, unless `force` keeps it for text to come.
    """
    corrected = cast(CorrectedStore, store)
    lines = _lines_for(corrected, typed, entity, force)
    reply = {"corrections": _public(store, lines), "hides": _hides(corrected, lines)}
    if agrees(reply):
        record(store, lines)
    return reply


def preview(store: Store, typed: Correction, entity: str | None = None, force: bool = False) -> Reply:
    return correct(store, typed, entity, force, lambda _: False)


def _undone(store: Store, lines: Sequence[Correction]) -> Reply:
    undone = _public(store, lines) if lines else []
    return {"undone": undone, "needs_run": any(line["is_applied"] for line in undone)}


def undo(store: Store, which: Correction | str) -> Reply:
    """By its arguments, or by its id. An id that is not there is no error, so that a request can be repeated."""
    if isinstance(which, str):
        lines = [line for line in parse_corrections(store.read_note(NOTE)) if line.id == which]
    elif not (lines := _meant_by(store, _as_spelt(store, which))):
        raise HarvestError(f"There is no such correction: {which}. `harvest correct STORE list` shows them.")
    elif len(lines) > 1:
        choices = "".join(f"\n  {line.id}  {line}" for line in lines)
        raise HarvestError(f"Several corrections read so. Take one back with `harvest correct STORE undo ID`:{choices}")
    if lines:
        store.change_note(NOTE, lambda text: edit_corrections(text, remove=lines))
    return _undone(store, lines)


def listed(store: Store) -> Reply:
    lines = _public(store, corrections_of(store))
    return {"corrections": lines, "trouble": cast(CorrectedStore, store).trouble or None}


def replace_corrections(store: Store, text: str, name: str, force: bool = False) -> tuple[list[Correction], Reply]:
    """Put a whole file, such as one from version control, in the place of the store's. Also says what that undid.

    A new line without pins was typed by hand, so it must match something, unless `force` keeps it for text to come.
    """
    corrections = parse_corrections(text, name)
    try:
        before = corrections_of(store)
        known = {*store.catalogue().manifest.get("corrections", ()), *(line.id for line in before)}
    except HarvestError:  # the store's own file has a mistake, which this one mends
        before, known = [], {line.id for line in corrections}
    for line in (line for line in corrections if not (force or line.pins or line.id in known or line.action == ADD)):
        try:
            _RESOLVERS[line.action](cast(CorrectedStore, store), _as_spelt(store, line), None)
        except NothingMatches as error:
            raise NothingMatches(f"{name}: {line}: {error.reason}", error.near) from None
    store.change_note(NOTE, lambda _: text)
    kept = {line.id for line in corrections}
    return corrections, _undone(store, [line for line in before if line.id not in kept])
