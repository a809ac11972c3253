"""The status of each clause: stated, reported, planned, possible or denied.

A word such as `said`, `may` or `never` opens a doubt, which lasts until its clause ends. Where that is shows in the
subjects: a verb that belongs to a subject from before the doubt is outside it.
"""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, step
from harvest.text.symbols import is_verb

THAT, BUT, ONLY = map(n.word_hash, ("that", "but", "only"))
LONGEST_TERM = 5  # symbols between quotes that are a term rather than somebody's words
LONGEST_SOURCE = 5  # symbols from a comma to the "said" of ", the police chief said."
AHEAD = 2  # lines
MOST_DOUBTS = 4  # open at once

DOUBT = n.record(
    flags="i8",  # those of the word that opened it
    waiting="i4",  # how many subjects outside it had yet to meet their verbs
    status="u1",
    has_clause="u1",  # whether a subject of its own has followed, as in "said that he"
    is_fronted="u1",  # whether it is in a clause that leads up to the main one: "Hoping to paint, he left"
    awaits_verb="u1",  # whether the next finite verb is its own: "he never married"
)


@step
def _is_finite(symbols: Array, i: int) -> bool:
    """Whether a finite verb opens its group here, unlike the `be` of `to be` and the `sing` of `did not sing`."""
    if symbols[i].kind != n.VERB and symbols[i].kind != n.AUX:
        return False
    i -= 1
    while symbols[i].kind == n.ADV or (symbols[i].flags & n.NEGATION and symbols[i].kind != n.AUX):
        i -= 1
    return symbols[i].word != n.TO and symbols[i].kind != n.AUX


@step
def _opens_clause(symbol: Record) -> bool:
    return symbol.role == n.SUBJECT or (symbol.kind == n.PRON and symbol.flags & n.RELATIVE != 0)


@step
def _takes_clause(symbols: Array, i: int, end: int) -> bool:
    """Whether `that`, `to be` or a subject follows: `agreed to buy`, `the story goes that`, `announced it had`."""
    after = symbols[i + 1]
    if symbols[i].kind == n.ADV:
        return is_verb(after.kind)  # "probably died", but not "probably best known"
    if after.word == n.TO:
        return symbols[i + 2].kind in (n.VERB, n.AUX, n.ADV)
    if is_verb(symbols[i].kind) and symbols[min(i + 1 + (after.kind == n.DET), end)].role == n.SUBJECT:
        return True
    for k in range(i + 1, min(i + 4, end)):
        if symbols[k].word == THAT:
            return symbols[k].kind != n.PRON or symbols[k + 1].kind > n.AUX
        if symbols[k].kind not in (n.VERB, n.AUX, n.PRON, n.ADV, n.DATE):
            break
    return False


@step
def _is_interjected(symbols: Array, i: int) -> bool:
    """Whether a source and its verb end at a comma, and so cover what follows: `, critics say,`, `the story goes,`"""
    if not symbols[i].flags & n.REPORT or symbols[i].kind not in (n.NP, n.VERB):
        return False
    if symbols[i].kind == n.VERB:
        return symbols[i + 1].word == n.COMMA and symbols[i - 1].kind in (n.NP, n.PRON, n.PERSON, n.ORG)
    if not symbols[i].flags & n.BEFORE_CLAUSE or not is_verb(symbols[i + 1].kind):
        return False
    return symbols[i + 2 + (symbols[i + 2].flags & n.IT != 0)].word == n.COMMA


@step
def cue_status(symbols: Array, tokens: Array, i: int, first: int, end: int) -> int:
    """The status that this word gives to what follows it."""
    symbol = symbols[i]
    flags, token = symbol.flags, tokens[symbol.last]
    if flags & n.NEGATION:
        is_number = symbols[i + 1].flags & n.STOP and symbols[i + 2 if i + 2 < end else end].kind == n.NUMBER
        return n.DENIED if symbol.kind < n.NUMBER and symbols[i + 1].word != ONLY and not is_number else n.STATED
    if (token.shape != n.LOWER and i > first) or (flags & n.MODAL and symbol.kind != n.AUX):
        return n.STATED
    is_lore = flags & n.LORE and i <= first + 2 and symbols[i + 1].word != n.OF and symbol.first == symbol.last
    if flags & n.BEFORE_CLAUSE and not (is_lore or _takes_clause(symbols, i, end) or _is_interjected(symbols, i)):
        return n.STATED
    return (
        n.DENIED if flags & n.DENIAL else n.POSSIBLE if flags & n.HEDGE else n.PLANNED if flags & n.PLAN else n.REPORTED
    )


@step
def _joint_before(symbols: Array, i: int) -> Record:
    """The word before the phrase of a subject."""
    i -= 1
    while symbols[i].kind in (n.DET, n.ADJ, n.ADV) or (symbols[i].kind == n.NP and symbols[i].role == n.APPOSITION):
        i -= 1
    return symbols[i]


@step
def _ends_at_subject(doubt: Record, joint: Record, is_relative: bool) -> bool:
    """`Hoping to paint, he`; `hoped to paint when he`; `will meet Reed, who`; `said it was, but he`"""
    if joint.word == BUT or (doubt.is_fronted and joint.word == n.COMMA and not is_relative):
        return True
    if doubt.has_clause or doubt.awaits_verb:
        return False
    if is_relative:
        return joint.word == n.COMMA or doubt.status != n.DENIED
    return joint.kind == n.CONJ or joint.flags & n.SUBORDINATOR != 0


@step
def _ends_at_verb(doubt: Record, waiting: int) -> bool:
    """`Reed, who hoped to paint, was`; `hoped to paint and became`"""
    return not doubt.awaits_verb and waiting <= doubt.waiting and (doubt.waiting > 0 or not doubt.has_clause)


@step
def _goes_on(doubt: Record, symbols: Array, i: int, waiting: int) -> bool:
    """Whether a doubt reaches symbol `i`."""
    symbol = symbols[i]
    if symbol.word == n.SEMICOLON:
        return False
    if doubt.flags & (n.CONDITION | n.LORE):
        return True
    if doubt.flags & n.NEGATION and not doubt.has_clause and (symbol.word == n.COMMA or symbol.word == BUT):
        return symbols[i - 1].flags & n.NEGATION != 0 or doubt.awaits_verb != 0
    if _opens_clause(symbol):
        goes_on = not _ends_at_subject(doubt, _joint_before(symbols, i), symbol.role != n.SUBJECT)
        doubt.has_clause = True
        return goes_on
    if _is_finite(symbols, i):
        goes_on = not _ends_at_verb(doubt, waiting)
        doubt.awaits_verb = False
        return goes_on
    return True


@step
def _open(doubt: Record, symbols: Array, i: int, status: int, waiting: int, is_fronted: bool) -> None:
    cue, verb = symbols[i], i + 1
    while symbols[verb].kind == n.ADV:
        verb += 1
    is_adverb = cue.kind == n.ADV or (cue.flags & n.NEGATION != 0 and cue.kind != n.AUX)
    precedes_verb = is_adverb and _is_finite(symbols, verb)
    is_in_subject = cue.kind == n.DET and symbols[i + 1].role == n.SUBJECT  # "no king was born here"
    is_interjected = _is_interjected(symbols, i)
    cue.quoted |= is_interjected  # "Reed, legend says," calls nobody a legend
    doubt.flags, doubt.status, doubt.has_clause = cue.flags | n.LORE * is_interjected, status, False
    doubt.awaits_verb, doubt.is_fronted = precedes_verb or is_in_subject, is_fronted and cue.kind != n.ADV
    doubt.waiting = max(waiting - (precedes_verb or cue.role == n.SUBJECT), 0)


@step
def _reports_back(symbols: Array, i: int, first: int, end: int, waiting: int) -> bool:
    """`..., critics say.`, `..., said Reed, a poet.`, `..., according to legend.`"""
    if symbols[i].flags & n.CONDITION:
        return symbols[i].flags & n.REPORT != 0 or symbols[i - 1].word != n.COMMA
    if not is_verb(symbols[i].kind) or not symbols[i].flags & (n.REPORT | n.HEDGE) or symbols[i].flags & n.MODAL:
        return False
    for comma in range(i - 1, max(first, i - LONGEST_SOURCE - 1), -1):
        if symbols[comma].word == n.COMMA:
            if comma == i - 1 or (comma == i - 2 and symbols[i - 1].flags & n.QUOTE):
                return waiting == 0 and symbols[i].kind == n.VERB and symbols[i].flags & n.REPORT != 0
            return end - i <= (8 if symbols[i + 1].kind in (n.PREP, n.DATE) and symbols[i + 1].word != THAT else 4)
        if symbols[comma].kind == n.CONJ or symbols[comma].flags & n.RELATIVE:
            break
    return False


@step
def _raise(symbols: Array, start: int, stop: int, status: int, is_quoted: bool) -> None:
    for i in range(start, stop):
        symbols[i].status = max(symbols[i].status, status)
        symbols[i].quoted |= is_quoted


@step
def mark_clauses(symbols: Array, tokens: Array, first: int, end: int, doubts: Array) -> None:
    count = waiting = 0
    start, has_verb = first, False
    is_fronted = symbols[first].flags & n.SUBORDINATOR != 0 or symbols[first].kind in (n.PARTICIPLE, n.GERUND)
    for i in range(first, end):
        symbol, kept, status = symbols[i], 0, n.STATED
        for k in range(count):
            if _goes_on(doubts[k], symbols, i, waiting):
                doubts[kept], kept, status = doubts[k], kept + 1, max(status, doubts[k].status)
        count, was_waiting = kept, waiting
        if symbol.word == n.SEMICOLON:
            start, waiting = i, 0
        elif _opens_clause(symbol):
            waiting += symbols[i - 1].kind != n.PRON or not symbols[i - 1].flags & n.RELATIVE
            is_fronted &= _joint_before(symbols, i).word != n.COMMA
        elif _is_finite(symbols, i):
            waiting, has_verb = max(waiting - 1, 0), True
        cue = cue_status(symbols, tokens, i, first, end) if symbol.flags & n.DOUBT else n.STATED
        if cue:
            if has_verb and _reports_back(symbols, i, start, end, was_waiting):
                _raise(symbols, start, i, cue, False)
            count = min(count + 1, len(doubts))
            _open(doubts[count - 1], symbols, i, max(cue, status * (kept == len(doubts))), waiting, is_fronted)
        symbol.status = max(status, cue)


@step
def mark_quotations(symbols: Array, tokens: Array, first: int, end: int) -> None:
    """Somebody's words are reported. A quotation may have opened in an earlier sentence, or close in a later one."""
    quote = 0
    for i in range(first, end):
        is_mark = symbols[i].flags & n.QUOTE != 0
        if (is_mark and (quote or not tokens[symbols[i].first].gap)) or (quote and i == end - 1):
            opening, quote = quote or first, 0
            if i - opening > LONGEST_TERM or i == end - 1:
                _raise(symbols, opening, i + 1, n.REPORTED, i - opening > LONGEST_TERM)
        elif is_mark:
            quote = i


@step
def mark_absence(symbols: Array, i: int) -> None:
    """`without nausea or loss of hearing` denies its nouns and no more."""
    stop = i + 1
    while symbols[stop].kind in (n.DET, n.ADJ, n.NP, n.GERUND) or symbols[stop].word in (n.OF, n.OR):
        stop += 1
    _raise(symbols, i, stop + (symbols[stop].kind != n.BOUNDARY and symbols[stop].kind >= n.NAME), n.DENIED, False)


@step
def _is_question(symbols: Array, first: int, end: int) -> bool:
    """In a bracket, a question mark stands for an unknown date."""
    is_marked = n.QUESTION_MARK in (symbols[end - 1].word, symbols[max(end - 2, first)].word)
    return is_marked and symbols[first + 1].word != n.OPEN


@step
def _is_inverted(symbols: Array, first: int) -> bool:
    """`Had Reed been born in Hull`, and a question without its mark."""
    return symbols[first].kind == n.AUX and n.PERSON in (symbols[first + 1].kind, symbols[first + 1].denotes)


@kernel
def _mark(symbols: Array, lines: Array, tokens: Array, doubts: Array) -> None:
    for number, line in enumerate(lines):
        first, end = line.first, line.end
        coming = lines[min(number + AHEAD, len(lines) - 1)]
        for i in range(coming.first if coming.flags & (n.DOUBT | n.QUOTE) else coming.end - 2, coming.end):
            prefetch(symbols, i)
        if line.flags & n.DOUBT:
            mark_clauses(symbols, tokens, first, end, doubts)
        if line.flags & n.QUOTE:
            mark_quotations(symbols, tokens, first, end)
        for i in range(first, end if line.flags & n.ABSENCE else 0):
            if symbols[i].flags & n.ABSENCE and symbols[i].kind == n.PREP:
                mark_absence(symbols, i)
        if end > first and _is_question(symbols, first, end):
            _raise(symbols, first, end, n.DENIED, True)
        elif _is_inverted(symbols, first):
            _raise(symbols, first, end, n.POSSIBLE, False)


def mark_doubts(symbols: np.ndarray, lines: np.ndarray, tokens: np.ndarray) -> None:
    """In `Reed, who hoped to be a painter, was born in Boston`, only `hoped to be a painter,` is POSSIBLE."""
    _mark(symbols, lines, tokens, np.zeros(MOST_DOUBTS, DOUBT))


@step
def status_between(view: Array, one: int, other: int) -> int:
    """The status of a match between two places of the view."""
    status = n.STATED
    for at in range(min(one, other), max(one, other) + 1):
        status = max(status, view[at].status)
    return status
