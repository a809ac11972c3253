"""What a store's relations declare about themselves, and what else the store was built with."""

from typing import Any

from harvest.questions.seeds import Expectation
from harvest.questions.wordings import as_question
from harvest.relations.relation import IS_A, LEAST_ANSWER, Relation
from harvest.store.protocol import Catalogue


class Declarations:
    def __init__(self, catalogue: Catalogue) -> None:
        self.relations = {relation.name: relation for relation in catalogue.relations}
        self.taught = frozenset(catalogue.manifest["taught"])
        learned = (r for r in catalogue.relations if r.name in self.taught and r.weights and r.report.get("seeds"))
        self.expected = {relation.name: Expectation(relation, self.having("begins_life")) for relation in learned}
        self.built: dict[str, Any] = catalogue.manifest.get("knowledge", {})
        self.profiled = [relation for relation in catalogue.relations if relation.profile]
        self._opposites = {relation.name: self._find_opposites(relation) for relation in catalogue.relations}
        self._questions = {r.name: next(filter(None, map(as_question, r.wordings)), None) for r in catalogue.relations}

    def _find_opposites(self, relation: Relation) -> list[str]:
        return [
            name
            for name, other in self.relations.items()
            if name == relation.inverse or other.inverse == relation.name or (other is relation and other.symmetric)
        ]

    def least_answer(self, name: str) -> float:
        return self.expected[name].least if name in self.expected else LEAST_ANSWER

    def opposites(self, name: str) -> list[str]:
        """The relations that state this one with subject and object changed round."""
        return self._opposites[name]

    def question(self, relation: str, name: str = "<NAME>", kind: str = "person") -> str | None:
        """A plain question for a relation, about a name of some kind."""
        wording = "What is <NAME>?" if relation == IS_A and kind != "person" else self._questions.get(relation)
        return wording and wording.replace("<NAME>", name)

    def having(self, trait: str) -> list[str]:
        return [name for name, relation in self.relations.items() if trait in relation.traits]


def is_of_people(kinds: tuple[str, ...]) -> bool | None:
    """Whether a slot of these kinds holds a person, or None if it may or may not. Finer kinds are often mistaken."""
    return None if not kinds or ("person" in kinds and len(kinds) > 1) else "person" in kinds
