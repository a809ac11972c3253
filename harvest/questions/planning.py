"""The plan for a question: which ways of answering it are tried, and in what order.

Ways that may well answer are tried first, side by side. Only if none does are the others tried, side by side as well,
together with the search for near names. So a question about a name takes two round trips, whether or not it is known.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from harvest.kb.extras import TRIPLES
from harvest.questions.abbreviations import abbreviation_in, long_forms, spells
from harvest.questions.backward import backward
from harvest.questions.circumstances import circumstances
from harvest.questions.classes.questions import class_plans, nearest_of_class
from harvest.questions.declarations import Declarations
from harvest.questions.entities import PARTIAL, full_name
from harvest.questions.findings import NO_FACT, NOT_UNDERSTOOD, UNKNOWN_NAME, UNSURE, WHYS, Asked, Finding
from harvest.questions.forward import forward
from harvest.questions.help import name_in, near_entities, what_is_known
from harvest.questions.interpretation import Interpreter, Reading, as_typed, plain, without_class
from harvest.questions.offices import holders, split_owner
from harvest.questions.plans import Plan, together
from harvest.questions.steps import MOST_STEPS, follow, inner_question
from harvest.questions.triples.filling import from_triples
from harvest.questions.triples.terms import Synonyms
from harvest.relations.relation import IS_A

Way = Plan[Finding | None]
MOST_READINGS = 4
# A question that has none of these is only about its name.
_OPENS_OTHERWISE = ("is ", "was ", "are ", "were ", "name ", "list ", "give ")
_SAYS_MORE = frozenset(("the", "of", "some", "one", "for", "'s"))
_WHO_OR_WHAT = re.compile(r"(?:who|what|which) \S+ ")


def _best(findings: Iterable[Finding | None]) -> Finding | None:
    """The first with answers, best for the whole name, or else the first that has the most telling reason."""

    def worth(finding: Finding) -> tuple[int, bool]:
        if finding.answers:
            return len(WHYS), not finding.bearers or finding.bearers[0].fit > PARTIAL
        return WHYS.index(finding.why or UNKNOWN_NAME), bool(finding.near)

    return max(filter(None, findings), key=worth, default=None)


def _inner(asked: Asked, reading: Reading) -> str | None:
    """The question that a reading's subject is the answer to. "Who is the founder of X?" is that question already."""
    if not inner_question(reading.name):
        return None
    if reading.relation == IS_A and plain(reading.name) in (
        text := plain(asked.question),
        _WHO_OR_WHAT.sub("", text, 1),
    ):
        return None
    return inner_question(as_typed(reading.name, asked.question))


def _runs_on(asked: Asked, reading: Reading) -> bool:
    """Whether the name seems to hold a word of the question: "Where is | Ida Holm buried?"."""
    last = reading.name[reading.name.rfind(" ") :]
    if not (last[1:].isalpha() and " " in last and last in asked.question):
        return False
    return not as_typed(reading.name, asked.question).islower()


def _without_holder(asked: Asked, office: Way) -> Way:
    """What an office is does not say who holds it."""
    if (found := (yield from office)) and found.answers:
        reason = f'No source describes anyone as "{as_typed(found.reading.name, asked.question)}".'
        return Finding(found.reading, (), NO_FACT, reason, found.bearers)
    return found


def _of_bearer(asked: Asked, found: Finding, by_name: Way) -> Way:
    """Triples know only names. Where a name has several bearers, only the page of the one that is meant can answer."""
    other = yield from by_name
    if not (other and other.answers and found.bearers):
        return other
    meant, *namesakes = found.bearers
    if asked.entity or any(each.fit > PARTIAL and each.entity.qualifier for each in namesakes):
        other.answers = [each for each in other.answers if each["evidence"][0]["title"] == full_name(meant.entity)]
    other.bearers = found.bearers
    return other if other.answers else None


def _with_near(found: Finding | None) -> Way:
    if found and found.why == UNKNOWN_NAME and found.near is None:
        found.near = yield from near_entities(found.reading.name)
    return found


def _then_near(way: Way) -> Way:
    return (yield from _with_near((yield from way)))


class Planner:
    def __init__(self, declared: Declarations, synonyms: Callable[[], Synonyms]) -> None:
        self._declared, self._synonyms = declared, synonyms
        self._interpreter = Interpreter(list(declared.relations.values()), declared.taught)

    def _is_step(self, asked: Asked, reading: Reading) -> bool:
        """Whether the entity that the asker chose belongs to an inner question."""
        question = _inner(asked, reading)
        return question is not None and any(each.relation != IS_A for each in self._interpreter.read(question))

    def _by_relation(self, asked: Asked, reading: Reading, steps: int) -> Plan[Finding]:
        if reading.backward:
            return (yield from backward(self._declared, asked, reading))
        outer = asked._replace(entity=None) if asked.entity and self._is_step(asked, reading) else asked
        found = yield from forward(self._declared, outer, reading)
        if found.why == UNKNOWN_NAME and steps < MOST_STEPS and (question := _inner(asked, reading)):
            inner = yield from self.plan(asked._replace(question=question), steps + 1)
            if inner.answers and (inner.reading.backward or inner.reading.relation != IS_A):
                found = yield from follow(self._declared, asked, reading, inner)
            elif not inner.answers and inner.reading.relation in self._declared.relations.keys() - {IS_A}:
                return inner
        if found.answers and "contains" in self._declared.relations[reading.relation].traits:
            return (yield from nearest_of_class(self._declared, asked, found))
        return found

    def _spelt_out(self, asked: Asked, reading: Reading, short: str, steps: int) -> Plan[Finding]:
        """Of all other names for an abbreviation, only those that it shortens are what it stands for."""
        found = yield from self._by_relation(asked, reading, steps)
        found.answers = [answer for answer in found.answers if spells(short, answer["text"])]
        if not (found.answers or found.why):
            found.why, found.reason = NO_FACT, f'No source says what "{as_typed(short, asked.question)}" stands for.'
            found.more = {}
        return found

    def _first_ways(self, asked: Asked, reading: Reading, steps: int) -> list[Way]:
        """Those that the form of the question calls for, the most particular first."""
        own: Way = self._by_relation(asked, reading, steps)
        if reading.relation in self._declared.taught:
            return [own]
        if short := abbreviation_in(plain(asked.question)):
            return [long_forms(asked, short), self._spelt_out(asked, reading, short, steps)]
        ways = [own]
        owned = reading.relation == IS_A and not (reading.backward or asked.entity) and split_owner(reading.name)
        if owned and reading.name.startswith("the ") and asked.question.lstrip()[:3].lower() == "who":
            # "Who is the president of France?" wants a holder, and "What is the President of France?" the office.
            is_office = as_typed(owned[0], asked.question).islower() and not asked.question.islower()
            ways = [holders(asked, reading), _without_holder(asked, own) if is_office else own]
        elif owned:
            ways.append(holders(asked, reading))
        return [*class_plans(asked), *ways]

    def _further_ways(self, asked: Asked, readings: Sequence[Reading], found: Finding, steps: int) -> Iterator[Way]:
        """A taught relation has the last word, since its silence is what its teacher asked for."""
        declared, first = self._declared, readings[0] if readings else found.reading
        is_taught, is_unknown = first.relation in declared.taught, found.why == UNKNOWN_NAME
        if (
            found.why != UNSURE
            and readings
            and not first.backward
            and (classed := without_class(first, asked.question))
        ):
            yield forward(declared, asked, *classed)
        for other in readings[1:MOST_READINGS]:
            is_twin = is_taught and other.relation in declared.taught and other.name == first.name
            # "Who is the founder of X's wife?" has its steps in either order.
            if is_unknown or is_twin or ("'s" in first.name and " of " in other.name and other.relation != IS_A):
                yield self._by_relation(asked, other, steps)
        if is_unknown and first.relation == IS_A and first.name.startswith("the ") and not split_owner(first.name):
            yield holders(asked, first)
        if (
            first.relation == IS_A
            and not (first.backward or asked.entity)
            and as_typed(first.name, asked.question).isupper()
        ):
            yield long_forms(asked, first.name)
        if is_unknown and not is_taught:
            yield from circumstances(declared, self._interpreter, asked, plain(asked.question))
        if TRIPLES in declared.built and not is_taught:
            yield _of_bearer(asked, found, from_triples(declared, asked, self._synonyms, must_answer=not readings))

    def _help(self, asked: Asked, readings: Sequence[Reading]) -> Iterator[Way]:
        """For a question that may be about a known name, but asks for something that no relation gives."""
        if not readings and (name := name_in(asked.question)):
            yield what_is_known(self._declared, asked, name, None)
        elif (
            readings
            and readings[0].relation == IS_A
            and (owned := split_owner(readings[0].name))
            and plain(asked.question).endswith(plain(readings[0].name))
        ):
            wanted, owner = owned
            if "the " + wanted in readings[0].name or as_typed(wanted, asked.question).islower():
                yield what_is_known(self._declared, asked, owner, wanted)
        elif readings and _runs_on(asked, readings[0]) and (name := name_in(asked.question)):
            yield what_is_known(self._declared, asked, name, None)

    def _unknown(self, asked: Asked, found: Finding, further: Iterable[Way], helped: Finding | None) -> Plan[Finding]:
        best = _best((yield from together([_with_near(found), *further]))) or found
        if (
            helped
            and best.why == UNKNOWN_NAME
            and {each.key for each in best.near or ()} <= {helped.bearers[0].entity.key}
        ):
            return helped
        return best

    def plan(self, asked: Asked, steps: int = 1) -> Plan[Finding]:
        """A question that fits no wording is taken for a bare name."""
        text, helped = plain(asked.question), None
        readings = self._interpreter.read(asked.question, text)
        first = readings[0] if readings else Reading(IS_A, text.replace(" 's", "'s"))
        is_simple = _SAYS_MORE.isdisjoint(text.split()) and not text.startswith(_OPENS_OTHERWISE)
        if readings and is_simple and not _runs_on(asked, first):
            found = yield from self._by_relation(asked, first, steps)
        else:
            ways, helps = self._first_ways(asked, first, steps), list(self._help(asked, readings))
            results = yield from together([*map(_then_near, ways), *helps] if helps else ways)
            found, helped = _best(results[: len(ways)]) or Finding(first), _best(results[len(ways) :])
        if found.answers:
            return found
        further = list(self._further_ways(asked, readings, found, steps))
        if found.why != UNKNOWN_NAME:
            return (_best([found, *(yield from together(further))]) or found) if further else found
        found = yield from self._unknown(asked, found, further, helped)
        if found.why == UNKNOWN_NAME and not readings and not found.near:
            found.why = NOT_UNDERSTOOD
        return found
