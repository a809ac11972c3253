"""Text as its reader sees it: without leftover markup, invisible characters or unreadable sentences.

Every document passes through here, and most need nothing, so `untidy_rows` first finds the few that may.
"""

import re
import unicodedata

import numpy as np

from harvest.corpus.entities import unescape

REPLACEMENT = "\ufffd"

_CHARACTERS = {
    **{"\r\n": "\n", "\r": "\n", "\0": " ", "\u00ad\n": ""},
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff", ""),  # of no width
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f", " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}
_INLINE = "a|abbr|b|big|cite|code|del|dfn|em|font|i|ins|mark|q|s|small|span|strike|strong|sub|sup|time|u"
_BLOCKS = "article|blockquote|body|div|h[1-6]|li|ol|p|script|section|style|table|td|ul"
_HAS_TAGS = re.compile(rf"<(?:/(?:{_INLINE}|{_BLOCKS})>|(?:[bh]r|p|li) ?/?>|img |!--)", re.IGNORECASE)
_NO_TAG = re.compile(r"<(?!/?[a-zA-Z][^<>]*+>|!--|![dD])")
_EMPHASIS = [
    (mark, re.compile(rf"{m}(?<![\w/*]{m}){m}{{0,2}}+([^\s_*][^_*\n]{{0,300}}+)(?<=\S){m}{{1,3}}+(?![\w*])"))
    for mark, m in (("_", "_"), ("*", r"\*"))
]
_LINK = re.compile(r"\[([^\[\]\n]*+)\]\((?:https?:|[/#])(?:[^()\s]++|\([^()\s]*+\))*+\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?([^\W\d][^\[\]|\n]*+)\]\]")
_COLOUR = re.compile(r"\x1b\[[\d;]*+[mK]")
_JOINERS, _RAISED = "\u200c\u200d", "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_JOINER = re.compile(rf"[{_JOINERS}](?<=[a-zA-Z].)")  # other scripts, and emoji, need theirs
_NOTE_MARK = re.compile(rf"[{_RAISED}](?:(?<=[^\W\d{_RAISED}]{{3}}.)|(?<=\d{{4}}.)|(?<=\w[.,;”].))(?:,?[{_RAISED}])*+")
_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
_RARE = re.compile(f"[{_JOINERS}{_RAISED}{_ACCENTS}]")
_STRUCK = re.compile(r"~~[^~\s][^~\n]*+~~ ?")
_WHOLE_SENTENCES = re.compile(r".*[a-z0-9]{4}[.!?][\"”’)]?(?= )")

# What starts each thing that `tidy` changes: a byte of ASCII and what follows it, or a character's first three bytes.
_ASCII_CLUES = [
    (clue[:1], re.compile(clue[1:]))
    for clue in (b"\0", b"\r", b"\x1b", rb"&#?\w+;", rb"<[/!a-zA-Z]", rb"_[^\s_]", rb"*[^\s*]", rb"][(\]]", b"~~")
]
_WIDE = set("".join([*_CHARACTERS, _JOINERS, _RAISED, _ACCENTS, REPLACEMENT]))
_WIDE_CLUES = np.array(sorted(int.from_bytes(wide.encode()) for wide in _WIDE if not wide.isascii()))


def untidy_rows(content: bytes, offsets: np.ndarray) -> list[int]:
    """Which of the texts between these offsets `tidy` might change."""
    found = []
    for first, rest in _ASCII_CLUES:
        at = content.find(first)
        while at >= 0:
            at += 1
            if rest.match(content, at, at + 40):
                found.append(at - 1)
                at = int(offsets[offsets.searchsorted(at - 1, "right")])
            at = content.find(first, at)
    data = np.frombuffer(content, np.uint8)
    leads = np.flatnonzero(data >= 0xC2)
    codes = data[leads].astype(np.int32) << 8 | data[leads + 1]
    codes = np.where(codes >= 0xE000, codes << 8 | data.take(leads + 2, mode="clip"), codes)
    is_clue = _WIDE_CLUES.take(_WIDE_CLUES.searchsorted(codes), mode="clip") == codes
    places = np.concatenate((np.array(found, np.int64), leads[is_clue]))
    return list((np.unique(offsets.searchsorted(places, "right")) - 1).tolist())


def tidy(text: str) -> str:
    """`Harlow &amp; Finch made <i>Copen&shy;hagen</i> and _Oslo_` gives `Harlow & Finch made Copenhagen and Oslo`."""
    text = unescape(unescape(_without_tags(text)))  # feeds are often escaped twice
    text = _without_tags(text)
    for old, new in _CHARACTERS.items():
        if old[0] in text:
            text = text.replace(old, new)
    if "~" in text:
        text = _STRUCK.sub("", text)
    if "]" in text:
        text = _WIKI_LINK.sub(r"\1", _LINK.sub(r"\1", text))
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if not text.isascii() and _RARE.search(text):
        text = _NOTE_MARK.sub("", unicodedata.normalize("NFC", _JOINER.sub("", text)))
    for mark, emphasis in _EMPHASIS:
        if mark in text:
            text = emphasis.sub(r"\1", text)
    return text


def _without_tags(text: str) -> str:
    """Text that opens with a tag is HTML. In any other, line ends count, and a tag reaches no further than its line."""
    if "<" not in text or not _HAS_TAGS.search(text):
        return text
    from harvest.corpus.html_text import fragment_text

    parts = [text] if re.match(rf"(?i)\s*<(?:{_BLOCKS}|html|!doctype)\b", text) else text.split("\n")
    return "\n".join(fragment_text(_NO_TAG.sub("&lt;", part)) if _HAS_TAGS.search(part) else part for part in parts)


def readable(text: str) -> str:
    """Without each sentence that has an unreadable character, and the rest of its paragraph, which may refer to it."""
    lines = (line.partition(REPLACEMENT) for line in text.split("\n"))
    return "\n".join(whole_sentences(before) if found else before for before, found, _ in lines)


def whole_sentences(line: str) -> str:
    """A line that breaks off, up to its last sure end of a sentence: half a name is a wrong name."""
    whole = _WHOLE_SENTENCES.match(line)
    return whole[0] if whole else ""
