"""Find subject, verb and object in the view, where each asserted verb already follows its subject."""

import numpy as np

from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, Int, Record, kernel, step
from harvest.text.symbols import is_name, is_thing, is_verb

AS, BY, IN, ON, FIRST, MOST, BECAME = map(n.word_hash, ("as", "by", "in", "on", "first", "most", "became"))
EST = tuple(b"est")
MOST_MEMBERS, MOST_PHRASES = 5, 3  # of one list; prepositional phrases after one verb
LONGEST_SCOPE = 10  # symbols
# How well a phrase says what it means outside its sentence: "the tower", "a tower", "towers", "the Eiffel Tower".
DEFINITE, INDEFINITE, GENERIC, NAMED = range(4)
# What each doubt leaves of a clause's confidence.
SURE, FAR_SUBJECT, NO_AUXILIARY, UNCLEAR_ROLE, UNSURE_PRONOUN, LATER_PHRASE = 0.92, 0.85, 0.85, 0.75, 0.6, 0.9

# `owner` is the symbol of a possessor, or 0. The phrase runs from symbol `first`, over its `head`, to `last`.
# Its text runs on to `shown`, for what narrows a superlative.
ARGUMENT = np.dtype([(name, "i4") for name in ("owner", "first", "head", "last", "shown", "reach")])
# `subject` is the grammatical one. `particle` and `link` are the prepositions after the verb, or 0.
CLAUSE = np.dtype(
    [("subject", ARGUMENT), ("object", ARGUMENT)]
    + [(name, "i4") for name in ("verb", "particle", "link", "date", "passive")]
    + [("confidence", "f4")]
)


@step
def _last_symbol(symbols: Array, head: Int) -> Int:
    """The end of `Duke of Wellington`, `population of 2.9 million people` or `324 metres tall`."""
    last = symbols[head].tail
    if is_name(symbols[head].kind) and symbols[last + 1].word == n.OF and not symbols[head].way:
        at = last + 2 + (symbols[last + 2].word == n.THE)
        return at if is_name(symbols[at].kind) else last
    if symbols[head].kind == n.NP and symbols[last + 1].word == n.OF:
        at = last + 2 + (symbols[last + 2].kind in (n.ADV, n.PREP))
        last = at if symbols[at].kind == n.NUMBER else last
    if symbols[last].kind == n.NUMBER:
        while symbols[last + 1].kind == n.NUMBER:
            last += 1
        last += symbols[last + 1].kind == n.NP
    if symbols[head - 1].kind == n.NUMBER and symbols[last + 1].kind == n.ADJ:
        last += 1
    return last


@kernel
def _mark_superlatives(text: Array, tokens: Array, symbols: Array, marks: Array) -> None:
    """`the deepest lake` and `the first woman` pick out one thing, though they are definite."""
    for i, symbol in enumerate(symbols):
        if symbol.kind == n.NP:
            for token in tokens[symbol.first : symbol.last]:
                ending = (np.int64(text[token.end - 3]), np.int64(text[token.end - 2]), np.int64(text[token.end - 1]))
                marks[i] |= ending == EST or token.word == FIRST or token.word == MOST


@step
def _describe(argument: Record, symbols: Array, tokens: Array, head: Int) -> None:
    first = head
    while symbols[first - 1].kind in (n.NUMBER, n.ADJ) and not is_name(symbols[head].kind):
        first -= 1
    before, symbol = symbols[first - 1], symbols[head]
    argument.owner, argument.first, argument.head, argument.last = 0, first, head, _last_symbol(symbols, head)
    argument.shown = argument.last
    if is_name(symbol.kind):
        argument.reach = NAMED
    elif before.word in (n.GENITIVE, n.APOSTROPHE) or before.flags & n.POSSESSIVE:
        owner = first - 1 if before.flags & n.POSSESSIVE else first - 2
        is_known = is_name(symbols[owner].kind) and symbols[owner].way != n.BY_UNSURE_PRONOUN
        argument.owner, argument.reach = (owner, NAMED) if is_known else (0, DEFINITE)
    elif tokens[symbol.first].tag == n.NAME or is_name(symbols[argument.last].kind):
        argument.reach = NAMED
    elif before.kind in (n.DET, n.PRON) or symbols[first].kind == n.NUMBER:
        argument.reach = INDEFINITE if before.flags & n.INDEFINITE or first < head else DEFINITE
    else:
        argument.reach = GENERIC


@step
def _show_scope(argument: Record, symbols: Array) -> None:
    """`the first woman` says something untrue without its `to fly solo`."""
    for at in range(argument.last + 1, argument.last + LONGEST_SCOPE):
        kind = symbols[at].kind
        if kind in (n.BOUNDARY, n.AUX, n.CONJ) or (kind == n.WORD and symbols[at].word != n.TO):
            break
        argument.shown = at if kind >= n.NUMBER or is_verb(kind) else argument.shown


@step
def _phrase_at(view: Array, symbols: Array, at: Int) -> Int:
    """The place of the head of the phrase that starts at `at`, or 0."""
    while True:
        kind = view[at].kind
        if is_thing(kind) and view[at + 1].word in (n.GENITIVE, n.APOSTROPHE):
            at += 2
        elif kind in (n.DET, n.ADJ) or (kind in (n.PRON, n.NUMBER) and view[at + 1].kind in (n.NP, n.ADJ, n.NUMBER)):
            at += 1
        else:
            symbol = symbols[view[at].symbol]
            return at if n.NUMBER <= kind <= n.DATE and symbol.role != n.SUBJECT and not symbol.status else 0


@step
def _after(view: Array, at: Int, last: Int) -> Int:
    while view[at].kind != n.BOUNDARY and view[at].symbol <= last:
        at += 1
    return at


@step
def _voice(symbols: Array, verb: Int) -> tuple[bool, bool]:
    """Whether a verb is passive, and whether it has an auxiliary."""
    before = verb - 1
    while symbols[before].kind == n.ADV:
        before -= 1
    if symbols[before].kind != n.AUX:
        return symbols[verb].kind == n.PARTICIPLE, False
    return symbols[verb].kind != n.GERUND and symbols[before].flags & n.COPULA != 0, True


@step
def _date_before(view: Array, subject_at: Int) -> Int:
    """The date in `In 1865 , Booth ...`, if it opens the line."""
    at = subject_at - 1
    at -= view[at].word == n.COMMA
    opens = at > 1 and view[at].kind == n.DATE and view[at - 2].kind == n.BOUNDARY
    return view[at].symbol if opens and view[at - 1].word in (IN, ON) else 0


@step
def _trust(symbol: Record) -> float:
    return (UNSURE_PRONOUN if symbol.way == n.BY_UNSURE_PRONOUN else 1.0) * (UNCLEAR_ROLE if symbol.lead < 2 else 1.0)


@step
def _add(clauses: Array, count: Int, symbols: Array, tokens: Array, head: Int, link: Int) -> Int:
    """Complete the draft, which is clause 0, with each member of a list."""
    draft = clauses[0]
    for _ in range(MOST_MEMBERS):
        if not head or count == len(clauses) - 1:
            break
        clauses[count] = draft
        clause, symbol = clauses[count], symbols[head]
        clause.link = link
        _describe(clause.object, symbols, tokens, head)
        if symbol.way == n.BY_UNSURE_PRONOUN or symbol.way == n.BY_PRONOUN:
            clause.confidence *= UNSURE_PRONOUN  # a pronoun that is no subject seldom means the topic
        is_idle = symbol.kind == n.NP and symbol.flags & n.VAGUE and clause.object.first == clause.object.last
        is_idle = is_idle or (symbol.kind == n.NP and clause.object.reach == DEFINITE and not draft.date)
        is_fragment = symbol.kind == n.NUMBER and symbols[clause.object.last + 1].word in (n.OF, n.DASH)  # "one of"
        is_said = draft.subject.reach >= GENERIC or clause.object.reach >= GENERIC
        count += is_said and not is_idle and not is_fragment and symbol.ref != symbols[draft.subject.head].ref
        head = symbol.next
    return count


@step
def _add_objects(clauses: Array, count: Int, view: Array, symbols: Array, tokens: Array, at: Int) -> Int:
    """The direct object of the verb before `at`, or else its prepositional ones. A date goes with each of them."""
    draft, first = clauses[0], count
    if view[at].kind == n.PREP and view[at + 1].kind == n.PREP:
        draft.particle, at = view[at].symbol, at + 1
    has_object = False
    for number in range(MOST_PHRASES):
        if view[at].word == n.COMMA and view[at + 1].word in (IN, ON) and view[at + 2].kind == n.DATE:
            at += number > 0
        link = view[at].symbol if view[at].kind == n.PREP else 0
        found = _phrase_at(view, symbols, at + (link != 0))
        if not found or (number and not link):
            break
        head, word = view[found].symbol, view[at].word
        at = _after(view, found, _last_symbol(symbols, head))
        if view[found].kind == n.DATE:
            draft.date = head if word in (IN, ON) else draft.date
            if link and number == 0 and view[at].kind != n.CONJ and view[at].word not in (n.TO, n.DASH):
                count = _add(clauses, count, symbols, tokens, head, link)
        elif not link and view[at].kind in (n.DET, n.NP, n.ADJ, n.NAME, n.PERSON):
            break  # "gave Anna a book", "made Rome famous"
        elif not link and view[at].word == AS and not draft.passive:
            break  # "left Rhys as ruler"
        elif not link and draft.passive and symbols[head - 1].kind in (n.NUMBER, n.ADJ):
            break  # "was killed 55 days later"
        elif not has_object or (draft.passive and word == BY):
            count, has_object = _add(clauses, count, symbols, tokens, head, link), True
        draft.confidence *= LATER_PHRASE
    for i in range(first, count):
        clauses[i].date = draft.date
    return count


@kernel
def _find(view: Array, symbols: Array, tokens: Array, superlatives: Array, clauses: Array) -> Int:
    count, draft = 1, clauses[0]
    for at in range(2, len(view) - 1):
        if view[at].kind != n.VERB or not is_thing(view[at - 1].kind):
            continue
        head, verb = view[at - 1].symbol, view[at].symbol
        subject = symbols[head]
        passive, has_auxiliary = _voice(symbols, verb)
        is_finite = has_auxiliary or symbols[verb].kind in (n.VERB, n.AUX)
        if (
            subject.status
            or view[at].status
            or not is_verb(symbols[verb].kind)
            or not (is_finite or passive)
            or symbols[verb - 1].word == n.TO
        ):
            continue
        if subject.role != n.SUBJECT and symbols[verb].role != n.OF_PREVIOUS:
            continue
        draft.verb, draft.passive, draft.particle, draft.date = verb, passive, 0, _date_before(view, at - 1)
        _describe(draft.subject, symbols, tokens, head)
        if symbols[verb].word == n.IS or symbols[verb].word == BECAME:
            found = _phrase_at(view, symbols, at + 1)
            other = view[found].symbol
            if found and (
                (superlatives[head] and is_name(view[found].kind)) or (is_name(subject.kind) and superlatives[other])
            ):
                clauses[count] = draft
                clauses[count].link, clauses[count].confidence = 0, SURE * _trust(subject) * _trust(symbols[verb])
                _describe(clauses[count].object, symbols, tokens, other)
                _show_scope(clauses[count].subject if superlatives[head] else clauses[count].object, symbols)
                count += count < len(clauses) - 1
                continue
        if draft.subject.reach == DEFINITE or (subject.flags & n.VAGUE and draft.subject.reach != NAMED):
            continue
        is_attribute = subject.kind == n.NP and draft.subject.reach == NAMED
        if symbols[verb].word == n.IS and not is_attribute and view[at + 1].kind != n.NUMBER:
            continue  # what a thing is belongs to `is_a`
        draft.confidence = SURE * _trust(subject) * _trust(symbols[verb])
        draft.confidence *= (FAR_SUBJECT if view[at - 1].inserted else 1) * (1 if is_finite else NO_AUXILIARY)
        count = _add_objects(clauses, count, view, symbols, tokens, at + 1)
    return count


def find_clauses(analysis: Analysis) -> np.ndarray:
    """`In 1802 , Greve described ferns and mosses` -> (Greve, described, ferns), (Greve, described, mosses), in 1802"""
    clauses = np.zeros(len(analysis.view) // 2 + MOST_MEMBERS * MOST_PHRASES, CLAUSE)
    superlatives = np.zeros(len(analysis.symbols), bool)
    _mark_superlatives(analysis.text, analysis.tokens, analysis.symbols, superlatives)
    return clauses[1 : _find(analysis.view, analysis.symbols, analysis.tokens, superlatives, clauses)]
