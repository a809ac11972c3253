"""The keys under which triples speak of a term: its singular, aliases, abbreviations, synonyms and kinds."""

import re
from functools import lru_cache

from harvest.facts.forms import singular_keys
from harvest.facts.names import name_key, term_key
from harvest.questions.classes.members import FEW_MEMBERS, hyponyms
from harvest.questions.declarations import Declarations
from harvest.questions.entities import PERSON, bearers_of
from harvest.questions.plans import Plan, together
from harvest.store.protocol import Store
from harvest.store.queries import Abbreviations, Facts
from harvest.triples.synonyms import NOTE, parse_synonyms

Synonyms = dict[str, list[str]]
MOST_ALIASES, MOST_KINDS = 10, 40
ITSELF, OTHER_NAME, KIND = 1.0, 0.9, 0.7  # how sure it is that a triple under such a key is about the term
_parsed = lru_cache(1)(parse_synonyms)


def synonyms_of(store: Store) -> Synonyms:
    return _parsed(store.read_note(NOTE))


def _long_form(shorts: list[str]) -> Plan[str | None]:
    [rows] = yield [Abbreviations(short_keys=shorts, limit=5 * MOST_ALIASES)]
    forms = [row.long_key for row in rows]
    return max(forms, key=forms.count, default=None)


def _abbreviations(keys: list[str]) -> Plan[list[str]]:
    """An abbreviation's commonest long form, and a long form's abbreviation unless it mostly means another."""
    [rows] = yield [Abbreviations(long_keys=keys, limit=MOST_ALIASES)]
    shorts = list(dict.fromkeys(row.short_key for row in rows))[:2]
    own, *others = yield from together(map(_long_form, [keys, *([short] for short in shorts)]))
    return [*filter(None, [own]), *(short for short, long in zip(shorts, others, strict=True) if long in keys)]


def _aliases(declared: Declarations, term: str) -> Plan[list[str]]:
    if not (bearers := (yield from bearers_of(term))):
        return []
    entity = bearers[0].entity
    [facts] = yield [Facts(entities=bearers[0].ids, relations=declared.having("names"), limit=MOST_ALIASES)]
    names = [*entity.names, *(fact.object_key for fact in facts)]
    # A person's surname alone may be anyone's.
    return [term_key(name) for name in names if " " in name or entity.kind != PERSON or name == entity.key]


def other_names(declared: Declarations, synonyms: Synonyms, term: str) -> Plan[dict[str, float]]:
    """Keys, each with how sure it is to mean the term."""
    own = singular_keys(term_key(term))
    own += [form for key in own for synonym in synonyms.get(key, ()) for form in singular_keys(synonym)]
    abbreviations, aliases = yield from together([_abbreviations(own), _aliases(declared, term)])
    if dated := re.fullmatch(r"(?:the )?(.+) (?:in|of) (\d{4})", term):
        own += [term_key(f"{dated[2]} {dated[1]}")]
    return dict.fromkeys(abbreviations + aliases, OTHER_NAME) | {key: ITSELF for key in own if key}


def kinds(term: str) -> Plan[dict[str, float]]:
    """The keys of a class's members and kinds."""
    chains = (yield from hyponyms(term, most=FEW_MEMBERS))[0][:MOST_KINDS] if name_key(term) else []
    return {key: KIND for chain in chains for key in singular_keys(term_key(chain.path[0]))}
