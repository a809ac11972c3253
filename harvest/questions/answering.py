"""A question in, a reply out."""

from collections.abc import Sequence
from typing import Any

from harvest.facts.records import Fact
from harvest.questions.backward import office_holders, subjects_of
from harvest.questions.entities import EXACT, VARIANT, Bearer, find_bearers, suggest
from harvest.questions.interpretation import Interpreter, Reading, as_bare_name, example, without_class
from harvest.questions.knowledge.knowledge import Knowledge
from harvest.questions.ranking import answers_for, given_the_question, profile
from harvest.relations.relation import IS_A, LEAST_ANSWER, LOCATION
from harvest.store.protocol import FactQuery, Store
from harvest.store.round_trips import in_two_trips

Reply = dict[str, Any]
LONGEST_QUESTION = 300  # characters
MOST_FACTS = 200
LIFE = ("birth_date", "death_date", "birth_place")
OF_PEOPLE = (*LIFE, "death_place", "spouse")
# `why` in a reply without answers.
NOT_UNDERSTOOD, UNKNOWN_NAME, NO_FACT, UNSURE = "not_understood", "unknown_name", "no_fact", "below_threshold"


def _about(bearer: Bearer) -> dict[str, str]:
    return {"id": bearer.entity.id, "name": bearer.entity.name, "qualifier": bearer.entity.qualifier}


def _expects_person(reading: Reading, asks: str) -> bool | None:
    """`asks` is the question word."""
    if reading.relation == IS_A:
        return {"who": True, "what": False}.get(asks) if " " not in reading.name else None
    return True if reading.relation in OF_PEOPLE else False if reading.relation == LOCATION else None


class Answerer:
    def __init__(self, store: Store) -> None:
        self.store, self.catalogue = store, store.catalogue()
        self._interpreter = Interpreter(self.catalogue.relations, self.catalogue.manifest["taught"])
        self._paired = {relation.name for relation in self.catalogue.relations if relation.is_paired}
        self.knowledge = Knowledge(store, self.catalogue.manifest)

    @in_two_trips
    def ask(self, question: str, limit: int = 5) -> Reply:
        """`answers` is empty unless a fact reaches the threshold; `why` and `reason` then say what stood in the way."""
        reply = self._from_facts(question, limit)
        return reply if len(question) > LONGEST_QUESTION else self.knowledge.improve(reply, limit)

    def _from_facts(self, question: str, limit: int) -> Reply:
        readings = self._interpreter.read(question) if len(question) <= LONGEST_QUESTION else []
        is_bare = not readings
        reading, *others = readings or [as_bare_name(question[:LONGEST_QUESTION])]
        asks = question.lstrip()[:4].lower().strip(" '’s")
        found = self._answer(reading, asks, limit)
        # "The film Vertigo" is Vertigo, and "What is The Italian Job?" asks for nobody's job.
        if found.get("why") == UNKNOWN_NAME:
            other = without_class(reading, question[:LONGEST_QUESTION]) or next(iter(others), None)
            if other and (second := self._answer(other, asks, limit)).get("answers"):
                reading, found = other, second
        if found.get("why") == UNKNOWN_NAME:
            found["suggestions"] = suggest(self.store, reading.name)
            if is_bare:
                examples = " ".join(example(relation) for relation in self.catalogue.relations)
                found |= {"why": NOT_UNDERSTOOD, "reason": f"The question was not understood. You can ask: {examples}"}
        understood = {
            "relation": reading.relation,
            "subject": found["entity"]["name"] if "entity" in found else reading.name,
        }
        interpretation = None if found.get("why") == NOT_UNDERSTOOD else understood
        return {"question": question, "interpretation": interpretation, "answers": [], "reason": None, **found}

    def _answer(self, reading: Reading, asks: str, limit: int) -> Reply:
        if reading.backward:
            if answers := subjects_of(self.store, reading, limit):
                return {"answers": answers}
            return {"why": NO_FACT, "reason": f'No {reading.relation} fact has "{reading.name}" as its object.'}
        unknown = {"why": UNKNOWN_NAME, "reason": f'Nothing is known about "{reading.name}".'}
        bearers = find_bearers(self.store, reading.name, _expects_person(reading, asks))
        found = self._forward(reading, bearers, limit) if bearers else unknown
        is_answered = "answers" in found and (asks != "who" or not reading.name.startswith("the "))
        if (
            reading.relation == IS_A
            and not is_answered
            and (holders := office_holders(self.store, reading.name, limit))
        ):
            return {"answers": holders}
        return found

    def _forward(self, reading: Reading, bearers: Sequence[Bearer], limit: int) -> Reply:
        # Those who merely share a surname with the likeliest bearer do not answer in their place.
        eligible = [
            b
            for b in bearers
            if b is bearers[0] or b.certainty == EXACT or (b.certainty == VARIANT and " " in reading.name)
        ]
        ids = [entity for bearer in eligible for entity in bearer.ids]
        relations = [reading.relation, *LIFE] if reading.relation == IS_A else [reading.relation]
        facts = self.store.facts(FactQuery(entities=ids, relations=relations, least_confidence=0, limit=MOST_FACTS))

        def asked(bearer: Bearer) -> list[Fact]:
            own = [fact for fact in facts if fact.entity in bearer.ids and fact.relation == reading.relation]
            return given_the_question(bearer.entity, own) if reading.relation in self._paired else own

        def about(bearer: Bearer) -> Reply:
            return {"entity": _about(bearer), "namesakes": [_about(other) for other in bearers if other is not bearer]}

        for bearer in eligible:
            sure = [fact for fact in asked(bearer) if fact.confidence >= LEAST_ANSWER]
            if answers := answers_for(bearer.entity, sure, limit, bearer.certainty):
                reply = {"answers": answers, **about(bearer)}
                if reading.relation == IS_A:
                    life = [fact for fact in facts if fact.entity in bearer.ids and fact.confidence >= LEAST_ANSWER]
                    reply["profile"] = profile(bearer.entity, answers[0]["text"], life)
                return reply
        first = bearers[0]
        if unsure := answers_for(first.entity, asked(first), limit, first.certainty):
            reason = f"What was found about {first.entity.name} is too uncertain."
            return {"why": UNSURE, "reason": reason, "unsure": unsure, **about(first)}
        return {
            "why": NO_FACT,
            "reason": f"No {reading.relation} fact is known about {first.entity.name}.",
            **about(first),
        }
