"""Where a date ends. Dates are regular enough to need no tagger."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, step
from harvest.text.tokens import token_at

LONGEST_ORDINAL_DAY = 4  # "21st"
LONGEST_RANGE = 9  # tokens
SLASH = n.word_hash("/")


@step
def _is_day(token: Record) -> bool:
    if token.shape == n.ORDINAL:
        return token.end - token.start <= LONGEST_ORDINAL_DAY
    return token.shape == n.SHORT_NUMBER and 1 <= token.ending <= 31


@step
def _is_month(token: Record) -> bool:
    return token.flags & n.MONTH != 0 and token.shape >= n.CAPITAL


@step
def is_before_christ(tokens: Array, year: int, end: int) -> bool:
    """Whether `BC` follows this year, or the range that it opens: `480 - 406 BC`, `c. 95 to 3 May 46 BCE`."""
    for i in range(year + 1, min(end, year + LONGEST_RANGE)):
        token = tokens[i]
        if token.flags & n.ERA:
            return token.flags & n.BEFORE_CHRIST != 0 and token.shape >= n.CAPITAL
        is_link = token.word in (n.DASH, n.TO, n.OR, SLASH) or token.flags & (n.CIRCA | n.MONTH) != 0
        if not is_link and (i == year + 1 or not n.SHORT_NUMBER <= token.shape <= n.OTHER_NUMBER):
            break
    return False


@step
def date_end(tokens: Array, start: int, end: int) -> tuple[int, int]:
    """The end of the date that opens at token `start` and the token of its year; 0 for either that is not there.

    Reads `4 March 1802`, `4. March`, `March 4th, 1802`, `March 1802`, `1802-03-04`, `c. 412 BC`, `AD 79` and `1802`.
    """
    i = start + (tokens[start].flags & n.CIRCA != 0)
    opening, after = i, token_at(tokens, i + 1, end)
    month = i + 2 if after.word == n.OF or after.flags & n.STOP else i + 1
    if _is_day(token_at(tokens, i, end)) and _is_month(token_at(tokens, month, end)):
        i = month + 1
    elif _is_month(token_at(tokens, i, end)):
        i += 2 if _is_day(after) else 1
    has_month, has_day = i > opening, i > opening + 1
    year = i + (has_month and token_at(tokens, i, end).word in (n.COMMA, n.OF))
    has_era = token_at(tokens, year, end).flags & n.ERA != 0
    year += has_era
    number, after = token_at(tokens, year, end), token_at(tokens, year + 1, end)
    if number.shape in (n.SHORT_NUMBER, n.YEAR, n.OTHER_NUMBER) and after.flags & n.ERA and after.shape >= n.CAPITAL:
        return year + 2, year
    if number.shape in (n.SHORT_NUMBER, n.YEAR) and not after.flags & n.MONTH and is_before_christ(tokens, year, end):
        return year + 1, year
    if number.shape == n.YEAR:
        day = token_at(tokens, year + 4, end)
        if after.word == n.DASH == token_at(tokens, year + 3, end).word and day.gap == n.NO_GAP and _is_day(day):
            return year + 5, year
        counts = after.tag in (n.NP, n.MORE_NP) and after.shape != n.MARK and not _is_month(after)
        if has_month or has_era or (not counts and (number.ending >= 1000 or opening == start or tokens[start].dotted)):
            return year + 1, year
    if has_era and number.shape == n.SHORT_NUMBER:
        return year + 1, year
    return (i if has_day else 0), 0
