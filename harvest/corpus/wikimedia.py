"""The records of Wikimedia Enterprise, whose `abstract` is only the first paragraph of the article that they hold."""

from collections.abc import Iterator
from typing import Any

from harvest.corpus import wikitext
from harvest.corpus.documents import Document

_NOT_PROSE = ("table", "figure", "h2", "h3", "h4", ".hatnote", ".references", ".navbox", ".shortdescription")


def is_article(record: dict[str, Any]) -> bool:
    body = record.get("article_body")
    if isinstance(body, dict):
        return "wikitext" in body or "html" in body
    return "identifier" in record and "name" in record and isinstance(record.get("sections"), list)


def read_article(record: dict[str, Any], default_id: str) -> list[Document]:
    """The article and its redirects. A page of another namespace has no text."""
    wiki, title = (record.get("is_part_of") or {}).get("identifier") or "wiki", str(record.get("name") or "")
    id_ = f"{wiki}:{record.get('identifier') or title or default_id}"
    if (record.get("namespace") or {}).get("identifier"):
        return [Document(id_, "")]
    body = record.get("article_body") or {}
    if body.get("wikitext"):
        text = wikitext.render(body["wikitext"], title)
    elif body.get("html"):
        from harvest.corpus.html_text import fragment_text

        text = fragment_text(body["html"], _NOT_PROSE)
    else:
        text = "\n".join(_paragraphs(record.get("sections") or [])) or record.get("abstract") or ""
    aliases = [redirect["name"] for redirect in record.get("redirects") or [] if redirect.get("name")]
    article = Document(id_, text, title or None, record.get("url"), record.get("date_modified"))
    return [article, *(Document(f"{wiki}:{alias}", "", alias, redirect=title) for alias in aliases)]


def _paragraphs(parts: list[dict[str, Any]]) -> Iterator[str]:
    """The prose of the "structured contents" form, in which sections hold paragraphs, lists and other sections."""
    for part in parts:
        if str(part.get("name")).lower().replace("_", " ") not in wikitext.END_MATTER:
            if part.get("type") in ("paragraph", "list_item") and part.get("value"):
                yield part["value"]
            yield from _paragraphs(part.get("has_parts") or [])
