"""Whether a hyphen at the end of a line belongs to its word: by the document's other words, or else by weights."""

import re
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("hyphens.tsv")  # made by `hyphen_fitting`
HYPHENS = ("-", "\ufffe", "\x02", "\u00ad", "\u2010")  # PDFium writes the second and third
FEWEST_LINES, FEW_HYPHENS = 200, 0.02  # a document this long with so few lines hyphenated breaks no words
PAGES_HELD = 200

_WORD = re.compile(r"[\w-]+")
_LAST_WORD = re.compile(r"[\w-]*$")
_BREAK = re.compile(f"[{''.join(HYPHENS)}]\n")


def features(head: str, tail: str) -> list[str]:
    """Those of a word that is broken before a letter in lower case, as "Stratford" and "upon-Avon" are."""
    earlier, _, first = head.rpartition("-")
    second, _, later = tail.partition("-")
    shape, first = "A" if first[:1].isupper() else "a", first.lower()
    more = "A" if later[:1].isupper() else "a" * bool(later)
    return [
        f"shape {'-' * bool(earlier)}{shape} {more}",
        f"lengths {min(len(first), 7)} {min(len(second), 7)}",
        f"pair {first} {second}",
        f"head {first}",
        f"head {shape} {first}",
        f"tail {second}",
        f"tail {shape} {second}",
        f"end {first[-3:]}",
        f"start {second[:3]}",
        f"seam {first[-1:]} {second[:2]}",
        f"seam {first[-2:]} {second[:1]}",
    ]


@cache
def _weights() -> dict[str, float]:
    rows = (line.split("	") for line in WEIGHTS.read_text("utf-8").splitlines())
    return {name: float(weight) for name, weight in rows}


class Hyphens:
    def __init__(self) -> None:
        self._words: set[str] = set()
        self._unread: list[str] = []
        self._lines = self._hyphenated = 0

    def note(self, lines: list[str]) -> None:
        text, hyphenated = _BREAK.subn("\0", "\n".join(lines))
        self._unread.append(text)
        self._lines += len(lines)
        self._hyphenated += hyphenated
        if len(self._unread) > PAGES_HELD:
            self._read()

    def _read(self) -> None:
        for token in set(" ".join(self._unread).lower().split()) - self._words:
            if "\0" not in token:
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
        if sum(_weights().get(name, 0) for name in features(head, tail)) > 0:
            return True
        return self._lines > FEWEST_LINES and self._hyphenated < FEW_HYPHENS * self._lines
