"""Find money, measures, percentages and ranges. `harvest.text.amounts` reads their values."""

from harvest.text import notation as n
from harvest.text.kernel import Array, Record, kernel, step
from harvest.text.spans import fix_chunk, is_free, is_in_description
from harvest.text.tokens import token_at

SLASH, PER, CENT, BETWEEN, AND, FROM, POUNDS = map(
    n.word_hash, ("/", "per", "cent", "between", "and", "from", "pounds")
)
SQUARE, CUBIC, DEGREE, SECOND = map(n.word_hash, ("square", "cubic", "°", "s"))
PLURAL_ENDING = ord("s") & 31


@step
def _is_number(token: Record) -> bool:
    return n.SHORT_NUMBER <= token.shape <= n.ORDINAL or token.flags & n.FIGURE != 0


@step
def _sign_end(tokens: Array, i: int, end: int) -> int:
    """The end of the `$`, `US$` or `EUR` that opens at `i`, or `i`."""
    after = token_at(tokens, i + 1, end)
    if tokens[i].flags & n.ISSUER and after.flags & n.CURRENCY and after.shape == n.MARK and not after.gap:
        return i + 2
    is_sign = tokens[i].shape in (n.MARK, n.UPPER) or tokens[i].end - tokens[i].start <= len("Rs")
    return i + (tokens[i].flags & n.CURRENCY != 0 and is_sign)


@step
def _number_end(tokens: Array, i: int, end: int) -> int:
    """The end of the `2.5 million`, `two hundred` or `12-1/2` that opens at `i`."""
    i += 1
    slash = i + 2 if token_at(tokens, i, end).word == n.DASH else i
    if token_at(tokens, slash, end).word == SLASH and token_at(tokens, slash + 1, end).shape == n.SHORT_NUMBER:
        i = slash + 2 if tokens[slash - 1].shape == n.SHORT_NUMBER else i
    while token_at(tokens, i, end).flags & n.SCALE:
        i += 1
    return i


@step
def _is_unit(token: Record) -> bool:
    """The `Miles` of `In 1959 Miles Davis` is no unit, but `Hz` is."""
    if token.shape == n.INITIAL:
        return token.flags & n.UNIT != 0 and token.tag != n.NAME
    return token.flags & n.UNIT != 0 and (
        token.shape != n.CAPITAL or (token.end - token.start <= len("GHz") and not token.flags & n.TIME)
    )


@step
def _unit_end(tokens: Array, i: int, end: int) -> int:
    """The end of the `dlrs`, `Canadian dollars`, `per cent`, `°C`, `square miles` or `mg/kg` at `i`, or `i`."""
    token, after = token_at(tokens, i, end), token_at(tokens, i + 1, end)
    if token.word == PER:
        return i + 2 * (after.word == CENT)
    if token.flags & n.ISSUER and token.shape >= n.CAPITAL and after.flags & n.CURRENCY and after.shape == n.LOWER:
        return i + 2
    if token.flags & n.CURRENCY and token.shape != n.CAPITAL and not (token.shape == n.MARK and _is_number(after)):
        return i + 1
    if token.word == DEGREE:
        return i + 1 + (after.shape == n.INITIAL)
    stop = i + (token.word in (SQUARE, CUBIC))
    if not _is_unit(token_at(tokens, stop, end)):
        return i
    stop += 1 + (token.word == POUNDS and after.flags & n.CURRENCY != 0)
    while token_at(tokens, stop, end).word == SLASH and stop + 1 < end:
        if not (tokens[stop + 1].flags & n.UNIT or tokens[stop + 1].word == SECOND):
            break
        stop += 2
    return stop


@step
def _amount_end(tokens: Array, start: int, end: int) -> tuple[int, bool]:
    """The end of a number with its sign and unit, or 0; and whether it is more than a bare number."""
    number = _sign_end(tokens, start, end) if start < end else end
    if not _is_number(token_at(tokens, number, end)):
        return 0, False
    stop = _number_end(tokens, number, end)
    if tokens[number].shape == n.ORDINAL:  # "10mg" has its unit, and "5th year" is no quantity
        return stop, number > start
    last = token_at(tokens, stop, end)
    if tokens[stop - 1].shape == n.YEAR and last.flags & n.TIME and last.ending & 31 != PLURAL_ENDING:
        return stop, number > start  # "the 1998 year"
    stop = _unit_end(tokens, stop, end)
    return stop, stop > start + 1


@step
def quantity_end(tokens: Array, start: int, end: int) -> int:
    """The end of the quantity that opens at token `start`, or 0.

    Reads `$625 million`, `625 mln dlrs`, `4.5 pct`, `10 to 15 mg`, `5-10 mg/kg` and the `$5 and $6` after `between`.
    """
    stop, is_whole = _amount_end(tokens, start, end)
    link, before = token_at(tokens, stop, end).word, tokens[start - 1].word
    if not stop or not (link in (n.DASH, n.TO) or (link == AND and before == BETWEEN)):
        return stop * is_whole
    range_end, has_unit = _amount_end(tokens, stop + 1, end)
    if not has_unit or (link == n.TO and tokens[start].shape == n.YEAR and before != FROM):  # "rose in 1990 to 5 pct"
        return stop * is_whole
    if not is_whole:
        return 0 if tokens[start - 1].flags & n.MONTH else range_end
    is_alike = tokens[stop - 1].word == tokens[range_end - 1].word or tokens[start].word == tokens[stop + 1].word
    is_alike |= _is_number(tokens[stop - 1]) and tokens[start].flags & n.CURRENCY != 0
    return range_end if is_alike and before != FROM else stop  # "from $5 to $6" is a change, with two prices


@kernel
def mark_quantities(tokens: Array, sentences: Array) -> None:
    """`paid $625 million for 10 to 15 mg` -> VERB NUMBER PREP NUMBER, each with fixed edges"""
    for sentence in sentences:
        if not sentence.number or not sentence.flags & (n.UNIT | n.CURRENCY | n.SCALE | n.FRACTION):
            continue
        for i in range(sentence.first, sentence.end):
            token = tokens[i]
            if (_is_number(token) or token.flags & n.CURRENCY) and not token.fixed:
                is_issued = not token.gap and i > sentence.first and _sign_end(tokens, i - 1, sentence.end) > i
                start = i - is_issued
                stop = quantity_end(tokens, start, sentence.end)
                if not stop or not is_free(tokens, start, stop):
                    continue
                modifies = token_at(tokens, stop, sentence.end).tag == n.MORE_NP
                if not (modifies and is_in_description(tokens, start, sentence.first)):
                    fix_chunk(tokens, start, stop, n.NUMBER)
