"""Mend the noun phrases that describe people."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.tokens import token_at

LONGEST_PHRASE, LONGEST_PORTFOLIO = 14, 3  # tokens


@step
def in_name(token: Record) -> bool:
    return token.tag in (n.NAME, n.MORE_NAME)


@step
def is_office(token: Record) -> bool:
    return token.flags & n.OFFICE != 0


@step
def is_place_noun(entry: Record) -> bool:
    return entry.denotes == n.PLACE and entry.capital < 3


@step
def is_given_name(token: Record, entries: Array) -> bool:
    return token.shape == n.CAPITAL and token.capital == 3 and entries[token.entry].gender != 0


@step
def _free_holder(tokens: Array, entries: Array, i: int, end: int) -> None:
    """In `Minister of Trade Paul Reed`, where `i` is past the `of`, the holder's name begins at `Paul`."""
    if i < end and in_name(tokens[i]) and entries[tokens[i].entry].named != n.PERSON and tokens[i].capital < 3:
        for k in range(i + 1, min(i + LONGEST_PORTFOLIO + 1, end - 1)):
            if tokens[k].tag != n.MORE_NAME or tokens[k + 1].tag != n.MORE_NAME:
                break
            if is_given_name(tokens[k], entries) and not tokens[k - 1].flags & n.HONORIFIC:
                tokens[k].tag = n.NAME
                break


@step
def _is_persons_name(tokens: Array, entries: Array, start: int, end: int, is_expected: bool) -> bool:
    """Whether the rest of a name is a person's. A given name and a surname show it; less will if it `is_expected`."""
    last = start
    while token_at(tokens, last + 1, end).tag == n.MORE_NAME:
        last += 1
    opener, noun = tokens[start], entries[tokens[last].entry]
    if tokens[last].flags & n.JOB or (noun.denotes in (n.PLACE, n.ORG) and noun.capital < 3 and last > start + 1):
        return False
    if last > start and is_given_name(opener, entries):
        return True
    is_personal = not opener.entry or entries[opener.entry].named == n.PERSON or opener.shape == n.INITIAL
    return is_expected and is_personal and opener.shape >= n.CAPITAL and not (noun.denotes and noun.capital < 2)


@step
def free_job_holder(tokens: Array, entries: Array, i: int, end: int) -> None:
    """In `Corvus Inc. Chief Executive Tom Reyes`, where `i` is at `Executive`, the name begins at `Tom`."""
    token, after = tokens[i], token_at(tokens, i + 1, end)
    if not in_name(after) or after.flags & n.JOB or token.flags & n.HONORIFIC:
        return
    is_inside, is_job = token.tag == n.MORE_NAME, token.flags & n.JOB != 0
    if not is_job and (not is_inside or token.capital > 1 or is_given_name(tokens[i - 1], entries)):
        return
    if _is_persons_name(tokens, entries, i + 1, end, is_job and (is_inside or token.dotted != 0)):
        after.tag = n.NAME
        while tokens[i].tag == n.MORE_NAME and tokens[i - 1].flags & n.JOB:
            tokens[i].tag, i = n.MORE_NP, i - 1
        tokens[i].tag = n.MORE_NP if tokens[i].tag == n.MORE_NAME else n.NP


@step
def _join_modifiers(tokens: Array, i: int, first: int) -> None:
    """`an American movie, stage and voice actor` is one phrase."""
    start = i
    while start > first and i - start < LONGEST_PHRASE:
        before = tokens[start - 1]
        is_link = before.word == n.COMMA or before.flags & n.CONJUNCTION
        is_calling = is_office(before) and before.usual != n.MORE_NP and before.shape != n.CAPITAL
        if not is_link and (before.tag not in (n.NP, n.MORE_NP, n.ADJ) or is_calling):
            break
        start -= 1
    opens_phrase = (
        tokens[start - 1].flags & n.INDEFINITE and tokens[start].tag != n.CONJ and tokens[start].shape != n.MARK
    )
    if start > first + 1 and opens_phrase and tokens[start - 2].flags & n.COPULA and tokens[i].tag == n.MORE_NP:
        for k in range(start, i):
            tokens[k].tag = n.NP if k == start else n.MORE_NP


@step
def _make_phrase(tokens: Array, start: int, head: int, end: int) -> None:
    """Make a noun phrase of the words of a name up to its head, and free what follows with `of`."""
    for k in range(start, head + 1):
        tokens[k].tag = n.MORE_NP if k > start or tokens[k].tag == n.MORE_NP else n.NP
    if token_at(tokens, head + 1, end).word == n.OF:
        tokens[head + 1].tag = n.PREP
        if token_at(tokens, head + 2, end).word == n.THE:
            tokens[head + 2].tag = n.DET


@step
def capitalised_predicate(tokens: Array, entries: Array, i: int, first: int, end: int) -> bool:
    """In `is a National Park in` and `is a Province of Spain`, the capitals make no name."""
    article = i - (tokens[i].shape != n.LOWER)
    is_predicate = article > first and tokens[article].flags & n.INDEFINITE and tokens[article - 1].flags & n.COPULA
    if tokens[i].tag != n.NAME or not is_predicate:
        return False
    last, head = i, 0
    while token_at(tokens, last + 1, end).tag == n.MORE_NAME:
        head, last = head or last * (tokens[last + 1].word == n.OF), last + 1
    noun, after = tokens[head or last], token_at(tokens, last + 1, end)
    after = token_at(tokens, last + 2, end) if after.tag == n.PARTICIPLE else after
    is_noun = noun.shape == n.CAPITAL and noun.entry and (noun.capital < 3 or entries[noun.entry].denotes)
    if not is_noun or not (after.tag == n.PREP or after.flags & (n.STOP | n.RELATIVE)):
        return False
    tokens[article].tag = n.DET
    _make_phrase(tokens, article + 1, head or last, end)
    return True


@step
def _join_employer(tokens: Array, i: int, first: int) -> None:
    """All of `Denver Broncos quarterback` is one title, though the tagger begins a new name at `Broncos`."""
    while i > first and tokens[i].tag in (n.MORE_NP, n.MORE_NAME):
        i -= 1
    if i > first and tokens[i].tag == n.NAME == tokens[i - 1].tag and not tokens[i - 1].flags & (n.WEEKDAY | n.MONTH):
        tokens[i].tag = n.MORE_NAME


@step
def mend_noun(tokens: Array, entries: Array, i: int, first: int, end: int) -> None:
    """At a noun for a person: `first Mayor of Belgrade` is no name, and `poet and critic` is two phrases."""
    token, after = tokens[i], tokens[i + 1 if i + 1 < end else 0]
    if not in_name(token):
        if tokens[i - 1].tag != n.MORE_NAME:
            _join_modifiers(tokens, i, first)
        if after.tag == n.NAME:
            _join_employer(tokens, i, first)
        if after.tag == n.MORE_NP and is_given_name(after, entries):
            after.tag = n.NAME
            if i + 2 < end and tokens[i + 2].tag == n.MORE_NP and tokens[i + 2].shape >= n.CAPITAL:
                tokens[i + 2].tag = n.MORE_NAME
        elif after.tag == n.MORE_NP and (after.word == n.COMMA or after.flags & n.CONJUNCTION):
            after.tag = n.WORD if after.word == n.COMMA else n.CONJ
            if i + 2 < end and tokens[i + 2].flags & n.CONJUNCTION:
                tokens[i + 2].tag = n.CONJ
    elif after.word == n.OF or not in_name(after):
        start = i
        while start > first and tokens[start].tag == n.MORE_NAME:
            start -= 1
        before = tokens[start - 1 if start > first else 0]
        if after.word != n.OF and (
            before.tag not in (n.DET, n.ADJ, n.AUX, n.PREP) or entries[tokens[start].entry].named == n.PERSON
        ):
            return
        if entries[tokens[start].entry].gender and start < i and not token.flags & n.JOB:
            return
        start -= before.tag in (n.ADJ, n.NP, n.MORE_NP)
        _make_phrase(tokens, start, i, end)
    if after.word == n.OF and token.shape == n.CAPITAL and i + 2 < end:
        _free_holder(tokens, entries, i + 2 + (tokens[i + 2].word == n.THE), end)
