"""The text of a message, with what it quotes read only if no earlier message of the same file said it.

A quotation may be the only copy of a message, so it is not simply dropped. Its marks go and its lines are joined,
so that a sentence quoted in another file is the same sentence as its original, and counts once as evidence.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from harvest.corpus.plain import typical_width, unwrap

SENTENCES_REMEMBERED = 100_000
NARROWEST = 60  # columns at which mail is wrapped
WIDEST = 100

_QUOTE_MARKS = re.compile(r"(?: {0,2}>)*")
_OPENS_QUOTATION = re.compile(
    r"(?i)(?:on\b.{5,300}|.{1,100})\b(?:wrote|writes):$|-+ ?(?:original|forwarded) message|begin forwarded message"
    r"|\*?from:\*? .{0,400}\b(?:sent|date):",
    re.DOTALL,
)
_HEADER_LINE = re.compile(r"(?i)\*?(?:from|sent|date|to|cc|subject):|-+ ?(?:original|forwarded) message")
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")


def _levels(text: str) -> Iterator[tuple[int, str]]:
    for line in text.splitlines():
        marks = _QUOTE_MARKS.match(line)[0] if ">" in line[:3] else ""  # type: ignore[index]
        yield marks.count(">"), line[len(marks) :].removeprefix(" ")


def unflow(text: str, delete_space: bool) -> str:
    """Text in `format=flowed` (RFC 3676), where a line that ends in a space goes on in the next."""
    parts, open_level = [], None
    for level, line in _levels(text):
        goes_on = line.endswith(" ") and line != "-- "
        parts += ["" if level == open_level else "\n" + ">" * level, line[:-1] if goes_on and delete_space else line]
        open_level = level if goes_on else None
    return "".join(parts)


def _paragraphs(text: str) -> Iterator[tuple[int, list[str]]]:
    for (level, is_blank), group in groupby(_levels(text), lambda line: (line[0], not line[1].strip())):
        if not is_blank:
            yield level, [line for _, line in group]


class Thread:
    """The sentences of the messages so far, as hashes. The oldest are forgotten, so that memory stays flat."""

    def __init__(self) -> None:
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def new_text(self, text: str) -> str:
        kept, is_history = [], False
        for level, lines in _paragraphs(text):
            if _OPENS_QUOTATION.match(" ".join(lines[:4])):
                is_history = True
                lines = [line for line in lines if not _HEADER_LINE.match(line)] if _HEADER_LINE.match(lines[0]) else []
            width = typical_width(lines)
            joined = unwrap(lines, max(width, NARROWEST)) if width <= WIDEST else "\n".join(lines)
            sentences = {hash(sentence.strip()) for sentence in _SENTENCE_END.split(joined)}
            known = len(sentences & self._recent | sentences & self._older) if level or is_history else 0
            if joined and known < len(sentences):
                kept.append(joined)
            self._recent |= sentences
        if len(self._recent) > SENTENCES_REMEMBERED:
            self._recent, self._older = set(), self._recent
        return "\n".join(kept)
