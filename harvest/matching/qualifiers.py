"""When, where and for how much: what a match's verb says besides its two slots."""

from functools import lru_cache

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.phrases.iso_dates import iso_date
from harvest.text import notation as n
from harvest.text.amounts import read_amount
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, Record, kernel, step

KINDS = ("time", "place", "amount")
TIME, PLACE, AMOUNT = range(3)
NONE = -1
IN, ON, AT, FOR, FROM, SINCE, UNTIL, BETWEEN, AND = map(
    n.word_hash, ("in", "on", "at", "for", "from", "since", "until", "between", "and")
)
LONGEST_ENDING = 7  # symbols
REACH = 12  # places of the view after the verb
# Symbols `first` to `last`. A time is the date `opens`, or the period from that to `closes`; 0 is an open end.
FOUND = np.dtype([(name, "i4") for name in ("pair", "kind", "first", "last", "opens", "closes")])


@step
def _verb_of(pair: Record, view: Array) -> int:
    """The place of the verb that joins the slots, or 0."""
    for at in range(max(pair.subject_at, pair.answer_at) - 1, min(pair.subject_at, pair.answer_at), -1):
        if view[at].kind == n.VERB:
            return at
    return 0


@step
def _ending_date(symbols: Array, until: int) -> int:
    """The date in `until they divorced in 1972`, or 0."""
    for at in range(until + 1, until + LONGEST_ENDING):
        if symbols[at].kind in (n.BOUNDARY, n.CONJ) or symbols[at].word == n.COMMA:
            break
        if symbols[at].kind == n.DATE and symbols[at - 1].word in (IN, ON):
            return at
    return 0


@step
def _read_time(found: Record, symbols: Array, i: int) -> bool:
    """Whether the date at symbol `i` says when: `in 1990`, `since 1990`, `from 1990 to 1995`, `born 4 May 1990`."""
    before, link = symbols[i - 1], symbols[i + 1].word
    found.first = found.last = found.opens = found.closes = i
    is_period = link in (n.TO, UNTIL, n.DASH) or (link == AND and before.word == BETWEEN)
    if is_period and symbols[i + 2].kind == n.DATE:
        found.first, found.last, found.closes = i - (before.word in (FROM, BETWEEN)), i + 2, i + 2
        return before.word in (FROM, BETWEEN, IN)
    end = _ending_date(symbols, i + 1) if before.word == FROM and link == UNTIL else 0
    if end:
        found.first, found.last, found.closes = i - 1, end, end
        return True
    if before.word in (FROM, SINCE, UNTIL):
        found.first, found.opens, found.closes = i - 1, i * (before.word != UNTIL), i * (before.word == UNTIL)
        return link != n.DASH
    return link not in (n.DASH, n.OR) and (before.word in (IN, ON) or before.flags & (n.BIRTH | n.DEATH) != 0)


@step
def _read(found: Record, view: Array, symbols: Array, at: int) -> int:
    """The kind of qualifier at a place of the view, or NONE."""
    i, before = view[at].symbol, view[at - 1].word
    if view[at].kind == n.DATE:
        return TIME if _read_time(found, symbols, i) else NONE
    found.first, found.last, found.opens, found.closes = i, symbols[i].tail, 0, 0
    is_whole = symbols[found.last + 1].word != n.GENITIVE and not symbols[i].way and not symbols[i].next
    if view[at].kind == n.PLACE and before in (IN, AT) and is_whole:
        return PLACE
    return AMOUNT if view[at].kind == n.NUMBER and before == FOR else NONE


@step
def _ends_clause(view: Array, symbols: Array, at: int) -> bool:
    """Whether what follows may be about something else: another verb, an aside, `with her brother`."""
    element, following = view[at], view[at + 1]
    if element.word == n.COMMA:
        return following.word not in (IN, ON, AT, FOR)
    is_other_event = element.kind == n.PREP and following.kind == n.PRON
    return (
        element.kind in (n.VERB, n.BOUNDARY, n.CONJ)
        or element.inserted != 0
        or element.word in (n.SEMICOLON, n.COLON)
        or symbols[element.symbol].flags & n.RELATIVE != 0
        or is_other_event
    )


@step
def _opening_date(view: Array, verb: int) -> int:
    """The place of the date in `In 1990 , NAME founded`, or 0."""
    at = verb - 1
    while view[at].kind not in (n.VERB, n.BOUNDARY):
        at -= 1
    return at + 2 if view[at].kind == n.BOUNDARY and at + 3 < verb and view[at + 2].kind == n.DATE else 0


@kernel
def _find(pairs: Array, view: Array, symbols: Array, out: Array) -> int:
    count = 0
    for p, pair in enumerate(pairs):
        verb, answer = _verb_of(pair, view), symbols[pair.answer]
        if not verb:
            continue
        # A slot leaves no room for a qualifier of its own kind, and "is a town in" places nothing that happened.
        taken = (answer.kind == n.DATE) << TIME | (answer.kind == n.PLACE or view[verb].word == n.IS) << PLACE
        opening, last_slot = _opening_date(view, verb), max(pair.subject_at, pair.answer_at)
        for at in range(verb + 1, min(verb + REACH, len(view) - 1)):
            if at > last_slot and _ends_clause(view, symbols, at):
                break
            # After another noun, as in "a hero of the war in 1812", the time or place may be that noun's.
            is_attached = view[at - 2].kind == n.NP and at - 2 not in (pair.subject_at, pair.answer_at)
            is_attached &= view[at - 3].word not in (n.OF, FROM, AT) and answer.kind == n.NP
            is_slot = at in (pair.subject_at, pair.answer_at) or is_attached
            kind = NONE if is_slot else _read(out[count], view, symbols, at)
            if kind != NONE and not taken >> kind & 1:
                out[count].pair, out[count].kind, taken, count = p, kind, taken | 1 << kind, count + 1
        if opening and not taken >> TIME & 1 and _read(out[count], view, symbols, opening) == TIME:
            out[count].pair, out[count].kind, count = p, TIME, count + 1
    return count


@lru_cache(1 << 14)
def _value(kind: int, text: str, opens: str, closes: str) -> str | None:
    """An ISO date or period ("1990/1995", "1990/.."), or an amount with its unit ("625000000 USD")."""
    if kind == AMOUNT:
        amount = read_amount(text)
        return f"{amount.value} {amount.unit}" if amount and amount.unit else None
    if kind == PLACE:
        return None
    ends = [iso_date(date) if date else ".." for date in dict.fromkeys((opens, closes))]
    return "/".join(map(str, ends)) if all(ends) else None


def find_qualifiers(pairs: np.ndarray, analysis: Analysis) -> pa.Array:
    """For each pair, null or a JSON list of `kind`, `text`, `value`, and `start` and `end` in its sentence."""
    symbols, found = analysis.symbols, np.empty(len(KINDS) * len(pairs) + 1, FOUND)
    found = found[: _find(pairs, analysis.view, symbols, found)]
    starts, ends = analysis.spans(found["first"], found["last"])
    openings = analysis.tokens["start"][analysis.sentences["first"][symbols["sentence"][found["first"]]]]
    offsets = pc.utf8_length(analysis.cut(openings, starts))
    dates = ((*analysis.spans(found[end], found[end]), found[end] != 0) for end in ("opens", "closes"))
    texts = analysis.cut(starts, ends), *(analysis.cut(start * is_date, end * is_date) for start, end, is_date in dates)
    lists: dict[int, list[dict[str, object]]] = {}
    for pair, kind, start, text, *period in zip(
        found["pair"].tolist(), found["kind"].tolist(), *(c.to_pylist() for c in (offsets, *texts)), strict=True
    ):
        value = _value(kind, text, *period)
        if value or kind != AMOUNT:
            item = {"kind": KINDS[kind], "text": text, "value": value, "start": start, "end": start + len(text)}
            lists.setdefault(pair, []).append(item)
    rows = np.full(len(pairs), len(lists))
    rows[list(lists)] = np.arange(len(lists))
    return pa.array([*map(orjson.dumps, lists.values()), None], pa.string()).take(rows)
