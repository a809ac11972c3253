"""What a relation's linear model sees of the chunk in one slot."""

import numpy as np

from harvest.phrases.extents import is_plural
from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.symbols import is_name

WORD, PATTERN, COUNT = "word", "pattern", "count"
ABSENT = -1
Spellings = dict[str, str | tuple[str, ...]]
DETERMINERS = ("none", "a", "the", "owner", "number", "other")
ODDITIES = ("none", "comma", "conjunction", "office", "number", "lower_case", "mark")
# Each feature, and how its values are spelt.
SLOT: Spellings = {
    "kind": n.KINDS, "way": n.WAYS, "role": n.ROLES, "role_lead": COUNT, "gender": n.GENDERS, "word": WORD,
    "cluster": COUNT, "class": WORD, "denotes": n.KINDS, "before": WORD, "second_before": WORD, "after": WORD,
    "second_after": WORD, "opener": WORD, "first_word": WORD, "tokens": COUNT, "member": COUNT, "form": COUNT,
    "governor": WORD, "closer": WORD, "determiner": DETERMINERS, "calling": COUNT, "modifier": WORD,
    "first_cluster": COUNT, "name_tokens": COUNT, "lone_word": COUNT, "named": n.KINDS, "oddity": ODDITIES,
    "shape": COUNT, "tail": n.KINDS, "enclosed_by": COUNT,
}  # fmt: skip


def record_of(names: Spellings) -> np.dtype:
    """Columns as a record, so that a kernel sets them by name: `answer.cue` is the field `answer_cue`."""
    return np.dtype([(name.replace(".", "_").replace("class", "noun"), np.int64) for name in names])


@step
def class_entry(symbols: Array, entries: Array, i: int) -> int:
    """The noun for what a chunk is: one that the text applies to it, or its own head if that is an ordinary word."""
    named = symbols[symbols[i].ref]
    if is_name(named.kind) and named.noun:
        return named.noun
    return named.entry if named.kind == n.NP or entries[named.entry].denotes in (n.PLACE, n.ORG, n.NAME) else 0


@step
def _sign(element: Record) -> int:
    """An element's word, or its kind if its word is of no general use."""
    return element.kind if element.kind >= n.NUMBER and element.kind != n.NP else element.word


@step
def _word_or_kind(symbol: Record) -> int:
    return symbol.word if symbol.kind < n.NUMBER else symbol.kind


@step
def _determiner(opener: Record) -> int:
    if opener.flags & n.INDEFINITE:
        return 1
    if opener.word == n.THE:
        return 2
    if opener.word == n.GENITIVE or opener.flags & n.POSSESSIVE:
        return 3
    return 4 if opener.kind == n.NUMBER else 5 if opener.kind == n.DET else 0


@step
def _oddity(tokens: Array, chunk: Record) -> int:
    """The first thing inside a chunk that hints at two chunks run together."""
    for token in tokens[chunk.first : chunk.last]:
        if token.word == n.COMMA:
            return 1
        if token.flags & n.CONJUNCTION:
            return 2
        if chunk.kind != n.NP and token.flags & n.OFFICE and not token.flags & n.HONORIFIC:
            return 3
        if n.SHORT_NUMBER <= token.shape <= n.OTHER_NUMBER:
            return 4
        if chunk.kind != n.NP and token.shape == n.LOWER and not token.flags & (n.JOINER | n.PARTICLE):
            return 5
        if token.shape == n.MARK:
            return 6
    return 0


@step
def _describe_context(row: Record, i: int, at: int, view: Array, symbols: Array) -> None:
    before, after, head = view[at - 1], view[at + 1], symbols[view[at].symbol]
    governor = at - 1
    while view[governor].kind not in (n.VERB, n.NP, n.BOUNDARY):
        governor -= 1
    row.role, row.role_lead, row.governor = head.role, head.lead, _sign(view[governor])
    row.before, row.second_before = _sign(before), _sign(view[at - 2] if before.kind != n.BOUNDARY else before)
    row.after, row.second_after = _sign(after), _sign(view[at + 2] if after.kind != n.BOUNDARY else after)
    first = view[at].symbol if symbols[i].rank else i
    opener, closer = symbols[first - 1], symbols[symbols[i].tail + 1]
    row.opener, row.closer = _word_or_kind(opener), _word_or_kind(closer)
    row.determiner = _determiner(symbols[view[at].symbol - 1])
    row.enclosed_by = (opener.flags & n.QUOTE != 0) + (closer.flags & n.QUOTE != 0)


@step
def _describe_words(row: Record, symbol: Record, named: Record, tokens: Array, entries: Array) -> None:
    first, head = tokens[named.first], entries[named.entry]
    has_words, is_long = symbol.kind not in (n.DATE, n.NUMBER), named.last > named.first
    row.word = symbol.word if has_words else ABSENT
    row.cluster = entries[symbol.entry].cluster if has_words else ABSENT
    is_ordinary = first.entry != 0 and (named.kind == n.NP or entries[first.entry].capital < 2)
    row.first_word = first.word if has_words and is_long and is_ordinary else ABSENT
    row.first_cluster = entries[first.entry].cluster if has_words and is_long else ABSENT
    has_modifier = named.kind == n.NP and is_long and tokens[named.last - 1].entry != 0
    row.modifier = tokens[named.last - 1].word if has_modifier else ABSENT
    row.tokens, row.name_tokens = min(symbol.last - symbol.first, 4), min(named.last - named.first, 7)
    # One word may be a whole name, a first name, or an ordinary word that opens a sentence.
    row.lone_word = ABSENT if is_long or not has_words else (head.capital if named.entry else 4) + 5 * (head.gender > 0)
    row.named, row.shape, row.oddity = head.named, first.shape, _oddity(tokens, named)
    row.calling = (head.calling + 63) // 64 if named.kind == n.NP and head.denotes == n.PERSON else ABSENT


@step
def describe_slot(
    row: Record, i: int, at: int, member: int, view: Array, symbols: Array, tokens: Array, entries: Array
) -> None:
    """Fill the SLOT features of symbol `i`, which is this `member` of the list at place `at` of the view."""
    symbol = symbols[i]
    named, noun = symbols[symbol.ref], entries[class_entry(symbols, entries, i)]
    row.kind, row.way, row.gender, row.noun, row.denotes = (
        symbol.kind,
        symbol.way,
        named.gender,
        noun.lemma,
        noun.denotes,
    )
    row.member = 0 if symbol.rank else min(member, 2) * 2 + (symbol.next != 0)  # "respectively" leaves no doubt
    row.tail = symbols[symbol.tail].kind if symbol.tail != i else ABSENT
    row.form = (
        is_plural(symbol, entries)
        + 2 * (symbol.tail != i)
        + 4 * (symbol.flags & n.VAGUE != 0)
        + 8 * (tokens[symbol.last].shape >= n.CAPITAL)
    )
    _describe_context(row, i, at, view, symbols)
    _describe_words(row, symbol, named, tokens, entries)
