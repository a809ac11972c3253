"""How the cells of a stored row become a record.

A row has a cell for each field of its record, in which lists are JSON. Its evidence is three cells: the numbers of the
sentences, their patterns, and for each the offsets of both slots followed by any qualifiers. In facts and entities,
a cell that only repeats another holds "=".
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias, get_origin

import orjson

from harvest.kb.blocks import ITEM, Blocks
from harvest.records import TABLES, Entity, Evidence, Fact, Record

CITING = ("sentences", "patterns", "slots")
LEAN = ("facts", "entities")
SOURCE_STEP = 10**9  # a sentence's number is its source's times this, plus its row there
Source: TypeAlias = tuple[Blocks, Blocks]  # sentences and documents
Decoder: TypeAlias = Callable[[list[str]], Record]
_make: Any = tuple.__new__  # three times as fast as a record's own constructor


class Cited(Sequence[Evidence]):
    """Evidence that reads each sentence only when it is asked for."""

    __slots__ = ("_cells", "_items", "_sources")

    def __init__(self, sources: Callable[[int], Source], cells: list[str]) -> None:
        self._sources, self._cells = sources, cells
        self._items: list[Any] | None = None

    def _listed(self) -> list[Any]:
        if self._items is None:
            sentences, patterns, slots = self._cells[-3:]
            self._items = list(zip(sentences.split(), patterns.split(ITEM), orjson.loads(slots), strict=False))
        return self._items

    def _read(self, at: int) -> Evidence:
        items = self._items or self._listed()
        if type(items[at]) is tuple:
            number, pattern, slots = items[at]
            source, row = divmod(int(number), SOURCE_STEP)
            sentences, documents = self._sources(source)
            document, place, sentence = sentences.cells(row)
            name, digest, title, url, date, fields = documents.cells(int(document))[:6]
            items[at] = {
                "document": name,
                "title": title or None,
                "url": url or None,
                "date": date or None,
                "sentence": sentence,
                "pattern": pattern,
                "subject_start": slots[0],
                "subject_end": slots[1],
                "object_start": slots[2],
                "object_end": slots[3],
                "digest": digest or None,
                "place": place or None,
                "fields": orjson.loads(fields) if fields else None,
                "qualifiers": slots[4] if len(slots) > 4 else [],
            }
        return items[at]

    def __len__(self) -> int:
        return len(self._listed())

    def __getitem__(self, at: Any) -> Any:
        return list(map(self._read, range(len(self._listed()))[at])) if type(at) is slice else self._read(at)

    def __iter__(self) -> Iterator[Evidence]:
        return map(self._read, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return repr(list(self))


def _fact(sources: Callable[[int], Source], cells: list[str]) -> Record:
    entity, subject, relation, text, key, linked, phrase, head, role, value, unit, status, sure, rank, support = cells[
        :15
    ]
    key = text.lower() if key == "=" else key
    return _make(
        Fact,
        (
            subject.lower() if entity == "=" else entity,
            subject,
            relation,
            text,
            key,
            key if linked == "=" else linked or None,
            text if phrase == "=" else phrase,
            head or None,
            role or None,
            value or None,
            unit or None,
            status,
            float(sure),
            int(rank),
            int(support),
            Cited(sources, cells),
        ),
    )


def _entity(cells: list[str]) -> Record:
    entity, name, key, qualifier, kind, has_page, weight, others = cells
    key = name.lower() if key == "=" else key
    names = sorted([key, *others.split(ITEM)]) if others else [key]
    return _make(
        Entity, (key if entity == "=" else entity, name, key, qualifier, kind, has_page == "1", float(weight), names)
    )


def _reader(kind: Any) -> Callable[[str], Any]:
    if get_origin(kind) is list:
        return orjson.loads
    return kind if kind in (str, int, float) else lambda cell: cell or None


def decoder(table: str, sources: Callable[[int], Source]) -> Decoder:
    """Facts and entities are read so often that they have a decoder of their own."""
    if (record := TABLES[table]) in (Fact, Entity):
        return partial(_fact, sources) if record is Fact else _entity
    readers = [_reader(kind) for name, kind in record.__annotations__.items() if name != "evidence"]
    cites = "evidence" in record._fields

    def decode(cells: list[str]) -> Record:
        fields = [read(cell) for read, cell in zip(readers, cells, strict=False)]
        return _make(record, (*fields, Cited(sources, cells)) if cites else fields)

    return decode
