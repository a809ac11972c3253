"""Two linear classifiers over symbols: what kind of thing a name is, and what part a chunk or verb plays.

Both are distilled from a parser. They stand in for it where patterns cannot tell a list from an apposition, or whose
birth a far-off "born" reports.
"""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Int, Record, best_label, kernel, step
from harvest.text.nouns import is_place_noun
from harvest.text.symbols import is_name, is_thing, is_verb, sign_of

KIND_FEATURES, ROLE_FEATURES = 12, 16
LOOK_AHEAD = 12  # symbols
SURE = 24  # units of lead per step of confidence


@step
def line_end(symbols: Array, first: int) -> int:
    end = first
    while symbols[end].kind != n.BOUNDARY:
        end += 1
    return end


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
        if ahead < 16 and (symbols[k].word == n.COMMA or kind in (n.CONJ, n.PRON)):
            ahead = ahead << 2 | (1 if kind == n.WORD else 2 if kind == n.CONJ else 3)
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
    if name.last == name.first:
        return 0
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


@kernel
def classify_names(symbols: Array, tokens: Array, entries: Array, weights: Array) -> None:
    """`NAME was born in NAME` -> `PERSON was born in PLACE`"""
    first = 1
    while first < len(symbols):
        end = line_end(symbols, first)
        for i in range(first, end):
            if symbols[i].way == n.BY_COPY:
                symbols[i].kind = symbols[symbols[i].ref].kind
            elif is_name(symbols[i].kind):
                label = best_label(weights, kind_features(symbols, tokens, entries, i, end))[0] & 3
                label *= not symbols[i].term or tokens[symbols[i].last].shape >= n.CAPITAL
                symbols[i].kind = _evident_kind(symbols, tokens, entries, i) or n.NAME + label
                symbols[i].sign = sign_of(symbols[i])
        first = end + 1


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


@kernel
def assign_roles(symbols: Array, weights: Array) -> None:
    """`PERSON , a NP , died` -> subject, apposition, and a verb about the latest subject."""
    first = 1
    while first < len(symbols):
        end = line_end(symbols, first)
        state = (0, 0, 0)
        for i in range(first, end):
            if symbols[first].way == n.BY_COPY:  # an aside speaks of the chunk that it follows
                symbols[i].role = n.OF_FIRST if is_verb(symbols[i].kind) else n.SUBJECT if i == first else n.NO_ROLE
            elif has_role(symbols[i]):
                role, lead = best_label(weights, role_features(symbols, i, first, end, state))
                if _opens_definition(symbols, i, end) and state[1] == 0:
                    role = n.SUBJECT
                elif i > first and _opens_definition(symbols, i - 1, end) and state[1] == 0:
                    role = n.OF_LATEST
                elif role == n.SUBJECT and i == first + 1 and symbols[first].word == n.BORN:
                    role = n.OBJECT  # "Born Ines Varga in Brno, she ..."
                elif i == first + 1 and symbols[first].flags & n.COURTESY and _is_followed_by_verb(symbols, i):
                    role = n.SUBJECT
                symbols[i].role, symbols[i].lead = role, min(lead // SURE, 3)
                state = advance(symbols, i, state)
        first = end + 1
