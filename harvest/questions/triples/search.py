"""Search triples by subject, verb and object, as MEDIE does (Miyao et al. 2006)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from harvest.facts.dates import iso_date
from harvest.facts.forms import FUNCTION, verb_bases, verbs_like
from harvest.questions.declarations import Declarations
from harvest.questions.plans import Plan, together
from harvest.questions.triples.terms import KIND, Synonyms, kinds, other_names
from harvest.records import Evidence, Triple
from harvest.store.queries import Triples
from harvest.text.words import fold

FEW_TRIPLES, MANY_TRIPLES = 400, 1000  # read for a question; for a search
LIKE_VERB = 0.9
_SIDES = {
    "subject": ("subject_keys", "subject_key"),
    "object": ("object_keys", "object_key"),
    "head": ("heads", "head"),
}


class Hit(NamedTuple):
    """A stored triple, and how well it fits what was looked for."""

    row: Triple
    fit: float

    @property
    def evidence(self) -> Evidence:
        return self.row.evidence[0]

    @property
    def confidence(self) -> float:
        return self.row.confidence * self.fit

    @property
    def is_passive(self) -> bool:
        return self.row.predicate.startswith("be ") and self.row.verb != "be"

    @property
    def links(self) -> list[str]:
        """The prepositions after the verb."""
        return self.row.predicate.split()[1 + self.is_passive :]

    def public(self) -> dict[str, Any]:
        row = self.row
        said = {"subject": row.subject, "verb": row.predicate, "object": row.object, "date": iso_date(row.when or "")}
        return said | {"confidence": round(self.confidence, 3), "evidence": [self.evidence]}


def verbs_meant(word: str) -> dict[str, float]:
    """The verbs that a form of one may mean, each with how sure that is."""
    bases = verb_bases(word)
    return dict.fromkeys(verbs_like(bases), LIKE_VERB) | dict.fromkeys(bases, 1.0)


def look_up(
    side: str, keys: Mapping[str, float], verbs: Mapping[str, float] | None, most: int = FEW_TRIPLES
) -> Plan[list[Hit]]:
    """The triples that have one of the keys as "subject", as "object", or as the "head" of a longer object."""
    (condition, column), share = _SIDES[side], KIND if side == "head" else 1
    wanted: dict[str, Any] = {condition: sorted(keys), "verbs": verbs and sorted(verbs)}
    [rows] = yield [Triples(**wanted, limit=most)]
    return [Hit(row, keys[getattr(row, column)] * (verbs[row.verb] if verbs else 1) * share) for row in rows]


def _keys(declared: Declarations, synonyms: Synonyms, term: str | None) -> Plan[dict[str, float]]:
    if not term:
        return {}
    wider, own = yield from together([kinds(term), other_names(declared, synonyms, term)])
    return wider | own


def search(
    declared: Declarations, synonyms: Synonyms, subject: str | None, verb: str | None, object: str | None
) -> Plan[tuple[list[Hit], bool]]:
    """The surest first, and whether there are more than were read.

    A verb may have prepositions after it, and "be" before it for the passive.
    """
    words = fold(verb or "").split()
    is_passive = len(words) > 1 and verb_bases(words[0])[0] == "be" and words[1] not in FUNCTION
    main, *links = words[is_passive:] or [""]
    verbs = verbs_meant(main) if main else None
    if links == ["by"]:
        subject, object, links, is_passive = object, subject, [], False
    subjects, objects = yield from together(_keys(declared, synonyms, term) for term in (subject, object))
    if subject:
        found = yield from look_up("subject", subjects, verbs, MANY_TRIPLES)
        if object:
            found = [Hit(t.row, t.fit * objects.get(t.row.object_key, KIND * (t.row.head in objects))) for t in found]
    elif object:
        heads = {key: fit for key, fit in objects.items() if fit == 1}
        found = yield from look_up("object", objects, verbs, MANY_TRIPLES)
        found += yield from look_up("head", heads, verbs, MANY_TRIPLES)
    else:
        [rows] = yield [Triples(verbs=sorted(verbs or ()), limit=MANY_TRIPLES)]
        found = [Hit(row, (verbs or {})[row.verb]) for row in rows]
    fitting = {t.row.id: t for t in reversed(found) if t.fit and links in ([], t.links) and t.is_passive >= is_passive}
    return sorted(fitting.values(), key=lambda hit: (-hit.confidence, hit.row.id)), len(found) >= MANY_TRIPLES
