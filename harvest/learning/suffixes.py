"""Patterns as the repeated substrings of routes, from a suffix array (Ravichandran and Hovy 2002).

The paper takes substrings of words that hold both slots. Here they are substrings of routes, each route is entered once
with the heads of its noun phrases and once without, and a gap stands for the way to a slot that a substring lacks.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from pydivsufsort import divsufsort, kasai

from harvest.matching.automaton import ANSWER_SPAN, SUBJECT_SPAN
from harvest.relations.pattern import (
    ANSWER_SLOT,
    GAP,
    SPAN,
    SUBJECT_SLOT,
    PatternError,
    Term,
    Terms,
    parse_pattern,
    show_pattern,
)
from harvest.text import notation as n

LONGEST_PATTERN, LONGEST_UNREPEATED = 8, 3  # terms; words between the slots
SUBJECT, ANSWER, _GAP = Term(SPAN, slot=SUBJECT_SLOT), Term(SPAN, slot=ANSWER_SLOT), Term(GAP)
ANY_ROUTE = (SUBJECT, _GAP, ANSWER), (ANSWER, _GAP, SUBJECT)


def route_terms(lines: np.ndarray, spellings: Mapping[int, str]) -> list[Terms]:
    """The lines that `lay_out` gives, in the pattern language."""
    found: list[list[Term]] = []
    for kind, word in zip(lines["kind"].tolist(), lines["word"].tolist(), strict=True):
        if kind == n.BOUNDARY:
            found.append([])
        elif kind in (SUBJECT_SPAN, ANSWER_SPAN):
            found[-1].append(SUBJECT if kind == SUBJECT_SPAN else ANSWER)
        else:
            spelt = spellings.get(word, "_") if kind < n.NUMBER or kind == n.NP else ""
            found[-1].append(Term(n.KINDS[kind] if kind >= n.NUMBER else "", spelt))
    return [tuple(line) for line in found[:-1]]


def _skeleton(terms: Terms) -> Terms:
    return tuple(Term(term.kind, slot=term.slot) if term.kind else term for term in terms)


def _as_pattern(line: Terms, start: int, end: int) -> Terms | None:
    """`of <A>` in `<S> is son of <A>` -> `<S> * of <A>`. None for what says nothing of the route."""
    first, last = (at for at, term in enumerate(line) if term.slot)
    part = line[start:end]
    if start <= first and last < end:
        return part
    if end <= first + 1 or start >= last or not any(term.word for term in part):
        return None
    return (line[first], _GAP) * (start > first) + part + (_GAP, line[last]) * (end <= last)


def _can_be_written(terms: Terms) -> bool:
    try:
        return parse_pattern(show_pattern(terms)) == terms
    except PatternError:
        return False


def _repeated(lines: Sequence[tuple[int, Terms]]) -> dict[Terms, set[int]]:
    terms = [term for _, line in lines for term in (*line, None)]
    places = [(seed, line, at) for seed, line in lines for at in range(len(line) + 1)]
    numbers: dict[Term | int, int] = {}
    codes = np.array([numbers.setdefault(term or i, len(numbers)) for i, term in enumerate(terms)], np.int32)
    suffixes = divsufsort(codes)
    common = kasai(codes, suffixes)  # with the next suffix; no two separators are equal
    found: dict[Terms, set[int]] = {}
    for length in range(1, LONGEST_PATTERN + 1):
        edges = np.diff(np.concatenate([[0], common >= length, [0]]))
        for first, last in zip(np.flatnonzero(edges == 1), np.flatnonzero(edges == -1), strict=True):
            for seed, line, at in (places[start] for start in suffixes[first : last + 1].tolist()):
                if pattern := _as_pattern(line, at, at + length):
                    found.setdefault(pattern, set()).add(seed)
    return {pattern: seeds for pattern, seeds in found.items() if len(seeds) > 1}


def mine_patterns(lines: Sequence[tuple[int, Terms]], most: int) -> dict[Terms, set[int]]:
    """What the routes of two or more seeds share, and each short route whole, with those seeds. The commonest first."""
    entered = sorted({(seed, form) for seed, terms in lines for form in (terms, _skeleton(terms))})
    found = _repeated(entered) if entered else {}
    for seed, line in entered:
        first, last = (at for at, term in enumerate(line) if term.slot)
        if last - first <= LONGEST_UNREPEATED + 1:
            found.setdefault(line[first : last + 1], set()).add(seed)
    ordered = sorted(found, key=lambda terms: (-len(found[terms]), len(terms), terms))
    return {terms: found[terms] for terms in filter(_can_be_written, ordered[:most])}
