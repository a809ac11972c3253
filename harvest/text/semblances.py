"""What only looks like a statement: a name that someone is called, a direction, a term of office."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.symbols import is_name
from harvest.text.tokens import token_at

AS, UNDER = map(n.word_hash, ("as", "under"))
SHORTEST_LIFE, USUAL_TERM, LONGEST_TERM = 16, 30, 45  # years, where a bracket gives nothing but two of them


@step
def _before_phrase(symbols: Array, i: int) -> int:
    i -= 1
    while symbols[i].kind == n.DET or symbols[i].flags & n.QUOTE:
        i -= 1
    return i


@step
def is_alleged(symbols: Array, tokens: Array, i: int) -> bool:
    """`suspected arsonist`, `allegedly a thief`"""
    symbol, flags = symbols[i], 0
    for k in range(symbol.first - (tokens[symbol.first].gap < n.PARAGRAPH_GAP), symbol.last):
        flags |= tokens[k].flags
    if flags & n.ALLEGED or not symbol.status:
        return flags & n.ALLEGED != 0
    adverb = symbols[_before_phrase(symbols, i)]
    return adverb.kind == n.ADV and adverb.flags & n.DOUBT != 0 and symbol.role != n.SUBJECT


@step
def is_name_calling(symbols: Array, i: int) -> bool:
    """`called Hallam a thief`, `described him as "a genius"`"""
    target = _before_phrase(symbols, i)
    target -= symbols[target].word == AS
    if symbols[target].kind != n.PRON and not is_name(symbols[target].kind):
        return False
    verb = _before_phrase(symbols, target - (symbols[target - 1].kind == n.NP))
    return symbols[verb].flags & n.NAMING != 0 and symbols[verb].kind <= n.GERUND


@step
def is_listed_apart(symbols: Array, i: int) -> bool:
    """In `Corvath, a violinist and several reporters`, the violinist is someone else."""
    if not (symbols[i - 1].flags & n.INDEFINITE and symbols[i - 2].word == n.COMMA and is_name(symbols[i - 3].kind)):
        return False
    conjunction = i + 1 + (symbols[i + 1].word == n.COMMA)
    if symbols[conjunction].kind != n.CONJ:
        return False
    return symbols[conjunction + 1].kind == n.NUMBER or symbols[conjunction + 1].flags & n.QUANTIFIER != 0


@step
def is_next_holder(symbols: Array, i: int) -> bool:
    """In `Tom Reed, Secretary of State Ida Holm`, the office is the second name's."""
    noun = symbols[i]
    if not noun.flags & n.JOB or noun.tail == i or symbols[i - 1].word != n.COMMA or not is_name(symbols[i - 2].kind):
        return False
    return symbols[noun.tail + 1].kind == n.PERSON and symbols[noun.tail].denotes != n.PERSON


@step
def is_bearing(symbols: Array, i: int) -> bool:
    """What lies `west of Oslo` is not in it, unlike what lies `in the west of Oslo`."""
    return symbols[i].flags & n.COMPASS != 0 and symbols[i + 1].word == n.OF and symbols[i - 1].word != n.THE


@step
def _is_regnal(tokens: Array, name: Record) -> bool:
    return name.last > name.first and tokens[name.first + 1].flags & n.NUMERAL != 0


@step
def _is_in_succession(tokens: Array, start: Record, stop: Record, sentence: Record) -> bool:
    """Whether another range of the sentence ends where this one starts, or starts where it ends."""
    for i in range(sentence.first + 1, sentence.end - 1):
        token = tokens[i]
        if token.shape == n.YEAR and not start.first <= i <= stop.last:
            follows = token.ending == stop.year and tokens[i + 1].word == n.DASH
            if follows or (token.ending == start.year and tokens[i - 1].word == n.DASH):
                return True
    return False


@step
def is_term_of_office(symbols: Array, tokens: Array, first: int, end: int, sentence: Record) -> bool:
    """Whether a line is a person and two years that are those of a post: `under Lindholm (1984-2003)`.

    They are a life if the sentence goes on to define the person, or if they are too far apart for most posts.
    """
    if end - first != 6 or symbols[first + 1].word != n.OPEN or symbols[first + 3].word != n.DASH:
        return False
    name, start, stop = symbols[first], symbols[first + 2], symbols[first + 4]
    if not is_name(name.kind) or start.kind != n.DATE or start.last > start.first or stop.last > stop.first:
        return False
    verb, article = token_at(tokens, stop.last + 2, sentence.end), token_at(tokens, stop.last + 3, sentence.end)
    is_lead = sentence.number == 1 and name.first == sentence.first
    if article.flags & n.INDEFINITE and (verb.flags & n.COPULA or (is_lead and verb.word == n.COMMA)):
        return False
    before = name.first - 1 - (tokens[name.first - 1].flags & (n.OFFICE | n.JOB) != 0)
    if tokens[before].word == UNDER or (tokens[before].word == n.OF and tokens[before - 1].flags & n.TENURE):
        return True
    if name.kind != n.PERSON:
        return False
    if stop.kind == n.NUMBER or (not name.way and _is_regnal(tokens, name)):
        return True
    is_topic = symbols[name.ref].sentence < name.sentence and verb.flags & n.COPULA
    is_in_office = tokens[name.first - 1].flags & n.JOB or _is_in_succession(tokens, start, stop, sentence)
    longest = SHORTEST_LIFE if is_topic else LONGEST_TERM if is_in_office else USUAL_TERM
    return stop.kind == n.DATE and abs(stop.year - start.year) < longest
