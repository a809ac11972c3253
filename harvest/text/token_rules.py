"""Rules that mend the tag of one token from its neighbours.

Each looks at token `i` of the sentence from `first` to `end` - 1, and says whether the token was its to deal with.
"""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.name_endings import extend_name, join
from harvest.text.nouns import capitalised_predicate, in_name, is_given_name, is_office
from harvest.text.tokens import token_at

STAR, AND = map(n.word_hash, ("*", "and"))
CUES = n.QUOTE | n.BIRTH | n.DEATH | n.TENURE | n.OFFICE | n.MAIDEN | n.FLOATING
PLURAL_ENDING = ord("s") & 31
LONGEST_NAME = 12  # tokens


@step
def _follows_name(tokens: Array, i: int, first: int) -> bool:
    return i > first and in_name(tokens[i - 1])


@step
def make_name(tokens: Array, first: int, stop: int, end: int) -> None:
    for i in range(first, stop):
        tokens[i].tag = n.NAME if i == first else n.MORE_NAME
    if stop < end and tokens[stop].tag == n.MORE_NAME:
        tokens[stop].tag = n.NAME if tokens[stop].shape >= n.CAPITAL else n.WORD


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
def quoted_name(tokens: Array, i: int, first: int, end: int) -> bool:
    """`"Winter Harbour"` is a name, and so is all of `William "Buck" Harlan`."""
    close = _quoted_end(tokens, i, end) if tokens[i].flags & n.QUOTE and tokens[i].gap else 0
    if close and _follows_name(tokens, i, first) and token_at(tokens, close + 1, end).shape >= n.CAPITAL:
        join(tokens, i, close + 1)
    elif close:
        make_name(tokens, i + 1, close, end)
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
def tenure(tokens: Array, i: int, end: int) -> bool:
    """In `(fl. 1420-1450)` and `(mayor 1984-2003)`, the word is a verb, which parts the years from the name."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if not token.flags & (n.TENURE | n.OFFICE) or not (tokens[i - 1].shape == n.MARK or token.flags & n.TENURE):
        return False
    is_placed = token.flags & n.TENURE and tokens[i - 1].shape == n.MARK and after.usual == n.PREP  # "active in Ghent"
    after = token_at(tokens, i + 2, end) if after.word in (n.COMMA, n.COLON) or after.usual == n.PREP else after
    is_dated = n.SHORT_NUMBER <= after.shape <= n.ORDINAL or after.flags & n.CIRCA
    if not (is_dated or is_placed) or token.shape == n.INITIAL:
        return False
    if tokens[i - 1].word not in (n.OPEN, n.SEMICOLON) and not token.dotted and tokens[max(i - 2, 0)].word != n.OPEN:
        return False
    token.tag = n.VERB
    return True


@step
def maiden_name(tokens: Array, i: int, end: int) -> bool:
    """`née Varga`"""
    if not tokens[i].flags & n.MAIDEN or token_at(tokens, i + 1, end).shape < n.CAPITAL:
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
def swallowed_word(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    """The first word of `Under Greta Lindholm` and of `Tuesday Omar Diallo` is no part of the name."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if token.tag != n.NAME or after.tag != n.MORE_NAME:
        return False
    is_opener = i == first and token.usual in (n.PREP, n.ADV, n.CONJ, n.AUX) and token.capital < 2
    is_time = token.flags & n.WEEKDAY or (token.flags & n.MONTH and tokens[i - 1].flags & n.TEMPORAL)
    follower = entries[after.entry]
    if not (is_opener or is_time) or not follower.named or (after.capital < 3 and not follower.gender):
        return False
    token.tag, after.tag = token.usual if is_opener else n.NP, n.NAME
    return True


@step
def part_of_a_time(tokens: Array, i: int, end: int) -> bool:
    """The first word of `Early May` and `Late 1950` is no name."""
    after = token_at(tokens, i + 1, end)
    if not tokens[i].flags & n.TEMPORAL or tokens[i].tag != n.NAME or after.tag == n.MORE_NAME:
        return False
    if after.flags & (n.MONTH | n.WEEKDAY | n.TIME) or after.shape == n.YEAR:
        tokens[i].tag = n.ADV
    return True


@step
def abbreviated_job(tokens: Array, i: int, first: int, end: int) -> bool:
    """In `Army Staff Sgt. Tom Reed`, the tagger may take the abbreviation for the end of a sentence."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if not (token.flags & n.JOB and token.dotted) or token.tag >= n.MORE_NP or not in_name(after):
        return False
    token.tag, after.tag = n.MORE_NP if i > first and tokens[i - 1].tag >= n.MORE_NP else n.NP, n.NAME
    return True


@step
def trailing_weekday(tokens: Array, i: int) -> bool:
    """`said Tom Reyes Tuesday`, but not `Good Friday`."""
    if not tokens[i].flags & n.WEEKDAY or tokens[i].tag != n.MORE_NAME or tokens[i - 1].capital < 3:
        return False
    tokens[i].tag = n.NAME
    return True


@step
def two_people(tokens: Array, entries: Array, i: int, end: int) -> bool:
    """`Anna Berg and Tom Reyes` are two names."""
    if tokens[i].word != AND or tokens[i].tag != n.MORE_NAME or tokens[i - 1].tag != n.MORE_NAME:
        return False
    surname, beyond = token_at(tokens, i + 2, end), token_at(tokens, i + 3, end)
    if surname.tag != n.MORE_NAME or beyond.tag >= n.MORE_NP or not is_given_name(tokens[i + 1], entries):
        return False
    tokens[i].tag, tokens[i + 1].tag = n.CONJ, n.NAME
    return True


@step
def floating_quantifier(tokens: Array, i: int, end: int) -> bool:
    """In `were both born`, the word is an adverb."""
    if not tokens[i].flags & n.FLOATING or token_at(tokens, i + 1, end).tag not in (n.VERB, n.PARTICIPLE):
        return False
    if tokens[i - 1].tag == n.AUX or in_name(tokens[i - 1]):
        tokens[i].tag = n.ADV
    return True


@step
def name_ending(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    is_joined = tokens[i].tag == n.MORE_NAME and not tokens[i].flags & (n.DEGREE | n.PARTICLE)
    if not _follows_name(tokens, i, first) or is_joined:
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
def hearsay(tokens: Array, i: int, first: int, end: int) -> bool:
    """The first word of `Legend has it` and `Rumour says` is no name."""
    after = token_at(tokens, i + 1, end)
    if i > first or not tokens[i].flags & n.REPORT or after.shape != n.LOWER or after.flags & n.COPULA:
        return False
    if in_name(tokens[i]):
        tokens[i].tag = n.NP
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
def may_need_mending(token: Record, before: Record) -> bool:
    """No rule is about a plain word away from any name, unless the word is in one of the lists of CUES."""
    return (token.shape >= n.ORDINAL) | (token.flags & CUES != 0) | in_name(token) | in_name(before)


@step
def mend_token(
    tokens: Array, entries: Array, i: int, first: int, end: int, surname: int, born_and_died: tuple[int, int]
) -> bool:
    """The first rule that knows token `i` deals with it."""
    return (
        quoted_name(tokens, i, first, end)
        or capitalised_predicate(tokens, entries, i, first, end)
        or courtesy(tokens, i, first, end)
        or life_event(tokens, i, end, born_and_died)
        or tenure(tokens, i, end)
        or maiden_name(tokens, i, end)
        or parted_suffix(tokens, i)
        or swallowed_word(tokens, entries, i, first, end)
        or part_of_a_time(tokens, i, end)
        or abbreviated_job(tokens, i, first, end)
        or trailing_weekday(tokens, i)
        or two_people(tokens, entries, i, end)
        or floating_quantifier(tokens, i, end)
        or name_ending(tokens, entries, i, first, end)
        or era(tokens, i, end)
        or numbered_name(tokens, i, end)
        or usual_name(tokens, i, end)
        or (tokens[i].word != surname and hearsay(tokens, i, first, end))
        or hidden_surname(tokens, i, first, end, surname)
    )
