"""The view that patterns match: each line without what does not bear on a fact, and with its subjects spelt out."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, scratch, step
from harvest.text.owners import PROGRESS, note_chunk, note_verb, open_line
from harvest.text.semblances import (
    is_alleged,
    is_bearing,
    is_listed_apart,
    is_name_calling,
    is_next_holder,
    is_term_of_office,
)
from harvest.text.symbols import is_name, is_possessive, is_pronoun, is_thing, is_verb

FOR_EXAMPLE, INCLUDE = map(n.word_hash, ("e.g.", "include"))
AHEAD = 48  # symbols
MOST_EXTRAS = 16  # titles and inner names in one line


@step
def _add(view: Array, at: int, symbol: int, kind: int, word: int) -> int:
    element = view[at]
    element.symbol, element.kind, element.word, element.other = symbol, kind, word, word
    element.inserted = element.alone = element.barrier = element.status = 0
    return at + 1


@step
def _add_symbol(view: Array, at: int, symbols: Array, i: int) -> int:
    at = _add(view, at, i, symbols[i].kind, symbols[i].word)
    view[at - 1].status = symbols[i].status * symbols[i].quoted
    return at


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
    at = _add_symbol(view, at, symbols, subject)
    view[at - 1].inserted = 1
    return at


@step
def _verb_group(symbols: Array, i: int) -> tuple[int, int]:
    """The main verb of `had never been born`, and the status of the group."""
    main, status = i, n.STATED
    while is_verb(symbols[i].kind) or symbols[i].kind == n.ADV or symbols[i].flags & n.NEGATION:
        if is_verb(symbols[i].kind):
            if i > main and symbols[main].kind != n.AUX:
                break
            main = i
        status = max(status, symbols[i].status)
        i += 1
    return main, status


@step
def _add_verb(symbols: Array, i: int, view: Array, at: int, line: Record) -> tuple[int, int]:
    """`had been born` becomes its subject and `born`. Each of these steps gives the view's end and its last symbol."""
    main, status = _verb_group(symbols, i)
    note_verb(symbols, i, view[at - 1], line)
    if status == n.DENIED:
        line.owner = 0
        return _add_boundary(view, at, i), main
    if is_thing(symbols[line.owner].kind):
        at = _add_subject(view, at, symbols, line.owner)
    at = _add(view, at, main, n.VERB, symbols[main].word)
    view[at - 1].status = status
    return at, main


@step
def _note_extra(extras: Array, line: Record, noun: int, owner: int) -> None:
    extras[line.extras, 0], extras[line.extras, 1] = noun, owner
    line.extras += 1


@step
def _add_chunk(
    symbols: Array, tokens: Array, i: int, view: Array, at: int, line: Record, extras: Array
) -> tuple[int, int]:
    """A list becomes its first member, and a title is set aside for a line of its own."""
    chunk, last = symbols[i], _last_member(symbols, i)
    stop = symbols[last].tail if is_name(chunk.kind) else last
    titled = chunk.kind == n.NP and is_name(symbols[stop + 1].kind) and not is_pronoun(symbols[stop + 1])
    is_no_title = titled and chunk.flags & (n.VAGUE | n.TIME) and chunk.denotes != n.PERSON  # "last night Peter"
    has_room, is_owned = line.extras < len(extras), view[at - 1].word == n.GENITIVE
    if chunk.role == n.SUBJECT and (line.has_verb or not line.latest or symbols[i - 1].kind != n.PREP):
        line.latest = i
    if chunk.kind == n.NP and (
        is_no_title or is_alleged(symbols, tokens, i) or is_name_calling(symbols, i) or is_listed_apart(symbols, i)
    ):
        return _add(view, at, i, n.WORD, 0), stop
    if titled and has_room and not is_owned and (chunk.role == n.APPOSITION or chunk.denotes == n.PERSON):
        _note_extra(extras, line, i, 0)
        return at - (view[at - 1].kind == n.DET), stop
    at = _add_symbol(view, _add_boundary(view, at, i) if is_next_holder(symbols, i) else at, symbols, i)
    view[at - 1].other = symbols[last].word
    view[at - 1].barrier = is_owned and chunk.denotes == n.PERSON and not titled
    if chunk.kind == n.NP and chunk.inner and not chunk.status and has_room and is_thing(symbols[line.owner].kind):
        _note_extra(extras, line, i, line.owner)
    note_chunk(symbols, i, last, line)
    return _add(view, at, i, n.WORD, n.GENITIVE) if is_possessive(symbols, i) else at, stop


@step
def _is_age(symbols: Array, i: int, view: Array, at: int) -> bool:
    """`Walter Quimby, 61, a teacher`"""
    is_enclosed = symbols[i].kind == n.NUMBER and view[at - 1].word == n.COMMA == symbols[i + 1].word
    return is_enclosed and view[at - 2].kind == n.PERSON


@step
def _is_idle(symbols: Array, i: int, before: Record) -> bool:
    """Whether a word bears on no fact."""
    symbol = symbols[i]
    if symbol.kind == n.ADV or (symbol.kind == n.ADJ and is_name(symbols[i + 1].kind)):
        return True
    return symbol.word == n.THE or symbol.flags & (n.QUOTE | n.STOP) != 0 or symbol.word == n.COMMA == before.word


@step
def _add_word(symbols: Array, i: int, view: Array, at: int, line: Record) -> tuple[int, int]:
    if _is_age(symbols, i, view, at):
        return at, i + 1
    if _is_idle(symbols, i, view[at - 1]):
        return at, i
    at = _add_symbol(view, at, symbols, i)
    if symbols[i].kind == n.PRON and symbols[i].flags & n.POSSESSIVE and symbols[i + 1].kind == n.NP:
        at = _add(view, at, i, n.WORD, n.GENITIVE)
    if symbols[i].role == n.SUBJECT:
        line.latest = i
    return at, i


@step
def _add_next(
    symbols: Array, tokens: Array, i: int, view: Array, at: int, line: Record, extras: Array
) -> tuple[int, int]:
    symbol = symbols[i]
    if symbol.status == n.DENIED and (symbol.flags & n.NEGATION or symbol.quoted):
        return _add_boundary(view, at, i), i
    if is_bearing(symbols, i):
        at = _add(view, at, i, n.WORD, symbol.word)
        view[at - 1].barrier = 1
        return at, i
    if symbol.word == FOR_EXAMPLE:
        at = _add(view, at - (view[at - 1].word == n.COMMA), i, n.VERB, INCLUDE)
        return at, i + (symbols[i + 1].word == n.COMMA)
    if is_verb(symbol.kind):
        return _add_verb(symbols, i, view, at, line)
    if is_thing(symbol.kind):
        return _add_chunk(symbols, tokens, i, view, at, line, extras)
    return _add_word(symbols, i, view, at, line)


@step
def _add_title_line(symbols: Array, tokens: Array, noun: int, view: Array, at: int) -> int:
    """`painter Pavel Dorn`. One title is one person's: `President Reed and the Senate`."""
    at = _add_symbol(view, _add_symbol(view, at, symbols, noun), symbols, _last_member(symbols, noun) + 1)
    view[at - 1].alone = symbols[noun].word == tokens[symbols[noun].last].word
    return at


@step
def _add_inner_line(symbols: Array, noun: int, owner: int, view: Array, at: int) -> int:
    """`X is a Motown record label` again, with `Motown` as a name before the noun."""
    at = _add(view, _add_symbol(view, at, symbols, owner), noun - 2, n.VERB, symbols[noun - 2].word)
    for shown in (noun - 1, noun + symbols[noun].inner, noun):
        at = _add_symbol(view, at, symbols, shown)
    return at


@step
def _add_line(
    symbols: Array, tokens: Array, first: int, end: int, view: Array, at: int, line: Record, extras: Array
) -> int:
    open_line(symbols, first, end, line)
    i = first
    while i < end:
        prefetch(symbols, i + AHEAD)
        prefetch(symbols, i + AHEAD + 1)
        prefetch(view, at + AHEAD)
        prefetch(tokens, symbols[i].last + AHEAD)
        at, i = _add_next(symbols, tokens, i, view, at, line, extras)
        i += 1
    for k in range(line.extras):
        noun, owner = extras[k, 0], extras[k, 1]
        at = _add_boundary(view, at, end)
        at = (
            _add_inner_line(symbols, noun, owner, view, at)
            if owner
            else _add_title_line(symbols, tokens, noun, view, at)
        )
    return _add_boundary(view, at, end)


@kernel
def _build(
    symbols: Array, lines: Array, tokens: Array, sentences: Array, view: Array, progress: Array, extras: Array
) -> int:
    at = _add(view, 0, 0, n.BOUNDARY, 0)
    for line in lines:
        first, end, sentence = line.first, line.end, sentences[line.sentence]
        if sentence.number and end > first + 1 and not is_term_of_office(symbols, tokens, first, end, sentence):
            at = _add_line(symbols, tokens, first, end, view, at, progress[0], extras)
    return at


def build_view(symbols: np.ndarray, lines: np.ndarray, tokens: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """`Born in Brno, the painter Pavel Dorn was not rich` -> `| PERSON born in PLACE , PERSON | ADJ | NP PERSON |`

    Lists fold into their first member. Adverbs, auxiliaries, ages and "the" go. A title moves to a line of its own.
    A verb that the sentence denies becomes a boundary, which no pattern can cross.
    """
    view = scratch(3 * len(symbols), n.ELEMENT)
    extras = np.empty((MOST_EXTRAS, 2), np.int64)
    return view[: _build(symbols, lines, tokens, sentences, view, np.zeros(1, PROGRESS), extras)]
