"""A PDF's lines as paragraphs, which run on over columns and pages, and past the footnotes and captions between."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from harvest.corpus.pdf_layout import Line
from harvest.corpus.plain import SENTENCE_END
from harvest.corpus.web_text import FUNCTION_WORDS

INTERRUPTIONS = 30  # paragraphs that may stand between the two halves of another
LONGEST = 2000  # lines in a paragraph
SHORTEST_FULL_LINE, NARROWEST_COLUMN = 24, 12  # characters
FEWEST_LINES, FEW_HYPHENS = 200, 0.02  # a document this long with so few lines hyphenated breaks no words
HYPHENS = ("-", "\ufffe", "\x02", "\u00ad", "\u2010")

_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \d+[.:] ")
_OPENS = re.compile(rf"[•▪◦‣■●\uf0a7\uf0b7]|{_CAPTION.pattern}")
_ITEM = re.compile(r"(?:[-*–]|\(?\d{1,2}[.)]|\(?[a-z]\)) ")
_DANGLES = re.compile(r"(?:,|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|was|with))$")
_PROSE = re.compile(r"(?<!\S)[a-z]{3}")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] ")
_WORD = re.compile(r"[\w-]+")
_LAST_WORD = re.compile(r"[\w-]*$")
# Halves after and before which a hyphen at the end of a line belongs to the word.
_HEADS = frozenset(
    {"self", "mid", "well", "non", "half", "vice", "best", "award", "twenty", "thirty", "forty", "fifty"}
)
_TAILS = frozenset({"based", "born", "known", "owned", "winning", "speaking", "century", "founder", "old", "year"})


def paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """In the order in which they start."""
    pending: deque[list[Line]] = deque()
    current: list[Line] = []
    for line in lines:
        if not (current and _continues(current, line)):
            current = _interrupted(pending, current, line) or []
            if not current:
                pending.append(current)
        current.append(line)
        if len(pending) > INTERRUPTIONS:
            yield pending.popleft()
    yield from pending


def _interrupted(pending: deque[list[Line]], current: list[Line], line: Line) -> list[Line] | None:
    """The latest paragraph in this size of type, if other type or a margin broke it off within a sentence."""
    for lines in reversed(pending):
        last = lines[-1]
        if last.is_sized_like(line) and not last.is_aside and not _CAPTION.match(lines[0].text):
            is_open = lines is not current and line.page - last.page < 3 and not SENTENCE_END.search(last.text)
            return lines if is_open and _continues(lines, line) else None
    return None


def _continues(lines: list[Line], line: Line) -> bool:
    last, text = lines[-1], line.text
    if last.is_aside or line.is_aside or len(lines) > LONGEST:
        return False
    is_next = last.page == line.page and line.is_below(last)
    is_close = is_next and last.base - line.base < 1.25 * max(line.leading, line.size)
    if is_close and text[0].islower() and text[1:2] != ")":
        return True
    is_ended = bool(SENTENCE_END.search(last.text[-6:]))
    if not last.is_sized_like(line) or _OPENS.match(text):
        return False
    if last.text.endswith(HYPHENS) or _DANGLES.search(last.text, max(len(last.text) - 6, 0)):
        return True
    if _ITEM.match(text) and (is_ended or _ITEM.match(lines[0].text)):
        return False
    if text[0].islower() and not is_ended and len(last.text) >= SHORTEST_FULL_LINE:
        return True
    # Names and labels stand on short lines too, but only prose has a word in lower case.
    is_prose = any(_PROSE.search(each.text) for each in lines[-2:])
    if (is_next and not is_close) or len(last.text) < (NARROWEST_COLUMN if is_prose else SHORTEST_FULL_LINE):
        return False
    if is_ended and is_next and line.left > last.left + 0.7 * line.size:
        return False
    # The line was full if the next word would not have fitted. Text that is broken by hand is more ragged.
    width = max(each.right - each.left for each in (*lines[-3:], line))
    word = (line.right - line.left) * (len(text.partition(" ")[0]) + 1) / len(text)
    share = 0.9 if is_ended else 0.7 if len(lines) > 1 or _INNER_STOP.search(last.text) else 0.8 if is_prose else 0.9
    return last.right - last.left + word > width * share


class Hyphens:
    """Whether a hyphen at the end of a line belongs to its word, judged by the document's other words."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._unread: list[str] = []
        self._lines = self._hyphenated = 0

    def note(self, lines: list[Line]) -> None:
        self._unread.append(text := " ".join([line.text for line in lines]).replace("\ufffe ", "\ufffe"))
        self._lines += len(lines)
        self._hyphenated += text.count("\ufffe")
        if len(self._unread) > 200:
            self._read()

    def _read(self) -> None:
        for token in set(" ".join(self._unread).lower().split()) - self._words:
            if "\ufffe" not in token:
                self._words.update([token] if token.isalpha() else _WORD.findall(token))
        self._unread.clear()

    def join(self, before: str, after: str) -> str:
        """The line `before` as it should end, when the line `after` follows it."""
        if not before.endswith(HYPHENS):
            is_tight = (before[-1] in "–—/" and before[-2:-1] != " ") or (after[0] == "—" and after[1:2] != " ")
            return before if is_tight else before + " "
        head, tail = _LAST_WORD.search(before[-40:-1])[0], _WORD.match(after)  # type: ignore[index]
        if not head or not tail or (tail[0] == "and" and head.islower()):
            return before[:-1] + "- "
        return before[:-1] + "-" * (before[-1] != "\u00ad" and self._belongs(head, tail[0]))

    def _belongs(self, head: str, tail: str) -> bool:
        self._read()
        first, second, words = head.lower(), tail.lower(), self._words
        if (is_broken := first + second in words) != (f"{first}-{second}" in words):
            return not is_broken
        if not (head[-1].isalpha() and tail[0].islower()):
            return head not in ("Mc", "Mac") and not (head.isupper() and tail.isupper() and len(head + tail) > 5)
        if first in _HEADS or (second in _TAILS and len(first) > 2):
            return True
        if all(len(half) > 3 and half in words and half not in FUNCTION_WORDS for half in (first, second)):
            return True
        return self._lines > FEWEST_LINES and self._hyphenated < FEW_HYPHENS * self._lines
