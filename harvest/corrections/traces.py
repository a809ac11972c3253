"""What a relation keeps of the text and the people that it was learned from, and how corrections take that away."""

from dataclasses import replace

from harvest.corrections.sieve import Sieve
from harvest.corrections.statements import words_of
from harvest.relations.relation import Relation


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
