"""Mend the edges of names from what a window of tokens cannot show: the title, quotes and the shape of a definition."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, step
from harvest.text.name_endings import extend_name, join
from harvest.text.nouns import in_name, is_office, mend_noun
from harvest.text.titles import core_end
from harvest.text.tokens import token_at

STAR, NEE = map(n.word_hash, ("*", "née"))
PLURAL_ENDING = ord("s") & 31
LONGEST_NAME = 12  # tokens


@step
def _follows_name(tokens: Array, i: int, first: int) -> bool:
    return i > first and in_name(tokens[i - 1])


@step
def _make_name(tokens: Array, first: int, stop: int, end: int) -> None:
    for i in range(first, stop):
        tokens[i].tag = n.NAME if i == first else n.MORE_NAME
    if stop < end and tokens[stop].tag == n.MORE_NAME:
        tokens[stop].tag = n.NAME if tokens[stop].shape >= n.CAPITAL else n.WORD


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
def quoted_name(tokens: Array, i: int, first: int, end: int) -> bool:
    """`"Winter Harbour"` is a name, and so is all of `William "Buck" Harlan`."""
    close = _quoted_end(tokens, i, end) if tokens[i].flags & n.QUOTE and tokens[i].gap else 0
    if close and _follows_name(tokens, i, first) and token_at(tokens, close + 1, end).shape >= n.CAPITAL:
        join(tokens, i, close + 1)
    elif close:
        _make_name(tokens, i + 1, close, end)
    return close != 0


@step
def courtesy(tokens: Array, i: int, first: int, end: int) -> bool:
    """In `Dr. Okafor`, the name is `Okafor`."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if not token.flags & n.COURTESY or token.shape != n.CAPITAL or after.shape < n.CAPITAL:
        return False
    if _follows_name(tokens, i, first):
        return False
    token.tag, after.tag = n.ADV, n.NAME
    return True


@step
def life_event(tokens: Array, i: int, end: int, born_and_died: tuple[int, int]) -> bool:
    """In `(b. 1950)` and `(† 1950)`, the sign is the verb `born` or `died`."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if not token.flags & (n.BIRTH | n.DEATH) or tokens[i - 1].shape != n.MARK:
        return False
    if not (n.SHORT_NUMBER <= after.shape <= n.ORDINAL or after.flags & (n.MONTH | n.CIRCA) or after.usual == n.PREP):
        return False
    if token.shape != n.INITIAL and (token.word != STAR or tokens[i - 1].word == n.OPEN):
        token.tag, token.shape = n.VERB, n.LOWER
        token.entry = born_and_died[1] if token.flags & n.DEATH else born_and_died[0]
    return True


@step
def maiden_name(tokens: Array, i: int, end: int) -> bool:
    """`née Varga`"""
    if tokens[i].word != NEE or token_at(tokens, i + 1, end).shape < n.CAPITAL:
        return False
    tokens[i].tag, tokens[i + 1].tag = n.VERB, n.NAME
    return True


@step
def parted_suffix(tokens: Array, i: int) -> bool:
    """In `Tom Reed (poet) Jr.`, a bracket has parted the suffix from its name."""
    if not tokens[i].flags & n.SUFFIX or tokens[i - 1].word != n.CLOSE or tokens[i].shape < n.CAPITAL:
        return False
    tokens[i].tag = n.ADV
    return True


@step
def name_ending(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    if not _follows_name(tokens, i, first) or (tokens[i].tag == n.MORE_NAME and not tokens[i].flags & n.DEGREE):
        return False
    extend_name(tokens, entries, i, first, end)
    return True


@step
def era(tokens: Array, i: int, end: int) -> bool:
    """The `BC` of `third century BC` is no name."""
    if not tokens[i].flags & n.ERA or tokens[i].tag != n.NAME or tokens[i - 1].tag not in (n.NP, n.MORE_NP):
        return False
    if in_name(token_at(tokens, i + 1, end)):
        return False
    tokens[i].tag = n.ADV
    return True


@step
def numbered_name(tokens: Array, i: int, end: int) -> bool:
    """`the 12th Avenue Tunnel`"""
    if tokens[i].shape != n.ORDINAL or token_at(tokens, i + 1, end).tag != n.NAME or tokens[i - 1].word != n.THE:
        return False
    tokens[i].tag, tokens[i + 1].tag = n.NAME, n.MORE_NAME
    return True


@step
def usual_name(tokens: Array, i: int, end: int) -> bool:
    """A word that is usually a name is one when it stands alone after a preposition: `in Reading`."""
    token = tokens[i]
    if token.shape != n.CAPITAL or token.tag != n.NP or token.usual != n.NAME or tokens[i - 1].tag != n.PREP:
        return False
    if token_at(tokens, i + 1, end).tag < n.MORE_NP and not is_office(token):
        token.tag = n.NAME
    return True


@step
def hidden_surname(tokens: Array, i: int, first: int, end: int, surname: int) -> bool:
    """The capital that opens a sentence hides a surname from the tagger: `Long died`."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if token.shape != n.CAPITAL or in_name(token) or not n.VERB <= after.usual <= n.AUX:
        return False
    is_rare = token.tag == n.NP and (not token.entry or token.capital == 3) and token.usual != n.MORE_NP
    if token.word == surname or (i == first and is_rare and token.ending & 31 != PLURAL_ENDING and after.tag <= n.AUX):
        token.tag, after.tag = n.NAME, after.tag if n.VERB <= after.tag <= n.AUX else after.usual
    return True


@step
def _mend_token(
    tokens: Array, entries: Array, i: int, first: int, end: int, surname: int, born_and_died: tuple[int, int]
) -> bool:
    """The first rule that knows token `i` deals with it."""
    return (
        quoted_name(tokens, i, first, end)
        or courtesy(tokens, i, first, end)
        or life_event(tokens, i, end, born_and_died)
        or maiden_name(tokens, i, end)
        or parted_suffix(tokens, i)
        or name_ending(tokens, entries, i, first, end)
        or era(tokens, i, end)
        or numbered_name(tokens, i, end)
        or usual_name(tokens, i, end)
        or hidden_surname(tokens, i, first, end, surname)
    )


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
