"""A question in, a reply out."""

from collections.abc import Sequence
from typing import Any

from harvest.facts.records import Fact
from harvest.questions.backward import office_holders, subjects_of
from harvest.questions.entities import Bearer, find_bearers, suggest
from harvest.questions.interpretation import Interpreter, Reading, as_bare_name, example
from harvest.questions.ranking import answers_for, profile
from harvest.relations.relation import IS_A, THRESHOLD
from harvest.store.protocol import FactQuery, Store
from harvest.store.round_trips import in_two_trips

Reply = dict[str, Any]
LONGEST_QUESTION = 300  # characters
MOST_FACTS = 200
LIFE = ("birth_date", "death_date", "birth_place")
# `why` in a reply without answers.
NOT_UNDERSTOOD, UNKNOWN_NAME, NO_FACT, UNSURE = "not_understood", "unknown_name", "no_fact", "below_threshold"


def _about(bearer: Bearer) -> dict[str, str]:
    return {"id": bearer.entity.id, "name": bearer.entity.name, "qualifier": bearer.entity.qualifier}


class Answerer:
    def __init__(self, store: Store) -> None:
        self.store, self.catalogue = store, store.catalogue()
        self._interpreter = Interpreter(self.catalogue.relations, self.catalogue.manifest["taught"])

    @in_two_trips
    def ask(self, question: str, limit: int = 5) -> Reply:
        """`answers` is empty unless a fact reaches the threshold; `why` and `reason` then say what stood in the way."""
        reading = self._interpreter.read(question) if len(question) <= LONGEST_QUESTION else None
        is_bare = reading is None
        reading = reading or as_bare_name(question[:LONGEST_QUESTION])
        if reading.backward:
            found = self._backward(reading, limit)
        elif bearers := find_bearers(self.store, reading.name):
            found = self._forward(reading, bearers, limit)
        else:
            found = {"why": UNKNOWN_NAME, "reason": f'Nothing is known about "{reading.name}".'}
        is_person = (
            found.get("answers") and bearers[0].entity.kind == "person" if not reading.backward and bearers else False
        )
        if (
            reading.relation == IS_A
            and not reading.backward
            and not is_person
            and (not found.get("answers") or question.lower().startswith("who"))
        ):
            found = {"answers": holders} if (holders := office_holders(self.store, reading.name, limit)) else found
        if found.get("why") == UNKNOWN_NAME:
            found["suggestions"] = suggest(self.store, reading.name)
            if is_bare:
                examples = " ".join(example(relation) for relation in self.catalogue.relations)
                found |= {"why": NOT_UNDERSTOOD, "reason": f"The question was not understood. You can ask: {examples}"}
        subject = found["entity"]["name"] if "entity" in found else reading.name
        interpretation = (
            None if found.get("why") == NOT_UNDERSTOOD else {"relation": reading.relation, "subject": subject}
        )
        return {"question": question, "interpretation": interpretation, "answers": [], "reason": None, **found}

    def _backward(self, reading: Reading, limit: int) -> Reply:
        if answers := subjects_of(self.store, reading, limit):
            return {"answers": answers}
        return {"why": NO_FACT, "reason": f'No {reading.relation} fact has "{reading.name}" as its object.'}

    def _forward(self, reading: Reading, bearers: Sequence[Bearer], limit: int) -> Reply:
        # Those who merely share a surname with the likeliest bearer do not answer in their place.
        eligible = [
            b
            for b in bearers
            if b is bearers[0]
            or b.certainty > bearers[0].certainty
            or (b.certainty > 0.9 and " " in reading.name)
            or b.certainty == 1
        ]
        ids = [entity for bearer in eligible for entity in bearer.ids]
        relations = [reading.relation, *LIFE] if reading.relation == IS_A else [reading.relation]
        facts = self.store.facts(FactQuery(entities=ids, relations=relations, least_confidence=0, limit=MOST_FACTS))

        def known(bearer: Bearer, sure: bool) -> list[Fact]:
            return [f for f in facts if f.entity in bearer.ids and (f.confidence >= THRESHOLD) == sure]

        for bearer in eligible:
            sure = known(bearer, True)
            if answers := answers_for(
                bearer.entity, [f for f in sure if f.relation == reading.relation], limit, bearer.certainty
            ):
                reply = {
                    "answers": answers,
                    "entity": _about(bearer),
                    "namesakes": [_about(b) for b in bearers if b is not bearer],
                }
                return (
                    reply | {"profile": profile(bearer.entity, answers[0]["text"], sure)}
                    if reading.relation == IS_A
                    else reply
                )
        first = bearers[0]
        reply = {"entity": _about(first), "namesakes": [_about(b) for b in bearers[1:]]}
        if unsure := answers_for(
            first.entity, [f for f in known(first, False) if f.relation == reading.relation], limit, 1
        ):
            return reply | {
                "why": UNSURE,
                "reason": f"What was found about {first.entity.name} is too uncertain.",
                "unsure": unsure,
            }
        return reply | {"why": NO_FACT, "reason": f"No {reading.relation} fact is known about {first.entity.name}."}
