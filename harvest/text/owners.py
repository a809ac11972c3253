"""Whom each verb of a line speaks of."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.lists import named_by
from harvest.text.symbols import is_possessive

WHO = n.word_hash("who")

# What has been read of a line. All but the last three fields are symbols, or 0.
PROGRESS = n.record(
    first="i4",
    opening="i4",  # the first subject
    latest="i4",  # the latest subject
    previous="i4",  # the latest chunk
    owner="i4",  # whom the latest verb speaks of
    described="i4",  # the name that the latest noun describes: X in "X, a poet"
    description_end="i4",
    has_verb="u1",
    is_definition="u1",  # whether it has said what kind of thing the first subject is
    extras="i4",  # how many lines of their own its titles and inner names need
)


@step
def open_line(symbols: Array, first: int, end: int, line: Record) -> None:
    line.opening = line.latest = line.previous = line.owner = line.described = line.description_end = line.extras = 0
    line.first, line.has_verb, line.is_definition = first, False, False
    for i in range(first, end):
        if symbols[i].role == n.SUBJECT:
            line.opening = i
            break


@step
def _follows_pronoun(symbols: Array, verb: int) -> bool:
    """`... she wrote`"""
    return symbols[verb - 1].way in (n.BY_PRONOUN, n.BY_UNSURE_PRONOUN) and symbols[verb - 1].role == n.SUBJECT


@step
def _follows_asides(symbols: Array, verb: int, line: Record) -> bool:
    """`X, also known as Y, is`"""
    is_first = not line.has_verb and line.opening < verb
    return is_first and symbols[verb].word == n.IS and symbols[verb - 1].word == n.COMMA


@step
def _follows_description(symbols: Array, verb: int, line: Record) -> bool:
    """`The son of a judge, Reed was`"""
    is_first = not line.has_verb and symbols[line.opening].denotes == n.PERSON and line.opening <= line.first + 1
    is_finite = symbols[verb].kind in (n.VERB, n.AUX)
    return is_first and is_finite and symbols[verb - 1].kind == n.PERSON and symbols[verb - 2].word == n.COMMA


@step
def _follows_relative(symbols: Array, verb: int, line: Record) -> bool:
    """`... and his uncle invented`"""
    if verb <= line.first + 2 or symbols[verb].kind == n.GERUND or symbols[verb - 1].kind != n.NP:
        return False
    return is_possessive(symbols, verb - 2) and symbols[verb - 3].kind == n.CONJ


@step
def _goes_on_defining(symbols: Array, verb: int, before: Record, line: Record) -> bool:
    """`X is a series starring Y that aired`, where `before` is what the view has before the verb."""
    if not line.is_definition or not symbols[before.symbol].flags & n.RELATIVE or before.word == WHO:
        return False
    return symbols[verb].role != n.OF_PREVIOUS or symbols[line.previous].kind == n.PERSON


@step
def _by_role(verb: Record, line: Record) -> int:
    if verb.role == n.OF_PREVIOUS:
        return line.described or line.previous
    return line.latest if verb.role == n.OF_LATEST else line.opening if verb.role == n.OF_FIRST else 0


@step
def note_verb(symbols: Array, i: int, before: Record, line: Record) -> None:
    """Find the verb's owner: by the first rule that fits, else as the classifier has it."""
    verb = symbols[i]
    if _follows_pronoun(symbols, i):
        line.owner = i - 1
    elif _follows_asides(symbols, i, line):
        line.owner = line.latest = line.opening
    elif _follows_description(symbols, i, line):
        line.owner = line.latest = line.opening = i - 1
    elif _follows_relative(symbols, i, line):
        line.owner = line.latest = i - 1
    elif _goes_on_defining(symbols, i, before, line):
        line.owner = line.latest = line.opening
    else:
        line.owner = _by_role(verb, line)
        if verb.role == n.OF_PREVIOUS and verb.kind in (n.VERB, n.AUX):
            line.latest = line.owner
    if not line.owner and verb.word == n.BORN:
        line.owner = line.opening if i == line.first else line.described * (symbols[i - 1].word == n.COMMA)
    line.owner = named_by(symbols, line.owner) if line.owner and symbols[line.owner].tail + 2 < i else line.owner
    line.has_verb |= verb.kind == n.AUX or (verb.kind == n.VERB and verb.word != n.BORN)


@step
def note_chunk(symbols: Array, i: int, last: int, line: Record) -> None:
    """A noun that describes a name stands in for it: in `X, a poet born in Y`, X was born."""
    chunk = symbols[i]
    if chunk.kind == n.NP and chunk.role in (n.PREDICATE, n.APPOSITION):
        line.described = line.owner if chunk.role == n.PREDICATE else line.previous
        line.description_end = symbols[last].tail
    elif chunk.kind != n.NP or i > line.description_end:
        line.described = 0
    line.previous = i
    line.is_definition |= chunk.role == n.PREDICATE and line.owner == line.opening and chunk.denotes != n.PERSON
