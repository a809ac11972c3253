"""The lists that a store has beyond its facts: classes, members, concepts and triples."""

from typing import Any

from harvest.errors import HarvestError
from harvest.kb.extras import CONCEPTS, TRIPLES
from harvest.questions import concepts
from harvest.questions.classes import hierarchy, members
from harvest.questions.declarations import Declarations
from harvest.questions.paging import Page, page_of
from harvest.questions.plans import run
from harvest.questions.triples.search import search
from harvest.questions.triples.terms import synonyms_of
from harvest.store.protocol import Store
from harvest.store.queries import Verbs

Items = Page[dict[str, Any]]
MOST_VERBS = 1000


class Knowledge:
    """Each method gives a list, which also has the `total` and the `next` to pass as `after` for more."""

    def __init__(self, store: Store, declared: Declarations) -> None:
        self._store, self._declared = store, declared

    def _require(self, extra: str) -> None:
        if extra not in self._declared.built:
            raise HarvestError(f"This store has no {extra}. Build them with `harvest run --with {extra}`.")

    def hypernyms(
        self, term: str, limit: int = 10, inferred: bool = False, after: str | None = None, entity: str | None = None
    ) -> Items:
        """The classes of a term, or of the entity with this id."""
        page = page_of(run(self._store, hierarchy.hypernyms(term, inferred, entity, guess=True)), after, limit)
        return page.showing(chain.public() for chain in page)

    def hyponyms(
        self, term: str, limit: int = 10, inferred: bool = False, like: str | None = None, after: str | None = None
    ) -> Items:
        """The members and kinds of a class, or those that lists name together with the member `like`."""
        chains, capped = run(self._store, members.grow(term, like) if like else members.hyponyms(term, inferred))
        page = page_of(chains, after, limit, capped)
        return page.showing(chain.public(0) for chain in page)

    def senses(self, term: str, limit: int = 10, after: str | None = None) -> Items:
        self._require(CONCEPTS)
        return page_of(run(self._store, concepts.senses(term)), after, limit)

    def similar(self, term: str, limit: int = 10, after: str | None = None) -> Items:
        self._require(CONCEPTS)
        return page_of(run(self._store, concepts.similar(term)), after, limit)

    def triples(
        self,
        subject: str | None = None,
        verb: str | None = None,
        object: str | None = None,
        limit: int = 10,
        after: str | None = None,
    ) -> Items:
        self._require(TRIPLES)
        if not (subject or verb or object):
            raise HarvestError("Give a subject, a verb or an object to search for.")
        hits, capped = run(self._store, search(self._declared, synonyms_of(self._store), subject, verb, object))
        page = page_of(hits, after, limit, capped)
        return page.showing(hit.public() for hit in page)

    def verbs(self, limit: int = 10, after: str | None = None) -> Items:
        """The predicates that most often join two names, and so are worth teaching."""
        self._require(TRIPLES)
        page = page_of(self._store.fetch([Verbs(limit=MOST_VERBS)])[0], after, limit)
        parts = ("verb", "facts", "pattern", "matches", "examples")
        return page.showing({part: getattr(verb, part) for part in parts} for verb in page)
