"""Questions that give the object and ask for the subject: "What did Edison invent?", "What causes ototoxicity?"."""

from collections.abc import Iterable, Sequence

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key
from harvest.questions.context import in_context
from harvest.questions.declarations import Declarations, is_of_people
from harvest.questions.entities import PERSON, Bearer, chosen
from harvest.questions.findings import NO_FACT, UNKNOWN_NAME, Asked, Finding, in_words
from harvest.questions.interpretation import Reading, as_typed
from harvest.questions.plans import Plan
from harvest.questions.ranking import Answer, answer, turned
from harvest.records import Fact
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD
from harvest.store.queries import Facts

MOST_FACTS, FACTS_PER_ANSWER = 200, 3


def by_subject(scored: Iterable[tuple[float, Fact]]) -> list[tuple[float, list[Fact]]]:
    """Each subject's total and its best facts, the highest total first."""
    groups: dict[str, list[Fact]] = {}
    totals: dict[str, float] = {}
    for score, fact in sorted(scored, key=lambda item: -item[0]):
        groups.setdefault(fact.entity, []).append(fact)
        totals[fact.entity] = totals.get(fact.entity, 0) + score
    return [(totals[id], groups[id][:FACTS_PER_ANSWER]) for id in sorted(groups, key=lambda id: -totals[id])]


def attestation(fact: Fact) -> float:
    return float(fact.confidence * fact.support**0.5)


def subject_answer(facts: Sequence[Fact]) -> Answer:
    return answer(facts[0].subject, facts, facts[0].entity) | {"value": None, "unit": None}


def _facts_with(declared: Declarations, reading: Reading, bearer: Bearer | None) -> Plan[list[Fact]]:
    """Those whose object is the bearer, or is spelt as the name and is no one else. Failing that, kinds of it."""
    keys = singular_keys(name_key(reading.name))
    *modifiers, head = keys[0].split() or [""]
    keys += [keys[0] + "s"] if bearer is None or bearer.entity.kind != PERSON else []
    keys += [name for name in bearer.entity.names if " " in name] if bearer else []
    ids, relations = bearer.ids if bearer else (), [reading.relation]
    spelt, linked, opposite, kinds = yield [
        Facts(object_keys=sorted(set(keys)), relations=relations, least_confidence=LEAST_ANSWER, limit=MOST_FACTS),
        Facts(object_entities=ids, relations=relations, least_confidence=LEAST_ANSWER, limit=MOST_FACTS),
        Facts(entities=ids, relations=declared.opposites(reading.relation), least_confidence=LEAST_ANSWER),
        Facts(heads=singular_keys(head), words=modifiers, relations=relations, least_confidence=LEAST_ANSWER),
    ]
    unlinked = [fact for fact in spelt if not (ids and fact.object_entity)]
    others = [turned(fact, fact.object_entity or fact.object_key) for fact in opposite]
    return [fact for fact in (*linked, *unlinked, *others) if name_key(fact.subject) != keys[0]] or list(kinds)


def backward(declared: Declarations, asked: Asked, reading: Reading) -> Plan[Finding]:
    person = is_of_people(declared.relations[reading.relation].answer_kinds)
    bearers = yield from chosen(reading.name, asked.entity, person, asked.question)
    if asked.context and not asked.entity and len(bearers) > 1:
        bearers = yield from in_context(bearers, asked.context)
    facts = yield from _facts_with(declared, reading, next(iter(bearers), None))
    if groups := [group for _, group in by_subject((attestation(fact), fact) for fact in facts)]:
        expected = declared.expected.get(reading.relation)
        groups.sort(
            key=lambda group: (
                bool(expected and not expected.is_like_a_subject(group[0])),
                group[0].confidence < THRESHOLD,
            )
        )
        return Finding(reading, list(map(subject_answer, groups[: asked.limit])), bearers=bearers)
    reason = f'No {in_words(reading.relation)} fact has "{as_typed(reading.name, asked.question)}" as its object.'
    return Finding(reading, (), NO_FACT if bearers else UNKNOWN_NAME, reason, bearers)
