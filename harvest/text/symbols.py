"""Tagged tokens to lines of symbols: one symbol per chunk or other token, and one line per sentence or aside."""

import numpy as np

from harvest.text import notation as n
from harvest.text.dates import date_end, is_before_christ
from harvest.text.kernel import Array, Int, Record, kernel, prefetch, scratch, step
from harvest.text.tokens import token_at

IN = n.word_hash("in")
MOST_GENERIC_WORDS = 3
DISTANT_YEAR = 10_000  # stands for any year of five digits or more
MOST_ASIDES = 8  # in one sentence
AHEAD = 48  # tokens and symbols


@step
def is_name(kind: int) -> bool:
    return n.NAME <= kind <= n.ORG


@step
def is_thing(kind: int) -> bool:
    return n.NP <= kind <= n.ORG


@step
def is_verb(kind: int) -> bool:
    return n.VERB <= kind <= n.AUX


@step
def is_pronoun(symbol: Record) -> bool:
    """Whether a symbol stands for a name by being `she` or `the company`."""
    return n.BY_PRONOUN <= symbol.way <= n.BY_DESCRIPTION


@step
def is_possessive(symbols: Array, i: int) -> bool:
    """`her book`, but not `saw her`."""
    before_noun = symbols[i + 1].kind in (n.NP, n.ADJ, n.NUMBER, n.PARTICIPLE)
    return symbols[i].flags & n.POSSESSIVE != 0 and (before_noun or symbols[i].flags & n.IT != 0)


@step
def sign_of(symbol: Record) -> Int:
    """A symbol in 12 bits: the word if it is a function word, else its kind."""
    if symbol.kind >= n.NUMBER or n.VERB <= symbol.kind <= n.GERUND or n.ADJ <= symbol.kind <= n.ADV:
        return np.int64(symbol.kind) << 5 | symbol.denotes
    return 1024 + np.int64(symbol.word) % 3067


@step
def _put(symbols: Array, at: int, kind: int, first: int, last: int, head: Record, entries: Array) -> int:
    symbol, entry = symbols[at], entries[head.entry]
    symbol.kind, symbol.first, symbol.last, symbol.sentence = kind, first, last, symbols[at - 1].sentence
    symbol.word = entry.lemma if head.entry and kind != n.NAME else head.word
    symbol.entry, symbol.flags = head.entry, head.flags if kind != n.NAME else 0
    symbol.denotes, symbol.gender = (entry.denotes, entry.gender) if kind == n.NP else (0, 0)
    symbol.ref, symbol.tail, symbol.sign = at, at, sign_of(symbol)
    symbol.next = symbol.noun = symbol.inner = symbol.term = symbol.year = 0
    symbol.role = symbol.lead = symbol.way = symbol.status = symbol.quoted = symbol.rank = 0
    return at + 1


@step
def _may_open_date(token: Record) -> bool:
    return n.SHORT_NUMBER <= token.shape <= n.ORDINAL or token.flags & (n.MONTH | n.CIRCA | n.ERA) != 0


@step
def _chunk_end(tokens: Array, start: int, end: int) -> tuple[int, int]:
    """The end and kind of the chunk at `start`. A name that a noun continues is part of that noun's phrase."""
    kind = n.NAME if tokens[start].tag in (n.NAME, n.MORE_NAME) else n.NP
    i = start + 1
    while i < end and not tokens[i].fixed:
        tag, stop = tokens[i].tag, i + 1
        if tag == n.NAME and kind == n.NP:
            while stop < end and tokens[stop].tag == n.MORE_NAME:
                stop += 1
            if stop == end or tokens[stop].tag != n.MORE_NP:
                break
        elif tag == n.MORE_NP:
            kind = n.NP
        elif tag != n.MORE_NAME:
            break
        if tokens[i].word in (n.OPEN, n.CLOSE, n.SEMICOLON):
            break
        if kind == n.NAME and _may_open_date(tokens[i]) and date_end(tokens, i, end)[0] > i + 1:
            break
        i = stop
    while i - 1 > start and tokens[i - 1].shape < n.CAPITAL and tokens[i - 1].flags & (n.JOINER | n.QUOTE):
        i -= 1
        tokens[i].tag = n.PREP if tokens[i].word == n.OF else n.WORD
    return i, kind


@step
def _is_name_after_all(tokens: Array, entries: Array, start: int, stop: int, end: int) -> bool:
    """Whether a noun phrase is all in capitals, or a name and its generic noun, as in `the Paatsjoki river`."""
    noun, after, opener = entries[tokens[stop - 1].entry], tokens[stop if stop < end else 0], tokens[start]
    capitals = 0
    while start + capitals < stop and tokens[start + capitals].shape >= n.CAPITAL:
        capitals += 1
    is_single = noun.base == tokens[stop - 1].entry or not noun.word
    if stop - start < 2 or not capitals or noun.denotes == n.PERSON or after.tag == n.NAME or not is_single:
        return False
    if start + capitals == stop:
        return not tokens[start - 1].flags & n.INDEFINITE
    is_definite = tokens[start - 1].word == n.THE or tokens[start - 1].tag == n.PREP or opener.gap >= n.LINE_GAP
    is_named = opener.tag == n.NAME or (
        (opener.usual in (n.NP, n.NAME) or not opener.entry) and opener.gap < n.LINE_GAP
    )
    is_generic = noun.denotes in (n.PLACE, n.ORG) and stop - start - capitals <= MOST_GENERIC_WORDS
    return is_definite and is_named and is_generic and after.word != n.OF


@step
def _bracket_end(tokens: Array, start: int, end: int) -> int:
    opener, depth = tokens[start].word, 0
    closer = n.CLOSE if opener == n.OPEN else n.CLOSE_SQUARE
    for i in range(start, end):
        depth += np.int64(tokens[i].word == opener) - (tokens[i].word == closer)
        if depth == 0:
            return i
    return end if opener == n.OPEN else start


@step
def _opening_name(symbols: Array, tokens: Array, at: int, close: int, end: int) -> int:
    """In `X, also known as Y (1900 - 1950), was a`, the bracket is about X. Gives X, or 0 in any other sentence."""
    verb = close + 1 + (close + 1 < end and tokens[close + 1].word == n.COMMA)
    if verb >= end or not tokens[verb].flags & n.COPULA:
        return 0
    name, i = 0, at - 1
    while symbols[i].kind != n.BOUNDARY:
        if (
            symbols[i].kind == n.AUX
            or symbols[i].word == n.GENITIVE
            or (symbols[i].kind == n.NP and symbols[i].flags & n.VAGUE and symbols[i].denotes == n.PERSON)
        ):
            return 0
        name, i = i if symbols[i].kind == n.NAME else name, i - 1
    return name if name == i + 1 or (name == i + 2 and symbols[i + 1].kind in (n.NP, n.ADV)) else 0


@step
def _closes_early(tokens: Array, entries: Array, opening: int, close: int) -> bool:
    """In `X (born 1950) in Oslo is a`, the bracket should have held the place too."""
    is_birth = tokens[opening + 1].tag == n.VERB and entries[tokens[opening + 1].entry].word == n.BORN
    return is_birth and tokens[close + 1].word == IN and tokens[close + 2].shape >= n.CAPITAL


@step
def _put_fixed(tokens: Array, entries: Array, i: int, end: int, symbols: Array, at: int) -> tuple[int, int]:
    """A quantity, term or long form. A unit is repeated as a noun, so that a pattern can ask for it."""
    last = i
    while token_at(tokens, last + 1, end).fixed == n.CONTINUES:
        last += 1
    at = _put(symbols, at, tokens[i].tag, i, last, tokens[last], entries)
    symbols[at - 1].term = tokens[i].term
    if tokens[i].tag == n.NUMBER:
        symbols[at - 1].flags = 0
        if tokens[last].flags & n.UNIT:
            at = _put(symbols, at, n.WORD if tokens[last].shape == n.MARK else n.NP, last, last, tokens[last], entries)
    return at, last + 1


@step
def _date_end(tokens: Array, i: int, end: int) -> tuple[int, int]:
    """As `date_end`, but a year that opens a longer chunk is no date: `the 1998 season`."""
    stop, year = date_end(tokens, i, end)
    after = token_at(tokens, stop, end)
    opens_chunk = stop == i + 1 and tokens[i].tag >= n.NP and after.tag in (n.MORE_NP, n.MORE_NAME)
    if (opens_chunk and not after.flags & n.MONTH and after.shape != n.MARK) or (stop and tokens[stop - 1].fixed):
        return 0, 0
    return stop, year


@step
def _put_date(tokens: Array, entries: Array, i: int, stop: int, year: int, end: int, symbols: Array, at: int) -> int:
    if symbols[at - 1].kind == n.DATE and symbols[at - 1].year and symbols[at - 1].last == i - 1:
        at = _put(symbols, at, n.WORD, i, i, tokens[0], entries)  # the dash went with a dropped template
        symbols[at - 1].word = n.DASH
    at = _put(symbols, at, n.DATE, i, stop - 1, tokens[year], entries)
    value = np.int64(tokens[year].ending) if tokens[year].shape != n.OTHER_NUMBER else DISTANT_YEAR
    symbols[at - 1].year = -value if year and is_before_christ(tokens, year, end) else value
    return at


@step
def _is_time(tokens: Array, entries: Array, start: int, stop: int) -> bool:
    """`in Spring`, `on Boxing Day` and `during the Middle Ages` name no thing, but `after Doris Day` does."""
    before = tokens[start - 1 - (tokens[start - 1].word == n.THE)]
    if not before.flags & n.TEMPORAL or not tokens[stop - 1].flags & (n.TIME | n.MONTH | n.WEEKDAY):
        return False
    return stop == start + 1 or entries[tokens[start].entry].gender == 0


@step
def _put_chunk(tokens: Array, entries: Array, i: int, end: int, symbols: Array, at: int) -> tuple[int, int]:
    stop, kind = _chunk_end(tokens, i, end)
    if stop == i + 1 and tokens[i].flags & n.WEEKDAY:
        kind = n.DATE
    elif _is_time(tokens, entries, i, stop):
        kind = n.NP
    elif kind == n.NP and _is_name_after_all(tokens, entries, i, stop, end):
        kind = n.NAME
    styled = kind == n.NAME and symbols[at - 1].flags & n.HONORIFIC and tokens[i - 1].shape == n.CAPITAL
    start = i - 1 if styled else i
    while kind == n.NP and symbols[at - 1].kind == n.ADJ and symbols[at - 1].last == start - 1:
        if symbols[at - 1].flags & n.QUANTIFIER:
            break
        at, start = at - 1, start - 1
    return _put(symbols, at, kind, start, stop - 1, tokens[stop - 1], entries), stop


@kernel
def _put_line(
    tokens: Array, entries: Array, i: int, end: int, symbols: Array, at: int, asides: Array
) -> tuple[int, int]:
    """Append the symbols of tokens `i` to `end` - 1, and note each bracket after a chunk as (chunk, open, close)."""
    found = passed = 0
    while i < end:
        token = tokens[i]
        prefetch(symbols, at + AHEAD)
        prefetch(tokens, i + AHEAD)
        prefetch(entries, tokens[min(i + AHEAD // 4, len(tokens) - 1)].entry)
        if token.word in (n.OPEN, n.OPEN_SQUARE) and not token.fixed:
            close = _bracket_end(tokens, i, end)
            if close + 2 < end and _closes_early(tokens, entries, i, close):
                i, passed = i + 1, close
                continue
            anchor = at - 2 if symbols[at - 1].flags & n.QUOTE or symbols[at - 1].word == n.COMMA else at - 1
            while symbols[anchor].kind == n.ADV:
                anchor -= 1
            anchor = _opening_name(symbols, tokens, at, close, end) or anchor
            if found < len(asides) and is_thing(symbols[anchor].kind) and token.word == n.OPEN:
                asides[found, 0], asides[found, 1], asides[found, 2] = anchor, i, close
                found += 1
            i = close + 1
            continue
        if token.fixed:
            at, i = _put_fixed(tokens, entries, i, end, symbols, at)
            continue
        stop, year = _date_end(tokens, i, end) if _may_open_date(token) else (0, 0)
        if stop:
            at, i = _put_date(tokens, entries, i, stop, year, end, symbols, at), stop
        elif token.flags & n.QUANTIFIER and token.tag == n.NP and i + 1 < end and tokens[i + 1].tag >= n.MORE_NP:
            at, i = _put(symbols, at, n.DET, i, i, token, entries), i + 1
        elif token.tag >= n.MORE_NP and token.tag != n.NUMBER and token.shape != n.MARK:
            at, i = _put_chunk(tokens, entries, i, end, symbols, at)
        else:
            if token.word != n.CLOSE_SQUARE and i != passed:
                kind = n.WORD if token.shape == n.MARK and token.tag >= n.MORE_NP else token.tag
                at = _put(symbols, at, kind, i, i, token, entries)
            i += 1
    return at, found


@step
def _put_boundary(symbols: Array, at: int, tokens: Array, entries: Array) -> int:
    return _put(symbols, at, n.BOUNDARY, symbols[at - 1].last, symbols[at - 1].last, tokens[0], entries)


@step
def _put_inner_name(symbols: Array, at: int, host: int, tokens: Array, entries: Array) -> int:
    """Give the name in `a Motown record label` a line of its own."""
    first = last = symbols[host].first
    while first < symbols[host].last and tokens[first].tag != n.NAME:
        first = last = first + 1
    while last < symbols[host].last and tokens[last + 1].tag == n.MORE_NAME:
        last += 1
    if last == symbols[host].last:
        return at
    symbols[host].inner = at - host
    return _put_boundary(symbols, _put(symbols, at, n.NAME, first, last, tokens[last], entries), tokens, entries)


@step
def _put_aside(tokens: Array, entries: Array, aside: Array, symbols: Array, at: int, no_asides: Array) -> int:
    """Each part of a bracket, up to a semicolon, gets a line that opens with a copy of the chunk before the bracket."""
    anchor, opening, close = aside[0], aside[1], aside[2]
    part = opening + 1
    for i in range(part, close + 1):
        if i < close and tokens[i].word != n.SEMICOLON:
            part += part == i and tokens[i].shape == n.MARK and tokens[i].word != n.OPEN
            continue
        if i > part:
            symbols[at] = symbols[anchor]
            symbols[at].way, symbols[at].tail, symbols[at].inner = n.BY_COPY, at, 0
            at = _put(symbols, at + 1, n.WORD, opening, opening, tokens[opening], entries)
            at = _put_line(tokens, entries, part, i, symbols, np.int64(at), no_asides)[0]
            at = _put(symbols, at, n.WORD, i - 1, i - 1, tokens[0], entries)
            symbols[at - 1].word = n.CLOSE
            at = _put_boundary(symbols, at, tokens, entries)
        part = i + 1
    return at


@step
def _note_lines(symbols: Array, first: int, stop: int, lines: Array, count: int) -> int:
    flags = 0
    for i in range(first, stop):
        flags |= symbols[i].flags
        if symbols[i].kind == n.BOUNDARY:
            line = lines[count]
            line.flags, line.first, line.end, line.sentence = flags, first, i, symbols[i].sentence
            line.is_aside = symbols[first].way == n.BY_COPY
            flags, first, count = 0, i + 1, count + 1
    return count


@kernel
def _collapse(
    tokens: Array, sentences: Array, entries: Array, symbols: Array, lines: Array, asides: Array
) -> tuple[int, int]:
    at, count = 1, 0
    for number, sentence in enumerate(sentences):
        first, end = np.int64(sentence.first), np.int64(sentence.end)
        symbols[at - 1].sentence = number  # a boundary belongs to the line that it opens
        found, line = 0, np.int64(at)
        if sentence.number:
            at, found = _put_line(tokens, entries, first, end, symbols, line, asides)
        elif end > first:
            at = _put(symbols, at, n.NAME, first, end - 1, tokens[end - 1], entries)
        at = _put_boundary(symbols, at, tokens, entries)
        for host in range(line + 2, at if sentence.flags & n.INDEFINITE else 0):
            if symbols[host - 2].word == n.IS and symbols[host - 1].flags & n.INDEFINITE and symbols[host].kind == n.NP:
                at = _put_inner_name(symbols, at, host, tokens, entries)
        for aside in range(found):
            at = _put_aside(tokens, entries, asides[aside], symbols, at, asides[:0])
        count = _note_lines(symbols, line, at, lines, count)
    return at, count


def collapse(tokens: np.ndarray, sentences: np.ndarray, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`Greve (; 1802 - 1871) was a Danish botanist` -> `| NAME was a NP | NAME ( DATE - DATE ) |`, and both lines."""
    symbols, lines = (
        scratch(3 * len(tokens) + 2 * len(sentences), n.SYMBOL),
        scratch(len(tokens) + len(sentences), n.LINE),
    )
    symbols[:1] = 0
    symbols[0]["kind"], symbols[0]["sign"] = n.BOUNDARY, n.BOUNDARY << 5
    size, count = _collapse(tokens, sentences, entries, symbols, lines, np.empty((MOST_ASIDES, 3), np.int64))
    return symbols[:size], lines[:count]
