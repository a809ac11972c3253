"""Climb the taxonomy."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from harvest.facts.forms import VAGUE, class_names, singular_keys
from harvest.facts.names import name_key
from harvest.facts.usage import trust
from harvest.questions.classes.chains import Chain, inferences
from harvest.questions.classes.likeness import suggested
from harvest.questions.entities import PERSON, Bearer, chosen
from harvest.questions.plans import Plan, gathered
from harvest.records import Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER
from harvest.store.queries import Classes, Facts, Links
from harvest.taxonomy.ranking import association, weight_of

MOST_DESCRIPTIONS, MOST_LINKS = 200, 200
MOST_STEPS = 3  # links between classes in one chain
MAIN_CLASSES = 6  # of an answer, among which a class that is asked for must be
WEAKEST_CHAIN = 0.2
MODIFIED = 0.15  # what is left of the rank of a class with a modifier
SET_PHRASE = 0.25  # "video game" has this share of all games, so it counts as much as a class of one word
OWN_HEAD, LARGE_ENOUGH = 2.0, 30  # against the best stated class; the members of a class that ends a name
KNOWN_PERSON, VAGUE_PARENT = 5, 0.3  # what multiplies the rank of "person" for a person, and that of "thing"
WELL_STATED = 1.0  # the rank of a class from which none is guessed beside it
PEELED = 0.9  # how sure it is that a compound is a kind of its head


def _descriptions(bearer: Bearer | None) -> Facts:
    ids = bearer.ids if bearer else ()
    return Facts(entities=ids, relations=[IS_A], least_confidence=WEAKEST_CHAIN, limit=MOST_DESCRIPTIONS)


def _stated(term: str, described: Sequence[tuple[Fact, list[str]]], sizes: Counter[str]) -> Plan[list[Chain]]:
    """The classes that sentences give a term, with and without their modifiers."""

    def weigh(item: tuple[Fact, list[str]]) -> list[float]:
        fact = item[0]
        return [weight_of(fact.confidence, fact.support) * trust(fact.evidence[0], term.islower())]

    ranks: dict[str, float] = defaultdict(float)
    best: dict[str, tuple[float, Fact]] = {}
    for weight, (fact, names) in zip((yield from gathered(described, weigh)), described, strict=True):
        for name in names:
            if name == names[0] or sizes[name]:
                is_set = name == names[0] or sizes[name] >= SET_PHRASE * sizes[names[0]]
                ranks[name] += weight * association(name, sizes[names[0]]) * (1 if is_set else MODIFIED)
                best[name] = max(best.get(name, (0, fact)), (weight, fact), key=lambda stated: stated[0])
    return [Chain.of(fact, name, ranks[name]) for name, (_, fact) in best.items()]


def _direct(term: str, bearer: Bearer | None) -> Plan[list[Chain]]:
    """A term's own classes: those that are stated, and the head of the term itself."""
    is_person = bearer is not None and bearer.entity.kind == PERSON and not term.islower()
    anything = Facts(entities=bearer.ids if bearer and is_person else (), least_confidence=LEAST_ANSWER, limit=1)
    facts, others = yield [_descriptions(bearer), anything]
    described = [(fact, class_names(fact.object_key, fact.head)) for fact in facts]
    own = [] if is_person else class_names(name_key(term), None)
    names = sorted({*own, *(name for _, names in described for name in names)})
    [classes] = yield [Classes(names=names, limit=len(names))]
    sizes = Counter({row.name: row.members for row in classes})
    chains = yield from _stated(term, described, sizes)
    strongest = max((chain.rank for chain in chains), default=1)
    if len(own) > 1 and (bearer or sizes[own[-1]]) and (term.islower() or sizes[own[0]] >= LARGE_ENOUGH):
        rank = strongest * (OWN_HEAD if term.islower() else PEELED)
        chains.append(Chain((term, own[0]), PEELED, rank, (), bearer.entity.id if bearer else None))
    return chains or [Chain.of(fact._replace(confidence=fact.confidence * PEELED), PERSON, 1) for fact in others]


def classes_of(term: str, bearer: Bearer | None, inferred: bool, guess: bool) -> Plan[list[Chain]]:
    """The surest chain to each class, the most telling class first. A class that several chains reach gains by each."""
    keys = singular_keys(name_key(term))
    level = yield from _direct(term, bearer)
    if inferred and not level:
        level = yield from inferences(keys=keys)
    if guess and all(chain.rank < WELL_STATED for chain in level):
        level += yield from suggested(term, bearer.entity if bearer else None)
    found, ranks = {}, defaultdict[str, float](float)
    # A common noun's own links hold what no sentence about it says: that a composer is a person.
    starts = {key: Chain((key,), 1.0, max((c.rank for c in level), default=1)) for key in keys if term.islower()}
    for step in range(MOST_STEPS + 1):
        new = {}
        for chain in sorted(level, key=lambda chain: -chain.confidence):
            if (name := chain.path[-1]) not in keys and chain.confidence >= WEAKEST_CHAIN:
                ranks[name] += chain.rank
                if name not in found:
                    found[name] = new[name] = chain
        if step == 0:
            new |= starts
        if not new or step == MOST_STEPS:
            break
        [links] = yield [Links(kinds=sorted(new), limit=MOST_LINKS)]
        level = [
            new[link.kind].up(link)
            for link in links
            if link.parent not in new[link.kind].path and (link.kind not in starts or link.parent == PERSON)
        ]
    if bearer and bearer.entity.kind == PERSON and not term.islower():
        ranks[PERSON] *= KNOWN_PERSON
    worth = {name: ranks[name] * chain.confidence for name, chain in found.items()}
    worth |= {name: worth[name] * VAGUE_PARENT for name in VAGUE & worth.keys() - {PERSON}}
    return [found[name] for name in sorted(found, key=lambda name: (-worth[name], name))]


def hypernyms(term: str, inferred: bool = False, entity: str | None = None, guess: bool = False) -> Plan[list[Chain]]:
    """The classes of one bearer: the entity with this id, or else the likeliest. Without good ones, it may `guess`."""
    bearer = next(iter((yield from chosen(term, entity, False if term.islower() else None))), None)
    if entity and not bearer:
        return []
    return (yield from classes_of(term or (bearer.entity.name if bearer else ""), bearer, inferred, guess))


def chain_to(term: str, description: str, among: int | None = None, entity: str | None = None) -> Plan[Chain | None]:
    """A sure chain from a term to a class, which may have modifiers: "Austrian composer".

    `among` asks for one of the term's best classes, so that a stray match cannot make a state a city.
    """
    *modifiers, head = name_key(description).split() or [""]
    heads = singular_keys(head)
    if modifiers:
        bearers = yield from chosen(term, entity)
        [facts] = yield [_descriptions(next(iter(bearers), None))]
        fitting = (fact for fact in facts if fact.head in heads and {*modifiers} <= {*fact.object_key.split()})
        chains = [Chain.of(fact, description, 1) for fact in fitting]
    else:
        chains = [chain for chain in (yield from hypernyms(term, False, entity))[:among] if chain.path[-1] in heads]
    return next((chain for chain in chains if chain.confidence >= LEAST_ANSWER), None)
