"""Which runs of words could fill a slot. A linear model scores a span by its head, its edges and its neighbours."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from harvest.matching.span_weights import ABSENT, Features, Linear, name_key
from harvest.matching.words import AT_CHUNK, AT_INNER_NAME, AT_LINK, NEVER, OUTSIDE, Words
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name
from harvest.text.table import look_up, make_table

SIDES = ("subject", "answer")
LONGEST_SPAN = 8  # words, unless it is one chunk
LONGEST_SENTENCE = 600  # words
LANES = 16  # slots that one pass scores, so that a row of weights is one cache line
NO_JOINT, OF, PREPOSITION, CONJUNCTION, LINK = range(5)
# The features of a span's last word, and then those that depend on where it opens.
HEAD = (
    *("word", "cluster", "ending", "named", "denotes", "shape", "kind", "closes", "after"),
    *("gender", "class", "class_denotes", "way", "term", "role", "after_kind"),
)
START = ("opens", "length", "chunks", "joint", "first_shape", "before", "before_kind", "first")
KEYS = np.array([name_key(name) for name in HEAD + START])
HEADS, FEATURES = len(HEAD), len(HEAD + START)
# What is known of a slot before there are seeds: it is likeliest to be one chunk, and seldom cuts a name or a word.
USUAL = {
    **{f"{end}={edge}": weight for end in ("opens", "closes") for edge, weight in (
        ("outside", -1.5), ("chunk", 0.5), ("glued", -2.5), ("name", -2.5), ("inner_name", -0.3), ("phrase", -1.0)
    )},
    **{f"chunks={count}": -float(count) for count in (1, 2, 3)},
    **dict.fromkeys(("joint=preposition", "joint=conjunction", "joint=link"), -1.0),
}  # fmt: skip
# A written pattern may also need "loss of hearing". These weights prefer that to "hearing", but score it lower.
JOINED = USUAL | {"joint=of": 1.2, "bias": -0.7}
USUAL_FLOOR = -1.0
OUTSCORED = 1.5  # a span is dropped if another that ends in its chunk leads by so much
SPAN = n.record(first="i4", last="i4", score="f4", slot="i4")


@step
def sign(word: Record) -> int:
    """A word, or its kind if it is part of a name, date or number."""
    return word.kind if word.kind >= n.NUMBER and word.kind != n.NP else word.word


@step
def _head(words: Array, symbols: Array, of_token: Array, last: int) -> int:
    """A pronoun or a surname is judged by the name that it stands for."""
    symbol = symbols[words[last].symbol]
    return of_token[symbols[symbol.ref].last + 1] - 1 if symbol.way and words[last].closes == AT_CHUNK else last


@step
def _kind(head: Record, symbol: Record, entry: Record) -> int:
    """The `Chicago` of `Chicago-based` and of `a Chicago firm` is a place, whatever its chunk is."""
    if head.closes not in (AT_LINK, AT_INNER_NAME):
        return symbol.kind
    return n.NP if head.shape < n.CAPITAL else entry.named if is_name(entry.named) else n.NAME


@step
def _describe_head(
    keys: Array, words: Array, symbols: Array, entries: Array, classes: Array, last: int, head: int
) -> int:
    """Fill in the HEAD features. Gives the lexicon entry of the noun that describes the span, or 0."""
    word, symbol = words[head], symbols[words[last].symbol]
    entry, named = entries[word.entry], symbols[symbol.ref]
    is_number, is_person = n.SHORT_NUMBER <= word.shape <= n.OTHER_NUMBER, symbol.kind == n.PERSON
    noun = named.noun if is_name(symbol.kind) else 0
    keys[0] = ABSENT if is_number else KEYS[0] | word.word
    keys[1] = KEYS[1] | entry.cluster
    keys[2] = ABSENT if is_number or is_person else KEYS[2] | word.ending
    keys[3], keys[4], keys[5] = (
        KEYS[3] | entry.named,
        KEYS[4] | entry.denotes,
        KEYS[5] | 2 * word.shape + (word.entry > 0),
    )
    keys[6], keys[7] = KEYS[6] | _kind(word, symbol, entry), KEYS[7] | words[last].closes
    keys[8] = KEYS[8] | words[last + 1].word if last + 1 < len(words) else ABSENT
    keys[9] = KEYS[9] | named.gender if is_person else ABSENT
    keys[10] = KEYS[10] | entries[noun].lemma if noun else ABSENT
    keys[11] = KEYS[11] | entries[noun].denotes if noun else ABSENT
    keys[12] = KEYS[12] | symbol.way if symbol.way >= n.BY_PRONOUN else ABSENT
    keys[13] = KEYS[13] | classes[symbol.ref] if named.term else ABSENT
    keys[14] = KEYS[14] | symbol.role if words[last].closes == AT_CHUNK else ABSENT
    keys[15] = KEYS[15] | words[last + 1].kind if last + 1 < len(words) else ABSENT
    return noun


@step
def _joint(word: Record) -> int:
    """How a word joins the parts of a longer span, or -1 if no span passes over it."""
    if word.kind >= n.NUMBER or word.word in (n.THE, n.DASH, n.GENITIVE):
        return NO_JOINT if word.kind != n.BOUNDARY else -1
    if word.kind == n.PARTICIPLE and word.opens == NEVER:
        return LINK
    if word.kind == n.PREP:
        return OF if word.word == n.OF else PREPOSITION
    return CONJUNCTION if word.kind == n.CONJ else NO_JOINT if word.opens == OUTSIDE else -1


@step
def _describe_start(keys: Array, words: Array, first: int, last: int, head: int, chunks: int, joint: int) -> None:
    word, before = words[first], words[first - 1]
    keys[HEADS], keys[HEADS + 1] = KEYS[HEADS] | word.opens, KEYS[HEADS + 1] | min(last - first, 5)
    keys[HEADS + 2], keys[HEADS + 3] = KEYS[HEADS + 2] | min(chunks, 3), KEYS[HEADS + 3] | joint
    keys[HEADS + 4] = KEYS[HEADS + 4] | (word.shape if head == last else words[head].shape)
    keys[HEADS + 5] = KEYS[HEADS + 5] | sign(before)
    keys[HEADS + 6] = KEYS[HEADS + 6] | before.kind if word.opens == AT_CHUNK else ABSENT
    keys[HEADS + 7] = KEYS[HEADS + 7] | word.word if first < last and word.kind != n.NUMBER else ABSENT


@step
def _starts(words: Array, symbols: Array, of_token: Array, limit: int, last: int, found: Array) -> int:
    """Note each (first word, further chunks, joint) of the spans that end here. Longer ones join whole chunks."""
    symbol = symbols[words[last].symbol]
    opening = of_token[symbol.first] if words[last].symbol else last
    may_join = (words[last].closes == AT_CHUNK or words[last].kind == n.GERUND) and not symbol.way
    count = chunks = joint = 0
    first = last
    while first >= limit:
        word = words[first]
        if first < opening:
            is_stand_in = word.closes == AT_CHUNK and symbols[word.symbol].way >= n.BY_PRONOUN
            if not may_join or _joint(word) < 0 or is_stand_in or last - first >= LONGEST_SPAN:
                break
            chunks += word.closes == AT_CHUNK
        joint = max(joint, _joint(word)) if first < opening or word.kind == n.PARTICIPLE else joint
        if word.opens <= AT_LINK or (first >= opening and word.opens != NEVER):
            found[count, 0], found[count, 1], found[count, 2], count = first, chunks, joint, count + 1
        first = opening if last - first == LONGEST_SPAN - 1 and first > opening else first - 1
    return count


@step
def _add(scores: Array, keys: Array, first: int, end: int, table: Array, rows: Array) -> None:
    for k in range(first, end):
        if keys[k] != ABSENT:
            row = np.int64(look_up(table, keys[k]))
            for lane in range(LANES):
                scores[lane] += rows[row, lane]


@kernel
def _scan(
    words: Array, of_token: Array, symbols: Array, sentences: Array, entries: Array, classes: Array, table: Array,
    rows: Array, by_entry: Array, by_noun: Array, floors: Array, wanted: Array, keys: Array, starts: Array,
    work: Array, spans: Array,
) -> int:  # fmt: skip
    count = 0
    base, scores, best, firsts = work[0], work[1], work[2], work[3]
    for number, sentence in enumerate(sentences):
        if not wanted[number]:
            continue
        limit, end = of_token[sentence.first], of_token[sentence.end]
        for last in range(limit, end if sentence.number and end - limit <= LONGEST_SENTENCE else limit):
            if words[last].closes == NEVER:
                continue
            head = _head(words, symbols, of_token, last)
            noun = _describe_head(keys, words, symbols, entries, classes, last, head)
            for lane in range(LANES):
                base[lane], best[lane] = by_entry[words[head].entry, lane] + by_noun[noun, lane], floors[lane]
            _add(base, keys, 0, HEADS, table, rows)
            for k in range(_starts(words, symbols, of_token, limit, last, starts)):
                _describe_start(keys, words, starts[k, 0], last, head, starts[k, 1], starts[k, 2])
                for lane in range(LANES):
                    scores[lane] = base[lane]
                _add(scores, keys, HEADS, FEATURES, table, rows)
                for lane in range(LANES):
                    if scores[lane] > best[lane]:
                        best[lane], firsts[lane] = scores[lane], last - starts[k, 0]
            for lane in range(LANES):
                if best[lane] > floors[lane] and wanted[number] >> lane // 2 & 1:
                    span = spans[min(count, len(spans) - 1)]
                    span.first, span.last, span.score, span.slot = last - firsts[lane], last, best[lane], lane
                    count += 1
    return count


@kernel
def _describe(
    spans: Array, words: Array, of_token: Array, symbols: Array, entries: Array, classes: Array, keys: Array,
    heads: Array, nouns: Array,
) -> None:  # fmt: skip
    for i in range(len(spans)):
        first, last = spans[i, 0], spans[i, 1]
        heads[i] = _head(words, symbols, of_token, last)
        nouns[i] = _describe_head(keys[i], words, symbols, entries, classes, last, heads[i])
        chunks = joint = 0
        for word in words[first:last]:
            chunks += word.closes == AT_CHUNK
            joint = (
                max(joint, _joint(word)) if word.symbol != words[last].symbol or word.kind == n.PARTICIPLE else joint
            )
        _describe_start(keys[i], words, first, last, heads[i], chunks, joint)


@kernel
def _enumerate(
    lasts: Array, limits: Array, words: Array, of_token: Array, symbols: Array, starts: Array, spans: Array
) -> int:
    count = 0
    for i, last in enumerate(lasts):
        for k in range(_starts(words, symbols, of_token, limits[i], last, starts)):
            spans[count, 0], spans[count, 1], count = starts[k, 0], last, count + 1
    return count


def _room_for_starts() -> np.ndarray:
    return np.empty((LONGEST_SPAN + 1, 3), np.int64)


def spans_ending(words: Words, lasts: np.ndarray) -> np.ndarray:
    """The first and last word of every span that ends at one of these."""
    limits = words.of_token[words.analysis.sentences["first"][words.hosts(lasts)["sentence"]]]
    spans = np.empty((len(lasts) * (LONGEST_SPAN + 1), 2), np.int64)
    levels = words.records, words.of_token, words.analysis.symbols
    return spans[: _enumerate(lasts, limits, *levels, _room_for_starts(), spans)]


def describe_spans(words: Words, spans: np.ndarray, lexicon: Lexicon) -> tuple[Features, np.ndarray]:
    """For rows of first and last word: each span's features, and its head word."""
    keys, (heads, nouns) = np.empty((len(spans), FEATURES), np.int64), np.empty((2, len(spans)), np.int64)
    levels = words.records, words.of_token, words.analysis.symbols, lexicon.entries, words.classes
    _describe(np.ascontiguousarray(spans, np.int64), *levels, keys, heads, nouns)
    entries = words["entry"][heads]
    measures = {"bias": np.ones(len(spans)), "rarity": rarities(lexicon)[entries]}
    return Features(keys.T, measures, {"vector": entries[:, None], "class_vector": nouns[:, None]}), heads


@cache
def rarities(lexicon: Lexicon) -> np.ndarray:
    """How rare each entry's word is, from about -2.5 to 2. The lexicon has the commonest first."""
    bases = lexicon.entries["base"]
    return np.asarray(np.log(np.where(bases > 0, bases, len(bases)) + 20) / 2 - 4, np.float32)


def slot_weights(relation: Relation, side: str) -> Mapping[str, float]:
    prefix = f"{side}_span."
    return {name[len(prefix) :]: w for name, w in relation.weights.items() if name.startswith(prefix)} or USUAL


class Slots:
    """The slot models of up to LANES / 2 relations: the subject's and then the answer's of each."""

    def __init__(self, relations: Sequence[Relation], lexicon: Lexicon) -> None:
        self._lexicon, self._count = lexicon, 2 * len(relations)
        sides = [(relation, side) for relation in relations for side in SIDES]
        models = [Linear(slot_weights(relation, side), lexicon) for relation, side in sides]
        self._floors = np.full(LANES, np.inf, np.float32)
        self._floors[: len(sides)] = [relation.floors.get(side, USUAL_FLOOR) for relation, side in sides]
        numbers = {key: row for row, key in enumerate({key for model in models for key in model.keyed}, 1)}
        self._table, self._rows = make_table(numbers), np.zeros((len(numbers) + 1, LANES), np.float32)
        self._by_entry, self._by_noun = np.zeros((2, len(lexicon.entries), LANES), np.float32)
        for lane, model in enumerate(models):
            self._rows[[numbers[key] for key in model.keyed], lane] = list(model.keyed.values())
            bias, rarity = (model.measures.get(name, 0) for name in ("bias", "rarity"))
            self._by_entry[:, lane] = model.by_entry.get("vector", 0) + bias + rarity * rarities(lexicon)
            self._by_noun[:, lane] = model.by_entry.get("class_vector", 0)

    def find(self, words: Words, wanted: np.ndarray | None = None) -> list[np.ndarray]:
        """For each slot, the best SPAN that ends at each word, if it passes the slot's floor. They are in order.

        `wanted` has for each sentence a bit for each relation that reads it; by default all do.
        """
        wanted = np.full(len(words.analysis.sentences), 0xFF, np.uint8) if wanted is None else wanted
        analysis, count = words.analysis, len(words.records)
        levels = words.records, words.of_token, analysis.symbols, analysis.sentences, self._lexicon.entries
        model = words.classes, self._table, self._rows, self._by_entry, self._by_noun, self._floors, wanted
        room = np.empty(FEATURES, np.int64), _room_for_starts(), np.zeros((4, LANES), np.float32)
        while True:
            spans = scratch(count + 1, SPAN)
            count = _scan(*levels, *model, *room, spans)
            if count < len(spans):
                break
        slots = spans["slot"][:count].astype(np.int8)
        ordered = spans.take(np.argsort(slots, kind="stable"))
        bounds = np.cumsum(np.bincount(slots, minlength=self._count))[:-1]
        return [_leading(some, words) for some in np.split(ordered, bounds)]


def _leading(spans: np.ndarray, words: Words) -> np.ndarray:
    opens = np.diff(words["symbol"][spans["last"]], prepend=-1) != 0
    best = np.maximum.reduceat(spans["score"], np.flatnonzero(opens))[np.cumsum(opens) - 1]
    return spans.take(np.flatnonzero(spans["score"] > best - OUTSCORED))
