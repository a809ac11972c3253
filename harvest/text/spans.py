"""Fix the edges of a chunk that is known for certain, whatever the tagger made of its words."""

from harvest.text import notation as n
from harvest.text.kernel import Array, step


@step
def is_in_description(tokens: Array, i: int, first: int) -> bool:
    """Whether token `i` is in the noun phrase of `is a ...` or `, a ...`, which has to stay whole."""
    while i > first and (tokens[i].tag in (n.MORE_NP, n.MORE_NAME) or tokens[i - 1].tag in (n.NP, n.MORE_NP, n.ADJ)):
        i -= 1
    if i < first + 2 or not tokens[i - 1].flags & n.INDEFINITE:
        return False
    return tokens[i - 2].flags & n.COPULA != 0 or tokens[i - 2].word == n.COMMA


@step
def fix_chunk(tokens: Array, start: int, stop: int, kind: int) -> None:
    """Make tokens `start` to `stop` - 1 one NAME, NP or NUMBER. An adjective that this cuts off is no chunk."""
    before = tokens[start - 1]
    if tokens[start].tag == n.MORE_NP and before.usual in (n.ADJ, n.MORE_NP) and before.shape < n.CAPITAL:
        before.tag = before.tag if before.fixed else n.ADJ
    more = n.MORE_NAME if kind == n.NAME else n.MORE_NP if kind == n.NP else kind
    for i in range(start, stop):
        tokens[i].tag, tokens[i].fixed = (kind, n.OPENS) if i == start else (more, n.CONTINUES)


@step
def is_free(tokens: Array, start: int, stop: int) -> bool:
    """Whether none of these tokens is in a fixed chunk yet."""
    while start < stop and not tokens[start].fixed:
        start += 1
    return start == stop
