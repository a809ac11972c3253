"""Who is meant: tie names, surnames and pronouns to the document's title or an earlier name."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, step
from harvest.text.pronouns import MEMORY, note_subject, refer, resolve_pronoun
from harvest.text.roles import describing_noun
from harvest.text.symbols import is_name, is_possessive, is_pronoun, is_thing
from harvest.text.titles import is_namelike, spells_title, way_to_title

REFER = n.word_hash("refer")
REMEMBERED_NAMES = 32
AHEAD = 48  # symbols


@step
def _bearer(symbols: Array, names: Array, count: int, surname: int) -> int:
    """The latest full name with this surname, or 0."""
    for k in range(count - 1, max(count - REMEMBERED_NAMES, 0) - 1, -1):
        if symbols[names[k % REMEMBERED_NAMES]].word == surname:
            return names[k % REMEMBERED_NAMES]
    return 0


@step
def _gender(tokens: Array, entries: Array, name: Record) -> int:
    styled = tokens[name.first].flags & n.HONORIFIC and name.last > name.first
    return entries[tokens[name.first].entry].gender or (entries[tokens[name.first + 1].entry].gender if styled else 0)


@step
def _is_same_name(tokens: Array, name: Record, other: Record) -> bool:
    is_as_long = 0 < name.last - name.first == other.last - other.first
    return is_as_long and name.word == other.word and tokens[name.first].word == tokens[other.first].word


@step
def _describe(symbols: Array, entries: Array, i: int, end: int) -> None:
    noun = describing_noun(symbols, i, end)
    if noun and symbols[noun].role in (n.PREDICATE, n.APPOSITION):
        named = symbols[symbols[i].ref]
        if symbols[noun].flags & n.TRANSPARENT and symbols[symbols[noun].tail].kind == n.NP:
            noun = symbols[noun].tail
        if not named.noun and is_name(named.kind):
            named.noun = entries[symbols[noun].entry].base
            if symbols[noun].role == n.PREDICATE and not symbols[noun].flags & n.VAGUE:
                is_doubtful = not named.gender or (symbols[i].way and symbols[noun].denotes in (n.PLACE, n.ORG))
                if symbols[noun].denotes == n.PERSON and entries[symbols[noun].entry].base == symbols[noun].entry:
                    named.kind = n.PERSON
                elif named.kind == n.PERSON and is_doubtful and symbols[i].way < n.BY_SURNAME:
                    named.kind = symbols[noun].denotes or n.NAME
                symbols[i].kind = named.kind if is_name(symbols[i].kind) else symbols[i].kind
            named.gender = named.gender or symbols[noun].gender


@step
def _is_defined(symbols: Array, i: int, end: int) -> bool:
    """Whether a subject is followed, at once if it is a particular thing with no name, by `is` and a noun phrase."""
    if not is_thing(symbols[i].kind) or symbols[i].tail != i:
        return False
    is_generic = symbols[i - 1].flags & n.INDEFINITE or symbols[i].next
    for verb in range(i + 1, end - 1 if is_name(symbols[i].kind) or is_generic else min(i + 2, end - 1)):
        if symbols[verb].kind == n.AUX:
            return symbols[verb].word == n.IS and symbols[verb + 1].kind in (n.DET, n.NP, n.NUMBER)
        if symbols[verb].word == REFER:
            return True
    return False


@step
def _open_document(symbols: Array, tokens: Array, entries: Array, title: int, memory: Record) -> None:
    memory.topic = memory.lead = memory.person = memory.thing = memory.rival = memory.relative = memory.names = 0
    memory.title, memory.seen_name, memory.sexed = title, False, False
    memory.namelike = title != 0 and is_namelike(tokens, symbols[title])
    symbols[title].gender = _gender(tokens, entries, symbols[title]) if title else 0


@step
def _is_full_name(tokens: Array, name: Record) -> bool:
    """Whether a name ends in a surname, unlike `Osric II` and `Theron of Kyme`."""
    is_regnal = tokens[name.last].flags & n.NUMERAL or tokens[name.last - 1].word == n.OF
    return name.kind == n.PERSON and name.last > name.first and not is_regnal


@step
def _take_up_title(symbols: Array, i: int, way: int, memory: Record) -> None:
    """The first mention of the title makes it the topic, and shows its kind better than the title alone could."""
    name, title = symbols[i], symbols[memory.title]
    if not memory.topic:
        if title.gender and (way == n.BY_SURNAME or title.kind == n.PERSON):
            title.kind = n.PERSON
        elif name.last > name.first or title.first == title.last:
            title.kind = name.kind
    memory.topic = memory.title
    refer(symbols, i, memory.title, way)


@step
def _take_up_noun(symbols: Array, tokens: Array, entries: Array, i: int, memory: Record) -> None:
    """Under the title `Writ`, the noun of `In law, a writ is` makes it the topic. The symbol stays a noun."""
    noun, title = symbols[i], symbols[memory.title]
    if noun.tail == i and spells_title(tokens, entries, noun, title):
        memory.topic, memory.seen_name, memory.namelike, title.kind = memory.title, True, False, n.NAME
        noun.ref, noun.way = memory.title, n.BY_TITLE


@step
def resolve_name(
    symbols: Array, tokens: Array, entries: Array, i: int, sentence: Record, memory: Record, names: Array
) -> None:
    """A name stands for the title, for the latest full name with its surname, or for itself."""
    name, way = symbols[i], 0
    is_first = sentence.number == 1 and not memory.seen_name and name.role == n.SUBJECT
    memory.seen_name |= name.role == n.SUBJECT
    if memory.title:
        way = way_to_title(symbols, tokens, entries, i, symbols[memory.title], memory.namelike, sentence, is_first)
    if way == n.BY_LEAD and is_first:
        memory.lead = i
    elif memory.lead and not way and _is_same_name(tokens, name, symbols[memory.lead]):
        way = n.BY_LEAD
    if (not way or is_first) and _is_full_name(tokens, name):
        names[memory.names % REMEMBERED_NAMES] = i
        memory.names += 1
    if way:
        _take_up_title(symbols, i, way, memory)
    elif name.first == name.last and name.tail == i:
        bearer = _bearer(symbols, names, memory.names, name.word)
        if bearer:
            refer(symbols, i, symbols[bearer].ref, n.BY_SURNAME)
    name.gender = _gender(tokens, entries, name)


@step
def _resolve_symbol(
    symbols: Array, tokens: Array, entries: Array, i: int, end: int, sentence: Record, memory: Record, names: Array
) -> None:
    symbol = symbols[i]
    is_subject, is_named = symbol.role == n.SUBJECT and not is_possessive(symbols, i), is_name(symbol.kind)
    if is_subject and sentence.number == 1 and not (memory.seen_name or memory.title) and _is_defined(symbols, i, end):
        symbol.way, memory.seen_name = n.BY_LEAD, True  # with no title, what the first sentence defines is the topic
    if is_subject and sentence.number == 1 and symbol.kind == n.NP and memory.title and not memory.topic:
        _take_up_noun(symbols, tokens, entries, i, memory)
    if symbol.way == n.BY_ABBREVIATION:
        symbol.ref = symbols[symbol.ref].ref
        symbol.kind = symbols[symbol.ref].kind if is_name(symbols[symbol.ref].kind) else symbol.kind
    elif is_named:
        resolve_name(symbols, tokens, entries, i, sentence, memory, names)
    elif symbol.way != n.BY_TITLE:
        resolve_pronoun(symbols, entries, i, memory)
    if is_named or (is_subject and (is_pronoun(symbol) or symbol.way == n.BY_TITLE)):
        _describe(symbols, entries, i, end)
    if is_subject:
        note_subject(symbols, tokens, entries, i, memory)


@kernel
def _resolve(
    symbols: Array, lines: Array, tokens: Array, sentences: Array, entries: Array, memories: Array, names: Array
) -> None:
    memory = memories[0]
    for line in lines:
        first, end, sentence = line.first, line.end, sentences[line.sentence]
        if memory.relative and tokens[sentence.first].gap >= n.LINE_GAP and symbols[first].first == sentence.first:
            memory.relative = 0  # a new paragraph comes back to the topic
        if sentence.number == 0:
            _open_document(symbols, tokens, entries, first if end > first else 0, memory)
            first = memory.opening = end
        for i in range(first, end):
            symbol = symbols[i]
            prefetch(symbols, i + AHEAD)
            coming = symbols[min(i + AHEAD // 4, len(symbols) - 1)]
            prefetch(tokens, coming.first)
            if symbol.way == n.BY_COPY:
                original = symbols[symbol.ref]
                symbol.ref, symbol.kind, symbol.way = original.ref, original.kind, original.way
            elif is_thing(symbol.kind) or symbol.kind == n.PRON or symbol.role == n.SUBJECT:
                _resolve_symbol(symbols, tokens, entries, i, end, sentence, memory, names)


def resolve_references(symbols: Array, lines: Array, tokens: Array, sentences: Array, entries: Array) -> None:
    """Under the title `Pavel Dorn`, both `Dorn` and `He` come to point at the title's symbol."""
    _resolve(symbols, lines, tokens, sentences, entries, np.zeros(1, MEMORY), np.empty(REMEMBERED_NAMES, np.int64))
