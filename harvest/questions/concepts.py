"""A term's concepts, and the terms that are used like it."""

from collections.abc import Callable
from typing import Any

from harvest.facts.forms import singular_keys
from harvest.facts.names import term_key
from harvest.questions.entities import bearers_of
from harvest.questions.plans import Plan
from harvest.store.queries import Concepts, Senses, Similars


def _rows(term: str, query: Callable[..., Any]) -> Plan[list[Any]]:
    """Those of the term as it is written, else of its singular, else of the full name that it stands for."""
    bearers = yield from bearers_of(term)
    keys = [*singular_keys(term_key(term)), *(term_key(bearer.entity.name) for bearer in bearers[:1])]
    [rows] = yield [query(keys=keys)]
    first = min(rows, key=lambda row: (keys.index(row.key), row.term != term), default=None)
    return [row for row in rows if first and row.term == first.term]


def senses(term: str) -> Plan[list[dict[str, Any]]]:
    """The main sense first. `confidence` is the cosine of what earlier senses left of the term's vector."""
    rows = yield from _rows(term, Senses)
    [concepts] = yield [Concepts(ids=[row.concept for row in rows])]
    found = []
    for row, concept in ((row, concept) for row in rows for concept in concepts if concept.id == row.concept):
        others = [member for member in concept.members if member != row.term]
        name = {"name": concept.name or f"like {', '.join(others[:3])}", "named": bool(concept.name)}
        parts = {part: getattr(concept, part) for part in ("agreement", "members", "templates")}
        found.append(name | parts | {"confidence": row.confidence})
    return found


def similar(term: str) -> Plan[list[dict[str, Any]]]:
    """`confidence` is the cosine of the two terms' vectors."""
    rows = yield from _rows(term, Similars)
    return [{"text": text, "confidence": cosine} for row in rows[:1] for text, cosine in row.others]
