"""What corrections make of relations: patterns added and disabled."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from harvest.corrections.notation import ADD, DISABLE, Correction
from harvest.matching.features import STRENGTH_FLOOR
from harvest.relations.relation import Pattern, Relation

TRUSTED = 0.9  # the precision that a written pattern is taken to have


def _with_pattern(relation: Relation, text: str) -> Relation:
    """A model has never seen the pattern, so it gets the weight that makes a plain match as sure as the pattern."""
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
