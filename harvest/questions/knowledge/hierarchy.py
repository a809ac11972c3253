"""Climb and descend the taxonomy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from harvest.facts.names import name_key
from harvest.facts.records import Fact
from harvest.questions.entities import Bearer, find_bearers
from harvest.questions.knowledge.query import query
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.protocol import Store
from harvest.taxonomy.english import class_names, singular_keys
from harvest.taxonomy.ranking import PERSON, association, trust, weight_of
from harvest.taxonomy.rows import CLASS_SIZE, INFERRED, KIND_OF, MARK, marked

Item = dict[str, Any]
MOST_DESCRIPTIONS, MOST_MEMBERS, MOST_NARROWED, MOST_LINKS = 200, 300, 1500, 200
MOST_STEPS = 3  # links between classes in one chain
WEAKEST_CHAIN = 0.2
# What is left of a class's rank: for a namesake of the likeliest bearer, a step up, and a class with a modifier.
NAMESAKE, STEP_UP, MODIFIED = 0.7, 0.8, 0.15
SET_PHRASE = 0.25  # "video game" has this share of all games, so it counts as much as a class of one word
OWN_HEAD, LARGE_ENOUGH = 2.0, 30  # against the best stated class; the members of a class that ends a name
PEELED = 0.9  # how sure it is that a compound is a kind of its head


@dataclass(frozen=True)
class Chain:
    """From a term up to a class. Each link that a sentence states has that sentence in `evidence`."""

    path: tuple[str, ...]
    confidence: float
    rank: float
    evidence: tuple[Item, ...]
    inferred: bool = False

    def up(self, name: str, confidence: float, evidence: Iterable[Item] = ()) -> "Chain":
        rank, sure = self.rank * confidence * STEP_UP, self.confidence * confidence
        return Chain((*self.path, name), sure, rank, (*self.evidence, *evidence), self.inferred)

    def public(self, end: int = -1) -> Item:
        shown = {"text": self.path[end], "confidence": round(self.confidence, 3), "path": list(self.path)}
        return shown | {"inferred": self.inferred, "evidence": list(self.evidence)}


def _stated(fact: Fact) -> tuple[Item, ...]:
    return tuple(orjson.loads(fact.evidence)[:1])


def _from(fact: Fact, name: str, rank: float) -> Chain:
    """The link that a fact states. Its subject is in lower case if the sentence has it so, whatever the title."""
    stated = _stated(fact)
    is_noun = any(item["sentence"].startswith(fact.subject.lower(), item["subject_start"]) for item in stated)
    return Chain((fact.subject.lower() if is_noun else fact.subject, name), fact.confidence, rank, stated)


def _sizes(store: Store, names: Iterable[str]) -> Counter[str]:
    keys = marked(sorted(names))
    rows = store.facts(query(entities=keys, relations=[CLASS_SIZE], limit=len(keys) + 1))
    return Counter({row.subject: row.support for row in rows})


def _descriptions(store: Store, term: str, bearers: Sequence[Bearer]) -> list[tuple[Fact, float]]:
    """The `is_a` facts of those who bear a name, each with what it counts for."""
    shares = {
        entity: 1.0 if bearer is bearers[0] else NAMESAKE
        for bearer in reversed(bearers)
        if bearer is bearers[0] or bearer.certainty == 1
        for entity in bearer.ids
    }
    facts = store.facts(
        query(entities=sorted(shares), relations=[IS_A], least_confidence=WEAKEST_CHAIN, limit=MOST_DESCRIPTIONS)
    )
    return [
        (f, weight_of(f.confidence, f.support) * trust(f.evidence, term.islower()) * shares[f.entity]) for f in facts
    ]


def _direct(store: Store, term: str) -> list[Chain]:
    """The classes that sentences give a term, with and without their modifiers, and the head of the term itself."""
    bearers = find_bearers(store, term)
    described = [(f, weight, class_names(f.object_key, f.head)) for f, weight in _descriptions(store, term, bearers)]
    is_person = bool(bearers) and bearers[0].entity.kind == PERSON and not term.islower()
    own = [] if is_person else class_names(name_key(term), None)
    sizes = _sizes(store, {*own, *(name for _, _, names in described for name in names)})
    ranks: dict[str, float] = defaultdict(float)
    best: dict[str, tuple[float, Fact]] = {}
    for fact, weight, names in described:
        for name in names:
            if name == names[0] or sizes[name]:
                is_set = name == names[0] or sizes[name] >= SET_PHRASE * sizes[names[0]]
                ranks[name] += weight * association(name, sizes[names[0]]) * (1 if is_set else MODIFIED)
                best[name] = max(best.get(name, (0, fact)), (weight, fact), key=lambda stated: stated[0])
    chains = [_from(f, name, ranks[name]) for name, (_, f) in best.items()]
    strongest = max(ranks.values(), default=1)
    if len(own) > 1 and (bearers or sizes[own[-1]]) and (term.islower() or sizes[own[0]] >= LARGE_ENOUGH):
        chains.append(Chain((term, own[0]), PEELED, strongest * (OWN_HEAD if term.islower() else PEELED), ()))
    if is_person and not chains:
        for fact in store.facts(query(entities=bearers[0].ids, limit=1)):
            chains.append(Chain((fact.subject, PERSON), fact.confidence * PEELED, 1, _stated(fact)))
    return chains


def _inferred(store: Store, **conditions: Any) -> list[Chain]:
    rows = store.facts(query(relations=[INFERRED], limit=MOST_MEMBERS, **conditions))
    return [Chain((row.subject, row.object), row.confidence, row.confidence / 10, (), inferred=True) for row in rows]


def hypernyms(store: Store, term: str, inferred: bool = False) -> list[Chain]:
    """The surest chain to each class, the most telling class first. A class that several chains reach gains by each."""
    keys = singular_keys(name_key(term))
    level = _direct(store, term) or (_inferred(store, entities=marked(keys)) if inferred else [])
    found, ranks = {}, defaultdict[str, float](float)
    # A common noun's own links hold what no sentence about it says: that a composer is a person.
    starts = [Chain((key,), 1.0, max((c.rank for c in level), default=1), ()) for key in keys if term.islower()]
    for step in range(MOST_STEPS + 1):
        new = {}
        for chain in sorted(level, key=lambda chain: -chain.confidence):
            if (name := chain.path[-1]) not in keys and chain.confidence >= WEAKEST_CHAIN:
                ranks[name] += chain.rank
                if name not in found:
                    found[name] = new[MARK + name] = chain
        if step == 0:
            new |= {MARK + start.path[0]: start for start in starts}
        if not new or step == MOST_STEPS:
            break
        links = store.facts(query(entities=sorted(new), relations=[KIND_OF], limit=MOST_LINKS))
        level = [
            new[link.entity].up(link.object, link.confidence, _stated(link))
            for link in links
            if link.object not in new[link.entity].path and (new[link.entity] not in starts or link.object == PERSON)
        ]
    return sorted(found.values(), key=lambda chain: (-ranks[chain.path[-1]], chain.path[-1]))


def members(store: Store, description: str, least: float = LEAST_ANSWER, wide: bool = False) -> list[Fact]:
    """The facts whose description has the head and all the modifiers of this one."""
    *modifiers, head = name_key(description).split() or [""]
    most = MOST_NARROWED if modifiers or wide else MOST_MEMBERS
    heads = singular_keys(head)
    return store.facts(query(relations=[IS_A], heads=heads, words=modifiers, least_confidence=least, limit=most))


def by_member(facts: Iterable[Fact], name: str) -> list[Chain]:
    groups = defaultdict(list)
    for fact in facts:
        groups[fact.entity].append(fact)
    chains = []
    for group in groups.values():
        best, rank = max(group, key=lambda f: f.confidence), sum(weight_of(f.confidence, f.support) for f in group)
        chains.append(_from(best, name, rank))
    return chains


def _class_name(term: str, facts: Sequence[Fact]) -> str:
    return " ".join([*name_key(term).split()[:-1], facts[0].head or ""]) if facts else name_key(term)


def hyponyms(store: Store, term: str, inferred: bool = False) -> list[Chain]:
    """A class's members and kinds, the best attested first, and then the members of those kinds."""
    facts, keys = members(store, term), marked(singular_keys(name_key(term)))
    chains = by_member(facts, _class_name(term, facts))
    kinds = {f.subject: f for f in store.facts(query(object_keys=keys, relations=[KIND_OF], limit=MOST_LINKS))}
    chains += [Chain((kind, f.object), f.confidence, f.confidence * STEP_UP, _stated(f)) for kind, f in kinds.items()]
    below = store.facts(query(relations=[IS_A], heads=sorted(kinds), limit=MOST_MEMBERS))
    for fact in below:
        link = kinds[fact.head or ""]
        chain = _from(fact, link.subject, fact.confidence * STEP_UP)
        chains.append(chain.up(link.object, link.confidence, _stated(link)))
    if inferred:
        chains += _inferred(store, object_keys=keys)
    distinct: dict[str, Chain] = {}
    for chain in sorted(chains, key=lambda chain: (-chain.rank, chain.path)):
        if chain.confidence >= LEAST_ANSWER:
            distinct.setdefault(min(singular_keys(name_key(chain.path[0])), key=len), chain)
    return list(distinct.values())


def grow(store: Store, term: str, seed: str) -> list[Chain]:
    """A class from one member, by "CLASS such as MEMBER and *" (Kozareva, Riloff and Hovy 2008).

    Each member found anchors the pattern in its turn, and members rank by how many others lead to them. The lists are
    read from stored matches, not searched for, and a match counts even if it was too weak to be a fact by itself.
    """
    lists: dict[tuple[str, int], dict[str, tuple[Fact, Item]]] = defaultdict(dict)
    places = defaultdict(list)
    facts = members(store, term, least=0, wide=True)
    for fact in facts:
        for item in orjson.loads(fact.evidence):
            if item["object_end"] < item["subject_start"]:  # the class comes before its members
                key, place = name_key(fact.subject), (item["sentence"], item["object_start"])
                lists[place][key] = fact, item
                places[key].append(place)
    seeds = {name_key(seed), *(bearer.entity.key for bearer in find_bearers(store, seed)[:1])}
    reached, found, leads = sorted(seeds), dict[str, tuple[Fact, Item]](), defaultdict(set)
    for anchor in reached:  # which grows meanwhile
        for place in places[anchor]:
            for key in lists[place].keys() - seeds - {anchor}:
                leads[key].add(anchor)
                if key not in found:
                    found[key] = lists[place][key]
                    reached.append(key)
    name = _class_name(term, facts)
    chains = [
        Chain((fact.subject, name), 1 - (1 - fact.confidence) / 2, len(leads[key]), (item,))
        for key, (fact, item) in found.items()
    ]
    return sorted(chains, key=lambda chain: (-chain.rank, -chain.confidence, chain.path))


def chain_to(store: Store, term: str, description: str, among: int | None = None) -> Chain | None:
    """A sure chain from a term to a class, which may have modifiers: "Austrian composer".

    `among` asks for one of the term's best classes, so that a stray match cannot make a state a city.
    """
    *modifiers, head = name_key(description).split() or [""]
    heads = singular_keys(head)
    if modifiers:
        facts = [fact for fact, _ in _descriptions(store, term, find_bearers(store, term))]
        chains = by_member(
            (f for f in facts if f.head in heads and {*modifiers} <= {*f.object_key.split()}), description
        )
    else:
        chains = [chain for chain in hypernyms(store, term)[:among] if chain.path[-1] in heads]
    return next((chain for chain in chains if chain.confidence >= LEAST_ANSWER), None)
