"""A term's concepts, and the terms that are used like it."""

from typing import Any

import orjson

from harvest.facts.records import Fact
from harvest.questions.entities import find_bearers
from harvest.questions.knowledge.query import query
from harvest.store.protocol import Store
from harvest.taxonomy.english import singular_keys
from harvest.taxonomy.rows import CONCEPT, MEMBER, SIMILAR, marked, term_key

MOST_ROWS = 20


def _rows(store: Store, term: str, relation: str) -> list[Fact]:
    """Those of the term as it is written, else of its singular, else of the full name that it stands for."""
    keys = marked([*singular_keys(term_key(term)), *(term_key(b.entity.name) for b in find_bearers(store, term)[:1])])
    rows = store.facts(query(entities=keys, relations=[relation], least_confidence=0, limit=MOST_ROWS))
    first = min(rows, key=lambda row: (keys.index(row.entity), row.subject != term), default=None)
    return [row for row in rows if first and row.subject == first.subject]


def senses(store: Store, term: str) -> list[dict[str, Any]]:
    """The main sense first. `confidence` is the cosine of what earlier senses left of the term's vector."""
    rows = _rows(store, term, MEMBER)
    wanted = query(entities=[row.object_key for row in rows], relations=[CONCEPT], limit=MOST_ROWS)
    concepts = {row.entity: orjson.loads(row.object) for row in store.facts(wanted)}
    found = []
    for row in rows:
        if concept := concepts.get(row.object_key):
            others = [member for member in concept["members"] if member != row.subject]
            name = concept["name"] or f"like {', '.join(others[:3])}"
            found.append(concept | {"name": name, "named": bool(concept["name"]), "confidence": row.confidence})
    return found


def similar(store: Store, term: str) -> list[dict[str, Any]]:
    """`confidence` is the cosine of the two terms' vectors."""
    rows = _rows(store, term, SIMILAR)[:1]
    return [{"text": text, "confidence": cosine} for row in rows for text, cosine in orjson.loads(row.object)]
