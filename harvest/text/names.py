"""Mend the edges of names from what a window of tokens cannot show: the title, quotes and the shape of a definition."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, step
from harvest.text.nouns import in_name, is_office, is_place_noun, mend_noun
from harvest.text.titles import core_end

DIED, B, D, STAR, DAGGER, NEE = map(n.word_hash, ("died", "b", "d", "*", "†", "née"))
SAINT = (n.word_hash("st"), n.word_hash("saint"))
PLURAL_ENDING = ord("s") & 31
LONGEST_NAME = 12  # tokens


@step
def _make_name(tokens: Array, first: int, stop: int, end: int) -> None:
    for i in range(first, stop):
        tokens[i].tag = n.NAME if i == first else n.MORE_NAME
    if stop < end and tokens[stop].tag == n.MORE_NAME:
        tokens[stop].tag = n.NAME if tokens[stop].shape >= n.CAPITAL else n.WORD


@step
def _join(tokens: Array, first: int, last: int) -> None:
    for i in range(first, last + 1):
        tokens[i].tag = n.MORE_NAME


@step
def _runs_to_copula(tokens: Array, i: int, end: int) -> bool:
    """Whether capitals lead from a comma to `is` with no second comma, which would close an apposition."""
    while i + 1 < end and not tokens[i + 1].flags & n.COPULA:
        i += 1
        if tokens[i].word == n.OPEN or (
            tokens[i].word == n.COMMA and tokens[i + 1 if i + 1 < end else 0].shape < n.CAPITAL
        ):
            return False
    return True


@step
def _opening_end(tokens: Array, first: int, end: int, is_lead: bool) -> int:
    """The end of a capitalised run that a sentence goes on to define, as in `A Gifted Man is a`; else 0."""
    opener = tokens[first]
    if (
        opener.shape == n.MARK
        or opener.flags & n.HEDGE
        or (opener.flags & n.STARTER and opener.tag != n.DET and not is_lead)
    ):
        return 0
    capitals = 0
    for i in range(first, min(end - 1, first + LONGEST_NAME)):
        token, after = tokens[i], tokens[i + 1]
        defines = token.flags & n.COPULA and token.shape == n.LOWER and (after.tag == n.DET or is_lead)
        if defines or (is_lead and token.word == n.OPEN):
            ends_well = tokens[i - 1].shape >= n.SHORT_NUMBER or tokens[i - 1].flags & n.STOP
            return i if i > first and capitals and ends_well else 0
        if token.shape >= n.CAPITAL:
            if token.tag == n.NAME and i > first and tokens[i - 1].tag in (n.NP, n.MORE_NP) and not is_lead:
                return 0  # a title before a name
            capitals += i > first or token.tag >= n.MORE_NP
        elif (
            (
                token.word == n.COMMA
                and not (
                    is_lead and opener.tag >= n.NP and after.shape >= n.CAPITAL and _runs_to_copula(tokens, i, end)
                )
            )
            or (token.flags & n.CONJUNCTION and token.word == n.OR)
            or (token.shape in (n.LOWER, n.HYPHENATED) and not token.flags & (n.PARTICLE | n.JOINER))
            or (token.shape == n.LOWER and not is_lead and token.word != n.OF and not token.flags & n.PARTICLE)
        ):
            return 0
    return 0


@step
def _quoted_end(tokens: Array, quote: int, end: int) -> int:
    """The closing quote of a short quotation in title case, or 0."""
    for i in range(quote + 1, min(end, quote + LONGEST_NAME)):
        if tokens[i].flags & n.QUOTE:
            return i if tokens[quote + 1].shape >= n.CAPITAL and tokens[i - 1].shape >= n.CAPITAL else 0
        if tokens[i].shape == n.LOWER and tokens[i].end - tokens[i].start > 4:
            break
    return 0


@step
def _takes_of(tokens: Array, entries: Array, i: int, first: int) -> bool:
    """Whether `of` belongs to the name that ends at `i`: given names, a rare word, a style or a noun for a place."""
    start, is_given = i, entries[tokens[i].entry].gender != 0
    while tokens[start].tag == n.MORE_NAME and start > first:
        start -= 1
        is_given &= entries[tokens[start].entry].gender != 0 or tokens[start].shape == n.LOWER
    is_styled = (tokens[start].flags | tokens[start - 1 if start > first else 0].flags) & n.HONORIFIC != 0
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
def _extend(tokens: Array, entries: Array, i: int, first: int, end: int) -> None:
    """Let the name that ends at token `i` - 1 run on over a particle, numeral, suffix, epithet or homeland."""
    token, before, after = tokens[i], tokens[i - 1], tokens[i + 1 if i + 1 < end else 0]
    third = tokens[i + 2 if i + 2 < end else 0]
    if token.flags & n.DEGREE and token.shape >= n.CAPITAL:
        token.tag = n.ADV
    elif token.word == n.COMMA and after.flags & n.DEGREE and after.shape >= n.CAPITAL:
        token.tag = after.tag = n.ADV
    elif token.flags & (n.NUMERAL | n.SUFFIX) and token.shape >= n.CAPITAL:
        token.tag = n.MORE_NAME
    elif token.word == n.COMMA and after.flags & n.SUFFIX and after.shape >= n.CAPITAL:
        _join(tokens, i, i + 1)
    elif token.word == n.COMMA:
        _join(tokens, i, _peerage_end(tokens, i, end))  # joins nothing if there is none
    elif token.word == n.GENITIVE and after.tag == n.NAME:
        # "St Anne's Church" and "Hadrian's Wall" are names, and "Kenya's Supreme Court" holds two.
        is_noun = third.tag != n.MORE_NAME and is_place_noun(entries[after.entry])
        if (is_noun and entries[before.entry].named != n.PLACE) or (i > first + 1 and tokens[i - 2].word in SAINT):
            _join(tokens, i, i + 1)
    elif token.word == n.DASH and after.tag == n.NAME:
        beyond = tokens[i + 3 if i + 3 < end else 0]
        noun = entries[(beyond if beyond.tag == n.MORE_NAME == third.tag else third).entry]
        if third.tag == n.MORE_NAME and noun.denotes in (n.PLACE, n.ORG) and noun.capital < 3:
            _join(tokens, i, i + 1)
    elif token.flags & n.PARTICLE and token.shape < n.CAPITAL:
        if after.shape >= n.CAPITAL:
            _join(tokens, i, i + 1)
        elif after.flags & n.PARTICLE and third.shape >= n.CAPITAL:
            _join(tokens, i, i + 2)
    elif token.word in (n.OF, n.THE):
        last = i + 1 + (token.word == n.OF and after.word == n.THE)
        realm, beyond = tokens[last if last < end else 0], tokens[last + 1 if last + 1 < end else 0]
        if realm.shape == n.CAPITAL and not realm.flags & n.MONTH and (in_name(realm) or beyond.tag != n.MORE_NP):
            earlier = tokens[i - 2 if i - 2 >= first else 0]
            is_kin = before.tag == n.NAME and earlier.shape == n.LOWER and entries[earlier.entry].gender != 0
            if is_kin or _takes_of(tokens, entries, i - 1, first):
                _join(tokens, i, last)


@step
def _repeats_title(tokens: Array, i: int, end: int, title: Record) -> bool:
    length = title.end - title.first
    if i + length > end:
        return False
    for k in range(1, length):
        if tokens[i + k].word != tokens[title.first + k].word:
            return False
    after = tokens[i + length if i + length < end else 0]
    runs_on = after.tag == n.MORE_NAME and (after.shape >= n.CAPITAL or after.word == n.COMMA)
    return not runs_on and after.tag != n.MORE_NP


@step
def _mend_token(
    tokens: Array, entries: Array, i: int, first: int, end: int, surname: int, born_and_died: tuple[int, int]
) -> None:
    token, after = tokens[i], tokens[i + 1 if i + 1 < end else 0]
    after_name = i > first and in_name(tokens[i - 1])
    close = _quoted_end(tokens, i, end) if token.flags & n.QUOTE and token.gap else 0
    if close and after_name and close + 1 < end and tokens[close + 1].shape >= n.CAPITAL:
        _join(tokens, i, close + 1)  # a nickname
    elif close:
        _make_name(tokens, i + 1, close, end)
    elif token.flags & n.COURTESY and token.shape == n.CAPITAL and after.shape >= n.CAPITAL and not after_name:
        token.tag, after.tag = n.ADV, n.NAME
    elif (
        token.word in (n.BORN, DIED, B, D, STAR, DAGGER)
        and tokens[i - 1].shape == n.MARK
        and (n.SHORT_NUMBER <= after.shape <= n.ORDINAL or after.flags & (n.MONTH | n.CIRCA) or after.usual == n.PREP)
    ):
        if token.shape != n.INITIAL and (token.word != STAR or tokens[i - 1].word == n.OPEN):
            token.tag, token.shape = n.VERB, n.LOWER
            token.entry = born_and_died[1] if token.word in (DIED, D, DAGGER) else born_and_died[0]
    elif token.word == NEE and after.shape >= n.CAPITAL:
        token.tag, after.tag = n.VERB, n.NAME
    elif token.flags & n.SUFFIX and tokens[i - 1].word == n.CLOSE and token.shape >= n.CAPITAL:
        token.tag = n.ADV  # a bracket has parted it from its name
    elif after_name and (token.tag != n.MORE_NAME or token.flags & n.DEGREE):
        _extend(tokens, entries, i, first, end)
    elif token.flags & n.ERA and token.tag == n.NAME and tokens[i - 1].tag in (n.NP, n.MORE_NP) and not in_name(after):
        token.tag = n.ADV  # "third century BC"
    elif token.shape == n.ORDINAL and after.tag == n.NAME and tokens[i - 1].word == n.THE:
        token.tag, after.tag = n.NAME, n.MORE_NAME
    elif token.shape == n.CAPITAL and token.tag == n.NP and token.usual == n.NAME and tokens[i - 1].tag == n.PREP:
        if after.tag < n.MORE_NP and not is_office(token):
            token.tag = n.NAME
    elif token.shape == n.CAPITAL and not in_name(token) and n.VERB <= after.usual <= n.AUX:
        # The capital that opens a sentence hides a surname from the tagger: "Long died".
        is_rare = token.tag == n.NP and (not token.entry or token.capital == 3) and token.usual != n.MORE_NP
        if token.word == surname or (
            i == first and is_rare and token.ending & 31 != PLURAL_ENDING and after.tag <= n.AUX
        ):
            token.tag, after.tag = n.NAME, after.tag if n.VERB <= after.tag <= n.AUX else after.usual


@kernel
def mend_names(tokens: Array, sentences: Array, entries: Array, born_and_died: tuple[int, int]) -> None:
    """`Bernard` `van der` `Kolkman` and `Theron` `of` `Kyme` each become one name. `b.` becomes the verb `born`."""
    if not len(sentences):
        return
    title, length, title_word, surname = sentences[0], 0, 0, 0
    for sentence in sentences:
        first, end = np.int64(sentence.first), np.int64(sentence.end)
        if sentence.number == 0:
            title, length = sentence, int(end - first)
            title_word = tokens[first].word if 0 < length <= LONGEST_NAME else 0
            surname = tokens[core_end(tokens, first, end - 1)].word if 1 < length <= LONGEST_NAME else 0
            _make_name(tokens, first, end, end)
            continue
        for i in range(first, end):
            _mend_token(tokens, entries, i, first, end, surname, born_and_died)
            if tokens[i].tag >= n.MORE_NP and is_office(tokens[i]):
                mend_noun(tokens, entries, i, first, end)
        stop = _opening_end(tokens, first, end, sentence.number == 1)
        if stop:
            start = first + (tokens[first].tag == n.ADV and tokens[first].flags & n.COURTESY != 0)
            while tokens[stop - 1].tag == n.ADV and stop - 1 > start and (tokens[stop - 1].flags & n.DEGREE):
                stop -= 1
            _make_name(tokens, start, stop, end)
        for i in range(first, end):
            if tokens[i].word == title_word and tokens[i].tag != n.MORE_NAME and _repeats_title(tokens, i, end, title):
                is_defined = sentence.number == 1 and i <= first + 1
                if is_defined or (length > 1 and min(tokens[i].shape, tokens[i + length - 1].shape) >= n.CAPITAL):
                    _make_name(tokens, i, i + length, end)
