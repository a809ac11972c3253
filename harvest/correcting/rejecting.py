"""Find the fact, triple or abbreviation that a rejection means."""

from collections.abc import Iterator
from typing import Any

from rapidfuzz import process

from harvest.correcting.bearers import bearers_of, called, near_names, shown
from harvest.corrections.notation import REJECT, Correction
from harvest.corrections.rejections import reverses_of
from harvest.corrections.sieve import STAND_FOR, statement_of
from harvest.corrections.statements import full_name, holds, mark, without_qualifier
from harvest.errors import NothingMatches
from harvest.facts.names import name_key, term_key
from harvest.records import Entity, Fact, Triple
from harvest.relations.relation import IS_A
from harvest.store.corrected import CorrectedStore
from harvest.store.protocol import Store
from harvest.store.queries import Abbreviations, Facts, Links, Triples

NEAR_RELATION = 70


def rejection_of(fact: Fact) -> Correction:
    line = Correction(REJECT, (full_name(fact.subject, fact.entity), fact.relation, fact.object))
    sentences = " ".join(mark(item["sentence"]) for item in fact.evidence)
    return line.with_pins(entity=fact.entity, object_entity=fact.object_entity, sentences=sentences)


def _ids(bearer: Entity) -> list[str]:
    """A store of the first format keeps what others say of a page's topic apart, under each of its full names."""
    return [bearer.id, *(key for key in bearer.names if " " in key and key != bearer.key and not bearer.qualifier)]


def _facts(store: Store, bearers: list[Entity], relation: str, answer: str) -> dict[str, list[Fact]]:
    """For each bearer that has the fact, the rows that hold it, in either direction."""
    reverses, others = reverses_of(relation, store.catalogue().relations), bearers_of(store, answer)
    key, found = name_key(without_qualifier(answer)), {}
    for bearer in bearers:
        forward, backward = store.fetch(
            [
                Facts(entities=_ids(bearer), relations=[relation], object_keys=[key], least_confidence=0),
                Facts(
                    entities=[e.id for e in others], relations=reverses, object_keys=bearer.names, least_confidence=0
                ),
            ]
        )
        if facts := forward or [fact for fact in backward if fact.object_entity in (None, bearer.id)]:
            found[shown(bearer)] = list(facts)
    return found


def _has_verb(triple: Triple, verb: str) -> bool:
    """In its base form, or as the sentence has it."""
    return verb in (triple.predicate, triple.verb) or any(holds(item["sentence"], verb) for item in triple.evidence)


def _others(store: Store, subject: str, predicate: str, answer: str) -> Iterator[Correction]:
    subjects, objects = [term_key(subject)], [term_key(answer)]
    triples, abbreviations, links = store.fetch(
        [
            Triples(subject_keys=subjects, object_keys=objects, least_confidence=0),
            Abbreviations(short_keys=subjects, long_keys=objects if predicate == STAND_FOR else []),
            Links(kinds=subjects, parents=objects if predicate == IS_A else []),
        ]
    )
    rows: list[Any] = [triple for triple in triples if _has_verb(triple, predicate.lower())]
    for said in map(statement_of, [*rows, *abbreviations]):
        yield Correction(REJECT, (said.subject, said.relation, said.object)).with_pins(verb=said.relation.split()[0])
    yield from (Correction(REJECT, (link.kind, IS_A, link.parent)) for link in links)


def _refusal(store: Store, subject: str, relation: str, answer: str, entity: str | None) -> NothingMatches:
    names = [known.name for known in store.catalogue().relations]
    if relation not in names:
        [triples] = store.fetch([Triples(subject_keys=[term_key(subject)], object_keys=[term_key(answer)])])
        alike = [name for name, _, _ in process.extract(relation, names, score_cutoff=NEAR_RELATION)]
        reason = f'There is no relation {relation}, and no triple joins "{subject}" to "{answer}" with that verb.'
        return NothingMatches(reason, [*(triple.predicate for triple in triples), *(alike or names)])
    if not (bearers := bearers_of(store, subject, entity)):
        return NothingMatches(f'Nothing is known about "{subject}".', near_names(store, subject))
    own, elsewhere = store.fetch(
        [
            Facts(entities=_ids(bearers[0]), relations=[relation], least_confidence=0),
            Facts(relations=[relation], object_keys=[name_key(answer)], least_confidence=0),
        ]
    )
    namesakes = [full_name(f.subject, f.entity) for f in elsewhere if name_key(f.subject) == bearers[0].key]
    return NothingMatches(
        f'{shown(bearers[0])} has no {relation} fact "{answer}".', [*namesakes, *(f.object for f in own)]
    )


def rejections(store: CorrectedStore, typed: Correction, entity: str | None) -> list[Correction]:
    subject, relation, answer = typed.arguments
    stored = store.uncorrected  # so that a fact which another correction hides can be rejected as well
    found = _facts(stored, bearers_of(stored, subject, entity), relation, answer)
    if not (found or entity):
        found = _facts(stored, called(stored, subject), relation, answer)
    if len(found) > 1:
        raise NothingMatches(f'Several called "{subject}" have that fact. Name one.', found)
    lines = [rejection_of(fact) for facts in found.values() for fact in facts]
    if not (lines := lines or list(_others(stored, subject, relation, answer))):
        raise _refusal(store, subject, relation, answer, entity)
    return lines
