"""What corrections make of relations: patterns added and disabled, and no trace of forgotten people."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harvest.corrections.notation import ADD, DISABLE, Correction
from harvest.corrections.sieve import Sieve
from harvest.corrections.statements import words_of
from harvest.relations.relation import Pattern, Relation

TRUSTED = 0.9  # the precision that a written pattern is taken to have


def _with_pattern(relation: Relation, text: str) -> Relation:
    """A model has never seen the pattern, so it gets the weight that makes a plain match as sure as the pattern."""
    from harvest.matching.features import STRENGTH_FLOOR  # Numba is slow to import, and most runs add no pattern

    if any(pattern.text == text for pattern in relation.patterns):  # what was measured stands
        return relation
    weights, odds = dict(relation.weights), math.log(TRUSTED / (1 - TRUSTED))
    if weights:
        plain = weights.get("bias", 0) + weights.get("pattern.strength", 0) * (odds - STRENGTH_FLOOR)
        weights[f"pattern={text}"] = round(max(odds - plain, 0), 2)
    return replace(relation, patterns=(Pattern(text, TRUSTED), *relation.patterns), weights=weights)


def correct_relations(relations: Iterable[Relation], corrections: Sequence[Correction]) -> list[Relation]:
    by_name = {relation.name: relation for relation in relations}
    for action in (ADD, DISABLE):
        for name, text in (c.arguments for c in corrections if c.action == action and c.arguments[0] in by_name):
            relation = by_name[name]
            by_name[name] = (
                _with_pattern(relation, text)
                if action == ADD
                else replace(relation, patterns=tuple(p for p in relation.patterns if p.text != text))
            )
    return list(by_name.values())


def without_traces(relation: Relation, sieve: Sieve, is_taught: bool) -> Relation:
    """Without a forgotten person's seeds, or any sentence of a corpus that corrections may have taken out.

    A taught relation also loses the weights that it learned for their last name. A shipped one never saw them.
    """
    if not (sieve.people or sieve.sources):
        return relation
    named, report = sieve.people.may_be_named, dict(relation.report)
    if "seeds" in report:
        seeds = (seed for seed in report["seeds"] if not named(seed["subject"], *seed["answers"]))
        report["seeds"] = [seed | {"nearest": None} if seed.get("nearest") else seed for seed in seeds]
    patterns = tuple(replace(p, seeds="") if named(p.seeds) else p for p in relation.patterns if not named(p.text))
    relation = replace(relation, report=report, patterns=patterns)
    if not (is_taught and (words := {word for person in sieve.people.all for word in person.last_words})):
        return relation
    weights = {
        name: weight for name, weight in relation.weights.items() if words.isdisjoint(words_of(name.partition("=")[2]))
    }
    alike = {part: [word for word in typical if word not in words] for part, typical in relation.alike.items()}
    return replace(relation, weights=weights, alike=alike)
