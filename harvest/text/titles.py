"""Whether a name in the text stands for the document's title."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step

LONGEST_NAMELIKE_TITLE, LONGEST_TITLE = 7, 24  # tokens
BAR = n.word_hash("|")


@step
def _is_ordinary(token: Record) -> bool:
    return (
        token.shape in (n.LOWER, n.CAPITAL) and token.entry != 0 and token.capital == 0 and not token.flags & n.JOINER
    )


@step
def is_headline(tokens: Array, first: int, last: int) -> bool:
    """Whether a title says something, as `Reyes, Holm poised for debate` and `Obituary: Tom Reyes` do."""
    for i in range(first + 1, min(last, first + 2 * LONGEST_NAMELIKE_TITLE) + 1):
        token = tokens[i]
        if _is_ordinary(token) and token.usual in (n.VERB, n.PARTICIPLE, n.AUX):
            return True
        if token.word in (n.COLON, BAR) or (token.word == n.DASH and token.gap):
            return True
    return False


@step
def core_end(tokens: Array, first: int, last: int) -> int:
    """The last token of a title without its appendage, as in `Horatio Bisbee, Jr.` or `Springfield, Illinois`."""
    for i in range(first + 1, min(last, first + LONGEST_TITLE) + 1):
        if tokens[i].word == n.COMMA or (i == last and tokens[i].flags & n.SUFFIX):
            ordinary = 0
            for k in range(i + 1, min(last, i + LONGEST_TITLE) + 1):
                ordinary += _is_ordinary(tokens[k]) * (2 if tokens[k].shape == n.LOWER else 1)
            return last if ordinary > 1 or is_headline(tokens, i, last) else i - 1
    return last


@step
def is_namelike(tokens: Array, title: Record) -> bool:
    """Whether a title reads as a name rather than as a headline or topic."""
    ordinary, last = 0, core_end(tokens, title.first, title.last)
    if last - title.first >= LONGEST_NAMELIKE_TITLE or is_headline(tokens, title.first, last):
        return False
    for i in range(title.first, last + 1):
        token = tokens[i]
        if token.word == n.COMMA or (
            token.shape == n.LOWER and not token.flags & n.PARTICLE and token.word not in (n.OF, n.THE)
        ):
            return False
        ordinary += token.shape == n.CAPITAL and token.entry != 0 and token.capital == 0
    return ordinary <= (last > title.first)


@step
def _shared(tokens: Array, title_first: int, title_last: int, first: int, last: int) -> int:
    """How many of the title's tokens stand among tokens `first` to `last`."""
    count = 0
    for i in range(title_first, min(title_last, title_first + 2 * LONGEST_NAMELIKE_TITLE) + 1):
        for k in range(first, last + 1):
            if tokens[k].word == tokens[i].word:
                count += 1
                break
    return count


@step
def _opens_biography(tokens: Array, name: Record, lead: Record) -> bool:
    """`Paul Reed (born 1969)`"""
    at = name.last + 1
    while at < lead.end - 1 and tokens[at].tag == n.ADV:
        at += 1
    if name.first > lead.first + 1 or at + 1 >= lead.end or tokens[at].word != n.OPEN:
        return False
    is_dated = tokens[at + 1].flags & n.MONTH != 0 or tokens[at + 1].shape in (n.SHORT_NUMBER, n.YEAR)
    return tokens[at + 1].flags & n.BIRTH != 0 or (is_dated and name.kind == n.PERSON)


@step
def _leads(symbols: Array, tokens: Array, i: int, title: Record, last: int, namelike: bool, lead: Record) -> bool:
    """Whether the first subject of a document is its title under another name."""
    name, after = symbols[i], symbols[i + 1]
    shared = _shared(tokens, title.first, last, name.first, name.last)
    defined = after.word in (n.IS, n.COMMA, n.BORN, n.OR)
    if namelike and (name.word == tokens[last].word or (shared and defined)):
        return True
    if not defined or (after.word != n.IS and is_headline(tokens, title.first, last)):
        return False
    # A page under a stage name opens with the real one.
    has_life = _opens_biography(tokens, name, lead)
    if _shared(tokens, title.first, last, lead.first, lead.end - 1) <= last - title.first:
        return has_life and namelike and title.kind == n.PERSON
    is_alike = name.kind == title.kind or (namelike and name.kind == n.PERSON)
    return shared > 0 or (has_life and namelike) or (is_alike and symbols[i + 2].word != n.BORN)


@step
def spells_title(tokens: Array, entries: Array, noun: Record, title: Record) -> bool:
    """Whether a subject is the title in lower case or in the plural: `a writ`, `sea otters`, `Luke's principle`."""
    start = noun.last - (title.last - title.first)
    head, wanted = tokens[noun.last], tokens[title.last]
    is_inflected = head.entry != 0 and entries[head.entry].lemma == entries[wanted.entry].lemma
    if not 0 < start <= noun.first or not (head.word == wanted.word or is_inflected):
        return False
    while start < noun.last and tokens[start].word == tokens[title.last - noun.last + start].word:
        start += 1
    return start == noun.last


@step
def way_to_title(
    symbols: Array, tokens: Array, entries: Array, i: int, title: Record, namelike: bool, lead: Record, is_first: bool
) -> int:
    """How the name at `i` stands for the title, or 0. `is_first` marks the first subject of the lead sentence."""
    name, last = symbols[i], core_end(tokens, title.first, title.last)
    if is_first and title.kind != n.PERSON and spells_title(tokens, entries, name, title):
        return n.BY_TITLE
    length, size = last - title.first + 1, name.last - name.first + 1
    same_end, same_start = name.word == tokens[last].word, tokens[name.first].word == tokens[title.first].word
    if not (same_end or same_start or is_first):
        return 0
    is_within = _shared(tokens, title.first, title.last, name.first, name.last) >= min(length, size)
    if is_within and (
        (same_end and size == length) or (name.word == title.word and size == title.last - title.first + 1)
    ):
        return n.BY_TITLE
    ends_in_noun = tokens[last].entry != 0 and (
        tokens[last].capital < 2 or entries[tokens[last].entry].named != n.PERSON
    )
    may_be_person = title.kind == n.PERSON or (title.kind != n.PLACE and not ends_in_noun)
    if namelike and may_be_person and name.tail == i and is_within:
        if size == 1 and (same_end or title.kind == n.PERSON):
            return n.BY_SURNAME
        if same_end and (size < length or (same_start and (is_first or name.role == n.SUBJECT))):
            return n.BY_LEAD
    return n.BY_LEAD if is_first and _leads(symbols, tokens, i, title, last, namelike, lead) else 0
