"""Pairs of spans, and the route from one to the other: the words between them that bear on how they are related.

A route leaves out modifiers, other members of lists and brackets. Where the view makes one span the subject of a verb,
the route starts at that verb, so that "Varn, a maker of pumps, bought Corvus" has the route "bought".
"""

import numpy as np

from harvest.matching.automaton import ANSWER_SPAN, SUBJECT_SPAN
from harvest.matching.words import Words
from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.symbols import is_verb

REACH = 40  # words between the spans of a pair
LONGEST_ROUTE = 8  # of a longer one, the middle is left out
SURE_SLOT = 0.5  # the score at which a span fills its slot half of the time
SATURATION = 2.0  # a span that scores more than this is no likelier to fill its slot
SLOT_SHARE, DISTANCE_COST = 0.7, 1.2
BEFORE, SECOND_BEFORE, AFTER, SECOND_AFTER, GOVERNOR, VERB = range(6)
DIRECT, BY_SUBJECT, BY_LATER_SUBJECT = range(3)

# The first and last word of the subject and of the answer, and their slots' scores.
SPAN_PAIR = np.dtype([("first", "i4", 2), ("last", "i4", 2), ("score", "f4", 2)])
# `words` and `around` hold words, or 0. `order` is 1 if the route runs from the answer to the subject. `rivals` is how
# much the other candidates for each slot that stand between the two weigh, beside the pair's own.
ROUTE = np.dtype(
    [("words", "i4", LONGEST_ROUTE), ("around", "i4", (2, 6)), ("rivals", "f4", 2)]
    + [(name, "i4") for name in ("length", "order", "way", "verbs", "marks", "chunks", "status")]
)


def saturated(scores: np.ndarray) -> np.ndarray:
    return np.asarray(-np.logaddexp(-scores, -SURE_SLOT))


def distances(pairs: np.ndarray) -> np.ndarray:
    first, last = pairs["first"], pairs["last"]
    return np.asarray(np.maximum(first[:, 0] - last[:, 1], first[:, 1] - last[:, 0]) - 1)


def promise(pairs: np.ndarray) -> np.ndarray:
    """A rough score, by which most pairs are dropped before their routes are traced."""
    scores = pairs["score"]
    return np.asarray(SLOT_SHARE * (scores[:, 0] + scores[:, 1]) - DISTANCE_COST * np.log1p(distances(pairs)))


@kernel
def _pair_up(subjects: Array, answers: Array, words: Array, symbols: Array, least: Array, pairs: Array) -> int:
    count = start = 0
    for subject in subjects:
        host = symbols[words[subject.last].symbol]
        while start < len(answers) and (
            answers[start].last < subject.last - REACH
            or symbols[words[answers[start].last].symbol].sentence < host.sentence
        ):
            start += 1
        for answer in answers[start:]:
            other = symbols[words[answer.last].symbol]
            if other.sentence > host.sentence or answer.last > subject.last + REACH:
                break
            distance = max(answer.first - subject.last, subject.first - answer.last) - 1
            if distance < 0 or SLOT_SHARE * (subject.score + answer.score) < least[distance]:
                continue
            is_same = other.ref == host.ref and words[answer.last].symbol != words[subject.last].symbol
            if not is_same and not (host.rank and other.rank and host.rank != other.rank):
                pair, count = pairs[min(count, len(pairs) - 1)], count + 1
                pair.first[0], pair.last[0], pair.score[0] = subject.first, subject.last, subject.score
                pair.first[1], pair.last[1], pair.score[1] = answer.first, answer.last, answer.score
    return count


def pair_up(subjects: np.ndarray, answers: np.ndarray, words: Words, floor: float) -> np.ndarray:
    """Each subject with each answer near it in its sentence, if the pair's `promise` reaches the floor."""
    least, count = floor + DISTANCE_COST * np.log1p(np.arange(REACH + 1)), 4 * len(subjects)
    while True:
        pairs = scratch(count + 1, SPAN_PAIR)
        count = _pair_up(subjects, answers, words.records, words.analysis.symbols, least, pairs)
        if count < len(pairs):
            return pairs[:count]


@step
def _is_level(word: Record, own: Record) -> bool:
    """Whether a word is outside all brackets but the one that `own` stands in."""
    return word.aside == 0 or word.aside == own.aside


@step
def _is_owner(words: Array, symbols: Array, of_token: Array, verb: int, last: int) -> bool:
    """Whether the span that ends at `last`, or its list, is the verb's subject."""
    owner, word = symbols[words[verb].owner], words[last]
    is_listed = word.list != 0 and words[of_token[owner.last]].list == word.list
    return words[verb].owner != 0 and (owner.ref == symbols[word.symbol].ref or is_listed)


@step
def _is_on_route(words: Array, i: int, one: Record, other: Record) -> bool:
    word = words[i]
    if not word.shown or (word.aside and word.aside != one.aside and word.aside != other.aside):
        return False
    if not word.list or word.list == one.list == other.list or word.symbol in (one.symbol, other.symbol):
        return True
    return word.list != one.list and word.list != other.list and words[i + 1].list != word.list


@step
def _take(route: Record, words: Array, i: int) -> None:
    if route.length >= LONGEST_ROUTE:
        for k in range(LONGEST_ROUTE // 2, LONGEST_ROUTE - 1):
            route.words[k] = route.words[k + 1]
    route.words[min(route.length, LONGEST_ROUTE - 1)] = i
    route.length += 1
    kind = words[i].kind
    route.verbs, route.marks = route.verbs + is_verb(kind), route.marks + (kind == n.WORD)
    route.chunks, route.status = route.chunks + (kind >= n.NUMBER), max(route.status, words[i].status)


@step
def _follow(route: Record, pair: Record, words: Array, symbols: Array, of_token: Array, limit: int) -> None:
    order = np.int64(pair.first[1] < pair.first[0])
    early, late = pair.last[order], pair.last[1 - order]
    start, end, route.way = early + 1, pair.first[1 - order], DIRECT
    for verb in range(end - 1, early, -1):
        if _is_level(words[verb], words[late]) and _is_owner(words, symbols, of_token, verb, early):
            start, route.way = verb, BY_SUBJECT
            break
    verb = pair.first[order] - 1
    while verb > limit and not words[verb].owner:
        verb -= 1
    is_later = of_token[symbols[words[verb].owner].last] > early and verb >= limit
    if route.way == DIRECT and is_later and _is_owner(words, symbols, of_token, verb, late):  # "Born in Cork, Ada ..."
        start, end, order, route.way = verb, pair.first[order], 1 - order, BY_LATER_SUBJECT
    route.order, route.length, route.verbs, route.marks, route.chunks = order, 0, 0, 0, 0
    closing = of_token[symbols[words[early].symbol].last + 1] - 1
    route.status = max(words[closing].status, words[of_token[symbols[words[late].symbol].last + 1] - 1].status)
    for k in range(LONGEST_ROUTE):
        route.words[k] = 0
    if route.way == BY_SUBJECT and closing > early:
        _take(route, words, closing)
    for i in range(start, end):
        if _is_on_route(words, i, words[early], words[late]):
            _take(route, words, i)
    # In "will buy Varn for $5 million" the price hangs on a verb that is not on its route.
    if not route.verbs and words[route.words[0]].kind == n.PREP and words[route.words[0]].word != n.OF:
        route.status = max(route.status, symbols[words[late].symbol].status)


@step
def _shown_from(words: Array, i: int, way: int, limit: int, own: Record) -> int:
    """The first word from `i` up to `limit` that a route from the span which ends in `own` would have, or 0."""
    while i and (limit - i) * way >= 0:
        word = words[i]
        is_beside = word.list != 0 and word.list == own.list and word.symbol != own.symbol
        if word.shown and not is_beside and _is_level(word, own):
            return i
        i += way
    return 0


@step
def _look_around(around: Array, words: Array, first: int, last: int, limit: int, end: int) -> None:
    own, opening, closing = words[last], max(limit, first - REACH), min(end - 1, last + REACH)
    at = around[BEFORE] = _shown_from(words, first - 1, -1, opening, own)
    around[SECOND_BEFORE] = _shown_from(words, max(at - 1, 0), -1, opening, own)
    after = around[AFTER] = _shown_from(words, last + 1, 1, closing, own)
    around[SECOND_AFTER] = _shown_from(words, after + (after > 0), 1, closing, own)
    around[GOVERNOR] = 0
    while at and not is_verb(words[at].kind):
        around[GOVERNOR] = around[GOVERNOR] or at * (words[at].kind == n.NP)
        at = _shown_from(words, at - 1, -1, opening, own)
    around[GOVERNOR], around[VERB] = around[GOVERNOR] or at, at


@step
def _rivals(pair: Record, side: int, spans: Array, at: int, words: Array, symbols: Array) -> float:
    own, end = words[pair.last[side]], max(pair.first[0], pair.first[1])
    weight, score, counted = 0.0, min(pair.score[side], SATURATION), own.symbol
    while at < len(spans) and spans[at].last < end:
        word = words[spans[at].last]
        is_own = symbols[word.symbol].ref == symbols[own.symbol].ref or (own.list != 0 and word.list == own.list)
        if not is_own and word.symbol != counted and _is_level(word, own):
            weight, counted = weight + np.exp(min(spans[at].score - score, 1.0)), word.symbol
        at += 1
    return np.log1p(weight)


@kernel
def _trace(
    pairs: Array, subjects: Array, answers: Array, nearest: Array, words: Array, of_token: Array, symbols: Array,
    sentences: Array, routes: Array,
) -> None:  # fmt: skip
    for p, pair in enumerate(pairs):
        route, sentence = routes[p], sentences[symbols[words[pair.last[0]].symbol].sentence]
        limit, end = of_token[sentence.first], of_token[sentence.end]
        _follow(route, pair, words, symbols, of_token, limit)
        for side in range(2):
            _look_around(route.around[side], words, pair.first[side], pair.last[side], limit, end)
            route.rivals[side] = _rivals(pair, side, answers if side else subjects, nearest[side, p], words, symbols)


def trace(pairs: np.ndarray, subjects: np.ndarray, answers: np.ndarray, words: Words) -> np.ndarray:
    """The ROUTE of each pair, among these candidates for its slots."""
    routes, analysis = scratch(len(pairs), ROUTE), words.analysis
    early = np.minimum(pairs["last"][:, 0], pairs["last"][:, 1])
    nearest = np.array([np.searchsorted(spans["last"], early, "right") for spans in (subjects, answers)])
    _trace(
        pairs, subjects, answers, nearest, words.records, words.of_token, analysis.symbols, analysis.sentences, routes
    )
    return routes


@step
def _show(lines: Array, at: int, pair: int, kind: int, word: int) -> int:
    """Every verb is shown as a participle, which a gap may pass over."""
    element = lines[at]
    element.symbol, element.kind, element.word, element.other = (
        pair,
        n.PARTICIPLE if is_verb(kind) else kind,
        word,
        word,
    )
    element.inserted = element.alone = element.status = 0
    element.barrier = kind > n.BOUNDARY
    return at + 1


@step
def _show_word(lines: Array, at: int, pair: int, words: Array, i: int) -> int:
    return _show(lines, at, pair, words[i].kind, words[i].word) if i else at


@kernel
def _lay_out(pairs: Array, routes: Array, words: Array, symbols: Array, classes: Array, lines: Array) -> int:
    at = _show(lines, 0, 0, n.BOUNDARY, 0)
    for p, route in enumerate(routes):
        for place in range(2):
            side = place ^ route.order
            if place == 0 and route.way != BY_LATER_SUBJECT:
                at = _show_word(lines, at, p, words, route.around[side, BEFORE])
            last = words[pairs[p].last[side]]
            at = _show(lines, at, p, ANSWER_SPAN if side else SUBJECT_SPAN, classes[symbols[last.symbol].ref])
            lines[at - 1].other = last.kind
            for k in range(LONGEST_ROUTE if place == 0 else 0):
                at = _show_word(lines, at, p, words, route.words[k])
            if place == 1:
                at = _show_word(lines, at, p, words, route.around[side, AFTER])
        at = _show(lines, at, p, n.BOUNDARY, 0)
    return at


def lay_out(pairs: np.ndarray, routes: np.ndarray, words: Words) -> np.ndarray:
    """A line like those of the view for each pair: a word before, a span, the route, a span and a word after.

    The `symbol` of each place is the number of its pair.
    """
    lines = scratch(1 + len(pairs) * (LONGEST_ROUTE + 5), n.ELEMENT)
    return lines[: _lay_out(pairs, routes, words.records, words.analysis.symbols, words.classes, lines)]
