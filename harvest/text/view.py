"""The view that patterns match: each line without what does not bear on a fact, and with its subjects spelt out."""

import numpy as np

from harvest.text import notation as n
from harvest.text.doubts import QUOTED, is_alleged, is_bearing, is_listed_apart, is_term_of_office, mark_doubts
from harvest.text.kernel import Array, kernel, scratch, step
from harvest.text.roles import line_end
from harvest.text.symbols import is_name, is_thing, is_verb

WHO, FOR_EXAMPLE, INCLUDE = map(n.word_hash, ("who", "e.g.", "include"))
MOST_TITLES = 16  # in one line


@step
def _add(view: Array, at: int, symbol: int, kind: int, word: int) -> int:
    element = view[at]
    element.symbol, element.kind, element.word, element.other = symbol, kind, word, word
    element.inserted = element.alone = element.barrier = 0
    return at + 1


@step
def _add_boundary(view: Array, at: int, symbol: int) -> int:
    return at if view[at - 1].kind == n.BOUNDARY else _add(view, at, symbol, n.BOUNDARY, 0)


@step
def _last_member(symbols: Array, i: int) -> int:
    """The last member of a list that can be folded into its first: a noun's tail has to stay in view."""
    while symbols[i].next and (symbols[i].kind != n.NP or symbols[i].tail == i):
        i = symbols[i].next
    return i


@step
def _add_subject(view: Array, at: int, symbols: Array, subject: int) -> int:
    """Put the subject right before its verb, unless only a comma or `who` parts them."""
    back = at
    while view[back - 1].word == n.COMMA or (
        view[back - 1].kind == n.PRON and symbols[view[back - 1].symbol].flags & n.RELATIVE
    ):
        back -= 1
    if view[back - 1].symbol == subject and view[back - 1].kind == symbols[subject].kind:
        return back
    at = _add(view, at, subject, symbols[subject].kind, symbols[subject].word)
    view[at - 1].inserted = 1
    return at


@step
def _verb_group(symbols: Array, i: int) -> tuple[int, bool]:
    """The main verb of `had never been born`, and whether the group asserts it."""
    main, asserted = i, True
    while is_verb(symbols[i].kind) or symbols[i].kind == n.ADV or symbols[i].flags & n.NEGATION:
        if is_verb(symbols[i].kind):
            if i > main and symbols[main].kind != n.AUX:
                break
            main = i
        asserted &= not symbols[i].doubted and not (symbols[i].kind == n.AUX and symbols[i].flags & n.MODAL)
        i += 1
    return main, asserted


@step
def _opens_clause(symbols: Array, i: int) -> bool:
    """Whether a noun before a verb is the `uncle` of `... and his uncle invented`."""
    return symbols[i].kind == n.NP and symbols[i - 1].flags & n.POSSESSIVE != 0 and symbols[i - 2].kind == n.CONJ


@step
def _add_line(symbols: Array, tokens: Array, first: int, end: int, view: Array, at: int, titles: Array) -> int:
    opening = latest = previous = owner = described = description_end = found = 0
    is_definition = has_verb = False
    for i in range(end - 1, first - 1, -1):
        if symbols[i].role == n.SUBJECT:
            opening = i
    i = first
    while i < end:
        symbol = symbols[i]
        kind, stop = symbol.kind, i
        if symbol.doubted == QUOTED or symbol.flags & n.NEGATION:
            at = _add_boundary(view, at, i)
        elif is_bearing(symbols, i):
            at = _add(view, at, i, n.WORD, symbol.word)
            view[at - 1].barrier = 1
        elif symbol.word == FOR_EXAMPLE:
            at = _add(view, at - (view[at - 1].word == n.COMMA), i, n.VERB, INCLUDE)
            stop += symbols[i + 1].word == n.COMMA
        elif is_verb(kind):
            stop, asserted = _verb_group(symbols, i)
            is_main = not has_verb and symbol.word == n.IS and symbols[i - 1].word == n.COMMA
            has_verb |= kind == n.AUX or (kind == n.VERB and symbol.word != n.BORN)
            is_relative = symbols[view[at - 1].symbol].flags & n.RELATIVE and view[at - 1].word != WHO
            if (
                i > first
                and symbols[i - 1].way in (n.BY_PRONOUN, n.BY_UNSURE_PRONOUN)
                and symbols[i - 1].role == n.SUBJECT
            ):
                owner = i - 1
            elif is_main and opening < i:
                owner = latest = opening
            elif i > first + 2 and _opens_clause(symbols, i - 1) and kind != n.GERUND:
                owner = latest = i - 1
            elif is_definition and is_relative and (symbol.role != n.OF_PREVIOUS or symbols[previous].kind == n.PERSON):
                owner = latest = opening  # "X is a series starring Y that aired ..."
            elif symbol.role == n.OF_PREVIOUS:
                owner = described or previous
                latest = owner if kind in (n.VERB, n.AUX) else latest
            else:
                owner = latest if symbol.role == n.OF_LATEST else opening if symbol.role == n.OF_FIRST else 0
            if not owner and symbol.word == n.BORN:
                owner = opening if i == first else described * (symbols[i - 1].word == n.COMMA)
            if not asserted:
                at, owner = _add_boundary(view, at, i), 0
            else:
                if owner and is_thing(symbols[owner].kind) and symbols[owner].doubted != QUOTED:
                    at = _add_subject(view, at, symbols, owner)
                at = _add(view, at, stop, n.VERB, symbols[stop].word)
        elif is_thing(kind):
            last = _last_member(symbols, i)
            stop = symbols[last].tail if is_name(kind) else last
            titled = kind == n.NP and is_name(symbols[stop + 1].kind) and symbols[stop + 1].way < n.BY_PRONOUN
            is_no_title = titled and symbol.flags & n.VAGUE and symbol.denotes != n.PERSON  # "last night Peter"
            if kind == n.NP and (is_no_title or is_alleged(tokens, symbol) or is_listed_apart(symbols, i)):
                at = _add(view, at, i, n.WORD, 0)
            elif (
                titled
                and view[at - 1].word != n.GENITIVE
                and found < len(titles)
                and (symbol.role == n.APPOSITION or symbol.denotes == n.PERSON)
            ):
                titles[found], found = i, found + 1
                at -= view[at - 1].kind == n.DET
            else:
                at = _add(view, at, i, kind, symbol.word)
                view[at - 1].other = symbols[last].word
                view[at - 1].barrier = view[at - 2].word == n.GENITIVE and symbol.denotes == n.PERSON and not titled
                if (
                    kind == n.NP
                    and symbol.described
                    and owner
                    and is_thing(symbols[owner].kind)
                    and found + 1 < len(titles)
                ):
                    titles[found], titles[found + 1], found = -i, owner, found + 2
                if symbol.flags & n.POSSESSIVE:
                    at = _add(view, at, i, n.WORD, n.GENITIVE)
                # A noun that describes a name stands in for it: in "X, a poet born in Y", X was born.
                if kind == n.NP and symbol.role in (n.PREDICATE, n.APPOSITION):
                    described, description_end = owner if symbol.role == n.PREDICATE else previous, symbols[last].tail
                elif kind != n.NP or i > description_end:
                    described = 0
                previous = i
                is_definition |= symbol.role == n.PREDICATE and owner == opening and symbol.denotes != n.PERSON
            if symbol.role == n.SUBJECT and (has_verb or not latest or symbols[i - 1].kind != n.PREP):
                latest = i
        elif (
            kind == n.NUMBER
            and view[at - 1].word == n.COMMA
            and symbols[i + 1].word == n.COMMA
            and view[at - 2].kind == n.PERSON
        ):
            stop = i + 1  # an age
        elif not (
            kind == n.ADV
            or (kind == n.ADJ and is_name(symbols[i + 1].kind))
            or symbol.word == n.THE
            or symbol.flags & (n.QUOTE | n.STOP)
            or symbol.word == n.COMMA == view[at - 1].word
        ):
            at = _add(view, at, i, kind, symbol.word)
            if kind == n.PRON and symbol.flags & n.POSSESSIVE and symbols[i + 1].kind == n.NP:
                at = _add(view, at, i, n.WORD, n.GENITIVE)
            if symbol.role == n.SUBJECT:
                latest = i
        i = stop + 1
    at = _add_boundary(view, at, end)
    for k in range(found):
        noun = titles[k]
        if noun < 0:
            for shown in (np.int64(titles[k + 1]), -noun - 2, -noun - 1, np.int64(symbols[-noun].described), -noun):
                at = _add(view, at, shown, n.VERB if shown == -noun - 2 else symbols[shown].kind, symbols[shown].word)
        elif k == 0 or titles[k - 1] > 0:
            for shown in (noun, _last_member(symbols, noun) + 1):
                at = _add(view, at, shown, symbols[shown].kind, symbols[shown].word)
            # One title is one person's: "President Reed and the Senate".
            view[at - 1].alone = symbols[noun].word == tokens[symbols[noun].last].word
        at = _add_boundary(view, at, end)
    return at


@kernel
def _build(symbols: Array, tokens: Array, sentences: Array, view: Array, titles: Array) -> int:
    at, first = _add(view, 0, 0, n.BOUNDARY, 0), 1
    while first < len(symbols):
        end = line_end(symbols, first)
        if (
            sentences[symbols[first - 1].sentence].number
            and end > first + 1
            and not is_term_of_office(symbols, tokens, first, end)
        ):
            mark_doubts(symbols, tokens, first, end)
            at = _add_line(symbols, tokens, first, end, view, at, titles)
        first = end + 1
    return at


def build_view(symbols: np.ndarray, tokens: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """`Born in Brno, the painter Pavel Dorn was not rich` -> `| PERSON born in PLACE , PERSON | ADJ | NP PERSON |`

    Lists fold into their first member. Adverbs, auxiliaries, ages and "the" go. A title moves to a line of its own.
    A verb that the sentence does not assert becomes a boundary, which no pattern can cross.
    """
    view = scratch(3 * len(symbols), n.ELEMENT)
    return view[: _build(symbols, tokens, sentences, view, np.empty(MOST_TITLES, np.int64))]
