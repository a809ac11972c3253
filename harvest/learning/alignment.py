"""Generalise two patterns by aligning them (Pantel, Ravichandran and Hovy 2004).

The costs are the paper's. Where it leaves one-word and optional wildcards, we leave one bounded gap.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

from harvest.learning.suffixes import Terms
from harvest.relations.pattern import ANSWER_SLOT, GAP, MOST_GAPS, Term

SKIP, SAME_TAG, DIFFERENT, IMPOSSIBLE = 3, 1, 2, 1000
MOST_ALIGNED = 70  # stretches, whose pairs are all tried
LONGEST_STRETCH = 10
_GAP = Term(GAP)


def _substitute(a: Term, b: Term, tags: Mapping[str, str]) -> tuple[int, Term]:
    if a == b:
        return 0, a
    if a.slot or b.slot:
        return IMPOSSIBLE, _GAP
    tag = a.kind or tags.get(a.word)
    return (SAME_TAG, Term(tag)) if tag and tag == (b.kind or tags.get(b.word)) else (DIFFERENT, _GAP)


def align(a: Terms, b: Terms, tags: Mapping[str, str]) -> Terms | None:
    """`X born in NAME on Y` and `X born on Y` -> `X born * on Y`. None if too little is left to be a pattern."""
    row: list[tuple[int, Terms]] = [(IMPOSSIBLE if j else 0, ()) for j in range(len(b) + 1)]
    for x in a:
        above = row
        row = [(IMPOSSIBLE, ())]
        for j, y in enumerate(b):
            cost, term = _substitute(x, y, tags)
            options = (
                (above[j][0] + cost, above[j][1], term),
                (above[j + 1][0] + (IMPOSSIBLE if x.slot else SKIP), above[j + 1][1], _GAP),
                (row[j][0] + (IMPOSSIBLE if y.slot else SKIP), row[j][1], _GAP),
            )
            total, path, term = min(options, key=lambda option: option[0])
            row.append((total, (*path, term)))
    cost, path = row[-1]
    merged = tuple(kept for term, run in groupby(path) for kept in ([term] if term == _GAP else run))
    usable = cost < IMPOSSIBLE and merged.count(_GAP) <= MOST_GAPS and any(term.word for term in merged)
    # A gap with no verb, noun or bracket near it would match almost anything.
    anchors = sum(
        bool(term.word) and term.word != "," and (bool(term.kind) or tags.get(term.word, "VERB") == "VERB")
        for term in merged
    )
    usable = usable and (
        _GAP not in merged or anchors > 0 or merged.count(_GAP) == 1 < sum(bool(term.word) for term in merged)
    )
    return merged if usable else None


def generalise(lines: Sequence[tuple[int, Terms]], tags: Mapping[str, str]) -> set[Terms]:
    """Align the commonest stretches from slot to slot, alone and with the term that follows."""
    stretches = Counter[Terms]()
    for _, terms in set(lines):
        first, last = (i for i, term in enumerate(terms) if term.slot)
        if last - first < LONGEST_STRETCH:
            stretches[terms[first : last + 1]] += 1
            if last + 1 < len(terms) and terms[last + 1].word in ("-", ")"):
                stretches[terms[first : last + 2]] += 1
    common = sorted(stretches, key=lambda terms: (-stretches[terms], terms))
    # The rarer stretches are the ones that need a gap, so they are sampled evenly.
    half = MOST_ALIGNED // 2
    chosen = common[:half] + common[half :: max(len(common) // half - 1, 1)][:half]
    return {
        merged for a, b in combinations(chosen, 2) if (a[0], a[-1]) == (b[0], b[-1]) and (merged := align(a, b, tags))
    }


def tagged_cues(lines: Sequence[tuple[int, Terms]], tags: Mapping[str, str]) -> set[Terms]:
    """`over <ANSWER>` and `across <ANSWER>` -> `PREP <ANSWER>`: the tag of the word before the answer."""
    cues = Counter[Terms]()
    for _, terms in lines:
        at = next(i for i, term in enumerate(terms) if term.slot == ANSWER_SLOT)
        if at and not terms[at - 1].slot and (tag := tags.get(terms[at - 1].word, "")):
            cues[Term(tag), terms[at]] += 1
    return {cue for cue, count in cues.items() if count > 1}
