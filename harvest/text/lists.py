"""Link the members of lists, and find the tails of chunks."""

from harvest.text import notation as n
from harvest.text.kernel import Array, kernel, step
from harvest.text.symbols import is_name, is_thing

LONGEST_TAIL = 3  # chunks


@step
def _past(symbols: Array, i: int) -> int:
    """The first symbol from `i` on that is no article, adverb or quote."""
    while symbols[i].kind in (n.DET, n.ADV) or symbols[i].flags & n.QUOTE:
        i += 1
    return i


@step
def _place_tail(symbols: Array, i: int) -> int:
    """The end of `Hodgenville , Kentucky`, unless it turns out to be a list of places."""
    last = i
    while symbols[last + 1].word == n.COMMA and last - i < 2 * LONGEST_TAIL:
        region = symbols[last + 2]
        if not is_name(region.kind) or (
            region.role == n.SUBJECT and symbols[last + 3].kind != n.WORD and region.kind != n.PLACE
        ):
            break
        if region.kind == n.PLACE:
            if symbols[i].kind != n.PLACE and symbols[i - 1].kind != n.PREP:
                break
        elif (
            symbols[i].kind != n.PLACE or region.kind == n.PERSON or symbols[last + 3].kind not in (n.WORD, n.BOUNDARY)
        ):
            break
        last += 2
    if last > i and symbols[last + 1].flags & n.CONJUNCTION and symbols[_past(symbols, last + 2)].kind == n.PLACE:
        return last if symbols[i - 1].kind == n.PREP and last == i + 2 else i
    return last


@step
def _noun_tail(symbols: Array, i: int) -> int:
    """The end of `President of the Council of Europe`."""
    last = i
    for _ in range(LONGEST_TAIL):
        if symbols[last + 1].word != n.OF or not is_thing(symbols[_past(symbols, last + 2)].kind):
            break
        last = _past(symbols, last + 2)
        if symbols[last + 1].word == n.GENITIVE and is_thing(symbols[last + 2].kind):
            last += 2
    return last


@step
def _is_second_name(symbols: Array, i: int, at: int) -> bool:
    """Whether chunks `i` and `at` open a definition, as in `A tarn or corrie loch is a`."""
    before = symbols[i - 1 - (symbols[i - 1].kind == n.DET)]
    opens = before.kind == n.BOUNDARY or (before.word == n.COMMA and symbols[i - 1].kind == n.DET)
    return opens and symbols[at + 1].word == n.IS and symbols[at + 2].kind == n.DET


@step
def _next_member(symbols: Array, i: int) -> int:
    this = symbols[i]
    at = this.tail + 1
    at += symbols[at].flags & n.QUOTE != 0
    has_comma = symbols[at].word == n.COMMA
    at += has_comma
    at += symbols[at].flags & n.QUOTE != 0
    has_conjunction = symbols[at].flags & n.CONJUNCTION != 0
    if not (has_comma or has_conjunction):
        return 0
    is_choice = symbols[at].word == n.OR
    at = _past(symbols, at + has_conjunction)
    member = symbols[at]
    if is_choice and is_thing(member.kind) and this.tail == i and _is_second_name(symbols, i, at):
        this.role, member.role, symbols[at + 1].role = n.SUBJECT, n.CONJUNCT, n.OF_LATEST
        return at
    if this.kind == n.NP and member.kind == n.NP:
        # "son of a judge and poet Tom Reed", "son of Tom Reed, a poet": the poet is the father.
        describes_tail = has_comma and not has_conjunction and symbols[at - 1].kind == n.DET
        if this.tail != i and (
            is_name(symbols[at + 1].kind) or (describes_tail and symbols[this.tail].kind in (n.PERSON, n.ORG))
        ):
            return 0
        if this.denotes == member.denotes == n.PERSON and member.role != n.SUBJECT:
            is_title = is_name(symbols[at + 1].kind) and this.role not in (n.APPOSITION, n.CONJUNCT)
            return 0 if is_title and has_comma else at
        return at if member.role == n.CONJUNCT and this.tail == i and not is_name(symbols[at + 1].kind) else 0
    if is_name(this.kind) and is_name(member.kind):
        return at if member.role == n.CONJUNCT or (has_conjunction and member.role != n.SUBJECT) else 0
    return 0


@kernel
def link_lists(symbols: Array) -> None:
    """In `a poet , member of Parliament and critic`, each noun points to the next, and `member` to `Parliament`."""
    covered = 0
    for i in range(1, len(symbols)):
        symbol = symbols[i]
        if symbol.kind == n.NP:
            symbol.tail = _noun_tail(symbols, i)
        elif is_name(symbol.kind) and i > covered:
            symbol.tail = covered = _place_tail(symbols, i)
            if covered > i:
                symbol.kind = n.PLACE
        if is_thing(symbol.kind):
            symbol.next = _next_member(symbols, i)
