"""Wikitext to prose, in linear time: a few passes, none of which looks back or past the next opening mark."""

import re

from harvest.corpus.entities import unescape
from harvest.corpus.typography import raised
from harvest.corpus.wiki_templates import render_template

MAX_TEMPLATE_DEPTH = 40  # MediaWiki's own traditional limit
LINK_DEPTH = 2  # a link in the caption of a picture

_HIDDEN_TAGS = (
    "ref references gallery table timeline imagemap math chem ce hiero score graph mapframe syntaxhighlight source pre "
    "includeonly templatedata inputbox categorytree s del strike"
)
_HIDDEN = re.compile(rf"<(?:!--|({_HIDDEN_TAGS.replace(' ', '|')})(?=[\s/>])([^<>]*+)>)", re.IGNORECASE)
_ENDS = {name: re.compile(rf"</{name}\s*>", re.IGNORECASE) for name in _HIDDEN_TAGS.split()} | {"": re.compile("-->")}
_BRACES = re.compile(r"(\{\{|\}\})")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")
_ANY_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[(?!\[)[^\[\]]*+\])*+)\]\]")
_UNSEEN_LINK = re.compile(r"\s*(?:(?i:file|image|category|media)\s*:|(?:[a-z]{2,3}(?:-[a-z-]+)?|simple):[^|]*$)")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_TAG = re.compile(r"</?([a-zA-Z]\w*+)(?:[\s/][^<>]*+)?>")
_RAISED = re.compile(r"<sup>([^<>]*+)</sup>")
_SWITCH = re.compile(r"__[A-Z]+__")
END_MATTER = frozenset(
    {"references", "notes", "footnotes", "sources", "citations", "bibliography", "further reading", "external links"}
    | {"see also", "other websites", "related pages"}
)
# What pronunciations and footnotes leave behind: "Mozart (; 27 January", "Andorra ( ), officially".
_GAP = "\x1a"  # stands for what was removed, since few lines need tidying and it is slow
_SPACES = re.compile(r"  +")
_AFTER_BRACKET = re.compile(r"\((?:[ ,;]|(?:or|pronounced|pronunciation:?) ?(?=[,;)]))++")
_DOUBLED = re.compile(r"[,;](?= ?[,;)])")
_BEFORE_MARK = re.compile(r" (?=[,;)]|\.(?!\w))")


def render(markup: str, title: str = "") -> str:
    """Paragraphs and list items, one on each line, without references, tables, pictures, headings or end matter.

    "'''Ada''' ({{IPA|x}}; {{birth date|1815|12|10}}) was a [[writer|poet]].<ref>B</ref>" gives
    "Ada (10 December 1815) was a poet."
    """
    text = _prose_lines(_expand_templates(_without_hidden(markup), title))
    text = "".join(_PLAIN_LINK.split(text))
    for _ in range(LINK_DEPTH):
        text = _ANY_LINK.sub(_link_text, text)
    text = "".join(_WEB_LINK.split(text)).replace("'''", "").replace("''", "")
    text = _RAISED.sub(lambda sup: raised(text[max(sup.start() - 8, 0) : sup.start()], sup[1]), text)
    text = _TAG.sub(lambda tag: " " if tag[1].lower() in ("br", "p", "div", "li") else "", text)
    text = unescape(_SWITCH.sub("", text)).replace("\u00a0", " ").replace("\t", " ")
    return "\n".join(filter(None, map(_tidy, text.split("\n"))))


def _tidy(line: str) -> str:
    if _GAP not in line:
        return line.strip()
    line = _AFTER_BRACKET.sub("(", _SPACES.sub(" ", line.replace(_GAP, "")))
    return _BEFORE_MARK.sub("", _DOUBLED.sub("", line).replace(" ()", "")).strip()


def _without_hidden(text: str) -> str:
    parts = []
    position = 0
    never_closed = set()
    while opening := _HIDDEN.search(text, position):
        parts.append(text[position : opening.start()])
        position = opening.end()
        if text[opening.start() - 1] in " (":
            parts.append(_GAP)
        name = (opening[1] or "").lower()
        if name in _ENDS and name not in never_closed and not (name and opening[2].endswith("/")):
            if closing := _ENDS[name].search(text, position):
                position = closing.end()
            else:
                never_closed.add(name)
    return "".join(parts) + text[position:]


def _expand_templates(text: str, title: str) -> str:
    """Render templates from the inside out. One that is never closed costs only its first line."""
    first, *tokens = _BRACES.split(text)
    stack = [[first]]
    for brace, following in zip(tokens[::2], tokens[1::2], strict=True):
        if brace == "{{":
            stack.append([following])
            continue
        if len(stack) > 1:
            call = stack.pop()
            if len(stack) <= MAX_TEMPLATE_DEPTH:
                rendered = render_template("".join(call).replace(_GAP, ""), title)
                inline = stack[-1][-1].endswith((" ", "(")) and not following.startswith("\n")
                stack[-1].append(rendered or _GAP * inline)
        stack[-1].append(following)
    return "\n".join(["".join(stack[0]), *("".join(parts).partition("\n")[2] for parts in stack[1:])])


def _prose_lines(text: str) -> str:
    """Drop what is not prose line by line, and join the lines of a paragraph."""
    parts = []
    tables = 0
    hidden_level = 0  # that of the end-matter heading that we are under
    joining = False
    for line in text.split("\n"):
        bare = line.lstrip(" \t:*#;" + _GAP)
        was_joining, joining = joining, False
        if line.startswith("=") and line.rstrip(" \t\r" + _GAP).endswith("="):
            level = len(line) - len(line.lstrip("="))
            if not hidden_level or level <= hidden_level:
                hidden_level = level if line.strip("= \t\r" + _GAP).lower() in END_MATTER else 0
            tables = 0  # a template may have closed the table
        elif bare.startswith("{|"):
            tables += 1
        elif bare.startswith("|}"):
            tables = max(tables - 1, 0)
        elif bare and not tables and not hidden_level and not bare.startswith(("|", "!", "----")):
            joining = line[0] not in ":*#;"
            parts += [" " if joining and was_joining else "\n", bare]
    return "".join(parts)


def _link_text(link: re.Match[str]) -> str:
    if _UNSEEN_LINK.match(link[1]):
        return ""
    target, _, label = link[1].partition("|")
    return label or target.lstrip(":")
