"""Repeated substrings around the slots, from a suffix array (Ravichandran and Hovy 2002).

The paper takes substrings of words that hold both slots. Here they are substrings of symbols, each line is entered once
with the heads of its noun phrases and once without, and substrings with one slot are kept too.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pydivsufsort import divsufsort, kasai

from harvest.relations.pattern import BOUNDARY, Term

LONGEST_PATTERN, LONGEST_CUE = 9, 4
CONTEXT = 2  # terms kept outside the outer slots of a two-slot pattern
Terms = tuple[Term, ...]


def skeleton(terms: Terms) -> Terms:
    return tuple(Term(term.kind, slot=term.slot) if term.kind else term for term in terms)


def _is_pattern(terms: Terms) -> bool:
    slots = [i for i, term in enumerate(terms) if term.slot]
    if len(slots) == 2:
        return slots[0] <= CONTEXT and len(terms) - 1 - slots[1] <= CONTEXT
    return len(slots) == 1 and 1 < len(terms) <= LONGEST_CUE and any(term.word for term in terms)


def repeated_substrings(lines: Sequence[tuple[int, Terms]]) -> dict[Terms, set[int]]:
    """Every pattern that lines of two or more seeds share, with those seeds."""
    entered = sorted({(seed, form) for seed, terms in lines for form in (terms, skeleton(terms))})
    if not entered:
        return {}
    terms = [term for _, line in entered for term in (*line, None)]
    seeds = [seed for seed, line in entered for _ in range(len(line) + 1)]
    numbers: dict[Term | int, int] = {}
    codes = np.array([numbers.setdefault(term or i, len(numbers)) for i, term in enumerate(terms)], np.int32)
    suffixes = divsufsort(codes)
    common = np.minimum(kasai(codes, suffixes), LONGEST_PATTERN)  # with the next suffix; no two separators are equal
    found = {}
    for length in range(2, LONGEST_PATTERN + 1):
        edges = np.diff(np.concatenate([[0], common >= length, [0]]))
        for first, last in zip(np.flatnonzero(edges == 1), np.flatnonzero(edges == -1), strict=True):
            starts = suffixes[first : last + 1].tolist()
            pattern = tuple(term for term in terms[starts[0] : starts[0] + length] if term)
            if _is_pattern(pattern) and len(sources := {seeds[start] for start in starts}) > 1:
                found[pattern] = sources
    return found


def cues_with(words: set[str], lines: Sequence[tuple[int, Terms]]) -> dict[Terms, set[int]]:
    """The stretches from a slot to a nearby word of the question, which one seed is enough to suggest."""
    found = defaultdict(set)
    for seed, terms in lines:
        for slot in (i for i, term in enumerate(terms) if term.slot):
            for at in range(max(slot - LONGEST_CUE + 1, 0), min(slot + LONGEST_CUE, len(terms))):
                stretch = terms[min(at, slot) : max(at, slot) + 1]
                if terms[at].word in words and Term(BOUNDARY) not in stretch:
                    found[stretch].add(seed)
    return found
