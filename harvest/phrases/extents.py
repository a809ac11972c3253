"""How much of a sentence a description takes, so that it is true and of use when it stands alone.

A slot holds one noun phrase. But "first director" misleads without "of the museum", and "layer" says nothing without
what sets it apart, so such a noun runs on to the end of its clause. One of "many famous painters" is just a "painter".
"""

import re
from functools import cache

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.model import Lexicon
from harvest.text.symbols import is_name, is_thing, is_verb
from harvest.text.words import word_lists

LISTS = ("ranking", "pointing", "praising", "general", "dependent")
RANKING, POINTING, PRAISING, GENERAL, DEPENDENT, PLURAL = (1 << bit for bit in range(len(LISTS) + 1))
# "Cut" lacks a complement that is too long to take, "bare" one that the sentence does not give, and "his" an owner.
EXTENTS = ("plain", "owned", "completed", "cut", "bare", "his")
PLAIN, OWNED, COMPLETED, CUT, BARE, HIS = range(6)
LONGEST_CLAUSE = 22  # tokens
USUAL_CALLING = 100  # from here on, a noun for a person needs nothing after it
AS, CENTURY, FOR, SUCH, WHERE = map(n.word_hash, ("as", "century", "for", "such", "where"))
_PLURAL = re.compile(r"\D+(?<!ing)(?<!ed)")  # of the words that have a base form
SUBORDINATORS = tuple(map(n.word_hash, ("because", "although", "though", "while", "whereas", "when", "but", "despite")))
PLACE_LINKS = tuple(map(n.word_hash, (",", "in", "on", "of", "near", "the")))
EXEMPLIFIERS = tuple(map(n.word_hash, ("like", "include", "including", "call", "name")))
# The tokens of the object and of the longer phrase round it. The object's noun `is_one_of` several if it is a plural
# that stands for a single thing.
EXTENT = np.dtype([(name, "i4") for name in ("first", "last", "phrase_first", "phrase_last", "state", "is_one_of")])


@cache
def word_classes(lexicon: Lexicon) -> np.ndarray:
    """For each lexicon entry, the bits of the lists in the library's words.txt that hold it, and PLURAL."""
    lists, classes = word_lists("harvest_patterns", "words.txt"), np.zeros(len(lexicon.entries), np.uint8)
    ranking = set(lists["ranking"])
    compounds = [word for word in lexicon.spellings if "-" in word and word.rpartition("-")[2] in ranking]
    classes[[lexicon.entry(word) for word in compounds]] |= RANKING
    for bit, name in enumerate(LISTS):
        classes[[lexicon.entry(word) for word in lists[name]]] |= 1 << bit
    inflected = np.flatnonzero(lexicon.entries["base"] != np.arange(len(classes))).tolist()
    classes[[row for row in inflected if _PLURAL.fullmatch(lexicon.spellings[row])]] |= PLURAL
    classes[0] = 0
    return classes


@step
def is_plural(symbol: Record, entries: Array) -> bool:
    return symbol.kind == n.NP and entries[symbol.entry].base != symbol.entry and symbol.entry != 0


@step
def _opens_statement(symbols: Array, i: int) -> bool:
    """Whether what follows a conjunction is a new statement, and not more of the phrase before it."""
    while symbols[i].kind in (n.ADV, n.DET):
        i += 1
    return symbols[i].kind in (n.VERB, n.AUX, n.PRON) or symbols[i].role == n.SUBJECT


@step
def _ends_phrase(symbols: Array, at: int, noun: int, subject: int) -> bool:
    """Whether a symbol that is in no list or quotation ends what is said about a noun."""
    symbol = symbols[at]
    if symbol.kind == n.CONJ:
        return at == noun + 1 or _opens_statement(symbols, at + 1)
    is_mark = symbol.kind == n.WORD and symbol.word not in (n.TO, n.GENITIVE) and not symbol.flags & n.QUOTE
    is_range = symbol.word == n.DASH and symbols[at - 1].kind == n.DATE and symbols[at + 1].kind in (n.DATE, n.NUMBER)
    opens_examples = (symbol.word == SUCH and symbols[at + 1].word == AS) or (
        subject > at and symbol.word in EXEMPLIFIERS
    )
    return (is_mark and not is_range) or opens_examples


@step
def _may_end(symbol: Record) -> bool:
    is_content = symbol.kind >= n.NUMBER or n.VERB <= symbol.kind <= n.GERUND or symbol.kind in (n.ADJ, n.ADV)
    return is_content and symbol.word != WHERE and not (symbol.way >= n.BY_PRONOUN and symbol.role == n.SUBJECT)


@step
def _clause_end(symbols: Array, noun: int, subject: int) -> tuple[int, bool]:
    """The last symbol of the words that restrict a noun, and whether they end within reach."""
    last, listed, at = noun, max(symbols[noun].next, symbols[noun].tail), noun + 1
    has_clause = is_quoted = False
    takes_verbs = symbols[noun].role in (n.PREDICATE, n.OBJECT) and subject < noun
    while symbols[at].kind != n.BOUNDARY and at != subject and symbols[at].first == symbols[at - 1].last + 1:
        symbol = symbols[at]
        if symbol.last - symbols[noun].first >= LONGEST_CLAUSE:
            return last, False
        if at > listed and not is_quoted:
            has_clause |= symbol.flags & n.RELATIVE != 0 or symbol.word == n.TO
            is_new_clause = (symbol.kind in (n.VERB, n.AUX) and not takes_verbs) or symbol.word in SUBORDINATORS
            if _ends_phrase(symbols, at, noun, subject) or (is_new_clause and not has_clause):
                break
        is_quoted ^= symbol.flags & n.QUOTE != 0 and not (at == noun + 1 and symbols[noun - 1].flags & n.QUOTE)
        if is_thing(symbol.kind):
            listed = max(listed, symbol.next, symbol.tail)
        last = at if _may_end(symbol) else last
        at += 1
    # What ends in "that", "of", "he" or "which lets us," was broken off.
    before = symbols[at - 1]
    is_open = (
        before.kind in (n.AUX, n.PREP)
        or before.flags & n.RELATIVE
        or (before.flags & (n.HE | n.SHE) and before.role == n.SUBJECT)
        or (before.kind in (n.VERB, n.PRON) and symbols[at].word == n.COMMA)
    )
    return last, not is_open or at == subject


@step
def _tail_end(symbols: Array, noun: int, subject: int) -> int:
    """The end of `unit of Swedish retailer Ikea` or `Minister for Trade`, but never the subject: `state of Ohio`."""
    tail = symbols[noun].tail
    if noun < subject <= tail:
        return noun
    if symbols[noun].flags & n.JOB and symbols[tail + 1].word == FOR and is_name(symbols[tail + 2].kind):
        return tail if tail + 2 == subject or symbols[tail + 3].word == n.GENITIVE else tail + 2
    is_title = tail != noun and is_name(symbols[tail + 1].kind)
    return tail + (is_title and tail + 1 != subject and symbols[tail + 1].way < n.BY_PRONOUN)


@step
def _is_ranked(tokens: Array, classes: Array, first: int, head: int) -> bool:
    for at in range(first, head):
        if tokens[at].shape == n.ORDINAL and tokens[at + 1].word != CENTURY:
            return True
        if classes[tokens[at].entry] & RANKING and tokens[at].shape < n.CAPITAL:
            return True
    return False


@step
def _needs_complement(tokens: Array, classes: int, first: int, noun: Record, following: Record) -> bool:
    """`layer`, `good way to`, `close friend`; but not `rock layer` or `Reed friend`. `classes` are the noun's."""
    is_named = False
    for token in tokens[first : noun.last]:
        is_named |= token.shape >= n.CAPITAL and token.capital > 1
    is_general = classes & GENERAL != 0 and (first == noun.last or following.word in (n.TO, FOR))
    return (is_general or (classes & DEPENDENT != 0 and not is_named)) and not (noun.next and noun.denotes == n.PERSON)


@step
def _first_telling(tokens: Array, classes: Array, noun: Record, dropped: int) -> int:
    """The first token of a noun phrase that belongs to the description. `most famous` goes as a whole."""
    first = noun.first
    for at in range(noun.first, noun.last):
        if tokens[at].shape >= n.CAPITAL and tokens[at + 1].shape >= n.CAPITAL:
            break
        token = tokens[at]
        is_degree = token.usual == n.ADV and token.shape == n.LOWER and dropped & PRAISING != 0
        is_idle = classes[token.entry] & dropped or is_degree or (at == first and token.flags & n.JOINER)
        if is_idle and (at == first or dropped & RANKING):
            takes_next = is_degree or (classes[token.entry] & RANKING and token.flags & n.STARTER)
            first = max(first, min(at + 1 + (takes_next != 0), noun.last))
    return first


@step
def _is_one_of(symbols: Array, entries: Array, opening: int, subject: int) -> bool:
    """Whether a plural describes one thing among several, unlike in `The Varns were a band of brothers`."""
    before = opening - 1
    while symbols[before].kind in (n.DET, n.ADV) and not symbols[before].flags & n.INDEFINITE:
        before -= 1
    is_equated = symbols[before].kind == n.AUX and not symbols[subject].next and symbols[subject].role != n.CONJUNCT
    return not (is_equated or symbols[before].flags & n.INDEFINITE or is_plural(symbols[subject], entries))


@step
def _closed(tokens: Array, first: int, last: int) -> int:
    """The last token, or the quote after it if one is open."""
    quotes = 0
    for at in range(first, last + 1):
        quotes += tokens[at].flags & n.QUOTE != 0
    return last + (quotes % 2 == 1 and last + 1 < len(tokens) and tokens[last + 1].flags & n.QUOTE != 0)


@step
def measure_description(
    extent: Record, pair: Record, opening: int, symbols: Array, tokens: Array, entries: Array, classes: Array
) -> None:
    """`Varn is the largest port on the coast` -> `largest port on the coast`. `opening` starts the answer's list."""
    i, subject = pair.answer, pair.subject
    noun, opener, owner = symbols[i], symbols[opening - 1], max(opening - 2, 0)
    extent.is_one_of = classes[noun.entry] & PLURAL != 0 and _is_one_of(symbols, entries, opening, subject)
    is_owned = (
        opener.word == n.GENITIVE and is_thing(symbols[owner].kind) and symbols[owner].ref != symbols[subject].ref
    )
    is_owned &= not extent.is_one_of
    first = _first_telling(tokens, classes, noun, POINTING | (PRAISING | RANKING) * extent.is_one_of)
    tail = last = _tail_end(symbols, i, subject)
    names_whose = is_owned or (tail != i and is_name(symbols[tail].kind))
    is_ranked = _is_ranked(tokens, classes, first, noun.last)
    is_general = _needs_complement(tokens, classes[entries[noun.entry].base], first, noun, symbols[i + 1])
    is_definite = opener.word == n.THE and entries[noun.entry].calling < USUAL_CALLING and not extent.is_one_of
    is_broken_off = symbols[tail + 1].word == n.OF and not i < subject <= noun.tail
    needs_more = is_broken_off or (not names_whose and tail == i and (is_ranked or is_general))
    takes_more = (is_ranked and not (names_whose and symbols[tail + 1].kind == n.PREP)) or (
        not names_whose and ((is_general and not noun.flags & n.TRANSPARENT) or (is_definite and tail == i))
    )
    is_title = is_name(symbols[i + 1].kind) and symbols[i + 1].way < n.BY_PRONOUN
    end, is_whole = (i, True) if is_title else _clause_end(symbols, i, subject)
    list_end = i
    while symbols[list_end].next and symbols[symbols[list_end].next].last - noun.first < LONGEST_CLAUSE:
        list_end = symbols[list_end].next
    extent.state = OWNED if is_owned else HIS if opener.flags & n.POSSESSIVE and tail == i else PLAIN
    if (needs_more or takes_more) and is_whole and end > max(tail, list_end):
        last, extent.state = end, COMPLETED
    elif needs_more:
        extent.state = BARE if is_whole else CUT
    extent.first = symbols[owner].first if is_owned and i == opening else first
    extent.last = _closed(tokens, extent.first, symbols[last].last)
    extent.phrase_first, extent.phrase_last = extent.first, extent.last
    if not extent.is_one_of and not opening < subject <= max(list_end, i):
        is_defined = subject < i and symbols[symbols[subject].ref].kind != n.PERSON
        last = max(last, _tail_end(symbols, list_end, subject), end * is_defined)
        if i != opening:
            extent.phrase_first = symbols[owner if is_owned else opening].first
        extent.phrase_last = _closed(tokens, extent.phrase_first, symbols[last].last)


@step
def measure_elaboration(extent: Record, pair: Record, symbols: Array, tokens: Array) -> None:
    """`known for playing a spy in "Varn"` -> `playing a spy in "Varn"`. A member of a list stays by itself."""
    answer, before = symbols[pair.answer], pair.answer - 1
    while symbols[before].kind == n.DET or symbols[before].flags & n.QUOTE:
        before -= 1
    has_verb = is_verb(symbols[before].kind) and symbols[before - 1].kind == n.PREP
    end, is_whole = _clause_end(symbols, pair.answer, pair.subject)
    while not is_whole and end > pair.answer and not is_name(symbols[end].kind):
        end -= 1  # what is too long can still stop after a name
    if end == pair.answer and symbols[end + 1].word == n.COMMA and symbols[end + 2].flags & n.QUOTE:
        end += 3 * is_name(symbols[end + 3].kind)  # `her film, "Varn"`
    runs_on = (has_verb or answer.kind == n.NP) and not answer.next
    tail = _tail_end(symbols, pair.answer, pair.subject)
    extent.first = extent.phrase_first = symbols[before].first if has_verb else answer.first
    extent.last = _closed(tokens, extent.first, symbols[max(end * runs_on, tail)].last)
    extent.phrase_last = _closed(tokens, extent.first, symbols[max(end, tail)].last)
    extent.is_one_of = False


@step
def measure_place(extent: Record, pair: Record, symbols: Array) -> None:
    """The phrase of `Tolby` in `born at Tolby on the island of Varn in 1802` is `Tolby on the island of Varn`."""
    answer = symbols[pair.answer]
    last = at = answer.tail if not pair.answer < pair.subject <= answer.tail else pair.answer
    extent.first, extent.last, extent.is_one_of = answer.first, symbols[last].last, False
    while symbols[at + 1].first == symbols[at].last + 1 and symbols[at + 1].last - answer.first < LONGEST_CLAUSE:
        at += 1
        symbol = symbols[at]
        if symbol.kind == n.PLACE and symbol.role != n.SUBJECT and symbol.way < n.BY_PRONOUN:
            last = at
        elif symbol.word not in PLACE_LINKS and not (symbol.kind == n.NP and symbol.denotes == n.PLACE):
            break
    extent.phrase_first, extent.phrase_last = answer.first, symbols[last].last
