"""Markdown, reduced to its prose. The title is that of the front matter, or else the opening heading."""

import re
from collections.abc import Iterator

from harvest.corpus import limits
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.source import Source
from harvest.corpus.tidying import tidy

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(\w[\w -]*[:=].{0,20000}?)\n\1[ \t]*(?:\n|$)", re.DOTALL)
_PROPERTY = re.compile(r"^(title|url|date) *[:=](.*)", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(
    r"[ \t>]*+(?:(?P<fence>```+|~~~+)|(?P<heading>#{1,6})(?:\s|$)|(?P<underline>=++|-++)\s*+$"
    r"|(?P<other>\||\[[^\]]{1,200}+\]:|(?:[-*_|:][ \t]*+){3,}+$)|(?P<item>[-*+]|\d{1,2}[.)])\s+(?:\[[ xX]\] )?)?"
)
# No part can run over the character that starts another match, so that unbalanced marks cost linear time.
_HIDDEN = re.compile(r"!\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])|\[\^[^\[\]]*+\]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_LINK = re.compile(
    r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]|\[([^\[\]]*+)\](?:\((?:[^()]++|\([^()]*+\))*+\)|\[(?!\d+\])[^\[\]]*+\])"
)
_MARKS = re.compile(r"\\([!-/:-@\[-`{-~])|`+|(?<![\w*])[*_]++(?=\S)|(?<=[^\s*_])[*_]++(?!\w)")
_HAS_MARKUP = re.compile(r"[\[<\\`~*_&]")


def read(source: Source) -> Iterator[Document]:
    text = source.decode(source.content(limits.RECORD_BYTES)).removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    properties: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        properties = {name.lower(): value.strip().strip("\"'") for name, value in _PROPERTY.findall(front[2])}
        text = text[front.end() :]
    heading, prose = render(text)
    title, url, date = (properties.get(name) for name in ("title", "url", "date"))
    yield Document(source.name, prose, title or heading, url, date, digest=digest_of(text))


def render(text: str) -> tuple[str | None, str]:
    """The opening heading, and the paragraphs and list items, one on each line. Code and tables are left out."""
    title = None
    paragraphs: list[list[str]] = []
    fence = ""
    continuing = in_list = False
    for line in _without_comments(text).splitlines():
        match = _LINE.match(line)
        assert match
        kind, content = match.lastgroup, line[match.end() :].strip()
        was_continuing, continuing = continuing, False
        if fence:
            fence = "" if kind == "fence" and match[kind].startswith(fence) and not content else fence
        elif kind == "fence" and "`" not in content:
            fence = match[kind]
        elif kind == "heading" or (kind == "underline" and was_continuing and len(paragraphs[-1]) == 1):
            heading = content.rstrip("# ") if kind == "heading" else paragraphs.pop()[0]
            if not title and not any(_inline(" ".join(lines)) for lines in paragraphs[-1:]):
                title = _inline(heading)
        elif content and kind != "other":
            indented = line.startswith(("    ", "\t"))
            if was_continuing and kind != "item":
                paragraphs[-1].append(content)
            elif indented and not in_list and kind != "item" and not content.endswith("."):
                continue  # code
            else:
                paragraphs.append([content])
                in_list = kind == "item" or (in_list and indented)
            continuing = not line.endswith("\\")
    return title or None, "\n".join(filter(None, (_inline(" ".join(lines)) for lines in paragraphs)))


def _without_comments(text: str) -> str:
    first, *others = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in others)


def _inline(text: str) -> str:
    if not _HAS_MARKUP.search(text):
        return text
    text = _TAG.sub("", tidy(_HIDDEN.sub("", text)))
    for pattern in (_LINK, _MARKS):
        text = "".join(filter(None, pattern.split(text)))
    return " ".join(text.removesuffix("\\").split())
