"""Find every place where any pattern matches, in one Aho-Corasick pass.

The automaton holds one literal run of each pattern, over an alphabet of one code point per kind of chunk and per word
that some run uses. Noun phrases all share one code point, so those with a head that a pattern asks for are spelt again
after the end of the text, where its run finds them. The rest is checked on the arrays, outwards from the run.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby

import numpy as np

from harvest.matching.runs import CODE_BITS, OTHER, Runs
from harvest.relations import pattern as language
from harvest.relations.pattern import LONGEST_GAP, Term
from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, scratch, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name
from harvest.text.table import look_up, make_table

ANY_WORD, GAP = 0, 31
SUBJECT_SPAN, ANSWER_SPAN = n.BOUNDARY + 1, n.BOUNDARY + 2  # the kinds of the slots in the line of a route
KIND_CODES = {name: code for code, name in enumerate(n.KINDS)} | {"": ANY_WORD, "*": GAP, "|": n.BOUNDARY}
FIRST_WORD = 32  # a code point; chunks and boundaries have their kinds as theirs
AS_WORD = (1 << CODE_BITS) - 1  # the bits of the alphabet's values for a word's code; the rest are for a head's
WINDOW, BESIDE = 3, 0x80000  # code points for a head; what is added to those of its neighbours
COMMONEST = (",", "of", "in", "is", "a", "to", "and", "'s", "(", ")", "for", "as", "by", "on", "with")
SURROGATES = range(0xD800, 0xE000)
SPARSE = 16  # slots for each word, so that a look-up seldom has to try a second
AHEAD = 8  # runs
SUBJECT_SLOT, ANSWER_SLOT = 1, 2
SLOT_CODES = {"": 0, language.SUBJECT_SLOT: SUBJECT_SLOT, language.ANSWER_SLOT: ANSWER_SLOT}

TERM = np.dtype([("word", "u4"), ("kind", "u1"), ("slot", "u1")], align=True)
# A pattern's terms are `first` to `end` - 1, and those of its run `run` to `run_end` - 1.
ENTRY = np.dtype([(name, "i4") for name in ("pattern", "first", "run", "run_end", "end")])
# Positions in the view; 0 for a slot that the pattern lacks. `status` is the worst among the pattern's terms.
HIT = np.dtype([(name, "i4") for name in ("pattern", "subject", "answer", "status")])


@step
def family(kind: int) -> int:
    return n.NAME if is_name(kind) else kind


@kernel
def _encode(view: Array, alphabet: Array, nouns: Array, codes: Array, places: Array) -> int:
    """The view's codes, and then each head that a pattern asks for, between the codes of its neighbours."""
    count, at = 0, len(view)
    for i, element in enumerate(view):
        prefetch(view, i + 16 * AHEAD)
        both = np.int64(look_up(alphabet, element.word))
        codes[i] = family(element.kind) if element.kind >= n.NUMBER else max(both & AS_WORD, OTHER)
        is_asked = (both > AS_WORD) | (element.other != element.word)
        nouns[count] = i
        count += (element.kind == n.NP) & is_asked
    for i in nouns[:count]:
        for member in range(1 + (view[i].other != view[i].word) if 0 < i < len(view) - 1 else 0):
            code = np.int64(look_up(alphabet, view[i].other if member else view[i].word)) >> CODE_BITS
            if code:
                codes[at], codes[at + 1], codes[at + 2] = BESIDE + codes[i - 1], code, BESIDE + codes[i + 1]
                for offset in range(WINDOW):
                    places[at - len(view) + offset] = i - 1 + offset
                at += WINDOW
    return at


@step
def _fits(term: Record, element: Record) -> bool:
    if term.kind == ANY_WORD:
        return element.word == term.word and element.kind < n.NUMBER
    return family(element.kind) == term.kind and (not term.word or term.word in (element.word, element.other))


@step
def _walk(terms: Array, t: int, stop: int, view: Array, at: int, way: int, hit: Record) -> bool:
    """Match terms `t` up to `stop` from position `at`, in direction `way`. A gap takes as little as it can."""
    gap_term, gap_at, room = 0, 0, 0
    while t != stop:
        if terms[t].kind == GAP:
            t += way
            gap_term, gap_at, room = t, at, LONGEST_GAP
        elif 0 <= at < len(view) and _fits(terms[t], view[at]):
            if terms[t].slot == SUBJECT_SLOT:
                hit.subject = at
            elif terms[t].slot == ANSWER_SLOT:
                hit.answer = at
            hit.status = max(hit.status, view[at].status)
            t, at = t + way, at + way
        elif (
            room
            and 0 <= gap_at < len(view)
            and view[gap_at].kind not in (n.VERB, n.BOUNDARY)
            and not (view[gap_at].inserted or view[gap_at].barrier)
        ):
            gap_at, room = gap_at + way, room - 1
            t, at = gap_term, gap_at
        else:
            return False
    return True


@kernel
def _check(runs: Array, groups: Array, entries: Array, terms: Array, view: Array, hits: Array) -> int:
    count = 0
    for i in range(len(runs)):
        end, group = runs[i, 0] + 1, runs[i, 1]
        prefetch(view, runs[min(i + AHEAD, len(runs) - 1), 0] - 2)
        prefetch(view, runs[min(i + AHEAD, len(runs) - 1), 0] + 1)
        for entry in entries[groups[group] : groups[group + 1]]:
            hit = hits[min(count, len(hits) - 1)]
            hit.pattern, hit.subject, hit.answer, hit.status = entry.pattern, 0, 0, 0
            start = end - (entry.run_end - entry.run)
            count += _walk(terms, entry.run, entry.end, view, start, 1, hit) and _walk(
                terms, entry.run - 1, entry.first - 1, view, start - 1, -1, hit
            )
    return count


def _kind_code(term: Term) -> int:
    if term.kind == language.SPAN:
        return SUBJECT_SPAN if term.slot == language.SUBJECT_SLOT else ANSWER_SPAN
    return KIND_CODES[term.kind]


def _rarest_run(terms: Sequence[Term]) -> tuple[range, int | None]:
    """The run to search for, and the place of the head word that it is built around, if the pattern has one."""
    head = next((i for i, term in enumerate(terms) if term.kind == "NP" and term.word), None)
    if head is not None:
        before, after = (0 <= k < len(terms) and terms[k].is_literal for k in (head - 1, head + 1))
        return range(head - before, head + 1 + after), head
    runs = [[i for i, _ in run] for literal, run in groupby(enumerate(terms), lambda t: t[1].is_literal) if literal]
    best = max(runs, key=lambda run: sum(1 if terms[i].kind else 1 + min(len(terms[i].word), 4) / 2 for i in run))
    return range(best[0], best[-1] + 1), None


class Automaton:
    """Hits name their pattern by its place, or by its entry in `numbers`, which several may share."""

    def __init__(
        self, patterns: Sequence[Sequence[Term]], lexicon: Lexicon, numbers: Sequence[int] | None = None
    ) -> None:
        lemmas = {word: lexicon.lemma(word) for word in {term.word for terms in patterns for term in terms} if word}
        alphabet, heads = dict[int, int](), dict[int, int]()

        def code(term: Term, is_head: bool) -> int:
            if term.kind and not is_head:
                return _kind_code(term)
            point = FIRST_WORD + len(alphabet) + len(heads)
            point += len(SURROGATES) * (point >= SURROGATES.start)
            return (heads if is_head else alphabet).setdefault(lemmas[term.word], point)

        groups, rows = defaultdict[str, list[tuple[int, ...]]](list), list[tuple[int, int, int]]()
        for number, terms in zip(numbers or range(len(patterns)), patterns, strict=True):
            (run, head), first = _rarest_run(terms), len(rows)
            key = "".join(chr(code(terms[i], i == head) + BESIDE * (head not in (None, i))) for i in run)
            groups[key].append((number, first, first + run.start, first + run.stop, first + len(terms)))
            for term in terms:
                is_exact = term.word and term.kind in ("NAME", language.SPAN)
                word = KIND_CODES.get(term.word) or n.word_hash(term.word) if is_exact else lemmas.get(term.word, 0)
                rows.append((word, _kind_code(term), SLOT_CODES[term.slot]))
        common = [n.NP, n.NAME, n.BOUNDARY, *(alphabet.get(lexicon.lemma(word), OTHER) for word in COMMONEST)]
        self._runs = Runs(groups, (*common, *(BESIDE + point for point in (OTHER, *common))))
        both = {word: alphabet.get(word, 0) | heads.get(word, 0) << CODE_BITS for word in (*alphabet, *heads)}
        self._alphabet, self._terms = make_table(both, SPARSE), np.array(rows, TERM)
        self._entries = np.array(list(chain.from_iterable(groups.values())), ENTRY)
        self._groups = np.cumsum([0, *map(len, groups.values())])

    def find(self, view: np.ndarray) -> np.ndarray:
        """All hits, in the order of the lines."""
        nouns, codes, places = (scratch((1 + 2 * WINDOW) * len(view), np.dtype(np.int32)) for _ in range(3))
        runs = self._runs.find(codes[: _encode(view, self._alphabet, nouns, codes, places)])
        appended = runs[np.searchsorted(runs[:, 0], len(view)) :, 0]
        appended[:] = places[appended - len(view)]
        runs = runs.take(np.argsort(runs[:, 0], kind="stable"), axis=0)
        count = len(view) + len(runs)
        while True:
            hits = np.empty(count + 1, HIT)
            count = _check(runs, self._groups, self._entries, self._terms, view, hits)
            if count < len(hits):
                return hits[:count]
