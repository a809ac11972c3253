"""Count the contexts in which each term stands: `mayor of X`, `X scored`, `X and Boston`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.forms import PREPOSITIONS
from harvest.facts.nouns import singular_words
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.kernel import Array, Int, Record, kernel, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name, is_thing

# A term is a 31-bit hash. A context is CONJOINED with a term, or else a slot, a preposition and a row of the lexicon.
TEMPLATES = ("X {1}", "X was {1}", "{1} {0} X", "X {0} {1}", "X's {1}", "X, the {1}", "{1} X", "X {1}")
SUBJECT_OF, PATIENT_OF, AFTER, BEFORE, OWNS, DESCRIBED, MODIFIED, MODIFIES = range(8)
CONJOINED, TERM_BITS, ROW_BITS, PREPOSITION_BITS = 1 << 31, (1 << 31) - 1, 20, 5
# A mention is tokens `first` to `last`; `noun` is the lexicon's row of a common noun, else 0.
PAIR = np.dtype([("term", "u4"), ("context", "u4"), ("first", "i4"), ("last", "i4"), ("noun", "i4")])
TERMS = pa.schema({"term": pa.uint32(), "text": pa.string(), "count": pa.int64()})
PAIRS = pa.schema({"pair": pa.uint64(), "count": pa.int32()})
MOST_SPELLINGS, MOST_PAIRS = 300_000, 12_000_000  # kept when counts are merged; the rarest go


@step
def _context(slot: Int, preposition: Int, row: Int) -> Int:
    return (slot << PREPOSITION_BITS | preposition) << ROW_BITS | row if row else 0


@step
def _hash(tokens: Array, first: Int, last: Int) -> Int:
    value = np.int64(tokens[first].word)
    for i in range(first + 1, last + 1):
        value = (value * n.HASH_FACTOR ^ tokens[i].word) & n.HASH_MASK
    return value & TERM_BITS


@step
def _term(symbol: Record, tokens: Array, nouns: Array) -> Int:
    if symbol.kind != n.NP:
        return _hash(tokens, symbol.first, symbol.last)
    return (nouns[symbol.entry] if symbol.entry else symbol.word) & TERM_BITS


@step
def _put(pairs: Array, at: Int, term: Int, context: Int, first: Int, last: Int, noun: Int) -> Int:
    if not context or at == len(pairs):
        return at
    pair = pairs[at]
    pair.term, pair.context, pair.first, pair.last, pair.noun = term, context, first, last, noun
    return at + 1


@step
def _note(pairs: Array, at: Int, symbols: Array, tokens: Array, nouns: Array, i: Int, context: Int) -> Int:
    """A pronoun counts for whom it means. A surname counts only for itself, or it would seem a twin of its bearer."""
    symbol = symbols[i]
    if symbol.kind == n.NP:
        return _put(pairs, at, _term(symbol, tokens, nouns), context, symbol.last, symbol.last, symbol.entry)
    if symbol.way < n.BY_PRONOUN:
        at = _put(pairs, at, _term(symbol, tokens, nouns), context, symbol.first, symbol.last, 0)
    named = symbols[symbol.ref]
    if symbol.way == n.BY_PRONOUN and is_name(named.kind):
        at = _put(pairs, at, _term(named, tokens, nouns), context, named.first, named.last, 0)
    return at


@step
def _governor(view: Array, symbols: Array, bases: Array, prepositions: Array, at: Int) -> Int:
    """The context before a chunk: its verb or noun, with any preposition."""
    at -= 1
    while view[at].kind in (n.DET, n.ADJ, n.NUMBER):
        at -= 1
    preposition = np.int64(prepositions[symbols[view[at].symbol].entry]) if view[at].kind == n.PREP else 0
    at -= preposition != 0
    governor = symbols[view[at].symbol]
    if view[at].kind == n.VERB and (preposition or governor.word != n.IS):
        return _context(AFTER, preposition, governor.entry)
    if view[at].kind == n.NP and governor.entry:
        return _context(AFTER, preposition, bases[governor.entry]) if preposition else 0
    return 0


@step
def _dependant(view: Array, symbols: Array, bases: Array, prepositions: Array, at: Int) -> Int:
    """The context after a chunk: its verb, what it owns, or the noun that describes it."""
    after = view[at + 1]
    noun_at = min(at + 2, len(view) - 1)
    noun_at += view[noun_at].kind == n.DET
    noun = symbols[view[noun_at].symbol]
    row = np.int64(bases[noun.entry]) if view[noun_at].kind == n.NP and after.kind != n.BOUNDARY else 0
    if after.word == n.IS or after.word == n.COMMA:
        return _context(DESCRIBED, 0, row) if noun.role in (n.PREDICATE, n.APPOSITION) else 0
    if after.kind == n.VERB:
        verb = symbols[after.symbol]
        return _context(PATIENT_OF if verb.kind == n.PARTICIPLE else SUBJECT_OF, 0, verb.entry)
    if after.word == n.GENITIVE:
        return _context(OWNS, 0, row)
    if after.word == n.OF and view[at].kind == n.NP:
        return _context(BEFORE, np.int64(prepositions[symbols[after.symbol].entry]), row)
    return 0


@kernel
def _collect(
    view: Array,
    symbols: Array,
    tokens: Array,
    nouns: Array,
    bases: Array,
    prepositions: Array,
    pairs: Array,
) -> Int:
    at = 0
    for place in range(1, len(view) - 1):
        if not is_thing(view[place].kind):
            continue
        i = view[place].symbol
        at = _note(pairs, at, symbols, tokens, nouns, i, _dependant(view, symbols, bases, prepositions, place))
        if is_name(view[place].kind) and view[place - 1].kind == n.NP and view[place + 1].kind == n.BOUNDARY:
            title = np.int64(bases[symbols[view[place - 1].symbol].entry])
            at = _note(pairs, at, symbols, tokens, nouns, i, _context(DESCRIBED, 0, title))
        elif not view[place].inserted and view[place + 1].word != n.GENITIVE:
            at = _note(pairs, at, symbols, tokens, nouns, i, _governor(view, symbols, bases, prepositions, place))
    for i in range(len(symbols)):
        symbol = symbols[i]
        if symbol.next:
            at = _note(pairs, at, symbols, tokens, nouns, i, CONJOINED | _term(symbols[symbol.next], tokens, nouns))
            at = _note(pairs, at, symbols, tokens, nouns, symbol.next, CONJOINED | _term(symbol, tokens, nouns))
        if symbol.kind == n.NP and symbol.last > symbol.first:
            last = symbol.last - 1
            modifier, first = tokens[last], last
            at = _note(pairs, at, symbols, tokens, nouns, i, _context(MODIFIED, 0, np.int64(modifier.entry)))
            while first > symbol.first and tokens[first].tag == n.MORE_NAME:
                first -= 1
            head = _context(MODIFIES, 0, np.int64(bases[symbol.entry]))
            if tokens[first].tag == n.NAME:
                at = _put(pairs, at, _hash(tokens, first, last), head, first, last, 0)
            elif modifier.usual == n.NP and modifier.entry:
                at = _put(pairs, at, nouns[modifier.entry] & TERM_BITS, head, last, last, modifier.entry)
    return at


@cache
def _tables(lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row of the lexicon: the hash of its singular, the row of that, and its number as a preposition."""
    bases = pc.index_in(singular_words(lexicon), pa.array(lexicon.spellings)).to_numpy().astype(np.int64)
    prepositions = np.zeros(len(bases), np.uint8)
    prepositions[[lexicon.entry(word) for word in PREPOSITIONS]] = np.arange(len(PREPOSITIONS)) + 1
    return lexicon.entries["word"][bases].astype(np.int64), bases, prepositions


@dataclass(frozen=True)
class Counts:
    """`pairs` are sorted, and each is a term above a context."""

    pairs: np.ndarray
    counts: np.ndarray

    @classmethod
    def merge(cls, parts: Sequence["Counts"]) -> "Counts":
        pairs = np.concatenate([np.zeros(0, np.uint64), *(part.pairs for part in parts)])
        order = np.argsort(pairs, kind="stable")
        pairs, counts = pairs[order], np.concatenate([np.zeros(0, np.int32), *(part.counts for part in parts)])[order]
        firsts = np.flatnonzero(np.diff(pairs, prepend=pairs[:1] + np.uint64(1)))
        pairs, counts = pairs[firsts], np.add.reduceat(counts, firsts).astype(np.int32)
        if len(pairs) > MOST_PAIRS:
            kept = np.sort(np.argpartition(-counts, MOST_PAIRS)[:MOST_PAIRS])
            pairs, counts = pairs[kept], counts[kept]
        return cls(pairs, counts)

    @classmethod
    def of(cls, table: pa.Table) -> "Counts":
        return cls(table["pair"].to_numpy(), table["count"].to_numpy())

    def table(self) -> pa.Table:
        return pa.table([self.pairs, self.counts], schema=PAIRS)

    @property
    def terms(self) -> np.ndarray:
        return (self.pairs >> np.uint64(32)).astype(np.uint32)

    def only(self, terms: np.ndarray) -> "Counts":
        kept = pc.is_in(pa.array(self.terms), pa.array(terms)).to_numpy(zero_copy_only=False)
        return Counts(self.pairs[kept], self.counts[kept])


def count_contexts(analysis: Analysis, lexicon: Lexicon) -> tuple[Counts, pa.Table]:
    """The pairs of a batch, and its TERMS: each spelt as one of its mentions, with the number of its contexts."""
    pairs = np.empty(3 * len(analysis.symbols), PAIR)
    pairs = pairs[: _collect(analysis.view, analysis.symbols, analysis.tokens, *_tables(lexicon), pairs)]
    terms = pairs["term"].astype(np.uint64) << np.uint64(32)
    distinct, counts = np.unique(terms | pairs["context"], return_counts=True)
    # Sorting each term with its mention's number finds the mentions of each far sooner than an argsort would.
    numbered = np.sort(terms | np.arange(len(terms), dtype=np.uint64))
    firsts = np.flatnonzero(np.diff((numbered >> np.uint64(32)).astype(np.int64), prepend=-1))
    sizes = np.diff(firsts, append=len(terms))
    mentions = pairs[numbered[firsts + sizes // 2].astype(np.uint32)]
    written = analysis.cut(analysis.tokens["start"][mentions["first"]], analysis.tokens["end"][mentions["last"]])
    texts = pc.if_else(pa.array(mentions["noun"] > 0), singular_words(lexicon).take(mentions["noun"].copy()), written)
    return Counts(distinct, counts.astype(np.int32)), pa.table([mentions["term"].copy(), texts, sizes], schema=TERMS)


def merge_terms(tables: Sequence[pa.Table]) -> pa.Table:
    """The commonest spellings, with their counts summed."""
    table = pa.concat_tables([TERMS.empty_table(), *tables])
    summed = table.group_by(["term", "text"], use_threads=False).aggregate([("count", "sum")])
    return summed.rename_columns(TERMS.names).sort_by([("count", "descending")]).slice(0, MOST_SPELLINGS)


def commonest_terms(spellings: pa.Table, least: int, most: int) -> pa.Table:
    """Of merged spellings, the commonest terms, each in its commonest spelling."""
    grouped = spellings.group_by("term", use_threads=False).aggregate([("text", "first"), ("count", "sum")])
    terms = grouped.rename_columns(TERMS.names).filter(pc.field("count") >= least)
    return terms.sort_by([("count", "descending"), ("term", "ascending")]).slice(0, most)


def template(context: int, lexicon: Lexicon) -> str:
    """A context that is no conjunction, in words."""
    rest, row = divmod(context, 1 << ROW_BITS)
    slot, preposition = divmod(rest, 1 << PREPOSITION_BITS)
    return " ".join(TEMPLATES[slot].format(["", *PREPOSITIONS][preposition], lexicon.spellings[row]).split())
