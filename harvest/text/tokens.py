"""UTF-8 bytes to tokens."""

import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.text import notation as n
from harvest.text.kernel import Array, Int, Record, kernel, prefetch, scratch, step
from harvest.text.lexicon import Lexicon, find_entry, look_up_words
from harvest.text.words import fold, word_lists

Texts: TypeAlias = pa.Array | Sequence[str]
QUALIFIER = r"\s+\((?P<qualifier>[^()]*)\)$"  # "Mercury (planet)"
SMALL, BIG, DIGIT, CASELESS, SILENT, BLANK, NEWLINE, PUNCTUATION = range(8)
TABLED = 0x2200  # later code points count as caseless letters
PERIOD, COMMA, HYPHEN, APOSTROPHE, GRAVE, QUOTE, AMPERSAND, SQUARE_OPEN, SQUARE_CLOSE = map(ord, ".,-'`\"&[]")
LETTER_A, LETTER_N, LETTER_S, LETTER_T, LETTER_Z = map(ord, "anstz")
SPACE, DIGIT_0, DIGIT_9 = map(ord, " 09")
BEFORE_YEAR = tuple(map(n.word_hash, ("in", "since", "until", "by", "of", "and", ",", "-")))
AHEAD = 32  # tokens
LAST_YEAR = 2200
LOWER_CASE = 32  # the bit that tells "a" from "A"
LONGEST_FOOTNOTE = 3  # digits
LONGEST_INSERTION = 48  # bytes
LONGEST_ABBREVIATION = max(map(len, word_lists()["abbreviation"]))
LONGEST_CITATION = 18  # "[citation needed]"
NEEDED = int.from_bytes(b"ded")


def _tabulate(character: str) -> int:
    """A character's folded form, times 8, plus its class."""
    plain = fold(character)[:1]
    if character.isspace() or character < " ":
        kind = NEWLINE if character in "\n\u2029" else BLANK
    elif character.isascii() and character.isdigit():
        kind = DIGIT
    elif unicodedata.category(character)[0] not in "LM":
        kind = PUNCTUATION
    else:
        kind = BIG if character.isupper() else SMALL if character.islower() else CASELESS
    return ord(plain) * 8 + kind if plain else SPACE * 8 + SILENT


CHARACTERS = np.array([_tabulate(chr(code)) for code in range(TABLED)], np.int32)


@step
def token_at(tokens: Array, i: int, end: int) -> Record:
    """Token `i`, or the blank one if the sentence ends before it."""
    return tokens[i if i < end else 0]


@step
def _read(text: Array, at: int, end: int, characters: Array) -> tuple[Int, Int, Int]:
    """The class, folded code point and byte length of the character at `at`."""
    if at >= end:
        return BLANK, 32, 1
    code, size = np.int64(text[at]), 1
    if code >= 0x80:
        size = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0xFF >> (size + 1)
        for following in range(at + 1, at + size):
            code = code << 6 | text[following] & 0x3F
        if code >= TABLED:
            return (SILENT if code == 0xFEFF else BLANK if code == 0x3000 else CASELESS), code, size
    return characters[code] & 7, characters[code] >> 3, size


@step
def _citation_end(text: Array, at: int, end: int) -> int:
    """The end of a mark such as [12], [a] or [citation needed] that opens at `at`, or 0."""
    digits, recent = 0, 0
    for i in range(at + 1, min(end, at + LONGEST_CITATION)):
        if text[i] == SQUARE_CLOSE:
            return i + 1 if i - at <= 2 or (0 < digits < 4 and 48 <= text[i - 1] <= 57) or recent == NEEDED else 0
        digits += 48 <= text[i] <= 57
        recent = (recent << 8 | text[i]) & 0xFFFFFF
    return 0


@step
def _footnote_end(text: Array, at: int, end: int, characters: Array) -> Int:
    """The end of the `4` or `3,12` that a sentence's last period has behind it at `at`, or 0."""
    digits = 0
    while True:
        kind, code, size = _read(text, at, end, characters)
        if DIGIT_0 <= code <= DIGIT_9 and digits < LONGEST_FOOTNOTE:
            digits += 1
        elif digits and code in (COMMA, HYPHEN):
            digits = 0
        else:
            break
        at += size
    opens_sentence = _read(text, at + size, end, characters)[0] in (BIG, BLANK, NEWLINE)
    is_unit = _read(text, at + size + 1, end, characters)[0] == BIG  # "1931.4 MHz"
    return at if digits and (kind == NEWLINE or (kind == BLANK and opens_sentence and not is_unit)) else 0


@step
def _is_cited_year(text: Array, at: int, end: int, characters: Array) -> bool:
    """Whether this could be a year, a full stop and a footnote: `1931.4 She`."""
    if at + 5 >= end or text[at + 4] != PERIOD:
        return False
    year = 0
    for k in range(at, at + 4):
        year = year * 10 + text[k] - DIGIT_0 if DIGIT_0 <= text[k] <= DIGIT_9 else 0
    return 1000 <= year < LAST_YEAR and _footnote_end(text, at + 5, end, characters) != 0


@step
def _insertion_end(text: Array, at: int, end: int) -> int:
    """The closing bracket of plain words such as [the king] or [[Rome]], which are read as part of the text; or 0."""
    for i in range(at + 1, min(end, at + LONGEST_INSERTION)):
        if text[i] == SQUARE_CLOSE:
            return i
        if not (
            LETTER_A <= text[i] | 32 <= LETTER_Z
            or text[i] == SPACE
            or text[i] == HYPHEN
            or (i == at + 1 and text[i] == SQUARE_OPEN)
        ):
            break
    return 0


@step
def _joins(text: Array, at: int, end: int, characters: Array, before: int, run: int) -> bool:
    """Whether the mark at `at` is inside a word: "well-known", "O'Neill", "AT&T", "3.5", "U.S", but not "1802-71"."""
    _, mark, size = _read(text, at, end, characters)
    after, letter, width = _read(text, at + size, end, characters)
    if after > CASELESS:
        return False
    beyond = _read(text, at + size + width, end, characters)[0]
    if mark == HYPHEN:
        is_dash = size > 1 and text[at + 2] > 0x91
        return not is_dash and not (before == DIGIT and after != SMALL) and not (after == DIGIT and before == SMALL)
    if mark == APOSTROPHE:
        return before != DIGIT and not (letter == LETTER_S and beyond > CASELESS)
    if before == DIGIT:
        if mark == COMMA:  # thousands, but not "May 2,1888"
            fourth = _read(text, at + 4, end, characters)[0]
            return after == beyond == DIGIT and fourth != DIGIT
        return mark == PERIOD and after == DIGIT
    if mark == PERIOD:
        return run <= 2 and after != DIGIT and beyond > CASELESS
    return mark == AMPERSAND and before == after == BIG


@step
def _scan_letters(text: Array, at: int, end: int, word: int, ending: int) -> tuple[Int, Int, Int]:
    """Go on hashing over the letters a to z, which are most of any text."""
    while at < end and LETTER_A <= text[np.uint64(at)] <= LETTER_Z:
        word = (word ^ text[np.uint64(at)]) * n.HASH_FACTOR & n.HASH_MASK
        ending, at = ending << 5 | text[np.uint64(at)] & 31, at + 1
    return at, word, ending


@step
def _put_plain_words(text: Array, at: Int, end: int, gap: Int, tokens: Array, count: int) -> tuple[Int, Int, Int]:
    """Append the words from `at` on for as long as they are like `word` or `Word`, before a space or comma."""
    while at + 1 < end and LETTER_A <= text[at] | LOWER_CASE <= LETTER_Z:
        letter, is_small = np.int64(text[at]) | LOWER_CASE, text[at] >= LETTER_A
        word = (n.HASH_START ^ letter) * n.HASH_FACTOR & n.HASH_MASK
        stop, word, ending = _scan_letters(text, at + 1, end, word, letter & 31)
        if stop == end or not (text[stop] == SPACE) | (text[stop] == COMMA):
            break
        token, is_spaced = tokens[count], np.int64(text[stop] == SPACE)
        prefetch(tokens, count + AHEAD)
        token.start, token.end, token.word, token.ending, token.gap = at, stop, word, ending & 0x7FFF, gap
        token.shape = n.LOWER if is_small else n.INITIAL if stop == at + 1 else n.CAPITAL
        token.flags = token.tag = token.term = token.fixed = token.dotted = 0
        at, gap, count = stop + is_spaced, n.SPACE_GAP * is_spaced, count + 1
    return at, gap, count


@step
def _scan_word(text: Array, at: int, end: int, characters: Array, token: Record) -> tuple[int, bool]:
    """Fill in the hash, ending and shape of the word at `at`. Gives its end, and whether it has a period inside."""
    opening = before = after_hyphen = _read(text, at, end, characters)[0]
    word, ending, value = n.HASH_START, 0, 0
    length = run = digits = small = 0
    hyphenated = dotted = False
    while True:
        start = at
        at, word, ending = _scan_letters(text, at, end, word, ending)
        small, length, run = small + at - start, length + at - start, run + at - start
        before = SMALL if at > start else before
        kind, code, size = _read(text, at, end, characters)
        if kind == BLANK:
            break
        if kind == SMALL:
            small += 1
        elif kind == DIGIT:
            digits += 1
            value = value * 10 + code - 48
        elif kind == BIG:
            if digits == length == 4 and _read(text, at + size, end, characters)[0] == SMALL:
                break  # "1888January": the dash went with a dropped template
        elif kind == SILENT:
            at += size
            continue
        elif kind != CASELESS:
            if kind != PUNCTUATION or not _joins(text, at, end, characters, before, run):
                break
            if code == HYPHEN:
                hyphenated, after_hyphen = True, _read(text, at + size, end, characters)[0]
            dotted |= code == PERIOD and before != DIGIT
            run = -1
        word = (word ^ code) * n.HASH_FACTOR & n.HASH_MASK
        ending = ending << 5 | code & 31
        before, length, run, at = kind, length + 1, run + 1, at + size
    if opening == DIGIT:
        plain = n.SHORT_NUMBER if length <= 2 else n.YEAR if length <= 4 and value < LAST_YEAR else n.OTHER_NUMBER
        token.shape = (
            plain if digits == length else n.HYPHENATED if hyphenated else n.ORDINAL if small else n.OTHER_NUMBER
        )
    elif opening == BIG:
        capital = n.CAPITAL_HYPHENATED if after_hyphen == SMALL else n.CAPITAL
        token.shape = n.INITIAL if length == 1 else capital if small else n.UPPER
    elif opening == SMALL:
        token.shape = n.CAPITAL if after_hyphen == BIG else n.HYPHENATED if hyphenated else n.LOWER
    else:
        token.shape = n.FOREIGN
    token.word, token.ending = word, value if digits == length else ending & 0x7FFF
    negated = ending & 0x7FFF == (LETTER_N & 31) << 10 | (APOSTROPHE & 31) << 5 | LETTER_T & 31
    token.flags = n.NEGATION if negated and text[at - 2] != ord("g") else 0
    return at, dotted or (length == 1 and opening != DIGIT)


@kernel
def _tokenise(
    text: Array,
    offsets: Array,
    characters: Array,
    slots: Array,
    entries: Array,
    tokens: Array,
    firsts: Array,
) -> int:
    count = 1
    for document in range(len(offsets) - 1):
        firsts[document] = count
        at, end, gap = np.int64(offsets[document]), np.int64(offsets[document + 1]), n.NO_GAP
        insertion_end = 0
        while at < end:
            at, gap, count = _put_plain_words(text, at, end, gap, tokens, count)
            kind, code, size = _read(text, at, end, characters)
            if SILENT <= kind <= NEWLINE:
                gap = min(max(gap + 1, n.LINE_GAP), n.PARAGRAPH_GAP) if kind == NEWLINE else max(gap, n.SPACE_GAP)
                at += size
                continue
            if code == SQUARE_OPEN and _citation_end(text, at, end):
                at = _citation_end(text, at, end)
                continue
            if code == SQUARE_OPEN:
                insertion_end = _insertion_end(text, at, end)
            if insertion_end > 0 and (
                code == SQUARE_OPEN or (code == SQUARE_CLOSE and insertion_end <= at <= insertion_end + 1)
            ):
                at, gap = at + size, max(gap, n.SPACE_GAP * (code == SQUARE_OPEN))
                continue
            token = tokens[count]
            prefetch(tokens, count + AHEAD)
            token.start, takes_period, resume = at, False, 0
            if kind == PUNCTUATION:
                at += size
                following, letter, width = _read(text, at, end, characters)
                token.word, token.shape = (n.HASH_START ^ code) * n.HASH_FACTOR & n.HASH_MASK, n.MARK
                token.ending = token.flags = 0
                if following == PUNCTUATION and letter == code and code in (HYPHEN, APOSTROPHE, GRAVE):  # -- '' ``
                    at += width
                    token.word = n.DASH if code == HYPHEN else (n.HASH_START ^ QUOTE) * n.HASH_FACTOR & n.HASH_MASK
                elif code == APOSTROPHE and letter == LETTER_S and _read(text, at + 1, end, characters)[0] > CASELESS:
                    at, token.word = at + 1, n.GENITIVE
                elif code == APOSTROPHE and following == BLANK and not gap and text[token.start - 1] == LETTER_S:
                    token.word = n.GENITIVE
                elif code == PERIOD and not gap and tokens[count - 1].shape not in (n.SHORT_NUMBER, n.OTHER_NUMBER):
                    resume = _footnote_end(text, at, end, characters) if following != BLANK else 0
            else:
                is_cited = kind == DIGIT and _is_cited_year(text, at, end, characters)
                if is_cited and tokens[count - 1].word not in BEFORE_YEAR:  # not "closed at 1931.4 Friday"
                    is_cited = entries[find_entry(slots, entries, tokens[count - 1].word)].flags & n.MONTH != 0
                at, takes_period = _scan_word(text, at, at + 4 if is_cited else end, characters, token)
            token.dotted = at < end and text[at] == PERIOD
            if token.dotted and not takes_period:
                is_short = at - token.start <= LONGEST_ABBREVIATION
                token.dotted = is_short and entries[find_entry(slots, entries, token.word)].flags & n.ABBREVIATION != 0
            at += token.dotted
            token.end, token.gap, token.tag, token.term, token.fixed = at, gap, n.WORD, 0, 0
            at = max(at, resume)  # type: ignore[arg-type]
            gap = n.SPACE_GAP if at < end and text[at] == SPACE else n.NO_GAP
            count, at = count + 1, at + (gap != n.NO_GAP)
    firsts[len(offsets) - 1] = count
    return count


def tokenise(text: np.ndarray, offsets: np.ndarray, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """The tokens of the documents at these byte offsets, and the index of each document's first token.

    `Dr. Okafor's well-known [1] book (1802-71)` -> `Dr.` `Okafor` `'s` `well-known` `book` `(` `1802` `-` `71` `)`

    Token 0 is blank, and stands for whatever lies outside a sentence.
    """
    tokens = scratch(len(text) + 1, n.TOKEN)
    tokens[:1] = 0
    firsts = np.empty(len(offsets), np.int32)
    count = _tokenise(text, offsets, CHARACTERS, lexicon.slots, lexicon.entries, tokens, firsts)
    look_up_words(tokens[:count], lexicon.slots, lexicon.entries)
    return tokens[:count], firsts


def read_tokens(
    texts: Texts, lexicon: Lexicon, titles: Texts | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bytes of all documents, each after its title and a blank line; their tokens; each one's first token."""
    heading = ""
    if titles is not None:
        heading = pc.replace_substring_regex(
            pa.array(titles, pa.string()).fill_null(""), rf"{QUALIFIER}|[\n\x{{2029}}]", ""
        )
    joined = pc.binary_join_element_wise(heading, pa.array(texts, pa.string()), "\n\n")
    offsets = np.frombuffer(joined.buffers()[1], np.int32)[: len(joined) + 1]
    text = np.frombuffer(joined.buffers()[2], np.uint8)[: offsets[-1]]
    return text, *tokenise(text, offsets, lexicon)
