"""What a relation's linear model sees of a pair."""

import numpy as np

from harvest.matching.pairs import ANSWER_CUE, BOTH, SUBJECT_CUE
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name

WORD, PATTERN, COUNT = "word", "pattern", "count"
_SLOT: dict[str, str | tuple[str, ...]] = {
    "kind": n.KINDS, "way": n.WAYS, "role": n.ROLES, "role_lead": COUNT, "gender": n.GENDERS, "word": WORD,
    "cluster": COUNT, "class": WORD, "denotes": n.KINDS, "before": WORD, "second_before": WORD, "after": WORD,
    "second_after": WORD, "opener": WORD, "first_word": WORD, "tokens": COUNT, "member": COUNT, "form": COUNT,
    "governor": WORD,
}  # fmt: skip
MOST_BETWEEN = 6
# The name of each column of features, and how its values are spelt. Columns of one name share their weights.
COLUMNS: list[tuple[str, str | tuple[str, ...]]] = [
    *((f"{slot}.{name}", values) for slot in ("subject", "answer") for name, values in _SLOT.items()),
    ("pattern", PATTERN),
    ("answer.cue", PATTERN),
    ("subject.cue", PATTERN),
    ("distance", COUNT),
    ("names_between", COUNT),
    ("verbs_between", COUNT),
    ("sentence", COUNT),
    ("agreement", COUNT),
    ("life_span", COUNT),
    ("doubted", COUNT),
    ("number", COUNT),
    *[("between", WORD)] * MOST_BETWEEN,
]
MEASURES = (
    *("bias", "pattern.strength", "answer.cue.strength", "subject.cue.strength", "rarity"),
    *("subject.likeness", "answer.likeness", "answer.unlikeness", "question.likeness", "context.likeness"),
    *("log_distance", "names_between.count", "subject.leads"),
)
# The words that a relation lists for: what its subjects are, its answers, wrong answers, its question, its context.
ALIKE = ("subject", "answer", "rival", "question", "context")
ABSENT = -1
SLOT_COLUMNS = len(_SLOT)
STRENGTH_FLOOR = -3.0  # log odds at which a pattern is as good as none


@step
def class_entry(symbols: Array, entries: Array, i: int) -> int:
    """The noun for what a chunk is: one that the text applies to it, or its own head if that is an ordinary word."""
    named = symbols[symbols[i].ref]
    if is_name(named.kind) and named.described:
        return named.described
    return named.entry if named.kind == n.NP or entries[named.entry].denotes in (n.PLACE, n.ORG, n.NAME) else 0


@step
def _sign(element: Record) -> int:
    """An element's word, or its kind if its word is of no general use."""
    return element.kind if element.kind >= n.NUMBER and element.kind != n.NP else element.word


@step
def _is_plural(symbol: Record, entries: Array) -> bool:
    return symbol.kind == n.NP and entries[symbol.entry].base != symbol.entry and symbol.entry != 0


@step
def _describe_slot(
    row: Array,
    i: int,
    at: int,
    member: int,
    view: Array,
    symbols: Array,
    tokens: Array,
    entries: Array,
) -> None:
    symbol, head = symbols[i], symbols[view[at].symbol]
    named, noun = symbols[symbol.ref], entries[class_entry(symbols, entries, i)]
    before, after = view[at - 1], view[at + 1]
    governor = at - 1
    while view[governor].kind not in (n.VERB, n.NP, n.BOUNDARY):
        governor -= 1
    has_words = symbol.kind not in (n.DATE, n.NUMBER)
    row[0], row[1], row[2], row[3], row[4] = symbol.kind, symbol.way, head.role, head.lead, named.gender
    row[5], row[6] = (symbol.word, entries[symbol.entry].cluster) if has_words else (ABSENT, ABSENT)
    row[7], row[8] = noun.lemma, noun.denotes
    row[9], row[10] = _sign(before), _sign(view[at - 2] if before.kind != n.BOUNDARY else before)
    row[11], row[12] = _sign(after), _sign(view[at + 2] if after.kind != n.BOUNDARY else after)
    opener = symbols[i - 1]
    row[13] = opener.word if opener.kind < n.NUMBER else opener.kind
    row[14] = (
        tokens[symbol.first].word
        if symbol.kind == n.NP and symbol.last > symbol.first and tokens[symbol.first].entry
        else ABSENT
    )
    row[15], row[16] = min(symbol.last - symbol.first, 4), min(member, 2) * 2 + (symbol.next != 0)
    row[17] = (
        _is_plural(symbol, entries)
        + 2 * (symbol.tail != i)
        + 4 * (symbol.flags & n.VAGUE != 0)
        + 8 * (tokens[symbol.last].shape >= n.CAPITAL)
    )
    row[18] = _sign(view[governor])


@step
def _life_span(symbols: Array, i: int) -> int:
    """For a date in a range, the decades that the range covers, up to four."""
    if symbols[i].kind == n.DATE:
        for way in (-1, 1):
            if symbols[i + way].word == n.DASH and symbols[i + 2 * way].kind == n.DATE:
                years = abs(symbols[i].described - symbols[i + 2 * way].described)
                return min(years // 10, 4) if years < 110 else 0
    return ABSENT


@kernel
def _describe(
    pairs: Array,
    patterns: Array,
    likeness: Array,
    view: Array,
    symbols: Array,
    tokens: Array,
    sentences: Array,
    entries: Array,
    columns: Array,
    measures: Array,
) -> None:
    for p, pair in enumerate(pairs):
        subject, answer = symbols[pair.subject], symbols[pair.answer]
        _describe_slot(columns[p], pair.subject, pair.subject_at, pair.subject_member, view, symbols, tokens, entries)
        row = columns[p, SLOT_COLUMNS:]
        _describe_slot(row, pair.answer, pair.answer_at, pair.answer_member, view, symbols, tokens, entries)
        row, measure, alike = row[SLOT_COLUMNS:], measures[p], likeness[pair.relation]
        measure[0], measure[4] = 1, 0
        for sort in (BOTH, ANSWER_CUE, SUBJECT_CUE):
            row[sort] = pair.patterns[sort]
            measure[1 + sort] = 0
            if row[sort] >= 0:
                measure[1 + sort] = max(patterns[row[sort]].strength - STRENGTH_FLOOR, 0)
                measure[4] = max(measure[4], patterns[row[sort]].rarity)
        first, last = min(pair.subject_at, pair.answer_at), max(pair.subject_at, pair.answer_at)
        names = verbs = words = 0
        row[11:] = ABSENT
        asked = context = np.float32(0)
        for at in range(last - 1, first, -1):
            element = view[at]
            names += is_name(element.kind) and not element.inserted
            verbs += element.kind == n.VERB
            if words < MOST_BETWEEN and (element.kind < n.NUMBER or element.kind == n.NP):
                row[11 + words], words = element.word, words + 1
            if element.kind in (n.VERB, n.NP, n.PREP):
                entry = entries[symbols[element.symbol].entry].base
                asked, context = max(asked, alike[3, entry]), max(context, alike[4, entry])
        distance = last - first
        row[3] = (min(distance, 4) + (distance > 6) + (distance > 10)) * 2 + (pair.answer_at < pair.subject_at)
        row[4], row[5], row[6] = min(names, 3), min(verbs, 3), min(sentences[answer.sentence].number, 3)
        row[7] = subject.kind * 100 + (entries[answer.entry].denotes if answer.kind == n.NP else answer.kind)
        row[8], row[9] = _life_span(symbols, pair.answer), max(subject.doubted, answer.doubted)
        is_list = pair.subject_member > 0 or (subject.next != 0 and not view[pair.subject_at].alone)
        row[10] = 2 * (is_list + 2 * _is_plural(subject, entries)) + _is_plural(answer, entries)
        named, head = symbols[subject.ref], symbols[answer.ref].entry if answer.kind != n.PERSON else 0
        measure[5] = max(
            alike[0, class_entry(symbols, entries, pair.subject)],
            alike[0, named.entry if named.kind != n.PERSON else 0],
        )
        measure[6], measure[7], measure[8], measure[9] = alike[1, head], alike[2, head], asked, context
        if answer.kind == n.PLACE:  # a town that the lexicon lacks is known by its region
            measure[6] = max(measure[6], alike[1, symbols[answer.tail].entry])
        pair.modifier = 0
        if answer.kind == n.NP and patterns[max(row[BOTH], row[ANSWER_CUE], row[SUBJECT_CUE])].inside:
            measure[6] *= answer.first == answer.last
            for at in range(answer.first, answer.last):
                if alike[1, tokens[at].entry] > measure[6]:
                    measure[6], pair.modifier = alike[1, tokens[at].entry], at
        measure[10], measure[11] = np.log(np.float32(distance)), min(names, 3)
        measure[12] = view[pair.subject_at].inserted or symbols[view[pair.subject_at].symbol].role == n.SUBJECT


def describe(
    pairs: np.ndarray, patterns: np.ndarray, likeness: np.ndarray, analysis: Analysis, lexicon: Lexicon
) -> tuple[np.ndarray, np.ndarray]:
    """The COLUMNS and MEASURES of each pair. `likeness` is indexed by relation, part of ALIKE and lexicon entry."""
    columns = scratch(len(pairs) * len(COLUMNS), np.dtype(np.int64)).reshape(-1, len(COLUMNS))
    measures = np.empty((len(pairs), len(MEASURES)), np.float32)
    levels = analysis.view, analysis.symbols, analysis.tokens, analysis.sentences
    _describe(pairs, patterns, likeness, *levels, lexicon.entries, columns, measures)
    return columns, measures
