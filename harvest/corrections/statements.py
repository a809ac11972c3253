"""What a stored row or a match says, in the one shape in which corrections judge it."""

import re
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from harvest.facts.names import key_of, name_key
from harvest.text.words import fold

Item = Mapping[str, Any]  # a sentence, with the document, digest, title, url and pattern of an evidence item
WORD = re.compile(r"[^\W_]+")


class Statement(NamedTuple):
    """`relation` is a predicate unless it `is_fact`.

    `subjects` and `objects` are the handles of whom each side is known to mean, which are none for a mere name.
    """

    subject: str
    relation: str
    object: str
    is_fact: bool = False
    subjects: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    phrase: str = ""

    @property
    def sides(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        return (self.subject, self.subjects), (self.object, self.objects)


def handle_of(entity: str) -> str:
    """An id as the key of the name that picks it out: "mercury#planet" and "Mercury (planet)" are "mercury planet"."""
    key = key_of(entity)
    return f"{key} {entity[len(key) + 1 :]}".rstrip()


def handles(*entities: str | None) -> tuple[str, ...]:
    return tuple(handle_of(entity) for entity in entities if entity)


def full_name(name: str, entity: str) -> str:
    """The name, told from its namesakes: "Mercury (planet)"."""
    return f"{name} ({qualifier})" if (qualifier := entity[len(key_of(entity)) + 1 :]) else name


def without_qualifier(name: str) -> str:
    return re.sub(r" \([^()]*\)$", "", name)


def words_of(text: str) -> list[str]:
    return WORD.findall(fold(text))


def holds(text: str, key: str) -> bool:
    """Whether a text has the words of a key, in a row."""
    return f" {key} " in f" {name_key(text)} " or f" {key} " in f" {' '.join(words_of(text))} "


def mark(text: str) -> str:
    """Stands for a sentence or document in the file of corrections, which should hold none of their text."""
    return f"{zlib.crc32(text.encode()):08x}"


def document_mark(item: Item) -> str:
    return mark(item.get("digest") or f"{item['document']}\n{item['title']}")
