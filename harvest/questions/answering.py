"""Everything that a store can be asked."""

from typing import Any

from harvest.questions import connections, profiles
from harvest.questions.completion import Completer
from harvest.questions.declarations import Declarations
from harvest.questions.findings import NOT_UNDERSTOOD, Asked, Finding
from harvest.questions.interpretation import Reading
from harvest.questions.knowledge import Knowledge
from harvest.questions.listing import list_facts
from harvest.questions.planning import Planner
from harvest.questions.plans import Plan, run
from harvest.questions.replies import Reply as Reply
from harvest.questions.replies import reply_of
from harvest.questions.triples.terms import synonyms_of
from harvest.relations.relation import IS_A, THRESHOLD
from harvest.store.protocol import Catalogue, Store

LONGEST_QUESTION = 300  # characters


class Answerer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.declared = Declarations(self.catalogue)
        self.knowledge = Knowledge(store, self.declared)
        self._planner = Planner(self.declared, lambda: synonyms_of(store))
        self._completer = Completer(self.catalogue.relations)

    @property
    def catalogue(self) -> Catalogue:
        return self.store.catalogue()

    def plan(self, question: str, limit: int = 5, context: str | None = None, entity: str | None = None) -> Plan[Reply]:
        """What `ask` runs, for a caller that wants to take the steps itself."""
        if len(question) > LONGEST_QUESTION:
            return reply_of(self.declared, question, Finding(Reading(IS_A, ""), (), NOT_UNDERSTOOD))
        finding = yield from self._planner.plan(Asked(question, limit, context, entity))
        return reply_of(self.declared, question, finding)

    def ask(self, question: str, limit: int = 5, context: str | None = None, entity: str | None = None) -> Reply:
        """`answers` is empty unless a fact reaches the threshold; `why` and `reason` then say what stood in the way.

        Of several bearers of a name, the question is about the one that best fits the text `context`, or the one whose
        id is `entity`.
        """
        return run(self.store, self.plan(question, limit, context, entity))

    def facts(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        entity: str | None = None,
        object_entity: str | None = None,
        head: str | None = None,
        min_confidence: float = THRESHOLD,
        after: str | None = None,
        limit: int = 100,
    ) -> dict[str, Any]:
        """A page of the facts that meet every condition given. Pass its `next` as `after` for the following one."""
        narrowing = {"entity": entity, "object_entity": object_entity, "head": head}
        return list_facts(self.store, subject, relation, object, min_confidence, after, limit, **narrowing)

    def profile(self, name: str | None = None, id: str | None = None) -> dict[str, Any]:
        """What is known about the entity with this id, or about the likeliest bearer of the name."""
        return run(self.store, profiles.profile(self.declared, name, id))

    def namesakes(
        self, name: str, context: str | None = None, after: str | None = None, limit: int = 20
    ) -> dict[str, Any]:
        """The bearers of a name, the likeliest first."""
        return run(self.store, profiles.namesakes(name, context, after, limit))

    def complete(self, text: str, limit: int = 8) -> dict[str, Any]:
        """Names that a question could go on with: "Who is Ada Lov" -> Ada Lovelace, from character 7."""
        return run(self.store, self._completer.plan(text, limit))

    def neighbours(
        self,
        name: str | None = None,
        id: str | None = None,
        relation: str | None = None,
        after: str | None = None,
        limit: int = 20,
    ) -> dict[str, Any]:
        """The entities that a fact joins to this one, in either direction."""
        return run(self.store, connections.neighbours(name, id, relation, after, limit))

    def paths(
        self,
        source: str | None = None,
        target: str | None = None,
        source_id: str | None = None,
        target_id: str | None = None,
        steps: int = 4,
        limit: int = 3,
    ) -> dict[str, Any]:
        """The shortest chains of facts between two entities, each given by name or by id."""
        return run(self.store, connections.paths((source, source_id), (target, target_id), steps, limit))
