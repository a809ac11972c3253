"""What a sentence does not assert, and what only looks like a statement."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.symbols import is_name, is_verb
from harvest.text.words import word_lists

COMPASS = tuple(map(n.word_hash, word_lists()["compass"]))
HEDGED, QUOTED = n.POSSIBLE, n.DENIED
LONGEST_TERM = 5  # symbols between quotes that are a term rather than somebody's words
COMMON_WORDS, MOST_RARE, FOREIGN_SHARE = 30_000, 4, 0.5
SHORTEST_LIFE = 16  # years, where a bracket gives nothing but two of them


@step
def mark_doubts(symbols: Array, tokens: Array, first: int, end: int) -> None:
    """Mark what the line asks, denies, supposes or quotes."""
    asked = symbols[end - 1].word == n.QUESTION_MARK or symbols[max(end - 2, first)].word == n.QUESTION_MARK
    if asked and symbols[first + 1].word != n.OPEN:  # in a bracket, the mark stands for an unknown date
        for i in range(first, end):
            symbols[i].status = QUOTED  # "Is Reed a doctor?" has no verb between its slots
        return
    hedged, negated, quote, comma, reported = asked, False, 0, 0, 0
    for i in range(first, end):
        symbol = symbols[i]
        flags = symbol.flags
        if flags & (n.HEDGE | n.REPORT) and (tokens[symbol.last].shape == n.LOWER or i == first):
            hedged = True
            if comma and i - comma <= 4 and end - i <= 4 and is_verb(symbol.kind):  # "..., critics say."
                reported = comma
        elif flags & n.NEGATION and symbol.kind < n.NUMBER:
            negated = True
        elif symbol.word == n.COMMA or symbol.kind == n.CONJ:
            negated = negated and symbol.kind != n.CONJ and symbols[i - 1].flags & n.NEGATION != 0
            comma = i if symbol.kind != n.CONJ else comma
        elif symbol.word == n.SEMICOLON:
            hedged = asked
        symbol.status = HEDGED if hedged or negated else 0
        closes = flags & n.QUOTE and (quote or not tokens[symbol.first].gap)
        if closes or (quote and i == end - 1):
            opening = quote or first
            if i - opening > LONGEST_TERM or i == end - 1:
                for k in range(opening, i + 1):
                    symbols[k].status = max(
                        symbols[k].status, QUOTED if i - opening > LONGEST_TERM else HEDGED * is_verb(symbols[k].kind)
                    )
            quote = 0
        elif flags & n.QUOTE:
            quote = i
    for i in range(first, reported):
        symbols[i].status = max(symbols[i].status, HEDGED)


@step
def status_between(view: Array, one: int, other: int) -> int:
    """The status of a match between two places of the view."""
    status = n.STATED
    for at in range(min(one, other), max(one, other) + 1):
        status = max(status, view[at].status)
    return status


@step
def is_foreign(tokens: Array, sentence: Record) -> bool:
    """Whether a sentence has more rare words in lower case than English could."""
    lower = rare = 0
    for token in tokens[sentence.first : sentence.end]:
        lower += token.shape == n.LOWER
        rare += token.shape == n.LOWER and not 0 < token.entry < COMMON_WORDS
    return rare > MOST_RARE and rare > FOREIGN_SHARE * lower


@step
def is_alleged(tokens: Array, symbol: Record) -> bool:
    flags = 0
    for i in range(symbol.first - (tokens[symbol.first].gap < n.PARAGRAPH_GAP), symbol.last):
        flags |= tokens[i].flags
    return flags & n.ALLEGED != 0


@step
def is_bearing(symbols: Array, i: int) -> bool:
    """What lies `west of Oslo` is not in it, unlike what lies `in the west of Oslo`."""
    return symbols[i + 1].word == n.OF and symbols[i].word in COMPASS and symbols[i - 1].word != n.THE


@step
def is_listed_apart(symbols: Array, i: int) -> bool:
    """In `Nina Corvath, a violinist and two reporters`, the violinist is someone else."""
    conjunction = i + 1 + (symbols[i + 1].word == n.COMMA)
    if not (symbols[i - 1].flags & n.INDEFINITE and symbols[i - 2].word == n.COMMA and is_name(symbols[i - 3].kind)):
        return False
    return symbols[conjunction].kind == n.CONJ and symbols[conjunction + 1].kind == n.NUMBER


@step
def _is_regnal(tokens: Array, name: Record) -> bool:
    return name.last > name.first and tokens[name.first + 1].flags & n.NUMERAL != 0


@step
def is_term_of_office(symbols: Array, tokens: Array, first: int, end: int) -> bool:
    """Whether a line is a person and two years that are too close for a life, or follow a ruler named in passing."""
    if end - first != 6 or symbols[first + 1].word != n.OPEN or symbols[first + 3].word != n.DASH:
        return False
    start, stop = symbols[first + 2], symbols[first + 4]
    if symbols[first].kind != n.PERSON or start.kind != n.DATE or start.last > start.first or stop.last > stop.first:
        return False
    if not symbols[first].way and _is_regnal(tokens, symbols[first]):
        return True
    return stop.kind == n.NUMBER or (stop.kind == n.DATE and abs(stop.year - start.year) < SHORTEST_LIFE)
