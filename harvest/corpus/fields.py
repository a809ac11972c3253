"""Finding the text, id, title, URL and date among the fields of a record or the columns of a table."""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from harvest.corpus import limits, wikimedia
from harvest.corpus.documents import Document, digest_of
from harvest.corpus.source import ReadOptions, Source
from harvest.errors import HarvestError

# In order of preference. They cover C4, Dolma, FineWeb, the Pile, RedPajama, OSCAR and news collections.
NAMES = {
    "text": "text content contents body raw_content article article_body maintext full_text document passage "
    "paragraph sentence abstract",
    "id": "id doc_id document_id uuid",
    "title": "title headline",
    "url": "url uri link source_url",
    "date": "date published date_published publish_date date_publish timestamp created",
    "redirect": "redirect",
}
NO_FIELD = "record without a text field"
METADATA = ("metadata", "meta")
FIELDS_SHOWN = 20
RECORDS_TRIED = 10_000  # before concluding that a file has no text field
LAYOUTS_KEPT = 1000

_SENTENCE = re.compile(rb"[a-zA-Z] [a-z]{2,}+ \w++(?:\.|,? \w++,? \w)")

FieldPath = tuple[str, ...]
Layout = dict[str, FieldPath]


class Unsuited(HarvestError):
    """Data in which Harvest cannot find the text. Among other inputs, it is no loss unless it `has_sentences`."""

    def __init__(self, message: str, has_sentences: bool) -> None:
        super().__init__(message)
        self.has_sentences = has_sentences


class NoTextField(Unsuited):
    def __init__(self, found: Iterable[str], wanted: str | None, has_sentences: bool = True) -> None:
        names = ", ".join(name[:40] for name in list(found)[:FIELDS_SHOWN]) or "none"
        missing = f"no field named {wanted!r}" if wanted else "no text field"
        super().__init__(
            f"{missing} (fields found: {names}); name the one with the text with --text-field", has_sentences
        )


def has_sentences(sample: bytes) -> bool:
    return bool(_SENTENCE.search(sample))


def choose_kept(paths: Iterable[FieldPath], options: ReadOptions) -> Layout:
    """Map each field to keep that is present, under the name that the user gave it."""
    present = {_plain(".".join(path)): path for path in paths} if options.keep_fields else {}
    return {name: present[_plain(name)] for name in options.keep_fields if _plain(name) in present}


def kept_json(values: Mapping[str, Any]) -> str | None:
    """The fields as a JSON object of strings, so that a record gives the same in every format."""

    def text(value: Any) -> str | None:
        value = value if value is None or isinstance(value, str) else _as_text(value) or json.dumps(value)
        return value[: limits.FIELD_CHARACTERS] if value else None

    return json.dumps({name: text(value) for name, value in values.items()}) if values else None


def choose_fields(paths: Iterable[FieldPath], text_field: str | None) -> Layout:
    """Map each role that is present to its field, ignoring case, spaces and underscores."""
    present: dict[str, FieldPath] = {}
    for path in paths:
        present.setdefault(_plain(".".join(path)), path)
    layout = {}
    for role in NAMES:
        names = NAMES[role].split()
        if role == "text":
            wanted = [text_field] if text_field else names
        else:
            wanted = [*names, *(f"{parent}.{name}" for parent in METADATA for name in names)]
        for name in map(_plain, wanted):
            if name in present:
                layout[role] = present[name]
                break
    return layout


@functools.lru_cache(LAYOUTS_KEPT)
def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace(" ", "").strip()


class RecordReader:
    """Makes documents of JSON records, whose fields may differ from one to the next."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._layouts: dict[tuple[str, ...], tuple[list[FieldPath], Layout]] = {}
        self._fields_seen: dict[str, None] = {}
        self._without_text = 0
        self.found_text = False

    def documents(self, record: Any, default_id: str) -> list[Document]:
        """The record's document, with any redirects to it; nothing if it has no text field."""
        if isinstance(record, str):
            self.found_text = True
            return [Document(default_id, record, digest=digest_of(record))]
        if not isinstance(record, dict):
            return []
        shape = tuple(record)
        for parent in METADATA:
            if isinstance(record.get(parent), dict):
                shape += (parent, *record[parent])
        paths, kept = self._layouts.get(shape) or self._learn(shape, record)
        fields = kept_json({name: follow(record, path) for name, path in kept.items()}) if kept else None
        if wikimedia.is_article(record) and not self._source.options.text_field:
            self.found_text = True
            return [document._replace(fields=fields) for document in wikimedia.read_article(record, default_id)]
        values: list[Any] = []
        for path in paths:
            value = record.get(path[0]) if len(path) == 1 else follow(record, path)
            values.append(value if value is None or type(value) is str else _as_text(value))
        text, id_, title, url, date, redirect = values
        if text is None:
            self._without_text += 1
            if self._without_text == RECORDS_TRIED:
                self.finish()
            return []
        self.found_text = True
        if title and url and "?curid=" in url and text.startswith(title + "\n\n"):
            text = text[len(title) + 2 :]  # older WikiExtractor output repeats the title
        text, redirect = ("", redirect) if redirect and not text.strip() else (text, None)
        digest = None if id_ else digest_of(text)
        return [
            Document(id_ or default_id, text, title or None, url or None, date or None, redirect, None, fields, digest)
        ]

    def finish(self) -> None:
        """Raise if the file starts with records and none had text."""
        if self._fields_seen and not self.found_text and not self._source.piece.start:
            raise NoTextField(self._fields_seen, self._source.options.text_field, has_sentences(self._source.head))

    def _learn(self, shape: tuple[str, ...], record: dict[str, Any]) -> tuple[list[FieldPath], Layout]:
        if len(self._fields_seen) < FIELDS_SHOWN:
            self._fields_seen |= dict.fromkeys(record)
        if len(self._layouts) >= LAYOUTS_KEPT:
            self._layouts.clear()
        text_field = self._source.options.text_field
        paths = list(field_paths(record))
        layout, kept = choose_fields(paths, text_field), choose_kept(paths, self._source.options)
        self._source.note_fields(paths, {} if wikimedia.is_article(record) else layout)
        if text_field:
            layout.setdefault("text", tuple(text_field.split(".")))
        self._layouts[shape] = [layout.get(role, ("\0",)) for role in NAMES], kept
        return self._layouts[shape]


def field_paths(record: dict[str, Any]) -> Iterator[FieldPath]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from ((key, inner) for inner in value)
        else:
            yield (key,)


def follow(value: Any, path: FieldPath) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _as_text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return str(value) if type(value) in (int, float) else None
