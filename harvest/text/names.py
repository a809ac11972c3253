"""Mend the edges of names from what a window of tokens cannot show: the title, and the shape of a definition."""

import numpy as np

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, prefetch, step
from harvest.text.name_endings import is_honour, join
from harvest.text.nouns import free_job_holder, in_name, is_office, mend_noun
from harvest.text.titles import core_end
from harvest.text.token_rules import LONGEST_NAME, make_name, may_need_mending, mend_token
from harvest.text.tokens import token_at

PLURAL_COPULAS = (n.word_hash("were"), n.word_hash("are"))
MENTIONING = (n.word_hash("term"), n.word_hash("word"))
LONGEST_LABEL, AHEAD = 3, 48  # tokens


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
def _is_plural_verb(tokens: Array, i: int, end: int) -> bool:
    """Whether `X and Y` before this token are two, as they are unless they `were a` duo or `is` follows."""
    if tokens[i].word == n.OPEN:
        return False
    return tokens[i].word in PLURAL_COPULAS and not token_at(tokens, i + 1, end).flags & n.INDEFINITE


@step
def _label_end(tokens: Array, first: int, end: int) -> int:
    """The first token after a label such as `BACKGROUND:` or `Case report:`, or `first`."""
    for i in range(first, min(first + LONGEST_LABEL + 1, end - 1)):
        token = tokens[i]
        if token.word == n.COLON and i > first:
            return i + 1
        is_ordinary = token.entry and token.capital < (3 if token.shape == n.UPPER else 2)
        if not is_ordinary or (token.shape == n.CAPITAL and i > first):
            break
    return first


@step
def _is_phrase_opener(token: Record, after: Record) -> bool:
    """The `Under` of `Under Ida Holm` and the `Led` of `Led by Ida Holm`."""
    if token.usual in (n.VERB, n.PARTICIPLE) and after.usual == n.PREP and after.shape == n.LOWER:
        return after.word != n.OF
    return token.tag in (n.PREP, n.ADV, n.CONJ) and not token.flags & n.COURTESY


@step
def _opening_end(tokens: Array, first: int, end: int, is_lead: bool) -> int:
    """The end of a capitalised run that a sentence goes on to define, as in `A Gifted Man is a`; else 0."""
    opener = tokens[first]
    if (
        opener.shape == n.MARK
        or (opener.tag == n.AUX and not opener.flags & n.MODAL)
        or (opener.flags & n.DOUBT and opener.tag < n.MORE_NP)
        or (opener.flags & n.STARTER and opener.tag != n.DET and not is_lead)
    ):
        return 0
    capitals, has_and, has_job = 0, False, False
    for i in range(first, min(end - 1, first + LONGEST_NAME)):
        token, after = tokens[i], tokens[i + 1]
        defines = token.flags & n.COPULA and token.shape == n.LOWER and (after.tag == n.DET or is_lead)
        if defines or (is_lead and token.word == n.OPEN):
            ends_well = tokens[i - 1].shape >= n.SHORT_NUMBER or tokens[i - 1].flags & n.STOP
            is_joint = has_and and _is_plural_verb(tokens, i, end)
            opens_with_word = not defines and _is_phrase_opener(opener, tokens[first + 1])
            return i if i > first and capitals and ends_well and not (is_joint or opens_with_word) else 0
        has_and |= token.tag == n.CONJ
        if token.shape >= n.CAPITAL:
            follows_noun = tokens[i - 1].tag in (n.NP, n.MORE_NP) and not is_lead
            if token.tag == n.NAME and i > first and (follows_noun or (has_job and in_name(tokens[i - 1]))):
                return 0  # a title before a name
            has_job |= token.flags & n.JOB != 0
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
def defined_name(tokens: Array, first: int, end: int, is_lead: bool) -> None:
    """All of `A Gifted Man` is a name before `is a`."""
    start = _label_end(tokens, first, end)
    if start > first and tokens[start].tag == n.MORE_NAME:
        for i in range(first, start + 1):
            tokens[i].tag = n.NAME if i == start else n.WORD
    stop = _opening_end(tokens, start, end, is_lead)
    if stop:
        start += tokens[start].tag == n.ADV and tokens[start].flags & n.COURTESY != 0
        while tokens[stop - 1].tag == n.ADV and stop - 1 > start and is_honour(tokens[stop - 1]):
            stop -= 1
        make_name(tokens, start, stop, end)


@step
def full_name(tokens: Array, first: int, end: int, surname: int) -> None:
    """Under the title `Maurice Dorn`, all of an opening `Maurice Polydore Marie Dorn` is one name."""
    for i in range(first, min(end, first + LONGEST_NAME)):
        if not in_name(tokens[i]):
            break
        if tokens[i].word == surname:
            join(tokens, first + 1, i)
            break


@step
def mentioned_word(tokens: Array, first: int, end: int) -> None:
    """`The term road bicycle describes` speaks of road bicycles."""
    mention = token_at(tokens, first + 2, end)
    if tokens[first].word == n.THE and mention.tag == n.MORE_NP and tokens[first + 1].word in MENTIONING:
        tokens[first + 1].tag, mention.tag = n.ADV, n.NP


@step
def repeated_title(tokens: Array, i: int, sentence: Record, title: Record) -> None:
    """The document's title is one name wherever it keeps its capitals, and where the first sentence defines it."""
    if tokens[i].tag != n.MORE_NAME and _repeats_title(tokens, i, sentence.end, title):
        length, is_defined = title.end - title.first, sentence.number == 1 and i <= sentence.first + 1
        if is_defined or (length > 1 and min(tokens[i].shape, tokens[i + length - 1].shape) >= n.CAPITAL):
            make_name(tokens, i, i + length, sentence.end)


@kernel
def mend_names(tokens: Array, sentences: Array, entries: Array, born_and_died: tuple[int, int]) -> None:
    """`Bernard` `van der` `Kolkman` and `Theron` `of` `Kyme` each become one name. `b.` becomes the verb `born`."""
    if not len(sentences):
        return
    title, title_word, surname = sentences[0], 0, 0
    for sentence in sentences:
        first, end = np.int64(sentence.first), np.int64(sentence.end)
        if sentence.number == 0:
            title = sentence
            title_word = tokens[first].word if 0 < end - first <= LONGEST_NAME else 0
            surname = tokens[core_end(tokens, first, end - 1)].word if 1 < end - first <= LONGEST_NAME else 0
            make_name(tokens, first, end, end)
            continue
        has_job = has_title = False
        for i in range(first, end):
            token = tokens[i]
            prefetch(tokens, i + AHEAD)
            has_title |= token.word == title_word
            if may_need_mending(token, tokens[i - 1]):
                mend_token(tokens, entries, i, first, end, surname, born_and_died)
                is_post = token.flags & n.JOB and token_at(tokens, i + 1, end).word == n.OF
                if (is_office(token) or is_post) and token.tag >= n.MORE_NP:
                    mend_noun(tokens, entries, i, first, end)
                has_job |= (token.flags & (n.JOB | n.OFFICE) != 0) & (in_name(token) | (token.shape >= n.CAPITAL))
        mentioned_word(tokens, first, end)
        if sentence.number == 1 and tokens[first].word == title_word:
            full_name(tokens, first, end, surname)
        if not sentence.flags & n.PAIRING:
            defined_name(tokens, first, end, sentence.number == 1)
        for i in range(first, end if has_job else 0):
            if tokens[i].flags & (n.JOB | n.OFFICE) and in_name(tokens[i]):
                free_job_holder(tokens, entries, i, end)
        for i in range(first, end if has_title else 0):
            if tokens[i].word == title_word:
                repeated_title(tokens, i, sentence, title)
