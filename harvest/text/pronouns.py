"""Whom `she`, `it` and `the company` stand for, given what the document has spoken of so far."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.symbols import is_name, is_possessive

REACH = 2  # sentences over which a pronoun finds a subject other than the title

# What a reader keeps in mind. All but the last four fields are symbols, or 0.
MEMORY = n.record(
    title="i4",
    topic="i4",  # the title, once the text shows that it is about that
    lead="i4",  # the name under which the first sentence brings in the title
    person="i4",  # the latest subject that is a named person
    thing="i4",  # the latest subject that is another name
    rival="i4",  # the latest subject, unless that is the topic
    names="i4",  # how many full names there have been
    namelike="u1",  # whether the title reads as a name
    seen_name="u1",  # whether a name has been a subject
    sexed="u1",  # whether a pronoun has shown the topic's gender
)


@step
def refer(symbols: Array, i: int, target: int, way: int) -> None:
    symbols[i].ref, symbols[i].way, symbols[i].kind = target, way, symbols[target].kind


@step
def _is_within(symbols: Array, i: int, earlier: int, sentences: int) -> bool:
    return earlier != 0 and symbols[i].sentence - symbols[earlier].sentence <= sentences


@step
def _may_be(symbols: Array, i: int, gender: int) -> bool:
    return symbols[symbols[i].ref].gender != n.MALE + n.FEMALE - gender


@step
def _learn_topic(symbols: Array, memory: Record, gender: int) -> None:
    """A first `she` under a title that could be a name shows that the title is a woman."""
    title = symbols[memory.title]
    if not memory.person and memory.namelike and title.kind != n.PLACE and not title.noun:
        memory.topic, title.kind = memory.title, n.PERSON
    if memory.topic and not memory.sexed and not memory.rival and title.kind == n.PERSON:
        title.gender, memory.sexed = gender, True


@step
def he_or_she(symbols: Array, i: int, memory: Record) -> None:
    """The topic, else the latest person; unsure if someone else has just been the subject."""
    gender = n.MALE if symbols[i].flags & n.HE else n.FEMALE
    _learn_topic(symbols, memory, gender)
    topic, person, rival = memory.topic, memory.person, memory.rival
    contested = _is_within(symbols, i, rival, 1) and _may_be(symbols, rival, gender)
    contested = contested and n.PERSON in (symbols[rival].kind, symbols[rival].denotes)
    if topic and symbols[topic].kind == n.PERSON and _may_be(symbols, topic, gender):
        refer(symbols, i, topic, n.BY_UNSURE_PRONOUN if contested else n.BY_PRONOUN)
    elif _is_within(symbols, i, person, REACH) and _may_be(symbols, person, gender):
        unsure = (contested and rival != person) or symbols[person].way == n.BY_UNSURE_PRONOUN
        refer(symbols, i, symbols[person].ref, n.BY_UNSURE_PRONOUN if unsure else n.BY_PRONOUN)


@step
def it(symbols: Array, i: int, memory: Record) -> None:
    """The topic unless that is a person, else the name that has just been the subject."""
    if memory.topic and symbols[memory.topic].kind != n.PERSON:
        refer(symbols, i, memory.topic, n.BY_UNSURE_PRONOUN if memory.rival else n.BY_PRONOUN)
    elif _is_within(symbols, i, memory.thing, 1) and (not memory.rival or memory.rival == memory.thing):
        refer(symbols, i, symbols[memory.thing].ref, n.BY_PRONOUN)


@step
def the_noun(symbols: Array, entries: Array, i: int, memory: Record) -> None:
    """`the company` is the name that was called a company; `the firm` may be."""
    symbol = symbols[i]
    owner = memory.topic or (symbols[memory.thing].ref if _is_within(symbols, i, memory.thing, REACH) else 0)
    if owner and symbol.first == symbol.last and symbol.tail == i and symbols[owner].kind != n.PERSON:
        if symbol.entry and symbol.entry == symbols[owner].noun:
            refer(symbols, i, owner, n.BY_DESCRIPTION)
        elif symbol.denotes and symbol.denotes == entries[symbols[owner].noun].denotes != n.PLACE:
            refer(symbols, i, owner, n.BY_UNSURE_PRONOUN)


@step
def resolve_pronoun(symbols: Array, entries: Array, i: int, memory: Record) -> None:
    symbol = symbols[i]
    if symbol.kind == n.PRON and symbol.flags & (n.HE | n.SHE):
        he_or_she(symbols, i, memory)
    elif symbol.kind == n.PRON and symbol.flags & n.IT and (symbol.role == n.SUBJECT or is_possessive(symbols, i)):
        it(symbols, i, memory)
    elif symbol.kind == n.NP and symbol.role == n.SUBJECT and symbols[i - 1].word == n.THE:
        the_noun(symbols, entries, i, memory)


@step
def note_subject(symbols: Array, i: int, memory: Record) -> None:
    symbol = symbols[i]
    if symbol.way != n.BY_UNSURE_PRONOUN:
        memory.rival = 0 if memory.topic and symbol.ref == memory.topic else i
    if symbol.kind == n.PERSON:
        memory.person = i
    elif is_name(symbol.kind):
        memory.thing = i
