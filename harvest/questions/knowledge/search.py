"""Search triples by subject, verb and object, as MEDIE does (Miyao et al. 2006)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson

from harvest.facts.dates import iso_date
from harvest.facts.records import Fact
from harvest.questions.knowledge.query import query
from harvest.questions.knowledge.terms import KIND, kinds, other_names
from harvest.store.protocol import Store
from harvest.taxonomy.english import FUNCTION, verb_bases, verbs_like
from harvest.taxonomy.rows import VERB
from harvest.text.words import fold

MOST_TRIPLES = 400
LIKE_VERB = 0.9


@dataclass(frozen=True)
class Triple:
    """A stored triple, and how well it fits what was looked for."""

    row: Fact
    fit: float

    @cached_property
    def evidence(self) -> dict[str, Any]:
        return dict(orjson.loads(self.row.evidence)[0])

    @property
    def confidence(self) -> float:
        return self.row.confidence * self.fit

    @property
    def is_passive(self) -> bool:
        return self.row.phrase.startswith("be ") and self.row.relation != VERB + "be"

    @property
    def links(self) -> list[str]:
        """The prepositions after the verb."""
        return self.row.phrase.split()[1 + self.is_passive :]

    @property
    def kinds(self) -> list[str]:
        """Those of the subject and the object: person, place, org, name, np, date or number."""
        return (self.row.value or "").split()

    def public(self) -> dict[str, Any]:
        row = self.row
        said = {"subject": row.subject, "verb": row.phrase, "object": row.object}
        return said | {
            "date": iso_date(self.evidence["when"]),
            "confidence": round(self.confidence, 3),
            "evidence": [self.evidence],
        }


def verb_relations(word: str) -> dict[str, float]:
    """The relations that a form of a verb may mean, each with how sure that is."""
    bases = verb_bases(word)
    return {VERB + verb: LIKE_VERB for verb in verbs_like(bases)} | {VERB + base: 1.0 for base in bases}


def look_up(store: Store, side: str, keys: Mapping[str, float], verbs: Mapping[str, float] | None) -> list[Triple]:
    """The triples that have one of the keys as "subject", as "object", or as the "head" of a longer object."""
    condition, column = {
        "subject": ("entities", "entity"),
        "object": ("object_keys", "object_key"),
        "head": ("heads", "head"),
    }[side]
    wanted: dict[str, Any] = {condition: sorted(keys), "relations": verbs and sorted(verbs)}
    rows = store.facts(query(**wanted, limit=MOST_TRIPLES))
    return [
        Triple(
            row, keys[getattr(row, column)] * (verbs[row.relation] if verbs else 1) * (KIND if side == "head" else 1)
        )
        for row in rows
        if row.relation.startswith(VERB)
    ]


def search(store: Store, subject: str | None, verb: str | None, object: str | None) -> list[Triple]:
    """The surest first. A verb may have prepositions after it, and "be" before it for the passive."""
    words = fold(verb or "").split()
    is_passive = len(words) > 1 and verb_bases(words[0])[0] == "be" and words[1] not in FUNCTION
    main, *links = words[is_passive:] or [""]
    verbs = verb_relations(main) if main else None
    if links == ["by"]:
        subject, object, links, is_passive = object, subject, [], False
    subjects, objects = (kinds(store, term) | other_names(store, term) if term else {} for term in (subject, object))
    if subject:
        found = look_up(store, "subject", subjects, verbs)
        if object:
            found = [
                Triple(t.row, t.fit * objects.get(t.row.object_key, KIND * (t.row.head in objects))) for t in found
            ]
    elif object:
        found = look_up(store, "object", objects, verbs)
        found += look_up(store, "head", {key: fit for key, fit in objects.items() if fit == 1}, verbs)
    else:
        rows = store.facts(query(relations=sorted(verbs or ()), limit=MOST_TRIPLES))
        found = [Triple(row, (verbs or {})[row.relation]) for row in rows]
    fitting = {t.row.id: t for t in reversed(found) if t.fit and links in ([], t.links) and t.is_passive >= is_passive}
    return sorted(fitting.values(), key=lambda triple: (-triple.confidence, triple.row.id))
