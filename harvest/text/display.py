"""The view as text, in the terms of the pattern language."""

from dataclasses import dataclass

from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.words import fold

_WORDS = {n.GENITIVE: "'s", n.DASH: "-", n.CLOSE: ")", 0: "_"}


@dataclass(frozen=True)
class Shown:
    """One place of the view: the term that would match it, the text behind it, and the name that this stands for."""

    term: str
    kind: str
    text: str
    refers_to: str | None


def _text(analysis: Analysis, first: int, last: int) -> str:
    return analysis.text[analysis.tokens[first]["start"] : analysis.tokens[last]["end"]].tobytes().decode()


def word_at(analysis: Analysis, at: int) -> str:
    """The word, or head word, at a place of the view, folded."""
    element = analysis.view[at]
    last = analysis.symbols[element["symbol"]]["last"]
    return _WORDS.get(int(element["word"])) or fold(_text(analysis, last, last))


def show_lines(analysis: Analysis) -> list[list[Shown]]:
    lines: list[list[Shown]] = [[]]
    for at, element in enumerate(analysis.view):
        kind, symbol = int(element["kind"]), analysis.symbols[element["symbol"]]
        if kind == n.BOUNDARY:
            lines.append([])
            continue
        word, named = word_at(analysis, at), analysis.symbols[symbol["ref"]]
        term = (
            word
            if kind < n.NUMBER
            else f"NP:{word}"
            if kind == n.NP
            else "NAME"
            if kind < n.DATE and kind > n.NP
            else n.KINDS[kind]
        )
        text = _text(analysis, symbol["first"], symbol["last"]) if kind >= n.NUMBER else word
        refers_to = _text(analysis, named["first"], named["last"]) if symbol["way"] and kind >= n.NUMBER else None
        lines[-1].append(Shown(term, n.KINDS[kind], text, refers_to))
    return [line for line in lines if line]
