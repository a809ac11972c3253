"""What a relation learned, and what each of its patterns found in a store."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from harvest.corrections.notation import ADD, DISABLE
from harvest.errors import HarvestError
from harvest.facts.names import name_key
from harvest.questions.declarations import Declarations
from harvest.questions.listing import list_facts
from harvest.questions.paging import Page
from harvest.records import Fact
from harvest.relations.pattern import parse_pattern, show_pattern
from harvest.relations.relation import LEAST_ANSWER, Pattern, Relation, shipped_relations
from harvest.store.protocol import Store
from harvest.store.queries import Entities, Facts, Yields
from harvest.workbench.agreement import agrees
from harvest.workbench.correcting import corrections_of
from harvest.workbench.labels import labels_of, undisputed
from harvest.workbench.statistics import interval

BEARERS_PER_SEED, MOST_SEED_FACTS, MOST_EXAMPLES, SHOWN_WEIGHTS = 4, 5000, 8, 16
ACTIVE, DISABLED, WAITING = "active", "disabled", "waiting"  # an added pattern waits for the next run
MOST_PATTERNS = 100_000
_UNMEASURED = dict.fromkeys(("precision", "low", "high"))


def _describe(pattern: Pattern, found: int | None = None, state: str = ACTIVE) -> dict[str, Any]:
    """`support` counts the seeds that judged the pattern, and `yield` the facts that are credited to it."""
    support = pattern.right + pattern.wrong
    low, high = interval(pattern.precision, support)
    return {**asdict(pattern), "low": low, "high": high, "support": support, "yield": found, "state": state}


def _absent(relation: Relation, text: str, state: str) -> dict[str, Any]:
    """A pattern that the last run did not apply. Only the shipped library still has the figures of a disabled one."""
    shipped = (p for r in shipped_relations() if r.name == relation.name for p in r.patterns if p.text == text)
    if state == DISABLED and (pattern := next(shipped, None)):
        return _describe(pattern, 0, state)
    return _describe(Pattern(text, 0), 0, state) | _UNMEASURED | ({"origin": None} if state == DISABLED else {})


def describe_patterns(store: Store | None, relation: Relation) -> list[dict[str, Any]]:
    """The relation's patterns, and those that a correction added since the last run or took out of it."""
    if store is None:
        return [_describe(pattern) for pattern in relation.patterns]
    [counted] = store.fetch([Yields(relations=[relation.name], limit=MOST_PATTERNS)])
    yields, applied = {row.pattern: row.facts for row in counted}, {pattern.text for pattern in relation.patterns}
    states: dict[str, str] = {}
    for correction in corrections_of(store):
        if correction.action in (ADD, DISABLE) and correction.arguments[0] == relation.name:
            text = correction.arguments[1]
            if states.get(text) != DISABLED:
                states[text] = DISABLED if correction.action == DISABLE else ACTIVE if text in applied else WAITING
    described = [_describe(p, yields.get(p.text, 0), states.get(p.text, ACTIVE)) for p in relation.patterns]
    return described + [_absent(relation, text, state) for text, state in states.items() if text not in applied]


def _facts_about(store: Store, relation: Relation, entities: Iterable[str], least: float) -> list[Fact]:
    query = Facts(entities=list(entities), relations=[relation.name], least_confidence=least, limit=MOST_SEED_FACTS)
    return store.fetch([query])[0]


def _seed_facts(store: Store, relation: Relation, least: float) -> dict[str, list[Fact]]:
    """The facts about each seed's subject, in two look-ups. Of several bearers, one with the seed's answer is meant."""
    seeds = {name_key(seed["subject"]): seed for seed in relation.report.get("seeds", ())}
    most = BEARERS_PER_SEED * len(seeds)
    own, others = store.fetch([Entities(keys=list(seeds), limit=most), Entities(names=list(seeds), limit=most)])
    entities = [*own, *others]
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
    facts, described = _seed_facts(store, relation, LEAST_ANSWER) if store else {}, []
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
    """A pattern's figures, with right and wrong examples from the store's own corpus, and a page of its facts.

    The figures are from the corpus that it was learned from, so `judged_here` counts the examples. The facts are all
    that can answer a question, of which the pattern's `yield` counts only those that are listed.
    """
    name, text = relation.name, show_pattern(parse_pattern(text))
    described = next((p for p in describe_patterns(store, relation) if p["text"] == text), None)
    if described is None:
        raise HarvestError(f"{name} has no pattern {text}.")
    examples: dict[bool, list[dict[str, Any]]] = {True: [], False: []}
    for fact, is_right in _judged(store, relation):
        public = fact.public()
        if evidence := [item for item in public["evidence"] if item["pattern"] == text]:
            examples[is_right].append(public | {"evidence": evidence[:1]})
    if described["state"] == ACTIVE:
        least = Declarations(store.catalogue()).least_answer(name)
        page = list_facts(store, None, name, None, least, after, limit, text)
    else:
        page = Page[Any]().public("facts")
    return {
        "relation": name,
        "pattern": described,
        "judged_here": {"right": len(examples[True]), "wrong": len(examples[False])},
        "right": examples[True][:MOST_EXAMPLES],
        "wrong": examples[False][:MOST_EXAMPLES],
        **page,
    }
