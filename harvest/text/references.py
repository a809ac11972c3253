"""Who is meant: tie pronouns, surnames and "the company" to the document's title or an earlier name."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, step
from harvest.text.roles import describing_noun, line_end
from harvest.text.symbols import is_name, is_thing
from harvest.text.titles import is_namelike, way_to_title

REFER = n.word_hash("refer")
REMEMBERED_NAMES = 32
REACH = 2  # sentences over which a pronoun finds a subject other than the title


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
def _refer(symbols: Array, i: int, target: int, way: int) -> None:
    symbols[i].ref, symbols[i].way, symbols[i].kind = target, way, symbols[target].kind


@step
def _describe(symbols: Array, entries: Array, i: int, end: int) -> None:
    noun = describing_noun(symbols, i, end)
    if noun and symbols[noun].role in (n.PREDICATE, n.APPOSITION):
        named = symbols[symbols[i].ref]
        if symbols[noun].flags & n.TRANSPARENT and symbols[symbols[noun].tail].kind == n.NP:
            noun = symbols[noun].tail
        if not named.described and is_name(named.kind):
            named.described = entries[symbols[noun].entry].base
            if symbols[noun].role == n.PREDICATE and not symbols[noun].flags & n.VAGUE:
                if symbols[noun].denotes == n.PERSON and entries[symbols[noun].entry].base == symbols[noun].entry:
                    named.kind = n.PERSON
                elif named.kind == n.PERSON and not named.gender and not symbols[i].way >= n.BY_SURNAME:
                    named.kind = symbols[noun].denotes or n.NAME
                symbols[i].kind = named.kind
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


@kernel
def _resolve(symbols: Array, tokens: Array, sentences: Array, entries: Array, names: Array) -> None:
    lead = 0  # the name under which the first sentence brings in the title
    title = topic = count = 0  # the title becomes the topic once the text shows that it is one
    person = thing = rival = 0  # the latest subjects: a named person, another name, and anything that is not the topic
    namelike = seen_name = sexed = False
    first = 1
    while first < len(symbols):
        end = line_end(symbols, first)
        place = symbols[first - 1].sentence
        sentence = sentences[place]
        if sentence.number == 0:
            title = first if end > first else 0
            namelike, seen_name, sexed = title != 0 and is_namelike(tokens, symbols[title]), False, False
            topic = lead = count = person = thing = rival = 0
            symbols[title].gender = _gender(tokens, entries, symbols[title]) if title else 0
            first = end + 1
            continue
        for i in range(first, end):
            symbol = symbols[i]
            if symbol.way == n.BY_COPY:
                original = symbols[symbol.ref]
                symbol.ref, symbol.kind, symbol.way, symbol.doubted = original.ref, original.kind, original.way, 0
                continue
            is_first = sentence.number == 1 and not seen_name and symbol.role == n.SUBJECT
            if is_first and not title and _is_defined(symbols, i, end):
                symbol.way, seen_name = n.BY_LEAD, True  # with no title, what the first sentence defines is the topic
            if is_name(symbol.kind):
                seen_name |= symbol.role == n.SUBJECT
                way = (
                    way_to_title(symbols, tokens, entries, i, symbols[title], namelike, sentence, is_first)
                    if title
                    else 0
                )
                if way == n.BY_LEAD and is_first:
                    lead = i
                elif lead and not way and _is_same_name(tokens, symbol, symbols[lead]):
                    way = n.BY_LEAD
                if symbol.kind == n.PERSON and symbol.last > symbol.first and (not way or is_first):
                    is_regnal = tokens[symbol.last].flags & n.NUMERAL or tokens[symbol.last - 1].word == n.OF
                    if not is_regnal:
                        names[count % REMEMBERED_NAMES], count = i, count + 1
                if way:
                    if way == n.BY_SURNAME and not topic and symbols[title].gender:
                        symbols[title].kind = n.PERSON
                    elif not topic and (symbol.last > symbol.first or symbols[title].first == symbols[title].last):
                        symbols[title].kind = (
                            symbol.kind if symbols[title].kind != n.PERSON or not symbols[title].gender else n.PERSON
                        )
                    topic = title
                    _refer(symbols, i, title, way)
                elif symbol.first == symbol.last and symbol.tail == i:
                    bearer = _bearer(symbols, names, count, symbol.word)
                    if bearer:
                        _refer(symbols, i, symbols[bearer].ref, n.BY_SURNAME)
                symbol.gender = _gender(tokens, entries, symbol)
                _describe(symbols, entries, i, end)
            elif symbol.kind == n.PRON and symbol.flags & (n.HE | n.SHE):
                gender = n.MALE if symbol.flags & n.HE else n.FEMALE
                if (
                    topic in (0, title)
                    and not person
                    and namelike
                    and symbols[title].kind != n.PLACE
                    and not symbols[title].described
                ):
                    topic, symbols[title].kind = title, n.PERSON
                if topic and not sexed and not rival and symbols[topic].kind == n.PERSON:
                    symbols[topic].gender, sexed = gender, True
                contested = (
                    rival and place - symbols[rival].sentence <= 1 and symbols[symbols[rival].ref].gender != 3 - gender
                )
                contested = contested and n.PERSON in (symbols[rival].kind, symbols[rival].denotes)
                if topic and symbols[topic].kind == n.PERSON and symbols[topic].gender != 3 - gender:
                    _refer(symbols, i, topic, n.BY_UNSURE_PRONOUN if contested else n.BY_PRONOUN)
                elif (
                    person
                    and place - symbols[person].sentence <= REACH
                    and symbols[symbols[person].ref].gender != 3 - gender
                ):
                    unsure = (contested and rival != person) or symbols[person].way == n.BY_UNSURE_PRONOUN
                    _refer(symbols, i, symbols[person].ref, n.BY_UNSURE_PRONOUN if unsure else n.BY_PRONOUN)
                if symbols[i + 1].kind not in (n.NP, n.ADJ, n.NUMBER, n.PARTICIPLE):
                    symbol.flags &= ~n.POSSESSIVE
            elif (
                symbol.kind == n.PRON
                and symbol.flags & n.IT
                and (symbol.role == n.SUBJECT or symbol.flags & n.POSSESSIVE)
            ):
                is_near = thing and place - symbols[thing].sentence <= 1 and rival in (0, thing)
                if topic and symbols[topic].kind != n.PERSON:
                    _refer(symbols, i, topic, n.BY_UNSURE_PRONOUN if rival else n.BY_PRONOUN)
                elif is_near:
                    _refer(symbols, i, symbols[thing].ref, n.BY_PRONOUN)
            elif symbol.kind == n.NP and symbol.role == n.SUBJECT and symbols[i - 1].word == n.THE:
                owner = topic or (symbols[thing].ref if thing and place - symbols[thing].sentence <= REACH else 0)
                if owner and symbol.first == symbol.last and symbol.tail == i and symbols[owner].kind != n.PERSON:
                    if symbol.entry and symbol.entry == symbols[owner].described:
                        _refer(symbols, i, owner, n.BY_DESCRIPTION)
                    elif symbol.denotes and symbol.denotes == entries[symbols[owner].described].denotes != n.PLACE:
                        _refer(symbols, i, owner, n.BY_UNSURE_PRONOUN)
            if symbol.role == n.SUBJECT and not symbol.flags & n.POSSESSIVE:
                if symbol.way in (n.BY_PRONOUN, n.BY_UNSURE_PRONOUN, n.BY_DESCRIPTION, n.BY_SURNAME):
                    _describe(symbols, entries, i, end)
                if symbol.way != n.BY_UNSURE_PRONOUN:
                    rival = 0 if topic and symbol.ref == topic else i
                if symbol.kind == n.PERSON:
                    person = i
                elif is_name(symbol.kind):
                    thing = i
        first = end + 1


def resolve_references(symbols: np.ndarray, tokens: np.ndarray, sentences: np.ndarray, entries: np.ndarray) -> None:
    """Under the title `Pavel Dorn`, both `Dorn` and `He` come to point at the title's symbol."""
    _resolve(symbols, tokens, sentences, entries, np.empty(REMEMBERED_NAMES, np.int64))
