"""Text as its reader sees it: without leftover markup, invisible characters or unreadable sentences.

Every document passes through here, and most need nothing. So each rule has clues, which `untidy_rows` finds in a
whole batch at once, and a document meets only the rules whose clues it holds.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from harvest.corpus.entities import unescape
from harvest.corpus.wrapping import SAMPLE_LINES, WRAP_WIDTHS, unwrap, wrap_width

REPLACEMENT = "\ufffd"

_CHARACTERS = {
    **{"\r\n": "\n", "\r": "\n", "\0": " ", "\u00ad\n": ""},
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff", ""),  # of no width
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f", " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}
_INLINE = "a|abbr|b|big|cite|code|del|dfn|em|font|i|ins|mark|q|ref|s|small|span|strike|strong|sub|sup|time|u"
_BLOCKS = "article|blockquote|body|div|h[1-6]|li|ol|p|script|section|style|table|td|ul"
_HAS_TAGS = re.compile(
    rf"<(?:/(?:{_INLINE}|{_BLOCKS})>|(?:w?br|hr|p|li) ?/?>|img |!--|(?:a|span|font|div|p) [a-z]+=)", re.IGNORECASE
)
_NO_TAG = re.compile(r"<(?!/?[a-zA-Z][^<>]*+>|!--|![dD])")
_LINK = re.compile(r"\[([^\[\]\n]*+)\]\((?:https?:|[/#])(?:[^()\s]++|\([^()\s]*+\))*+\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?([^\W\d][^\[\]|\n]*+)\]\]")
# Markdown's footnote marks, and the tags of forums.
_BRACKETED = r"\[(?:\^\w{1,20}|/?(?:url|quote)(?:=[^\[\]\s]*+)?)]|\[([biu])]([^\[\]]*+)\[/\1]"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_AFTER_WORD = rf"(?:(?<=[^\W\d{_RAISED}]{{3}}.)|(?<=\d{{4}}.)|(?<=\w[.,;”].))"
_NOTE_MARKS = {mark: re.compile(rf"{mark}{_AFTER_WORD}(?:,?[{_RAISED}])*+") for mark in _RAISED}
_AFTER_SENTENCE = re.compile(r"(?<=\n)|(?<=[a-z0-9]{3}[.!?] )(?<![A-Z][a-z]{3}[.!?] )|(?<=[.!?][\"”’)] )")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|it|they|him|his|her|its|their)\b")
_WHOLE_SENTENCES = re.compile(r".*[a-z0-9]{4}[.!?][\"”’)]?(?= )")


def _without_html(text: str) -> str:
    if text.startswith("<![CDATA["):
        text = text.removeprefix("<![CDATA[").removesuffix("]]>")
    return _without_tags(unescape(unescape(_without_tags(text))))  # feeds are often escaped twice


def _without_tags(text: str) -> str:
    """Text that opens with a tag is HTML. In any other, line ends count, and a tag reaches no further than its line."""
    if "<" not in text or not _HAS_TAGS.search(text):
        return text
    from harvest.corpus.html_text import fragment_text

    parts = [text] if re.match(rf"(?i)\s*<(?:{_BLOCKS}|html|!doctype)\b", text) else text.split("\n")
    return "\n".join(fragment_text(_NO_TAG.sub("&lt;", part)) if _HAS_TAGS.search(part) else part for part in parts)


def _with_plain_characters(text: str) -> str:
    for old, new in _CHARACTERS.items():
        if old[0] in text:
            text = text.replace(old, new)
    return text


def _unwrapped(text: str) -> str:
    is_narrow = len(text) < WRAP_WIDTHS.stop * (text.count("\n") + 1)
    width = is_narrow and wrap_width(text.split("\n", SAMPLE_LINES), surely=True)
    return unwrap(text.split("\n"), width) if width else text


def _without_links(text: str) -> str:
    text, wiki_links = _WIKI_LINK.subn(r"\1", _LINK.sub(r"\1", text))
    return re.sub("''+", "", text) if wiki_links else text


def _without_note_marks(text: str) -> str:
    for mark, pattern in _NOTE_MARKS.items():
        text = pattern.sub("", text) if mark in text else text
    return text


def _sub(pattern: str, replacement: str = "") -> Callable[[str], str]:
    compiled = re.compile(pattern)
    return lambda text: compiled.sub(replacement, text)


def _emphasis(m: str) -> Callable[[str], str]:
    return _sub(rf"{m}(?<![\w/*]{m}){m}{{0,2}}+([^\s_*][^_*]{{0,300}}+)(?<=\S){m}{{1,3}}+(?![\w*])", r"\1")


class Rule(NamedTuple):
    """A clue is one of the `characters`, or one of the `marks`: a byte of ASCII, then a pattern for what follows it."""

    apply: Callable[[str], str]
    marks: tuple[bytes, ...] = ()
    characters: str = ""


_HTML = Rule(_without_html, (rb"&(?:#?\w+;|nbsp|amp|quot)", rb"<[/!a-zA-Z]"))
_WRAPPING = Rule(_unwrapped)
_RULES = (
    _HTML,
    Rule(_with_plain_characters, (b"\0", b"\r"), "".join(_CHARACTERS) + REPLACEMENT),
    Rule(_sub(r"\x1b\[[\d;]*+[mK]"), (b"\x1b",)),  # a terminal's colours
    Rule(_sub("[\u200c\u200d](?<=[a-zA-Z].)"), (), "\u200c\u200d"),  # other scripts, and emoji, need their joiners
    Rule(lambda text: unicodedata.normalize("NFC", text), (), "".join(map(chr, range(0x300, 0x370)))),
    _WRAPPING,
    Rule(_sub(r"~~[^~\s][^~\n]*+~~ ?"), (b"~~",)),
    Rule(_sub(_BRACKETED, r"\2"), (b"[[/^]",)),
    Rule(_without_links, (rb"][(\]]",)),
    Rule(_without_note_marks, (), _RAISED),
    Rule(_emphasis("_"), (rb"_[^\s_]",)),
    Rule(_emphasis(r"\*"), (rb"*[^\s*]",)),
)
_MARKS = [(mark[:1], re.compile(mark[1:]), rule) for rule in _RULES for mark in rule.marks]
_WIDE = {int.from_bytes(wide.encode()): rule for rule in _RULES for wide in rule.characters if not wide.isascii()}
_WIDE_CLUES = np.array(sorted(_WIDE))


def tidy(text: str, rules: Collection[Rule] = _RULES) -> str:
    """`Harlow &amp; Finch made <i>Copen&shy;hagen</i> and _Oslo_` gives `Harlow & Finch made Copenhagen and Oslo`."""
    for rule in _RULES:
        if rule in rules and (changed := rule.apply(text)) != text:
            text, rules = changed, _RULES if rule is _HTML else [*rules, _WRAPPING]  # markup may hide any clue
    return text


def untidy_rows(content: bytes, offsets: np.ndarray) -> dict[int, set[Rule]]:
    """The rules that might change each of the texts between these offsets, for the texts that have any."""
    found: dict[int, set[Rule]] = defaultdict(set)
    for first, rest, rule in _MARKS:
        at = content.find(first)
        while at >= 0:
            at += 1
            if rest.match(content, at, at + 40):
                found[(after := int(offsets.searchsorted(at - 1, "right"))) - 1].add(rule)
                at = int(offsets[after])
            at = content.find(first, at)
    data = np.frombuffer(content, np.uint8)
    starts = np.flatnonzero(data - np.uint8(0xC2) <= 0xFF - 0xC2 + 1 + ord("\n"))  # wide characters, and line ends
    leads = starts[data[starts] >= 0xC2]
    codes = data[leads].astype(np.int32) << 8 | data[leads + 1]
    codes = np.where(codes >= 0xE000, codes << 8 | data.take(leads + 2, mode="clip"), codes)
    is_clue = _WIDE_CLUES.take(_WIDE_CLUES.searchsorted(codes), mode="clip") == codes
    for row, code in set(zip(_rows(leads[is_clue], offsets).tolist(), codes[is_clue].tolist(), strict=True)):
        found[row].add(_WIDE[code])
    ends = starts[data[starts] == ord("\n")]
    running_on = np.unique(_rows(ends[data.take(ends + 1, mode="clip") - np.uint8(ord("a")) < 26], offsets))
    lines = np.diff(ends.searchsorted(offsets))[running_on] + 1
    for row in running_on[np.diff(offsets)[running_on] < 1.2 * WRAP_WIDTHS.stop * lines].tolist():
        found[row].add(_WRAPPING)
    return found


def _rows(places: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return offsets.searchsorted(places, "right") - 1


def readable(text: str) -> str:
    """Without each sentence that has an unreadable character, and those straight after it that may refer to it."""
    kept, is_lost = [], False
    for sentence in _AFTER_SENTENCE.split(text):
        was_lost, is_lost = is_lost, REPLACEMENT in sentence or (is_lost and bool(_PRONOUN.search(sentence)))
        kept.append(("" if was_lost else "\n") if is_lost else sentence)
    return "\n".join(filter(None, map(str.strip, "".join(kept).split("\n"))))


def whole_sentences(line: str) -> str:
    """A line that breaks off, up to its last sure end of a sentence: half a name is a wrong name."""
    whole = _WHOLE_SENTENCES.match(line)
    return whole[0] if whole else ""
