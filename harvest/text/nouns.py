"""Mend the noun phrases that describe people."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step

LONGEST_PHRASE = 14  # tokens


@step
def in_name(token: Record) -> bool:
    return token.tag in (n.NAME, n.MORE_NAME)


@step
def is_office(token: Record, entries: Array) -> bool:
    entry = entries[token.entry]
    return entry.denotes == n.PERSON and entry.named != n.PERSON and entry.base == token.entry and entry.capital < 3


@step
def _join_modifiers(tokens: Array, entries: Array, i: int, first: int) -> None:
    """`an American movie, stage and voice actor` is one phrase."""
    start = i
    while start > first and i - start < LONGEST_PHRASE:
        before = tokens[start - 1]
        is_link = before.word == n.COMMA or before.flags & n.CONJUNCTION
        if not is_link and (before.tag not in (n.NP, n.MORE_NP, n.ADJ) or is_office(before, entries)):
            break
        start -= 1
    opens_phrase = (
        tokens[start - 1].flags & n.INDEFINITE and tokens[start].tag != n.CONJ and tokens[start].shape != n.MARK
    )
    if start > first + 1 and opens_phrase and tokens[start - 2].flags & n.COPULA and tokens[i].tag == n.MORE_NP:
        for k in range(start, i):
            tokens[k].tag = n.NP if k == start else n.MORE_NP


@step
def mend_noun(tokens: Array, entries: Array, i: int, first: int, end: int) -> None:
    """At a noun for a person: `first Mayor of Belgrade` is no name, and `poet and critic` is two phrases."""
    token, after = tokens[i], tokens[i + 1 if i + 1 < end else 0]
    if not in_name(token):
        if tokens[i - 1].tag != n.MORE_NAME:
            _join_modifiers(tokens, entries, i, first)
        if after.tag == n.MORE_NP and (after.word == n.COMMA or after.flags & n.CONJUNCTION):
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
        if entries[tokens[start].entry].gender and start < i:
            return
        start -= before.tag in (n.ADJ, n.NP, n.MORE_NP)
        for k in range(start, i + 1):
            tokens[k].tag = n.MORE_NP if k > start or tokens[k].tag == n.MORE_NP else n.NP
        if after.word == n.OF:
            after.tag = n.PREP
            if i + 2 < end and tokens[i + 2].word == n.THE:
                tokens[i + 2].tag = n.DET
