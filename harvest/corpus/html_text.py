"""The text that a browser shows of some HTML, through Resiliparse: nothing hidden, struck out or marking a footnote."""

import re
from collections.abc import Iterator, Sequence

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from harvest.corpus.html_nesting import is_tangled
from harvest.corpus.typography import raised

MOST_CLASSES = 20  # taken from a page's style sheets

_LEFT_OUT = (
    "del,s,strike,ref,rt,rp,[hidden],[role=doc-noteref],[role=doc-pagebreak],[style*=line-through i],"
    "[style*='display:none' i],[style*='display: none' i],"
    "[style*='visibility:hidden' i],[style*='visibility: hidden' i],[style*='mso-hide:all' i]"
)
_RAISED = "sup,[style*=super],a[href^='#'],span[class*=footnote],span[class*=noteref]"
_TO_NOTE = re.compile("note|fn|ftn")
_STRUCK_RULE = re.compile("line-through")
_HIDDEN_RULE = re.compile(r"display *: *none|visibility *: *hidden")
_RAISED_RULE = re.compile(r"vertical-align *: *super|top(?<!-top) *: *-0?\.\d++em")
_CLASS = re.compile(r"\s*+((?:[.#]?[a-zA-Z][\w-]*+(?: > | )?){0,4}[.#][a-zA-Z][\w-]*+)\s*", re.ASCII)
_BREAK_IN_SENTENCE = re.compile(r"\n(?:(?<=[a-z,]\n)(?=[a-z])|(?<= (?:in|by|of|on|at|to)\n)(?!\n))")


def visible_text(tree: HTMLTree, main: bool = False, asides: Sequence[str] = (), styles: str = "") -> str:
    """All of the text or the `main` text, without the elements that `asides` select. `styles` is CSS from outside."""
    if not (tree.document and tree.body):
        return ""
    styles += "".join(element.text or "" for element in tree.document.get_elements_by_tag_name("style"))
    for element in tree.body.query_selector_all(",".join([_RAISED, *_classes(styles, _RAISED_RULE)])):
        before, own = (element.prev.text if element.prev else "") or "", element.text or ""
        if element.tag == "a" and not before[-1:].strip() and not _TO_NOTE.search(element.getattr("href") or ""):
            continue  # "see part 3"
        if (text := raised(before, own)) != own and element.parent:
            element.parent.replace_child(tree.document.create_text_node(text), element)
    # A block of paragraphs that a style sheet hides is often shown by a script, or on a wider screen.
    hidden = [*_classes(styles, _STRUCK_RULE), *(f"{name}:not(:has(p))" for name in _classes(styles, _HIDDEN_RULE))]
    left_out = [_LEFT_OUT, *hidden, *asides]
    text = extract_plain_text(
        tree, main_content=main, list_bullets=False, alt_texts=False, comments=False, skip_elements=left_out
    )
    return _BREAK_IN_SENTENCE.sub(" ", text).replace("\t\t", "\n").replace("\n\n", "\n")  # tabs part a table's cells


def fragment_text(markup: str, asides: Sequence[str] = ()) -> str:
    """The text of HTML that a field or a message holds. Markup that would stall the parser just loses its tags."""
    if is_tangled(markup.encode("utf-8", "replace")):
        return re.sub(r"<[^<>]*+>", " ", markup)
    return visible_text(HTMLTree.parse(markup), asides=asides)


def _classes(styles: str, rule: re.Pattern[str]) -> Iterator[str]:
    """The classes that have this declaration, as word processors write them: `.c3{text-decoration:line-through}`."""
    for _, found in zip(range(MOST_CLASSES), rule.finditer(styles), strict=False):
        selectors = styles[max(found.start() - 1000, 0) : found.start()].rpartition("}")[2].rpartition("{")[0]
        yield from (name[1] for name in map(_CLASS.fullmatch, selectors.split(",")) if name)
