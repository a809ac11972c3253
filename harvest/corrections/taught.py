"""Take forgotten people out of what a user has taught: relations and terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from harvest.corrections.notation import FORGET, Correction
from harvest.corrections.people import People
from harvest.corrections.sieve import Sieve
from harvest.corrections.statements import words_of
from harvest.corrections.tables import having
from harvest.corrections.traces import without_traces
from harvest.facts.nouns import common_nouns
from harvest.relations.relation import Relation
from harvest.relations.terms import read_terms_bytes, write_terms
from harvest.text.model import shipped_model


def erase_relation(relation: Relation, sieve: Sieve) -> Relation:
    """Without their seeds, or anything that it learned about their last name.

    A name that is also an ordinary word stays, since forgetting Ann Price must not make a relation forget "price".
    """
    if not (last := sorted(sieve.people.last_words)):
        return relation
    common = common_nouns(pa.array(last), shipped_model().lexicon).to_pylist()
    names = {word for word, noun in zip(last, common, strict=True) if not noun}

    def stays(text: str) -> bool:
        return names.isdisjoint(words_of(text))

    relation = without_traces(relation, sieve)
    return replace(
        relation,
        patterns=tuple(pattern for pattern in relation.patterns if stays(pattern.text)),
        weights={name: weight for name, weight in relation.weights.items() if stays(name.partition("=")[2])},
        alike={part: list(filter(stays, words)) for part, words in relation.alike.items()},
    )


def erase_terms(stored: bytes, corrections: Sequence[Correction]) -> tuple[bytes | None, dict[str, Correction]]:
    """What is left of the terms; and by its id, each `forget` that must take over what only the terms knew.

    That is another name for the person, which would otherwise come back as someone else.
    """
    lines = {line.key: line for line in corrections if line.action == FORGET}
    people, terms = People(lines.values()), read_terms_bytes(stored)
    kept, pinned = np.ones(len(terms), bool), dict[str, Correction]()
    numbers = np.flatnonzero(having(terms, ("term", "same_as"), people.last_words))
    for number, row in zip(numbers, terms.take(numbers).to_pylist(), strict=True):
        for person in people.suspects(names := (row["term"], row["same_as"])):
            if person.is_named(*names):
                kept[number], line = False, lines[person.key]
                aliases = [name for name in names if name and not person.may_be_named(name)]
                if aliases and any(map(person.is_called, filter(None, names))):
                    pinned[line.id] = pinned.get(line.id, line).with_pins(alias=aliases)
    if kept.all():
        return stored, pinned
    return write_terms(terms.filter(kept)) if kept.any() else None, pinned
