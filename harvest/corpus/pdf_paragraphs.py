"""A PDF's lines as paragraphs, which run on over columns and pages, and past the footnotes and captions between."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from harvest.corpus.english import FUNCTION_WORDS, SENTENCE_END, dangles
from harvest.corpus.hyphens import HYPHENS
from harvest.corpus.pdf_layout import Line

INTERRUPTIONS = 30  # paragraphs that may stand between the two halves of another
LONGEST = 2000  # lines in a paragraph
SHORTEST_FULL_LINE, NARROWEST_COLUMN = 24, 12  # characters

_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \d+[.:] ")
_OPENS = re.compile(rf"[•▪◦‣■●\uf0a7\uf0b7]|{_CAPTION.pattern}")
_ITEM = re.compile(r"(?:[-*–]|\(?\d{1,2}[.)]|\(?[a-z]\)) ")
_PROSE = re.compile(r"(?<!\S)[a-z]{3}")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?] ")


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
            is_prose = any(FUNCTION_WORDS.intersection(each.text.split()) for each in lines[-3:])
            return lines if is_open and is_prose and _continues(lines, line) else None
    return None


def _continues(lines: list[Line], line: Line) -> bool:
    last, text = lines[-1], line.text
    if last.is_aside or line.is_aside or len(lines) > LONGEST or (last.page == line.page and last.cell != line.cell):
        return False
    is_next = last.page == line.page and line.is_below(last)
    is_close = is_next and last.base - line.base < 1.25 * max(line.leading, line.size)
    if is_close and text[0].islower() and text[1:2] != ")":
        return True
    is_ended = bool(SENTENCE_END.search(last.text[-6:]))
    if not last.is_sized_like(line) or _OPENS.match(text):
        return False
    if last.text.endswith((*HYPHENS, ",")) or dangles(last.text):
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
