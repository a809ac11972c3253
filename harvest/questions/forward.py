"""Questions that name the subject: find its bearers, fetch the facts of the likeliest, and rank them."""

from collections.abc import Sequence

from harvest.questions.context import in_context
from harvest.questions.declarations import Declarations, is_of_people
from harvest.questions.descriptions import describe, profile
from harvest.questions.entities import PARTIAL, PERSON, Bearer, bearers_of, chosen, described_as, full_name
from harvest.questions.findings import NO_FACT, UNSURE, Asked, Finding, in_words, unknown_name
from harvest.questions.interpretation import Reading
from harvest.questions.plans import Plan
from harvest.questions.ranking import Answer, answers_of, turned
from harvest.records import Fact
from harvest.relations.relation import IS_A, LEAST_ANSWER, Relation
from harvest.store.queries import Facts

MOST_FACTS, MOST_NAMESAKES = 60, 12
WELL_KNOWN = 12  # the weight from which an entity has too many descriptions to fetch them all


def _asks_for_person(question: str) -> bool | None:
    return {"who": True, "wha": False}.get(question.lstrip()[:3].lower())


def _expects_person(relation: Relation, reading: Reading, question: str) -> bool | None:
    if relation.name != IS_A:
        return is_of_people(relation.subject_kinds)
    return None if " " in reading.name else _asks_for_person(question)


def facts_of(declared: Declarations, relation: str, bearers: Sequence[Bearer], least: float) -> Plan[list[list[Fact]]]:
    """Each bearer's facts of a relation, the best first, with those that the text states the other way round."""
    opposites = declared.opposites(relation)
    queries = [Facts(entities=b.ids, relations=[relation], least_confidence=least, limit=MOST_FACTS) for b in bearers]
    if not opposites:
        return list((yield queries))
    for bearer in bearers:
        queries.append(Facts(object_entities=bearer.ids, relations=opposites, least_confidence=least, limit=MOST_FACTS))
    rows = yield queries
    return [
        sorted([*own, *(turned(fact, bearer.entity.id) for fact in others)], key=lambda fact: fact.rank)
        for bearer, own, others in zip(bearers, rows, rows[len(bearers) :], strict=False)
    ]


def _unanswered(reading: Reading, bearers: Sequence[Bearer], unsure: list[Answer]) -> Finding:
    name = full_name(bearers[0].entity)
    if unsure:
        return Finding(
            reading, (), UNSURE, f"What was found about {name} is too uncertain.", bearers, more={"unsure": unsure}
        )
    wanted = "description" if reading.relation == IS_A else f"{in_words(reading.relation)} fact"
    return Finding(reading, (), NO_FACT, f"No {wanted} is known about {name}.", bearers)


def _described(declared: Declarations, asked: Asked, reading: Reading, bearers: Sequence[Bearer]) -> Plan[Finding]:
    entity, ids, profiled = bearers[0].entity, bearers[0].ids, [relation.name for relation in declared.profiled]
    if entity.weight < WELL_KNOWN:
        [facts] = yield [Facts(entities=ids, relations=[IS_A, *profiled], least_confidence=0, limit=10 * MOST_FACTS)]
    else:
        descriptions, others = yield [
            Facts(entities=ids, relations=[IS_A], least_confidence=LEAST_ANSWER, limit=4 * asked.limit + 4),
            Facts(entities=ids, relations=profiled, least_confidence=LEAST_ANSWER, limit=MOST_FACTS),
        ]
        facts = [*descriptions, *others]
    sure = [fact for fact in facts if fact.confidence >= LEAST_ANSWER]
    asks, descriptions = _asks_for_person(asked.question), [fact for fact in sure if fact.relation == IS_A]
    is_person = bool(asks) or entity.kind == PERSON  # the store may have mistaken the kind, either way
    answers = describe(descriptions, is_person, asked.limit)
    if answers := answers or (describe(descriptions, False, asked.limit) if asks is False else []):
        line = profile(entity, answers[0]["text"], declared.profiled, sure)
        return Finding(reading, answers, bearers=bearers, more={"profile": line})
    return _unanswered(reading, bearers, describe([f for f in facts if f.relation == IS_A], is_person, asked.limit))


def _may_stand_in(relation: Relation, first: Bearer, other: Bearer) -> bool:
    """Where a relation does not say what its subjects are, the namesake that has it shows whether they are people."""
    return (
        not relation.subject_kinds
        and (first.entity.kind == PERSON) != (other.entity.kind == PERSON)
        and other.fit > PARTIAL
    )


def about(declared: Declarations, asked: Asked, reading: Reading, bearers: Sequence[Bearer]) -> Plan[Finding]:
    """What the first bearer's facts say. A namesake never answers in its place: it is only offered."""
    if reading.relation == IS_A:
        return (yield from _described(declared, asked, reading, bearers))
    relation = declared.relations[reading.relation]
    facts, *others = yield from facts_of(declared, relation.name, bearers[:MOST_NAMESAKES], 0)
    if "names" in relation.traits:
        facts = [fact for fact in facts if fact.object_key not in (bearers[0].entity.key, reading.name)]
    sure = [fact for fact in facts if fact.confidence >= LEAST_ANSWER]
    if expected := declared.expected.get(relation.name):
        sure.sort(key=expected.is_like_an_answer, reverse=True)
        sure = sure or (yield from expected.doubtful(bearers[0].entity, facts))
    if sure:
        return Finding(reading, answers_of(relation, sure, asked.limit), bearers=bearers)
    answering: list[str] = []
    for other, rows in zip(bearers[1:], others, strict=False):
        if sure := [fact for fact in rows if fact.confidence >= LEAST_ANSWER]:
            if not (facts or answering or asked.entity or asked.context) and _may_stand_in(relation, bearers[0], other):
                reordered = [other, *(bearer for bearer in bearers if bearer is not other)]
                return Finding(reading, answers_of(relation, sure, asked.limit), bearers=reordered)
            answering.append(other.entity.id)
    finding = _unanswered(reading, bearers, answers_of(relation, facts, asked.limit))
    finding.answering = frozenset(answering)
    return finding


def subjects(declared: Declarations, asked: Asked, reading: Reading, description: str = "") -> Plan[list[Bearer]]:
    """`description` is what the question calls the subject besides its name: "the film Vertigo"."""
    if asked.entity:
        return (yield from chosen(None, asked.entity))
    person = _expects_person(declared.relations[reading.relation], reading, asked.question)
    bearers = yield from bearers_of(reading.name, person, asked.question)
    if description:
        bearers = yield from described_as(bearers, description)
    if asked.context and len(bearers) > 1:
        bearers = yield from in_context(bearers, asked.context)
    return bearers


def forward(declared: Declarations, asked: Asked, reading: Reading, description: str = "") -> Plan[Finding]:
    if not (bearers := (yield from subjects(declared, asked, reading, description))):
        return unknown_name(asked, reading)
    return (yield from about(declared, asked, reading, bearers))
