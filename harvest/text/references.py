"""Who is meant: tie pronouns, surnames and "the company" to the document's title or an earlier name."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, step
from harvest.text.roles import describing_noun, line_end
from harvest.text.symbols import is_name

REMEMBERED_NAMES = 32
REACH = 2  # sentences over which a pronoun finds a subject other than the title
LONGEST_NAMELIKE_TITLE = 7  # tokens


@step
def _is_namelike(tokens: Array, title: Record) -> bool:
    """Whether a title reads as a name rather than as a headline or topic."""
    ordinary = 0
    for i in range(title.first, title.last + 1):
        token = tokens[i]
        if token.shape == n.LOWER and not token.flags & n.PARTICLE and token.word not in (n.OF, n.THE):
            return False
        ordinary += token.shape == n.CAPITAL and token.entry != 0 and token.capital == 0
    return title.last - title.first < LONGEST_NAMELIKE_TITLE and ordinary <= (title.last > title.first)


@step
def _shared(tokens: Array, title: Record, first: int, last: int) -> int:
    """How many of the title's tokens stand among tokens `first` to `last`."""
    count = 0
    for i in range(title.first, min(title.last, title.first + 2 * LONGEST_NAMELIKE_TITLE) + 1):
        for k in range(first, last + 1):
            if tokens[k].word == tokens[i].word:
                count += 1
                break
    return count


@step
def _way_to_title(
    symbols: Array, tokens: Array, i: int, title: Record, namelike: bool, lead: Record, is_first: bool
) -> int:
    """How the name at `i` stands for the title, or 0. `is_first` marks the first name of the lead sentence."""
    name, length = symbols[i], title.last - title.first + 1
    same_end, same_start = name.word == title.word, tokens[name.first].word == tokens[title.first].word
    if same_end and name.last - name.first + 1 == length == _shared(tokens, title, name.first, name.last):
        return n.BY_TITLE
    is_person = title.kind == n.PERSON
    if is_first and name.role == n.SUBJECT:
        shared = _shared(tokens, title, name.first, name.last)
        defined = symbols[i + 1].word in (n.IS, n.COMMA)
        if namelike and (same_end or (shared and defined)):
            return n.BY_LEAD
        if (
            defined
            and _shared(tokens, title, lead.first, lead.end - 1) == length
            and (shared or name.kind == title.kind)
        ):
            return n.BY_LEAD
    if namelike and is_person and name.kind != n.ORG and name.tail == i:
        if name.first == name.last and (same_end or same_start):
            return n.BY_SURNAME
        if (
            same_end
            and _shared(tokens, title, name.first, name.last) == min(length, name.last - name.first + 1)
            and (same_start or name.last - name.first < length)
        ):
            return n.BY_LEAD
    return 0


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
def _refer(symbols: Array, i: int, target: int, way: int) -> None:
    symbols[i].ref, symbols[i].way, symbols[i].kind = target, way, symbols[target].kind


@step
def _describe(symbols: Array, entries: Array, i: int, end: int) -> None:
    noun = describing_noun(symbols, i, end)
    if noun and symbols[noun].role in (n.PREDICATE, n.APPOSITION):
        named = symbols[symbols[i].ref]
        if symbols[noun].flags & n.TRANSPARENT and symbols[symbols[noun].tail].kind == n.NP:
            noun = symbols[noun].tail
        if not named.described:
            named.described = entries[symbols[noun].entry].base
            if symbols[noun].role == n.PREDICATE and not symbols[noun].flags & n.VAGUE:
                if symbols[noun].denotes == n.PERSON and entries[symbols[noun].entry].base == symbols[noun].entry:
                    named.kind = n.PERSON
                elif named.kind == n.PERSON and not named.gender and not symbols[i].way >= n.BY_SURNAME:
                    named.kind = symbols[noun].denotes or n.NAME
                symbols[i].kind = named.kind
            named.gender = named.gender or symbols[noun].gender


@kernel
def _resolve(symbols: Array, tokens: Array, sentences: Array, entries: Array, names: Array) -> None:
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
            namelike, seen_name, sexed = title != 0 and _is_namelike(tokens, symbols[title]), False, False
            topic = count = person = thing = rival = 0
            symbols[title].gender = _gender(tokens, entries, symbols[title]) if title else 0
            first = end + 1
            continue
        for i in range(first, end):
            symbol = symbols[i]
            if symbol.way == n.BY_COPY:
                original = symbols[symbol.ref]
                symbol.ref, symbol.kind, symbol.way, symbol.doubted = original.ref, original.kind, original.way, 0
                continue
            if is_name(symbol.kind):
                is_first = sentence.number == 1 and not seen_name
                seen_name |= symbol.role == n.SUBJECT
                way = _way_to_title(symbols, tokens, i, symbols[title], namelike, sentence, is_first) if title else 0
                if way:
                    if (
                        not topic
                        and way != n.BY_SURNAME
                        and (symbol.last > symbol.first or symbols[title].first == symbols[title].last)
                    ):
                        symbols[title].kind = symbol.kind
                    topic = title
                    _refer(symbols, i, title, way)
                elif symbol.first == symbol.last:
                    bearer = _bearer(symbols, names, count, symbol.word) if symbol.tail == i else 0
                    if bearer:
                        _refer(symbols, i, bearer, n.BY_SURNAME)
                elif (
                    symbol.kind == n.PERSON
                    and not tokens[symbol.last].flags & n.NUMERAL
                    and tokens[symbol.last - 1].word != n.OF
                ):
                    names[count % REMEMBERED_NAMES], count = i, count + 1
                symbol.gender = _gender(tokens, entries, symbol)
                _describe(symbols, entries, i, end)
            elif symbol.kind == n.PRON and symbol.flags & (n.HE | n.SHE):
                gender = n.MALE if symbol.flags & n.HE else n.FEMALE
                if not topic and not person and namelike and symbols[title].kind in (n.PERSON, n.NAME):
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
