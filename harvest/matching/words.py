"""The words that a span is made of: tokens, with "cisplatin-induced" in two, and what the chunks say of each."""

from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa

from harvest.matching.automaton import family
from harvest.matching.vocabulary import classes_of
from harvest.text import notation as n
from harvest.text.analysis import Analysis, read_tokens
from harvest.text.kernel import Array, Record, kernel, scratch, step
from harvest.text.model import Lexicon, Model
from harvest.text.symbols import is_thing, is_verb

# Where a span would open or close at a word: outside any chunk, at a chunk's edge, beside the "-based" of
# "Chicago-based", in the middle of "5-FU", inside a name, at a name inside a noun phrase, or inside a noun phrase.
EDGES = ("outside", "chunk", "link", "glued", "name", "inner_name", "phrase", "never")
OUTSIDE, AT_CHUNK, AT_LINK, GLUED, IN_NAME, AT_INNER_NAME, IN_PHRASE, NEVER = range(8)
HYPHEN, LETTER_A, SHORTEST_STEM, SHORTEST_TAIL = ord("-"), ord("a"), 2, 3
ED = (ord("e") & 31) << 5 | ord("d") & 31

WORD = n.record(
    start="i4", end="i4", entry="i4", symbol="i4",
    word="u4",  # the hash that all its forms share
    owner="i4",  # of a verb: the symbol of its subject
    list="i4", aside="i4",  # the first word of the list, and of the bracket or region, that it stands in; or 0
    ending="u2", shape="u1", gap="u1", opens="u1", closes="u1", status="u1",
    kind="u1",  # its chunk's family or its own tag; the tail of "cisplatin-induced" is a participle
    shown="u1",  # whether a route has it: modifiers, articles, adverbs and auxiliaries are left out
)  # fmt: skip


@dataclass(frozen=True)
class Words:
    """Word 0 is blank. `of_token` is the first word of each token, and then the number of words.

    `classes` holds for each symbol the hash of the class that the user's terms give it, or 0.
    """

    analysis: Analysis
    records: np.ndarray
    of_token: np.ndarray
    classes: np.ndarray

    def __getitem__(self, field: str) -> np.ndarray:
        return self.records[field]

    def hosts(self, words: np.ndarray) -> np.ndarray:
        """The symbol that each word is in."""
        return self.analysis.symbols.take(self.records["symbol"][words])

    def extent(self, symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last word of each of these symbols."""
        return self.of_token[symbols["first"]], self.of_token[symbols["last"] + 1] - 1

    def text(self, first: int, last: int) -> str:
        return self.analysis.text[self["start"][first] : self["end"][last]].tobytes().decode()


@kernel
def _last_hyphens(text: Array, tokens: Array, rows: Array, hyphens: Array) -> int:
    count = 0
    for i, token in enumerate(tokens):
        if token.shape in (n.HYPHENATED, n.CAPITAL_HYPHENATED) and not token.term:
            at = token.end - 1
            while at > token.start and text[at] != HYPHEN:
                at -= 1
            if at - token.start >= SHORTEST_STEM and token.end - at > SHORTEST_TAIL and text[at + 1] >= LETTER_A:
                rows[count], hyphens[count], count = i, at, count + 1
    return count


def _cut(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    return Analysis(text, *[text[:0]] * (len(fields(Analysis)) - 1)).cut(starts, ends)


def split_hyphens(text: np.ndarray, tokens: np.ndarray, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tokens that end in a hyphen and a known word, and a token for each half."""
    rows, hyphens = (scratch(len(tokens), np.dtype(np.int32)) for _ in range(2))
    count = _last_hyphens(text, tokens, rows, hyphens)
    rows, hyphens, whole = rows[:count], hyphens[:count], tokens.take(rows[:count])
    starts, ends = np.concatenate([whole["start"], hyphens + 1]), np.concatenate([hyphens, whole["end"]])
    _, read, firsts = read_tokens(_cut(text, starts, ends), lexicon)
    halves = read.take(firsts[:-1], mode="clip")
    halves["start"], halves["end"], halves["tag"] = starts, ends, np.tile(whole["tag"], 2)
    halves["gap"][:count], halves["gap"][count:] = whole["gap"], n.NO_GAP
    known = np.flatnonzero(halves["entry"][count:])
    return rows[known], halves.take(known), halves.take(count + known)


@step
def _is_hidden(symbols: Array, i: int, token: Record) -> bool:
    """For a word outside the chunks."""
    kind, following = symbols[i].kind, symbols[min(i + 1, len(symbols) - 1)].kind
    if token.flags & n.NEGATION:
        return False
    if kind == n.AUX:
        return is_verb(following) or following == n.ADJ or (following == n.ADV and is_verb(symbols[i + 2].kind))
    if token.shape == n.MARK:
        return token.flags & (n.QUOTE | n.STOP) != 0 or (token.word == n.DASH and token.gap == n.NO_GAP)
    if kind == n.PRON:
        return token.flags & n.RELATIVE != 0
    return kind in (n.DET, n.ADV) or (kind == n.ADJ and n.NP <= following < n.BOUNDARY)


@step
def _inner_edge(symbol: Record, before: Record, after: Record, is_start: bool) -> int:
    """The edge between two tokens of one chunk. What stands for something else, and a date or amount, stay whole."""
    if symbol.way or symbol.term or not is_thing(symbol.kind):
        return NEVER
    if after.gap == n.NO_GAP and (before.word == n.DASH or after.word not in (n.GENITIVE, n.COMMA)):
        return GLUED
    opens_name, closes_name = after.tag in (n.NAME, n.MORE_NAME), before.tag in (n.NAME, n.MORE_NAME)
    if symbol.kind != n.NP or (opens_name and closes_name):
        return IN_NAME
    return AT_INNER_NAME if closes_name or (is_start and opens_name) else IN_PHRASE


@step
def _put(word: Record, token: Record, entries: Array, host: int, kind: int, aside: int) -> None:
    word.start, word.end, word.entry, word.symbol = token.start, token.end, token.entry, host
    word.word = entries[token.entry].lemma if token.entry else token.word
    word.ending, word.shape, word.gap, word.kind, word.aside = token.ending, token.shape, token.gap, kind, aside
    word.owner = word.list = word.status = 0


@step
def _is_code(left: Record, right: Record) -> bool:
    """Whether the two sides of a hyphen are one word, as in `5-FU` and `IL-6`."""
    return (left.shape == n.SHORT_NUMBER) != (right.shape == n.SHORT_NUMBER) and n.YEAR not in (left.shape, right.shape)


@step
def _place(word: Record, tokens: Array, symbols: Array, i: int) -> None:
    """Say whether a span may open or close at token `i`, and whether routes show it."""
    token, symbol = tokens[i], symbols[word.symbol]
    if word.kind >= n.NUMBER:
        word.opens = AT_CHUNK if i == symbol.first else _inner_edge(symbol, tokens[i - 1], token, True)
        word.closes = AT_CHUNK if i == symbol.last else _inner_edge(symbol, token, tokens[i + 1], False)
        word.shown = i == symbol.last
        if token.shape == n.MARK and symbol.first < i < symbol.last:
            word.opens = word.closes = NEVER
    else:
        is_content = word.kind in (n.ADJ, n.GERUND, n.PARTICIPLE) or not token.entry
        word.opens = word.closes = OUTSIDE if is_content and token.shape != n.MARK and word.symbol else NEVER
        word.shown = not _is_hidden(symbols, word.symbol, token)
        word.status = symbol.status * is_verb(word.kind)
    if token.gap == n.NO_GAP and tokens[i - 1].word == n.DASH and tokens[i - 1].gap == n.NO_GAP and word.opens != NEVER:
        word.opens = GLUED if word.kind == n.NP or _is_code(tokens[i - 2], token) else word.opens
    if word.closes == AT_CHUNK and i + 2 < len(tokens) and tokens[i + 1].word == n.DASH:
        is_glued = tokens[i + 1].gap == tokens[i + 2].gap == n.NO_GAP and _is_code(token, tokens[i + 2])
        word.closes, word.shown = GLUED if is_glued else AT_CHUNK, not is_glued


@step
def _halve(stem: Record, tail: Record, usual: int) -> bool:
    """Whether the tail links its stem to what follows, as a participle does."""
    is_link = n.VERB <= usual <= n.GERUND or tail.ending & 1023 == ED
    tail.opens, tail.closes, tail.shown = NEVER if is_link else GLUED, stem.closes, stem.shown or is_link
    if is_link:
        tail.kind, tail.closes = n.PARTICIPLE, NEVER
    if stem.opens != NEVER:
        stem.closes = AT_LINK if is_link else GLUED
    if is_link and stem.opens == OUTSIDE:
        stem.opens = AT_CHUNK
    stem.shown = False
    return is_link


@kernel
def _spell(
    tokens: Array, sentences: Array, symbols: Array, holders: Array, entries: Array, split: Array, stems: Array,
    tails: Array, words: Array, of_token: Array,
) -> None:  # fmt: skip
    at = halved = aside = sentence = 0
    is_linked = False
    for i, token in enumerate(tokens):
        host, word, of_token[i] = holders[i], words[at], at
        kind = family(symbols[host].kind) if host else n.WORD
        if sentence < len(sentences) and i >= sentences[sentence].end:
            aside = 0  # a bracket that was never closed ends with its sentence
            while sentence < len(sentences) and i >= sentences[sentence].end:
                sentence += 1
        aside = at if token.word == n.OPEN else aside
        is_split = halved < len(split) and split[halved] == i
        _put(word, stems[halved] if is_split else token, entries, host, kind, aside)
        _place(word, tokens, symbols, i)
        if is_linked and word.opens not in (AT_CHUNK, NEVER):
            word.opens = AT_LINK
        is_linked = False
        if is_split:
            at += 1
            _put(words[at], tails[halved], entries, host, kind, aside)
            is_linked, halved = _halve(word, words[at], tails[halved].usual), halved + 1
        aside, at = aside * (token.word != n.CLOSE), at + 1
    of_token[len(tokens)] = at


@kernel
def _relate(symbols: Array, view: Array, of_token: Array, words: Array) -> None:
    """Mark lists and the regions after places, and take each verb's subject and each status from the view."""
    for symbol in symbols:
        if symbol.kind == n.PLACE and symbols[symbol.tail].last > symbol.last:
            first = of_token[symbol.last + 1]
            for word in words[first : of_token[symbols[symbol.tail].last + 1]]:
                word.aside = word.aside or first
        if symbol.next and not words[of_token[symbol.first]].list:
            last = symbol.next
            while symbols[last].next:
                last = symbols[last].next
            for word in words[of_token[symbol.first] : of_token[symbols[last].last + 1]]:
                word.list = of_token[symbol.first]
    for at in range(len(view) - 1, 0, -1):
        if view[at].kind == n.VERB or (view[at].status and not view[at].inserted):
            word = words[of_token[symbols[view[at].symbol].last + 1] - 1]
            word.status = max(word.status, view[at].status)
            if view[at].kind == n.VERB and is_thing(view[at - 1].kind) and is_verb(word.kind):
                word.owner = view[at - 1].symbol


def spell_words(analysis: Analysis, model: Model) -> Words:
    """`severe cisplatin-induced hearing loss` -> `severe` `cisplatin` `induced` `hearing` `loss`, of which routes show
    `induced` and `loss`."""
    tokens, symbols, lexicon = analysis.tokens, analysis.symbols, model.lexicon
    split, stems, tails = split_hyphens(analysis.text, tokens, lexicon)
    words, of_token = scratch(len(tokens) + len(split), WORD), scratch(len(tokens) + 1, np.dtype(np.int32))
    _spell(tokens, analysis.sentences, symbols, analysis.holders, lexicon.entries, split, stems, tails, words, of_token)
    words[:1] = 0
    words[0]["kind"], words[0]["opens"], words[0]["closes"] = n.BOUNDARY, NEVER, NEVER
    _relate(symbols, analysis.view, of_token, words)
    return Words(analysis, words, of_token, classes_of(symbols["term"], model))
