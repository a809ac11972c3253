"""Text that was broken into lines at some column, as paragraphs again."""

import re
from itertools import pairwise

from harvest.corpus.english import DANGLING, SENTENCE_END, dangles
from harvest.corpus.hyphens import Hyphens

WRAP_WIDTHS = range(30, 133)
SAMPLE_LINES = 2000

_ITEM = re.compile(r"[-*+•]\s|\d{1,2}[.)]\s")
_DANGLES = "|".join(rf"(?<= {word}\n)" for word in DANGLING.split("|"))
_NOT_WRAPPED = re.compile(
    rf"\n(?![a-z])(?:(?={_ITEM.pattern})|(?!(?<=[^\n]{{52}}\n)(?<![^\n]{{101}}\n)"
    rf"|(?<=[^\n]{{44}}\n)\S{{9}}|(?<=\w-\n)|{_DANGLES}))"
)
_AFTER_HYPHEN = re.compile(r"-\n(?<=\w..)", re.DOTALL)


def _typical_width(lines: list[str]) -> int:
    lengths = sorted(filter(None, map(len, lines)))
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def may_be_wrapped(text: bytes) -> bool:
    """A quick test that spares most files of long paragraphs the full one."""
    return len(text) < 2 * WRAP_WIDTHS.stop * (text.count(b"\n" if b"\n" in text else b"\r") + 1)


def wrap_width(lines: list[str], surely: bool = False) -> int | None:
    """The column at which these lines were wrapped, or None if each is a paragraph, a sentence or an item.

    To be `surely` wrapped, many of them must go on in lower case.
    """
    if sum(map(len, lines := lines[:SAMPLE_LINES])) > 2 * WRAP_WIDTHS.stop * len(lines):
        return None
    lines = list(map(str.rstrip, lines))
    # The last line of a paragraph tells nothing of the width, unless it is far too long to have been wrapped.
    width = _typical_width([line for line, following in pairwise(lines) if following])
    if width not in WRAP_WIDTHS or _typical_width(lines) > 1.5 * width:
        return None
    full = [
        (line, following.lstrip())
        for line, following in pairwise(lines)
        if following and _is_full(line, following.lstrip(), width)
    ]
    # Lists have long lines without full stops too, but wrapped prose also has sentences that end.
    broken = sum(not SENTENCE_END.search(line) for line, _ in full)
    continued = sum(following[0].islower() for _, following in full)
    ended = sum(bool(SENTENCE_END.search(line)) for line in lines)
    if surely and (continued * 3 < len(full) or not ended):
        return None
    return width if broken and broken * 2 >= len(full) and max(continued, ended) * 4 >= broken else None


def unwrap(lines: list[str], width: int) -> str:
    """Join each line to the one before it if that had no room for its first word."""
    parts: list[str] = []
    hyphens = None
    previous = ""
    for raw in lines:
        line = raw.strip()
        if line:
            if previous[-1:] == "-" and previous[-2:-1].isalnum() and not _ITEM.match(line):
                if not hyphens:
                    (hyphens := Hyphens()).note(lines)
                parts[-1] = hyphens.join(parts[-1], line)
            elif previous and not _ITEM.match(line):
                parts.append(" " if line[0].islower() or _is_full(previous, line, width) or dangles(previous) else "\n")
            elif parts:
                parts.append("\n")
            parts.append(line)
        previous = raw.rstrip()
    return "".join(parts)


def unwrap_mail(paragraph: str) -> str:
    """Mail programs wrap at 60 to 100 columns and break no words, so one search finds the line ends that are meant."""
    if " \n" in paragraph or "\n " in paragraph or "\t" in paragraph:
        paragraph = "\n".join(map(str.strip, paragraph.split("\n")))
    lines = _NOT_WRAPPED.split(paragraph)
    return "\n".join([(_AFTER_HYPHEN.sub("-", line) if "-\n" in line else line).replace("\n", " ") for line in lines])


def _is_full(line: str, following: str, width: int) -> bool:
    # Wrapping by hand or in a proportional font is ragged.
    return len(line) + 1 + len(following.partition(" ")[0]) > width * 0.8
