"""The ways to read a pattern as a person writes it."""

from collections.abc import Sequence
from itertools import islice, product

from harvest.matching.automaton import Automaton
from harvest.relations.pattern import Term, Terms, has_spans, parse_pattern
from harvest.relations.relation import Pattern
from harvest.text import notation as n
from harvest.text.model import Lexicon

MOST_READINGS = 64
NOUNS, VERBS = (n.NP, n.MORE_NP, n.NAME, n.MORE_NAME), (n.VERB, n.PARTICIPLE, n.GERUND)


def _usual(term: Term, lexicon: Lexicon) -> int | None:
    """The commonest tag of a plain word. One that the lexicon lacks is taken for a noun."""
    if term.kind or not term.word[0].isalpha():
        return None
    entry = lexicon.entry(term.word)
    return int(lexicon.entries[entry]["usual"]) if entry else n.NP


def _choices(terms: Terms, at: int, lexicon: Lexicon) -> list[Terms]:
    term, usual = terms[at], _usual(terms[at], lexicon)
    following = _usual(terms[at + 1], lexicon) if at + 1 < len(terms) else None
    noun = (Term("NP", term.word),)
    if term.word == "(" and following in VERBS and not has_spans(terms):  # the view repeats the verb's subject
        return [(term,), (term, Term("NAME"))]
    if usual == n.ADV or (usual == n.DET and has_spans(terms)) or (usual == n.AUX and following is not None):
        return [(term,), ()]
    if usual in (*NOUNS, n.ADJ) and following in NOUNS:  # it may be a modifier, which its noun's phrase takes in
        return [(term,), (), noun]
    if usual in (*NOUNS, *VERBS, n.ADJ):
        return [(term,), noun, *[(Term("NAME", term.word),)] * (usual in NOUNS)]
    return [(Term("PARTICIPLE"),)] if term.kind == "VERB" and has_spans(terms) else [(term,)]


def readings(pattern: Pattern, lexicon: Lexicon) -> list[Terms]:
    """`<NAME> was born in <ANSWER>` also means `<NAME> born in <ANSWER>`, and `capital` also means `NP:capital`."""
    terms = parse_pattern(pattern.text)
    if pattern.origin != "written":
        return [terms]
    choices = product(*(_choices(terms, at, lexicon) for at in range(len(terms))))
    found = dict.fromkeys(sum(chosen, ()) for chosen in islice(choices, MOST_READINGS))
    return [reading for reading in found if reading[0].is_literal == terms[0].is_literal and reading[-1].kind != "*"]


def compile_patterns(patterns: Sequence[Pattern], lexicon: Lexicon) -> Automaton:
    read = [(number, terms) for number, pattern in enumerate(patterns) for terms in readings(pattern, lexicon)]
    return Automaton([terms for _, terms in read], lexicon, [number for number, _ in read])
