"""The keys under which triples speak of a term: its singular, aliases, abbreviations, synonyms and kinds."""

import re
from functools import lru_cache

from harvest.facts.names import name_key
from harvest.questions.entities import find_bearers
from harvest.questions.knowledge.hierarchy import hyponyms
from harvest.questions.knowledge.query import query
from harvest.store.protocol import Store
from harvest.taxonomy.english import singular_keys
from harvest.taxonomy.rows import MARK, STANDS_FOR, VERB, term_key
from harvest.taxonomy.synonyms import NOTE, parse_synonyms

ALIAS, SURE_ALIAS = "alias", 0.8
MOST_ALIASES, MOST_KINDS = 10, 40
ITSELF, OTHER_NAME, KIND = 1.0, 0.9, 0.7  # how sure it is that a triple under such a key is about the term
_synonyms = lru_cache(1)(parse_synonyms)


def _abbreviations(store: Store, keys: list[str]) -> list[str]:
    """An abbreviation's commonest long form, and a long form's abbreviation unless it mostly means another."""

    def long_form(short: list[str]) -> str | None:
        rows = store.facts(query(entities=short, relations=[VERB + STANDS_FOR[0]], limit=5 * MOST_ALIASES))
        forms = [row.object_key for row in rows if row.phrase == " ".join(STANDS_FOR)]
        return max(forms, key=forms.count, default=None)

    marked = [MARK + key for key in keys]
    rows = store.facts(query(object_keys=marked, relations=[VERB + STANDS_FOR[0]], limit=MOST_ALIASES))
    shorts = list(dict.fromkeys(row.entity for row in rows if row.phrase == " ".join(STANDS_FOR)))[:2]
    found = [long_form(marked), *(short for short in shorts if long_form([short]) in marked)]
    return [key.removeprefix(MARK) for key in found if key]


def other_names(store: Store, term: str) -> dict[str, float]:
    """Marked keys, each with how sure it is to mean the term."""
    own = singular_keys(term_key(term))
    table = _synonyms(store.read_note(NOTE))
    own += [form for key in own for synonym in table.get(key, ()) for form in singular_keys(synonym)]
    others = _abbreviations(store, own)
    for bearer in find_bearers(store, term)[:1]:
        entity = bearer.entity
        aliases = query(entities=bearer.ids, relations=[ALIAS], least_confidence=SURE_ALIAS, limit=MOST_ALIASES)
        names = [*entity.names, *(fact.object_key for fact in store.facts(aliases))]
        # A person's surname alone may be anyone's.
        others += [term_key(name) for name in names if " " in name or entity.kind != "person" or name == entity.key]
    if dated := re.fullmatch(r"(?:the )?(.+) (?:in|of) (\d{4})", term):
        own += [term_key(f"{dated[2]} {dated[1]}")]
    return {MARK + key: OTHER_NAME for key in others} | {MARK + key: ITSELF for key in own if key}


def kinds(store: Store, term: str) -> dict[str, float]:
    """The marked keys of a class's members and kinds."""
    chains = hyponyms(store, term)[:MOST_KINDS] if name_key(term) else []
    return {MARK + key: KIND for chain in chains for key in singular_keys(term_key(chain.path[0]))}
