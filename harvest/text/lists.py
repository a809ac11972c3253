"""Link the members of lists, and find the tails of chunks."""

from harvest.text import notation as n
from harvest.text.kernel import Array, kernel, prefetch, step
from harvest.text.symbols import is_name, is_thing

LONGEST_TAIL, LONGEST_PAIRED_LIST = 3, 12  # chunks
AHEAD = 48  # symbols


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
        if symbols[last].kind == n.NP and symbols[last].role == n.APPOSITION and is_name(symbols[last + 1].kind):
            last += 1  # "unit of German carmaker BMW"
    return last


@step
def named_by(symbols: Array, i: int) -> int:
    """The name in `Reed's brother, Hugo Reed,` or `the wife of Reed, Ida Holm,`, given the noun; else the noun."""
    noun, at = symbols[i], symbols[i].tail + 2
    if noun.kind != n.NP or noun.next or symbols[at - 1].word != n.COMMA:
        return i
    title = at + (symbols[at].word == n.THE)  # "his father, the painter Jan Aalto,"
    at = title + 1 if symbols[title].kind == n.NP and symbols[title].role == n.APPOSITION else at
    name = symbols[at]
    after = symbols[name.tail + 1]
    if not is_name(name.kind) or name.next or not (after.word == n.COMMA or after.flags & n.STOP):
        return i
    if noun.denotes == n.PERSON:
        is_unclear = noun.tail != i and symbols[noun.tail].kind == n.NP and symbols[noun.tail].denotes == n.PERSON
        return at if name.kind == n.PERSON and not is_unclear else i
    is_owned = symbols[i - 1].word == n.GENITIVE or symbols[i - 1].flags & n.POSSESSIVE != 0
    return at if noun.tail == i and name.role == n.APPOSITION and (is_owned or name.kind != n.PERSON) else i


@step
def _is_second_name(symbols: Array, i: int, at: int) -> bool:
    """Whether chunks `i` and `at` open a definition, as in `A tarn or corrie loch is a`."""
    before = symbols[i - 1 - (symbols[i - 1].kind == n.DET)]
    opens = before.kind == n.BOUNDARY or (before.word == n.COMMA and symbols[i - 1].kind == n.DET)
    return opens and symbols[at + 1].word == n.IS and symbols[at + 2].kind == n.DET


@step
def _describes_tail(symbols: Array, i: int, noun: int) -> bool:
    """In `son of Tom Reed, Count of Varn` and `head of Corvus, a bank`, the second noun describes the name."""
    tail = symbols[symbols[i].tail]
    if symbols[noun - 1].kind == n.DET and tail.kind in (n.PERSON, n.ORG):
        return True
    return (
        is_name(tail.kind)
        and (symbols[i].flags & n.VAGUE != 0 or (tail.kind == n.PERSON and tail.last > tail.first))
        and (tail.kind != n.PLACE and symbols[noun].denotes == n.PERSON)
    )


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
        if this.tail != i and (
            is_name(symbols[at + 1].kind) or (not has_conjunction and _describes_tail(symbols, i, at))
        ):
            return 0
        if this.denotes == member.denotes == n.PERSON and member.role != n.SUBJECT:
            is_title = is_name(symbols[at + 1].kind) and this.role not in (n.APPOSITION, n.CONJUNCT)
            return 0 if is_title and has_comma else at
        return at if member.role == n.CONJUNCT and this.tail == i and not is_name(symbols[at + 1].kind) else 0
    if is_name(this.kind) and is_name(member.kind):
        return at if member.role == n.CONJUNCT or (has_conjunction and member.role != n.SUBJECT) else 0
    return 0


@step
def _following_item(symbols: Array, i: int) -> int:
    """The chunk of the same sort that a comma or `and` leads on to, whatever the roles say; or 0."""
    has_unit = symbols[i + 1].kind != n.BOUNDARY and symbols[i + 1].first <= symbols[i].last
    link = at = i + 1 + (symbols[i].kind == n.NUMBER and has_unit)
    at += symbols[at].word == n.COMMA
    at += symbols[at].flags & n.CONJUNCTION != 0
    at += symbols[at].kind == n.PREP and symbols[at].word == symbols[i - 1].word  # "in Perth and in Brno"
    item = _past(symbols, at)
    is_alike = symbols[item].kind == symbols[i].kind or (is_name(symbols[item].kind) and is_name(symbols[i].kind))
    return item if at > link and is_alike else 0


@step
def _list_length(symbols: Array, i: int) -> int:
    """How many items lead from `i` to one after `and`; 0 if none does."""
    for length in range(2, LONGEST_PAIRED_LIST + 1):
        i = _following_item(symbols, i)
        if not i:
            break
        if symbols[i - 1 - (symbols[i - 1].kind in (n.DET, n.PREP))].flags & n.CONJUNCTION:
            return length
    return 0


@step
def pair_off(symbols: Array, respectively: int) -> None:
    """In `A, B and C died in X, Y and Z respectively`, rank the lists, even one that reads as a town and region."""
    i, wanted = respectively, 0
    while (
        symbols[i - 1].kind != n.BOUNDARY
        and symbols[i - 1].word != n.SEMICOLON
        and not symbols[i - 1].flags & n.PAIRING
    ):
        i -= 1
    while symbols[i].kind != n.BOUNDARY and symbols[i].word != n.SEMICOLON and not symbols[i].rank:
        length = _list_length(symbols, i) if symbols[i].kind >= n.NUMBER else 0
        is_flat = length > 0 and (not wanted or length == wanted)
        rank = 0
        while (is_flat and rank < length) or (not is_flat and rank < LONGEST_PAIRED_LIST and (rank or symbols[i].next)):
            item, rank = symbols[i], rank + 1
            if is_flat:
                item.next, item.tail = _following_item(symbols, i) if rank < length else 0, i
            item.rank = rank
            if not item.next:
                break
            i = item.next
        wanted, i = rank or wanted, i + 1


@kernel
def link_lists(symbols: Array, lines: Array) -> None:
    """In `a poet , member of Parliament and critic`, each noun points to the next, and `member` to `Parliament`."""
    covered = 0
    for i in range(1, len(symbols)):
        symbol = symbols[i]
        prefetch(symbols, i + AHEAD)
        if symbol.kind == n.NP:
            symbol.tail = _noun_tail(symbols, i)
        elif is_name(symbol.kind) and i > covered:
            symbol.tail = covered = _place_tail(symbols, i)
            if covered > i:
                symbol.kind = n.PLACE
        if is_thing(symbol.kind):
            symbol.next = _next_member(symbols, i)
    for line in lines:
        for i in range(line.first, line.end if line.flags & n.PAIRING else 0):
            if symbols[i].flags & n.PAIRING:
                pair_off(symbols, i)
