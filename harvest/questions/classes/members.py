"""Descend the taxonomy: the members and kinds of a class."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.questions.classes.chains import STEP_UP, Chain, inferences
from harvest.questions.classes.hierarchy import MOST_LINKS
from harvest.questions.entities import bearers_of
from harvest.questions.plans import Plan
from harvest.records import Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.queries import Facts, Links
from harvest.taxonomy.ranking import weight_of

Members = tuple[list[Chain], bool]  # and whether the class has more than were ranked
FEW_MEMBERS, MANY_MEMBERS = 300, 1000


def described_so(description: str, limit: int, least: float = LEAST_ANSWER) -> Facts:
    """The facts whose description has the head and all the modifiers of this one."""
    *modifiers, head = name_key(description).split() or [""]
    return Facts(relations=[IS_A], heads=singular_keys(head), words=modifiers, least_confidence=least, limit=limit)


def by_member(facts: Iterable[Fact], name: str) -> list[Chain]:
    groups = defaultdict(list)
    for fact in facts:
        groups[fact.entity].append(fact)
    return [
        Chain.of(max(group, key=lambda f: f.confidence), name, sum(weight_of(f.confidence, f.support) for f in group))
        for group in groups.values()
    ]


def _class_name(term: str, facts: Sequence[Fact]) -> str:
    return " ".join([*name_key(term).split()[:-1], facts[0].head or ""]) if facts else name_key(term)


def hyponyms(term: str, inferred: bool = False, most: int = MANY_MEMBERS) -> Plan[Members]:
    """A class's members and kinds, the best attested first, and then the members of those kinds."""
    keys = singular_keys(name_key(term))
    facts, links = yield [described_so(term, most), Links(parents=keys, limit=MOST_LINKS)]
    kinds, few = {link.kind: link for link in links}, min(most, FEW_MEMBERS)
    chains = by_member(facts, _class_name(term, facts))
    chains += [Chain((kind,), 1, 1).up(link) for kind, link in kinds.items()]
    [below] = yield [Facts(relations=[IS_A], heads=sorted(kinds), least_confidence=LEAST_ANSWER, limit=few)]
    chains += [Chain.of(fact, fact.head, fact.confidence * STEP_UP).up(kinds[fact.head]) for fact in below]
    if inferred:
        chains += yield from inferences(parents=keys)
    yield ()
    distinct: dict[str, Chain] = {}
    for chain in sorted(chains, key=lambda chain: (-chain.rank, chain.path)):
        if chain.confidence >= LEAST_ANSWER:  # namesakes stay apart, but a noun and its plural are one
            key = chain.entity or name_key(chain.path[0])
            distinct.setdefault(next((form for form in singular_keys(key) if form in distinct), key), chain)
    return list(distinct.values()), len(facts) == most or len(below) == few


def grow(term: str, seed: str) -> Plan[Members]:
    """A class from one member, by "CLASS such as MEMBER and *" (Kozareva, Riloff and Hovy 2008).

    Each member found anchors the pattern in its turn, and members rank by how many others lead to them. The lists are
    read from stored matches, not searched for, and a match counts even if it was too weak to be a fact by itself.
    """
    lists: dict[tuple[str, int], dict[str, Fact]] = defaultdict(dict)
    places = defaultdict(list)
    [facts] = yield [described_so(term, MANY_MEMBERS, least=0)]
    for fact in facts:
        for item in fact.evidence:
            if item["object_end"] < item["subject_start"]:  # the class comes before its members
                key, place = name_key(fact.subject), (item["sentence"], item["object_start"])
                lists[place][key] = fact._replace(evidence=[item], confidence=1 - (1 - fact.confidence) / 2)
                places[key].append(place)
    seeds = {name_key(seed), *(bearer.entity.key for bearer in (yield from bearers_of(seed))[:1])}
    reached, found, leads = sorted(seeds), dict[str, Fact](), defaultdict(set)
    for anchor in reached:  # which grows meanwhile
        for place in places[anchor]:
            for key in lists[place].keys() - seeds - {anchor}:
                leads[key].add(anchor)
                if key not in found:
                    found[key] = lists[place][key]
                    reached.append(key)
    chains = [Chain.of(fact, _class_name(term, facts), len(leads[key])) for key, fact in found.items()]
    return sorted(chains, key=lambda chain: (-chain.rank, -chain.confidence, chain.path)), len(facts) == MANY_MEMBERS
