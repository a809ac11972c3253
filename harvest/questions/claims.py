"""Whether a store supports a claim, contradicts it, or cannot say."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from harvest.facts.dates import iso_date
from harvest.facts.names import name_key, shorter_keys
from harvest.questions.context import in_context
from harvest.questions.declarations import Declarations, is_of_people
from harvest.questions.entities import MAIN_PAGE, PARTIAL, Bearer, bearers_of, public
from harvest.questions.forward import MOST_NAMESAKES, facts_of
from harvest.questions.places import countries_among, parts_of, surroundings
from harvest.questions.plans import Plan, together
from harvest.questions.words import stems
from harvest.records import STATED, Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER, THRESHOLD, Relation

SUPPORTED, CONTRADICTED, UNKNOWN = "supported", "contradicted", "unknown"
CIRCA, ALIKE = 20, 85  # years; the likeness in per cent of two spellings of one place
_YEAR = re.compile(r"-?\d{4}")
MOST_COMPARED = 12  # of a bearer's facts
# What one fact means for a claim: it says at least as much, both may be true, or they exclude each other.
IMPLIES, ALLOWS, DIFFERS = range(3)


class Claim(NamedTuple):
    subject: str
    relation: str
    object: str
    value: str | None = None
    unit: str | None = None


class Comparison(NamedTuple):
    """`through` holds further facts that it rests on: that the town lies in the country."""

    outcome: int
    through: Sequence[Fact] = ()


def _compare_values(claim: Claim, fact: Fact) -> int:
    """A date implies its year, and a year allows its dates. One that is only about so allows those near it."""
    if not (claim.value and fact.value) or claim.unit != fact.unit:
        return ALLOWS
    claimed, stored = claim.value.rstrip("~"), fact.value.rstrip("~")
    if claimed == stored or (not claim.unit and stored.startswith(claimed + "-")):
        return IMPLIES
    if "~" in claim.value + fact.value:
        years = [int(found[0]) for value in (claimed, stored) if (found := _YEAR.match(value))]
        return DIFFERS if not claim.unit and len(years) == 2 and abs(years[0] - years[1]) > CIRCA else ALLOWS
    return ALLOWS if claimed.startswith(stored + "-") else DIFFERS


def _compare_places(declared: Declarations, claim: Claim, fact: Fact) -> Plan[Comparison]:
    """Places differ only if it is known enough where both lie to say that neither holds the other."""
    claimed, stored = parts_of(claim.object), parts_of(fact.object)
    around_stored, around_claimed = yield from together(
        [surroundings(declared, fact.object, fact.object_entity), surroundings(declared, claim.object, None)]
    )
    ways = [around_stored.get(key) for key in claimed]
    if claimed and None not in ways:
        return Comparison(IMPLIES, max((way or [] for way in ways), key=len))
    said = (f" {name_key(item['sentence'])} " for item in fact.evidence)
    if not (claimed and stored) or claimed[0] in around_stored or stored[0] in around_claimed:
        return Comparison(ALLOWS)
    if fuzz.ratio(claimed[0], stored[0]) >= ALIKE or any(f" {claimed[0]} " in sentence for sentence in said):
        return Comparison(ALLOWS)
    for inner, outer in ((around_stored, claimed), (around_claimed, stored)):
        if countries_among(outer[:1]) and not countries_among(inner):
            return Comparison(ALLOWS)
    is_placed = len(around_claimed) > 1 or bool(countries_among(claimed))
    return Comparison(DIFFERS if is_placed else ALLOWS)


def _compare_words(claim: Claim, fact: Fact, meant: Sequence[Bearer]) -> int:
    key = name_key(claim.object)
    if key == fact.object_key or any(fact.object_entity in bearer.ids for bearer in meant):
        return IMPLIES
    claimed, stored = stems([claim.object]), stems([fact.object])
    if fact.head:  # "a Hungarian poet" implies "a poet", but "a critic of poets" does not
        is_same_kind = stems([fact.head]) == stems(key.partition(" of ")[0].split()[-1:])
        return IMPLIES if is_same_kind and claimed <= stems([fact.phrase]) else ALLOWS
    if key in shorter_keys(fact.object, True) or fact.object_key in shorter_keys(claim.object, True):
        return IMPLIES
    return ALLOWS if claimed <= stored or stored <= claimed else DIFFERS


def _compare(
    declared: Declarations, relation: Relation, claim: Claim, fact: Fact, meant: Sequence[Bearer]
) -> Plan[Comparison]:
    if fact.value or claim.value:
        return Comparison(_compare_values(claim, fact))
    if (relation.answer_kinds == ("place",) and "place" not in relation.subject_kinds) or "contains" in relation.traits:
        return (yield from _compare_places(declared, claim, fact))
    return Comparison(_compare_words(claim, fact, meant))


def _verdict(claim: Claim, verdict: str, bearer: Bearer | None, facts: Sequence[Fact] = ()) -> dict[str, Any]:
    evidence = [item for fact in facts for item in fact.evidence[: 1 if len(facts) > 1 else None]]
    said = {"subject": claim.subject, "relation": claim.relation, "object": claim.object, "verdict": verdict}
    return said | {
        "evidence": evidence,
        "entity": public(bearer.entity) if bearer else None,
        "stored": facts[0].object if facts else None,
    }


def judge(declared: Declarations, claim: Claim, context: str) -> Plan[dict[str, Any]]:
    """Any bearer of the whole name may support a claim, and the verdict says which. To contradict one, the relation
    must have one answer, no fact may allow the claim, and there must be no doubt about who is meant."""
    relation = declared.relations[claim.relation]
    if not claim.value and relation.answer_kinds == ("date",):
        claim = claim._replace(value=iso_date(claim.object))
    bearers, meant = yield from together(
        [bearers_of(claim.subject, is_of_people(relation.subject_kinds)), bearers_of(claim.object)]
    )
    if not bearers:
        return _verdict(claim, UNKNOWN, None)
    likeliest = bearers[0]
    bearers = [bearer for bearer in bearers if bearer is likeliest or bearer.fit > PARTIAL][:MOST_NAMESAKES]
    if len(bearers) > 1:
        bearers = yield from in_context(bearers, context)
    rows = yield from facts_of(declared, relation.name, bearers, 0)
    most = None if relation.name == IS_A else MOST_COMPARED
    pairs = [
        (b, fact) for b, facts in zip(bearers, rows, strict=True) for fact in facts[:most] if fact.status == STATED
    ]
    compared = yield from together(_compare(declared, relation, claim, fact, meant[:1]) for _, fact in pairs)
    for (bearer, fact), (outcome, through) in zip(pairs, compared, strict=True):
        is_outvoted = not relation.many_answers and fact.confidence < min(
            THRESHOLD, rows[bearers.index(bearer)][0].confidence
        )
        if outcome == IMPLIES and fact.confidence >= LEAST_ANSWER and not is_outvoted:
            return _verdict(claim, SUPPORTED, bearer, [fact, *through])
    others = [(bearer, facts) for bearer, facts in zip(bearers, rows, strict=True) if bearer is not likeliest]
    is_clear = likeliest.fit > PARTIAL and all(
        facts or (bearers[0] is likeliest and likeliest.odds > MAIN_PAGE * bearer.odds) for bearer, facts in others
    )
    is_allowed = any(
        outcome == IMPLIES or (outcome == ALLOWS and fact.confidence >= LEAST_ANSWER)
        for (_, fact), (outcome, _) in zip(pairs, compared, strict=True)
    )
    rivals = [fact for bearer, fact in pairs if bearer is bearers[0] and fact.confidence >= THRESHOLD]
    if rivals and is_clear and not (relation.many_answers or is_allowed):
        return _verdict(claim, CONTRADICTED, bearers[0], rivals[:1])
    return _verdict(claim, UNKNOWN, bearers[0])
