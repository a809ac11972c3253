"""Two linear classifiers over symbols: what kind of thing a name is, and what part a chunk or verb plays.

Both are distilled from a parser. They stand in for it where patterns cannot tell a list from an apposition, or whose
birth a far-off "born" reports.
"""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Int, Record, kernel, prefetch, step
from harvest.text.linear import LANES, best_label, fetch_rows, lane_record
from harvest.text.nouns import is_place_noun
from harvest.text.symbols import is_name, is_thing, is_verb, sign_of

KIND_FEATURES, ROLE_FEATURES = 12, 16
LOOK_AHEAD = 12  # symbols
SURE = 24  # units of lead per step of confidence
KIND_LANE, ROLE_LANE = lane_record(KIND_FEATURES), lane_record(ROLE_FEATURES, "chunk", "verb", "clause")
AHEAD = 64  # symbols


@step
def _untyped(symbol: Record) -> Int:
    return n.NAME << 5 if is_name(symbol.kind) else np.int64(symbol.sign)


@step
def describing_noun(symbols: Array, i: int, end: int) -> int:
    """The noun phrase in `NP NAME`, `NAME , a NP` or `NAME is a NP`, or 0."""
    if i + 2 < end and (
        symbols[i + 1].word == n.COMMA or (symbols[i + 1].word == n.IS and symbols[i - 1].kind != n.PREP)
    ):
        at = i + 2 + (symbols[i + 2].kind == n.DET)
        if symbols[at].kind == n.NP and (at > i + 2 or symbols[i + 1].word == n.IS):
            return at
    return i - 1 if symbols[i - 1].kind == n.NP else 0


@step
def kind_features(symbols: Array, tokens: Array, entries: Array, i: int, end: int) -> tuple[Int, ...]:
    name, before, after = symbols[i], symbols[i - 1], symbols[i + 1]
    first, last = tokens[name.first], tokens[name.last]
    length = np.int64(min(name.last - name.first, 4))
    noun = symbols[describing_noun(symbols, i, end)]
    return (
        np.int64(first.word) << 1 | (length == 0),
        np.int64(last.word) << 1 | (length == 0),
        np.int64(first.cluster) << 1 | (length == 0),
        np.int64(last.cluster) << 1 | (length == 0),
        np.int64(entries[first.entry].named) << 16 | np.int64(entries[last.entry].named) << 8 | length,
        np.int64(last.ending),
        np.int64(first.shape) << 16
        | np.int64(last.shape) << 12
        | np.int64(tokens[min(name.first + 1, name.last)].shape) << 4
        | length,
        np.int64(before.word),
        np.int64(after.word),
        _untyped(symbols[i - 2 if before.kind != n.BOUNDARY else i - 1]) << 12 | _untyped(before),
        np.int64(after.sign) << 12 | np.int64(symbols[min(i + 2, end)].sign),
        np.int64(noun.denotes) << 1 | (noun.first < name.first),
    )


@step
def has_role(symbol: Record) -> bool:
    return is_thing(symbol.kind) or symbol.kind == n.PRON or is_verb(symbol.kind)


@step
def role_features(symbols: Array, i: int, first: int, end: int, state: tuple[int, int, int]) -> tuple[Int, ...]:
    """`state` is the latest chunk, the latest verb, and the last three roles among subjects, predicates and verbs."""
    chunk, verb, clause = symbols[state[0]], symbols[state[1]], state[2]
    this = symbols[i]
    me = np.int64(this.sign)
    left, left2, left3 = (
        np.int64(symbols[i - 1].sign),
        np.int64(symbols[max(i - 2, first - 1)].sign),
        np.int64(symbols[max(i - 3, first - 1)].sign),
    )
    right, right2, right3 = (
        np.int64(symbols[i + 1].sign),
        np.int64(symbols[min(i + 2, end)].sign),
        np.int64(symbols[min(i + 3, end)].sign),
    )
    ahead = 0  # the commas and conjunctions before the next finite verb, and how that stretch ends
    for k in range(i + 1, min(end, i + LOOK_AHEAD) + 1):
        kind = symbols[k].kind
        if kind in (n.VERB, n.AUX, n.BOUNDARY):
            ahead = ahead << 2 | (1 if kind == n.BOUNDARY else 2 if symbols[k - 1].kind >= n.NUMBER else 3)
            break
        counts = (ahead < 16) & ((symbols[k].word == n.COMMA) | (kind in (n.CONJ, n.PRON)))  # with no branch to guess
        ahead = ahead << 2 * counts | counts * (3 - 2 * (kind == n.WORD) - (kind == n.CONJ))
    kind = np.int64(this.kind)
    previous = np.int64(chunk.sign) << 4 | chunk.role
    return (
        np.int64(this.word) << 5 | kind,
        me << 24 | left << 12 | right,
        me << 24 | left << 12 | left2,
        kind << 36 | left << 24 | left2 << 12 | left3,
        me << 24 | right << 12 | right2,
        kind << 36 | right << 24 | right2 << 12 | right3,
        kind << 24 | left << 12 | clause,
        kind << 24 | right << 12 | clause,
        kind << 24 | ahead << 12 | clause,
        kind << 24 | ahead << 12 | left,
        me << 28 | previous << 12 | left,
        kind << 40 | previous << 24 | left << 12 | right,
        np.int64(verb.word) << 17 | left << 5 | kind,
        np.int64(symbols[i - 1].word) << 5 | kind,
        kind << 40 | np.int64(symbols[max(state[0] - 1, 0)].sign) << 28 | previous << 12 | left,
        np.int64(this.word) << 16 | np.int64(chunk.role) << 12 | left,
    )


@step
def advance(symbols: Array, i: int, state: tuple[int, int, int]) -> tuple[int, int, int]:
    """The state after symbol `i` has its role."""
    chunk, verb, clause = state
    symbol = symbols[i]
    if is_verb(symbol.kind):
        mark = 3 if symbol.kind in (n.VERB, n.AUX) else 4
        return chunk, i, clause if clause & 7 == mark or is_verb(symbols[i - 1].kind) else (clause << 3 | mark) & 511
    if symbol.role in (n.SUBJECT, n.PREDICATE):
        clause = (clause << 3 | (1 if symbol.role == n.SUBJECT else 2)) & 511
    return i, verb, clause


@step
def _evident_kind(symbols: Array, tokens: Array, entries: Array, i: int) -> int:
    """The kind that a name's words settle, where the teacher is unreliable: `Agnes of Denmark`, `Hawthorn Bridge`."""
    name = symbols[i]
    first, last = entries[tokens[name.first].entry], entries[name.entry]
    if name.last == name.first:  # "Bishop of Lund"
        office = symbols[i - 2 if symbols[i - 1].word == n.OF else 0]
        return n.PLACE * (office.flags & n.HONORIFIC != 0 and name.kind == n.PERSON)
    for k in range(name.first + 2, name.last + 1):
        if tokens[k].flags & n.HONORIFIC and n.COMMA in (tokens[k - 1].word, tokens[k - 2].word):
            return n.PERSON
    if is_place_noun(first) and tokens[name.first + 1].word == n.OF:
        return n.PLACE
    if last.denotes in (n.PLACE, n.ORG) and last.capital < 3 and last.named != n.PERSON:
        return last.denotes if not first.gender or last.capital < 2 else 0
    if (
        name.first == symbols[i - 1].last and symbols[i - 1].kind == n.NP
    ):  # it shares its style with the title before it
        return n.PERSON
    for k in range(name.first + 1, min(name.first + 4, name.last)):
        if tokens[k].word == n.OF and (tokens[k - 1].flags & n.NUMERAL or (k == name.first + 1 and first.gender)):
            return n.PERSON
    return 0


@step
def _set_kind(symbols: Array, tokens: Array, entries: Array, weights: Array, lane: Record) -> None:
    name = symbols[lane.at]
    label = best_label(weights, lane.rows)[0] & 3
    name.kind = n.NAME + label * (not name.term or tokens[name.last].shape >= n.CAPITAL)
    name.kind = _evident_kind(symbols, tokens, entries, lane.at) or name.kind
    name.sign = sign_of(name)


@kernel
def _classify(symbols: Array, lines: Array, tokens: Array, entries: Array, weights: Array, lanes: Array) -> None:
    """No name's kind is a feature of another's, so each simply waits until its lane is needed again."""
    count = 0
    for line in lines:
        for i in range(line.first, line.end):
            prefetch(symbols, i + AHEAD)
            prefetch(tokens, symbols[i].last + AHEAD)
            if is_name(symbols[i].kind) and symbols[i].way != n.BY_COPY:
                lane, count = lanes[count % LANES], count + 1
                if lane.at:
                    _set_kind(symbols, tokens, entries, weights, lane)
                lane.at = i
                fetch_rows(weights, kind_features(symbols, tokens, entries, i, line.end), lane.rows)
    for lane in lanes[:count]:
        _set_kind(symbols, tokens, entries, weights, lane)
    for line in lines:
        if line.is_aside:
            symbols[line.first].kind = symbols[symbols[line.first].ref].kind


def classify_names(symbols: Array, lines: Array, tokens: Array, entries: Array, weights: Array) -> None:
    """`NAME was born in NAME` -> `PERSON was born in PLACE`"""
    _classify(symbols, lines, tokens, entries, weights, np.zeros(LANES, KIND_LANE))


@step
def _opens_definition(symbols: Array, i: int, end: int) -> bool:
    """`In ring theory, a branch of algebra, an ideal is a`: the classifier takes such a subject for an apposition."""
    if i + 2 >= end or symbols[i + 1].word != n.IS or not is_thing(symbols[i].kind):
        return False
    before = i - 2 if symbols[i - 1].kind == n.DET else i - 1
    return symbols[before].word == n.COMMA and symbols[i].kind != n.PLACE and symbols[i + 2].kind == n.DET


@step
def _is_followed_by_verb(symbols: Array, i: int) -> bool:
    i += 1
    while symbols[i].kind == n.ADV:
        i += 1
    return symbols[i].kind in (n.VERB, n.AUX)


@step
def _evident_role(symbols: Array, i: int, first: int, end: int, has_verb: bool, role: int) -> int:
    """The classifier's role, unless the opening of the line settles another."""
    if not has_verb and _opens_definition(symbols, i, end):
        return n.SUBJECT
    if not has_verb and i > first and _opens_definition(symbols, i - 1, end):
        return n.OF_LATEST
    if i == first and is_name(symbols[i].kind) and _is_followed_by_verb(symbols, i):
        return n.SUBJECT
    if i != first + 1:
        return role
    if role == n.SUBJECT and symbols[first].word == n.BORN:
        return n.OBJECT  # "Born Ines Varga in Brno, she ..."
    return n.SUBJECT if symbols[first].flags & n.COURTESY and _is_followed_by_verb(symbols, i) else role


@step
def _open_lane(symbols: Array, line: Record, lane: Record) -> None:
    """An aside needs no classifier: it speaks of the chunk that it follows."""
    lane.first, lane.at, lane.end = line.first, line.end if line.is_aside else line.first, line.end
    lane.chunk = lane.verb = lane.clause = 0
    for i in range(line.first, lane.at):
        symbols[i].role = n.OF_FIRST if is_verb(symbols[i].kind) else n.SUBJECT if i == line.first else n.NO_ROLE


@kernel
def _assign(symbols: Array, lines: Array, weights: Array, lanes: Array) -> None:
    taken, is_busy = 0, True
    while is_busy:
        is_busy = False
        for lane in lanes:
            i = lane.at
            if i < lane.end:
                role, lead = best_label(weights, lane.rows)
                symbols[i].role = _evident_role(symbols, i, lane.first, lane.end, lane.verb != 0, role)
                symbols[i].lead = min(lead // SURE, 3)
                lane.chunk, lane.verb, lane.clause = advance(symbols, i, (lane.chunk, lane.verb, lane.clause))
                i += 1
            while not has_role(symbols[i]) and (i < lane.end or taken < len(lines)):
                prefetch(symbols, i + 2 * AHEAD)
                if i < lane.end:
                    i += 1
                else:
                    _open_lane(symbols, lines[taken], lane)
                    i, taken = lane.at, taken + 1
            lane.at = i
            if i < lane.end:
                prefetch(symbols, i + 2 * AHEAD)
                state = lane.chunk, lane.verb, lane.clause
                fetch_rows(weights, role_features(symbols, i, lane.first, lane.end, state), lane.rows)
                is_busy = True


def assign_roles(symbols: np.ndarray, lines: np.ndarray, weights: np.ndarray) -> None:
    """`PERSON , a NP , died` -> subject, apposition, and a verb about the latest subject."""
    _assign(symbols, lines, weights, np.zeros(LANES, ROLE_LANE))
