"""Whom `she`, `it` and `the company` stand for, given what the document has spoken of so far."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.lists import named_by
from harvest.text.symbols import is_name, is_possessive, is_pronoun, is_verb

NEAR = 10  # symbols between a name and the "and her" that follows it
REACH = 2  # sentences over which a pronoun finds a subject other than the title

# What a reader keeps in mind. All but the last four fields are symbols, or 0.
MEMORY = n.record(
    opening="i4",  # the boundary after the title
    title="i4",
    topic="i4",  # the title, once the text shows that it is about that
    lead="i4",  # the name under which the first sentence brings in the title
    person="i4",  # the latest subject that is a named person
    thing="i4",  # the latest subject that is another name
    rival="i4",  # the latest subject, unless that is the topic
    relative="i4",  # the latest subject, if that is somebody's father, wife or the like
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
def _learn_topic(symbols: Array, entries: Array, memory: Record, gender: int) -> None:
    """A first `she` under a title that could be a name shows that the title is a woman."""
    title = symbols[memory.title]
    is_plural = entries[title.entry].base != title.entry and entries[title.entry].capital < 2 and not title.gender
    has_other = memory.person or (memory.topic and symbols[memory.rival].denotes == n.PERSON)
    if not has_other and memory.namelike and title.kind != n.PLACE and not title.noun and not is_plural:
        memory.topic, title.kind = memory.title, n.PERSON
    if memory.topic and not memory.sexed and not memory.rival and title.kind == n.PERSON:
        title.gender, memory.sexed = gender, True


@step
def _is_seat(symbols: Array, i: int) -> bool:
    """The last name of `Tom Reed, Bishop of Lund`, whatever kind it was taken for."""
    office = symbols[i - 2 if symbols[i - 1].word == n.OF and symbols[i].first == symbols[i].last else 0]
    return office.role == n.APPOSITION and office.denotes == n.PERSON and not office.flags & n.VAGUE


@step
def _partner(symbols: Array, i: int, gender: int) -> int:
    """In `Vera Sack, a poet, and her husband`, the name before `and`; or 0."""
    noun = symbols[i + 1 + (symbols[i + 1].kind in (n.ADJ, n.NUMBER))]
    if not symbols[i - 1].flags & n.CONJUNCTION or not noun.flags & n.VAGUE or noun.denotes != n.PERSON:
        return 0
    for k in range(i - 2, max(i - NEAR, 0), -1):
        is_parent = symbols[k].kind == n.NAME and symbols[k - 1].word == n.OF and symbols[k - 2].flags & n.VAGUE
        if is_parent or (symbols[k].kind == n.PERSON and not _is_seat(symbols, k)):
            return k if _may_be(symbols, k, gender) else 0
        if symbols[k].kind == n.BOUNDARY or is_verb(symbols[k].kind):
            break
    return 0


@step
def _is_nameless(symbols: Array, noun: int) -> bool:
    is_title = is_name(symbols[noun + 1].kind) or symbols[noun].role in (n.APPOSITION, n.PREDICATE)
    return not is_title and named_by(symbols, noun) == noun


@step
def _only_bearer(symbols: Array, i: int, gender: int, opening: int) -> int:
    """The one person that this sentence and the last have named, apart from those of the other gender; or 0."""
    found = 0
    for k in range(i - 1, opening, -1):
        symbol = symbols[k]
        if not _is_within(symbols, i, k, 1):
            break
        if symbol.kind == n.PERSON and symbol.way != n.BY_UNSURE_PRONOUN and _may_be(symbols, k, gender):
            if found and found != symbol.ref:
                return 0
            found = symbol.ref
        elif symbol.kind == n.NP and symbol.gender == gender and _is_nameless(symbols, k):
            return 0
    return found


@step
def _is_outdone(symbols: Array, i: int, subject: int, gender: int) -> bool:
    """In `Wei Zhang married Martha Reed. She`, only the second name is known to be a woman's."""
    if symbols[symbols[subject].ref].gender or is_pronoun(symbols[subject]) or _is_within(symbols, i, subject, 0):
        return False
    for k in range(subject + 1, i):
        if symbols[k].kind == n.PERSON and symbols[k].gender == gender and symbols[k].ref != symbols[subject].ref:
            return True
    return False


@step
def _named_subject(symbols: Array, i: int, subject: int) -> int:
    """For the `his` of `Reed died at his home` and `Reed's body lay in his home`, the name; else 0."""
    if not _is_within(symbols, i, subject, 0) or not is_possessive(symbols, i) or symbols[i - 1].kind != n.PREP:
        return 0
    if symbols[i + 1].denotes == n.PERSON or symbols[i + 1].flags & n.VAGUE or symbols[i - 1].word == n.OF:
        return 0
    subject -= 2 * (symbols[subject - 1].word == n.GENITIVE and symbols[subject].denotes != n.PERSON)
    return subject if is_name(symbols[subject].kind) and not is_pronoun(symbols[subject]) else 0


@step
def he_or_she(symbols: Array, entries: Array, i: int, memory: Record) -> None:
    """The subject, the topic, the latest person or the only one that fits. Unsure if another could be meant."""
    gender = n.MALE if symbols[i].flags & n.HE else n.FEMALE
    partner = _partner(symbols, i, gender)
    if partner:
        refer(symbols, i, symbols[partner].ref, n.BY_PRONOUN)
        return
    may_be_relative = _is_within(symbols, i, memory.relative, REACH) and _may_be(symbols, memory.relative, gender)
    if may_be_relative and not is_possessive(symbols, i):
        return  # "His father was a farmer. He died in 1982."
    _learn_topic(symbols, entries, memory, gender)
    topic, person, rival = memory.topic, memory.person, memory.rival
    contested = _is_within(symbols, i, rival, 1) and _may_be(symbols, rival, gender)
    contested = contested and n.PERSON in (symbols[rival].kind, symbols[rival].denotes)
    has_person = _is_within(symbols, i, person, REACH)
    may_be_topic = topic and symbols[topic].kind == n.PERSON and _may_be(symbols, topic, gender)
    mate = _named_subject(symbols, i, rival)
    if mate and _may_be(symbols, mate, gender) and symbols[mate].kind in (n.PERSON, n.NAME):
        is_sure = symbols[mate].kind == n.PERSON and (not may_be_topic or symbols[mate].ref == topic)
        refer(symbols, i, symbols[mate].ref, n.BY_PRONOUN if is_sure else n.BY_UNSURE_PRONOUN)
    elif may_be_topic:
        refer(symbols, i, topic, n.BY_UNSURE_PRONOUN if contested else n.BY_PRONOUN)
    elif has_person and _may_be(symbols, person, gender):
        unsure = (contested and rival != person) or symbols[person].way == n.BY_UNSURE_PRONOUN
        if not _is_outdone(symbols, i, person, gender):
            refer(symbols, i, symbols[person].ref, n.BY_UNSURE_PRONOUN if unsure else n.BY_PRONOUN)
    elif not contested:
        bearer = _only_bearer(symbols, i, gender, memory.opening)
        if bearer and (has_person or symbols[bearer].gender == gender):
            refer(symbols, i, bearer, n.BY_PRONOUN)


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
        he_or_she(symbols, entries, i, memory)
    elif symbol.kind == n.PRON and symbol.flags & n.IT and (symbol.role == n.SUBJECT or is_possessive(symbols, i)):
        it(symbols, i, memory)
    elif symbol.kind == n.NP and symbol.role == n.SUBJECT and symbols[i - 1].word == n.THE:
        the_noun(symbols, entries, i, memory)


@step
def _is_relative(symbols: Array, entries: Array, i: int) -> bool:
    """`his father`, `Reed's brother Hugo`, but not `his parents`."""
    i -= is_name(symbols[i].kind) and symbols[i - 1].kind == n.NP
    noun = symbols[i]
    if noun.kind != n.NP or noun.denotes != n.PERSON or entries[noun.entry].base != noun.entry:
        return False
    return symbols[i - 1].word == n.GENITIVE or is_possessive(symbols, i - 1)


@step
def _is_namesake(tokens: Array, name: Record, topic: Record) -> bool:
    """`Dorn Sr.` and `Pavel Dorn Jr.`, on the page of `Pavel Dorn`."""
    has_suffix = is_name(name.kind) and not name.way and tokens[name.last].flags & n.SUFFIX != 0
    surname = name.last - 1 - (tokens[name.last - 1].word == n.COMMA)
    return has_suffix and topic.kind == n.PERSON and tokens[surname].word == topic.word


@step
def note_subject(symbols: Array, tokens: Array, entries: Array, i: int, memory: Record) -> None:
    if _is_relative(symbols, entries, i):
        memory.relative = i - (symbols[i].kind != n.NP)
    elif _is_namesake(tokens, symbols[i], symbols[memory.topic]):
        memory.relative = i
    elif symbols[i].kind == n.PERSON:
        memory.relative = 0
    i = named_by(symbols, i)
    symbol = symbols[i]
    if symbol.way != n.BY_UNSURE_PRONOUN:
        memory.rival = 0 if memory.topic and symbol.ref == memory.topic else i
    if symbol.kind == n.PERSON:
        memory.person = i
    elif is_name(symbol.kind):
        memory.thing = i
