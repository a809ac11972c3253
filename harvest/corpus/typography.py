"""What raised text, line breaks and titles mean, in every format that has them."""

import re

LINE_BREAK = "\v"  # one that the writer typed inside a paragraph

_NOTE_MARK = re.compile(r"\[.*\]|TM|SM|(?:n|nb|fn|note) ?\d+|(?:[\W\d_]|\b[a-z]\b|\b[ivx]+\b)*+")
_UNIT = re.compile(r"(?:\d ?|[ /])(?:[kcm]?m|ft|mi|yd)$")
_POWER_OF_TEN = re.compile(r"[×x·] ?10$")
_RAISED_DIGITS = str.maketrans("23", "²³")
_IN_SENTENCE = re.compile(rf"(?:(?<!\S)[a-z]++|,) *+{LINE_BREAK}|{LINE_BREAK}(?= *+[a-z])")
_PLACEHOLDER = re.compile(
    r"(?i)untitled.*|unknown(?: title)?|no title|none|title|slide ?1|presentation ?\d*"
    r"|(?:microsoft )?(?:word|powerpoint)\b.*|document ?\d*|.*\.(?:docx?|odt|pdf|dvi|tex|indd)"
)


def raised(before: str, text: str) -> str:
    """What a superscript adds to the text before it: "th" after "19" and "²" after "km", but no footnote's mark."""
    mark, before = text.strip(), before[-8:]
    if mark in ("2", "3") and _UNIT.search(before):
        return text.translate(_RAISED_DIGITS)
    if mark.lstrip("-−").isdecimal() and _POWER_OF_TEN.search(before):
        return f"^{text}"
    if not _NOTE_MARK.fullmatch(mark) or (mark == "c" and before.endswith("M")):
        return text
    return " " if text[-1:].isspace() else ""


def paragraph(parts: list[str]) -> str:
    """The runs of one paragraph as text. A typed line break ends a line unless it falls inside a sentence."""
    text = "".join(parts)
    if LINE_BREAK in text:
        lines = _IN_SENTENCE.sub(lambda found: found[0].replace(LINE_BREAK, " "), text).split(LINE_BREAK)
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    return " ".join(text.split()) if "  " in text or "\n" in text or "\t" in text else text.strip()


def real_title(title: str | None) -> str | None:
    """None for the titles that programs make up, since pronouns are resolved to a title."""
    title = " ".join((title or "").split())
    return title if title and not _PLACEHOLDER.fullmatch(title) else None
