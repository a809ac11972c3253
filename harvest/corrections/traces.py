"""What a relation keeps of the text and the people that it was learned from, and how corrections take that away."""

from dataclasses import replace

from harvest.corrections.sieve import Sieve
from harvest.relations.relation import Relation


def without_traces(relation: Relation, sieve: Sieve) -> Relation:
    """Without a forgotten person's seeds, or any sentence of a corpus that corrections may have taken out."""
    if not (sieve.people or sieve.sources):
        return relation
    named, report = sieve.people.may_be_named, dict(relation.report)
    if "seeds" in report:
        seeds = (seed for seed in report["seeds"] if not named(seed["subject"], *seed["answers"]))
        report["seeds"] = [seed | {"nearest": None} if seed.get("nearest") else seed for seed in seeds]
    patterns = tuple(replace(p, seeds="") if named(p.seeds) else p for p in relation.patterns if not named(p.text))
    return replace(relation, report=report, patterns=patterns)
