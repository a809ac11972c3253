"""Let a name run on over a particle, numeral, suffix, epithet or homeland.

Each rule looks at token `i`, which follows a name, and says whether the token was its to deal with.
"""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.nouns import in_name, is_office, is_place_noun
from harvest.text.tokens import token_at

SAINT = (n.word_hash("st"), n.word_hash("saint"))
LONGEST_HONOUR, LONGEST_OPENING = 6, 5  # letters, and tokens of the name that opens a biography


@step
def join(tokens: Array, first: int, last: int) -> None:
    for i in range(first, last + 1):
        tokens[i].tag = n.MORE_NAME


@step
def _takes_of(tokens: Array, entries: Array, i: int, first: int) -> bool:
    """Whether `of` belongs to the name that ends at `i`: given names, a rare word, a style or a noun for a place."""
    start, is_given = i, entries[tokens[i].entry].gender != 0
    while tokens[start].tag == n.MORE_NAME and start > first:
        start -= 1
        is_given &= entries[tokens[start].entry].gender != 0 or tokens[start].shape == n.LOWER
    titles = tokens[start].flags | tokens[start - 1 if start > first else 0].flags
    is_styled, is_given = titles & n.HONORIFIC != 0, is_given and not titles & n.JOB  # "Sen. Ida Paul of Ohio"
    is_place = start == i and is_place_noun(entries[tokens[i].entry])
    is_rare = start == i > first and not tokens[i].entry and entries[tokens[i + 2].entry].named == n.PLACE
    return is_given or is_rare or (is_styled and i - start < 3) or is_place or tokens[i].flags & n.NUMERAL != 0


@step
def _peerage_end(tokens: Array, comma: int, end: int) -> int:
    """The last word of `, 5th Earl` or `, Duke of Kent`, or 0. An office, such as `, King`, is a description."""
    is_counted = tokens[comma + 1 if comma + 1 < end else 0].shape == n.ORDINAL
    at = comma + 1 + is_counted
    if at >= end or not tokens[at].flags & n.HONORIFIC or tokens[at].shape != n.CAPITAL:
        return 0
    has_seat = at + 2 < end and tokens[at + 1].word == n.OF and tokens[at + 2].shape >= n.CAPITAL
    if has_seat:
        return at + 2 if is_counted or not is_office(tokens[at]) else 0
    return at + (at + 1 < end and tokens[at + 1].shape == n.CAPITAL) if is_counted else 0


@step
def is_honour(token: Record) -> bool:
    """Whether a token could be among the letters after a name."""
    is_short = token.shape == n.UPPER and token.end - token.start <= LONGEST_HONOUR and not token.flags & n.NUMERAL
    return is_short or (token.flags & n.DEGREE != 0 and token.shape >= n.CAPITAL)


@step
def degrees(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    """The letters of `Tom Reed, Ph.D.` and of `Tom Reed, AC, FAA (1901-1980)` leave the name, and the view."""
    stop = listed = i
    while is_honour(token_at(tokens, stop + (token_at(tokens, stop, end).word == n.COMMA), end)):
        stop += 1 + (tokens[stop].word == n.COMMA)
        listed = stop if tokens[stop - 1].flags & n.DEGREE else listed
    is_person = entries[tokens[first].entry].gender or tokens[first].flags & n.COURTESY
    opens_life = token_at(tokens, stop, end).word == n.OPEN and is_person and first + 1 < i <= first + LONGEST_OPENING
    for k in range(i, stop if opens_life else listed):
        tokens[k].tag = n.ADV
    return tokens[i].tag == n.ADV and stop > i


@step
def suffix(tokens: Array, i: int, end: int) -> bool:
    """`Osric II`, `Tom Reed, Jr.`"""
    has_comma = tokens[i].word == n.COMMA
    ending = token_at(tokens, i + has_comma, end)
    if not ending.flags & (n.SUFFIX if has_comma else n.NUMERAL | n.SUFFIX) or ending.shape < n.CAPITAL:
        return False
    join(tokens, i, i + has_comma)
    return True


@step
def peerage(tokens: Array, i: int, end: int) -> bool:
    """`Thomas Reed, 4th Earl of Varnby`"""
    last = _peerage_end(tokens, i, end) if tokens[i].word == n.COMMA else 0
    join(tokens, i, last)
    return last != 0


@step
def owned_place(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    """`St Anne's Church` and `Hadrian's Wall` are names, and `Kenya's Supreme Court` holds two."""
    after = token_at(tokens, i + 1, end)
    if tokens[i].word != n.GENITIVE or after.tag != n.NAME:
        return False
    is_noun = token_at(tokens, i + 2, end).tag != n.MORE_NAME and is_place_noun(entries[after.entry])
    if (is_noun and entries[tokens[i - 1].entry].named != n.PLACE) or (i > first + 1 and tokens[i - 2].word in SAINT):
        join(tokens, i, i + 1)
    return True


@step
def double_barrel(tokens: Array, entries: Array, i: int, end: int) -> bool:
    """`Varn - Ostland Railway`"""
    if tokens[i].word != n.DASH or token_at(tokens, i + 1, end).tag != n.NAME:
        return False
    third, beyond = token_at(tokens, i + 2, end), token_at(tokens, i + 3, end)
    noun = entries[beyond.entry if beyond.tag == n.MORE_NAME else third.entry]
    if third.tag == n.MORE_NAME and noun.denotes in (n.PLACE, n.ORG) and noun.capital < 3:
        join(tokens, i, i + 1)
    return True


@step
def particle(tokens: Array, i: int, end: int) -> bool:
    """`Bernard van der Kolkman`"""
    if not tokens[i].flags & n.PARTICLE or tokens[i].shape >= n.CAPITAL:
        return False
    after = token_at(tokens, i + 1, end)
    if after.shape >= n.CAPITAL:
        join(tokens, i, i + 1)
    elif after.flags & n.PARTICLE and token_at(tokens, i + 2, end).shape >= n.CAPITAL:
        join(tokens, i, i + 2)
    return True


@step
def homeland(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    """`Theron of Kyme`, `Osric the Bold`"""
    if tokens[i].word != n.OF and tokens[i].word != n.THE:
        return False
    last = i + 1 + (tokens[i].word == n.OF and token_at(tokens, i + 1, end).word == n.THE)
    realm, beyond = token_at(tokens, last, end), token_at(tokens, last + 1, end)
    if realm.shape == n.CAPITAL and not realm.flags & n.MONTH and (in_name(realm) or beyond.tag != n.MORE_NP):
        earlier = tokens[i - 2 if i - 2 >= first else 0]
        is_kin = tokens[i - 1].tag == n.NAME and earlier.shape == n.LOWER and entries[earlier.entry].gender != 0
        if is_kin or _takes_of(tokens, entries, i - 1, first):
            join(tokens, i, last)
    return True


@step
def extend_name(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    return (
        degrees(tokens, entries, i, first, end)
        or suffix(tokens, i, end)
        or peerage(tokens, i, end)
        or owned_place(tokens, entries, i, first, end)
        or double_barrel(tokens, entries, i, end)
        or particle(tokens, i, end)
        or homeland(tokens, entries, i, first, end)
    )
