"""What a relation learned, and what each of its patterns found in a store."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from harvest.corrections.notation import ADD, DISABLE
from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.facts.records import Fact
from harvest.questions.listing import list_facts
from harvest.relations.pattern import parse_pattern, show_pattern
from harvest.relations.relation import THRESHOLD, Pattern, Relation
from harvest.store.protocol import FactQuery, Store
from harvest.workbench.agreement import agrees
from harvest.workbench.correcting import corrections_of
from harvest.workbench.labels import labels_of, undisputed
from harvest.workbench.statistics import interval

BEARERS_PER_SEED, MOST_SEED_FACTS, MOST_EXAMPLES, SHOWN_WEIGHTS = 4, 5000, 8, 16
ACTIVE, DISABLED, WAITING = "active", "disabled", "waiting"  # an added pattern waits for the next run
NONE: dict[str, Any] = {"facts": [], "next": None}


def _describe(pattern: Pattern, found: int | None = None, state: str = ACTIVE) -> dict[str, Any]:
    """`support` counts the seeds that judged the pattern, and `yield` the facts that are credited to it."""
    support = pattern.right + pattern.wrong
    low, high = interval(pattern.precision, support)
    return {**asdict(pattern), "low": low, "high": high, "support": support, "yield": found, "state": state}


def describe_patterns(store: Store | None, relation: Relation) -> list[dict[str, Any]]:
    """The relation's patterns, and those that a correction added since the last run or took out of it."""
    if store is None:
        return [_describe(pattern) for pattern in relation.patterns]
    yields, patterns = store.yields(relation.name), {pattern.text: pattern for pattern in relation.patterns}
    states = {}
    for correction in corrections_of(store):
        if correction.action in (ADD, DISABLE) and correction.arguments[0] == relation.name:
            text = correction.arguments[1]
            states[text] = DISABLED if correction.action == DISABLE else ACTIVE if text in patterns else WAITING
            patterns.setdefault(text, Pattern(text, 0))
    return [_describe(p, yields.get(text, 0), states.get(text, ACTIVE)) for text, p in patterns.items()]


def _facts_about(store: Store, relation: Relation, entities: Iterable[str], least: float) -> list[Fact]:
    return store.facts(FactQuery(list(entities), [relation.name], least_confidence=least, limit=MOST_SEED_FACTS))


def _seed_facts(store: Store, relation: Relation, least: float) -> dict[str, list[Fact]]:
    """The facts about each seed's subject, in two look-ups. Of several bearers, one with the seed's answer is meant."""
    seeds = {name_key(seed["subject"]): seed for seed in relation.report.get("seeds", ())}
    entities = store.entities(list(seeds), BEARERS_PER_SEED * len(seeds)) if seeds else []
    facts: dict[str, list[Fact]] = {entity.id: [] for entity in entities}
    for fact in _facts_about(store, relation, facts, least):
        facts[fact.entity].append(fact)
    found: dict[str, list[Fact]] = {}
    for entity in entities:
        for key in seeds.keys() & entity.names:
            if any(agrees(seeds[key]["answers"], fact.object, fact.value) for fact in facts[entity.id]):
                found.setdefault(key, facts[entity.id])
    return {seed["subject"]: found.get(key) or facts.get(key, []) for key, seed in seeds.items()}


def _seeds_here(store: Store | None, relation: Relation) -> list[dict[str, Any]]:
    """Each seed with this store's answer, since the relation may have been learned from another corpus."""
    facts, described = _seed_facts(store, relation, THRESHOLD) if store else {}, []
    for seed in relation.report.get("seeds", ()):
        known = facts.get(seed["subject"], [])[: None if relation.many_answers else 1]
        right = [fact for fact in known if agrees(seed["answers"], fact.object, fact.value)]
        described.append({**seed, "found": next((fact.object for fact in right or known), None), "agrees": bool(right)})
    return described


def describe_relation(store: Store | None, relation: Relation) -> dict[str, Any]:
    """Without a store, nothing is known of what the relation finds."""
    patterns = describe_patterns(store, relation)
    weights = sorted(relation.weights.items(), key=lambda item: -abs(item[1]))[:SHOWN_WEIGHTS]
    return {
        "name": relation.name,
        "wordings": relation.wordings,
        "many_answers": relation.many_answers,
        "facts": sum(pattern["yield"] for pattern in patterns) if store else None,
        "seeds": _seeds_here(store, relation),
        "rounds": relation.report.get("rounds", []),
        "stopped": relation.report.get("stopped"),
        "patterns": patterns,
        "weights": [{"feature": feature, "weight": weight} for feature, weight in weights],
    }


def _judged(store: Store, relation: Relation) -> list[tuple[Fact, bool]]:
    """Facts that a review or a seed can judge. Where answers are many, one that no seed lists need not be wrong."""
    facts, judged = _seed_facts(store, relation, 0), {}
    for seed in relation.report.get("seeds", ()):
        for fact in facts.get(seed["subject"], ()):
            if (is_right := agrees(seed["answers"], fact.object, fact.value)) or not relation.many_answers:
                judged[fact.id] = fact, is_right
    labels = {label.fact: label for label in undisputed(labels_of(store)) if label.relation == relation.name}
    labelled = _facts_about(store, relation, {label.entity for label in labels.values()}, 0)
    reviewed = {fact.id: (fact, labels[fact.id].is_right) for fact in labelled if fact.id in labels}
    return [*reviewed.values(), *(item for fact, item in judged.items() if fact not in reviewed)]


def inspect_pattern(store: Store, relation: Relation, text: str, after: str | None, limit: int) -> dict[str, Any]:
    """A pattern's figures, with right and wrong examples from the store's own corpus, and a page of its facts."""
    name, text = relation.name, show_pattern(parse_pattern(text))
    described = next((p for p in describe_patterns(store, relation) if p["text"] == text), None)
    if described is None:
        raise HarvestError(f"{name} has no pattern {text}.")
    examples: dict[bool, list[dict[str, Any]]] = {True: [], False: []}
    for fact, is_right in _judged(store, relation):
        public = fact.public()
        if evidence := [item for item in public["evidence"] if item["pattern"] == text]:
            examples[is_right].append(public | {"evidence": evidence[:1]})
    return {
        "relation": name,
        "pattern": described,
        "right": examples[True][:MOST_EXAMPLES],
        "wrong": examples[False][:MOST_EXAMPLES],
        **(
            list_facts(store, None, name, None, THRESHOLD, after, limit, text) if described["state"] == ACTIVE else NONE
        ),
    }
