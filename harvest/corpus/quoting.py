"""The text of a message, with what it quotes read only if no earlier message of the same file said it.

A quotation may be the only copy of a message, so it is not simply dropped. Its marks go and its lines are joined,
so that a sentence quoted in another file is the same sentence as its original, and counts once as evidence.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from harvest.corpus.wrapping import unwrap_mail

SENTENCES_REMEMBERED = 100_000

_QUOTE_MARKS = re.compile(r"(?: {0,2}>)*")
_BLANK_LINES = re.compile(r"\n\s*\n")
_OPENS_QUOTATION = re.compile(
    r"(?i)(?:on\b.{5,300}|.{1,100})\b(?:wrote|writes):$|-+ ?(?:original|forwarded) message|begin forwarded message"
    r"|\*?from:\*? .{0,400}\b(?:sent|date):",
    re.DOTALL,
)
_HEADER_LINE = re.compile(r"(?i)\*?(?:from|sent|date|to|cc|subject):|-+ ?(?:original|forwarded) message")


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


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """Each paragraph without its marks, and how many times it has been quoted."""
    for block in _BLANK_LINES.split(text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text):
        if ">" not in block:
            yield 0, block.strip()
            continue
        for (level, _), lines in groupby(_levels(block), lambda line: (line[0], not line[1].strip())):
            yield level, "\n".join(line for _, line in lines).strip()


def _hashes(paragraph: str) -> set[int]:
    return set(map(hash, paragraph.removesuffix(".").replace("\n", " ").split(". ")))


class Thread:
    """The sentences of the messages so far, as hashes. The oldest are forgotten, so that memory stays flat."""

    def __init__(self) -> None:
        self._recent: set[int] = set()
        self._older: set[int] = set()
        self._unhashed: list[str] = []  # hashing waits for a quotation, or for the next message

    def new_text(self, text: str) -> str:
        kept, is_history = [], False
        self._remember()
        for level, lines in _paragraphs(text):
            may_open = lines[:1] in "-*" or lines[-1] == ":" or ":" in lines[:25]
            if may_open and _OPENS_QUOTATION.match(" ".join(lines.split("\n", 4)[:4])):
                is_history, others = True, [line for line in lines.split("\n") if not _HEADER_LINE.match(line)]
                lines = "\n".join(others) if _HEADER_LINE.match(lines) else ""
            if not (joined := unwrap_mail(lines)):
                continue
            if not (level or is_history) or self._is_new(joined):
                kept.append(joined)
            self._unhashed.append(joined)
        return "\n".join(kept)

    def _is_new(self, paragraph: str) -> bool:
        self._remember()
        return bool(_hashes(paragraph) - self._recent - self._older)

    def _remember(self) -> None:
        if len(self._recent) > SENTENCES_REMEMBERED:
            self._recent, self._older = set(), self._recent
        self._recent.update(*map(_hashes, self._unhashed))
        self._unhashed.clear()
