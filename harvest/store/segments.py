"""Find the rows of one table in one segment of the embedded index."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from harvest.facts.names import key_of
from harvest.kb.arrays import Arrays
from harvest.kb.blocks import Blocks
from harvest.kb.layout import Files
from harvest.records import Record
from harvest.store.postings import RANKS, term_range, word_range
from harvest.store.queries import Entities, Facts, Query, Triples

# A row's traits are its confidence in thousandths, shifted past a bit that says whether its object is linked.
CONFIDENCE_STEPS, LINKED = 1000, 1
UNHASHED = {"facts": ("relation", "pattern", "documents"), "triples": ("documents",), "entities": ("id",)}
FEW, FIRST_STRETCH = 48, 1024  # ranks for which a loop beats NumPy; ranks that are tested at once, to begin with
Range = tuple[int, int]


class Segment:
    """Rows go by their rank, which is their place in the table's order."""

    def __init__(self, file: Arrays, table: str, files: Files, void: np.ndarray | None) -> None:
        about = file.about[table]
        self._file, self._table, self._about, self._void = file, table, about, void
        self.blocks = [files.tables(name)[table] for name in about["files"]]
        self._starts, self._decode = about["starts"], files.decoder(table)
        self._places = file[f"{table}.places"].data
        self._postings: dict[str, tuple[np.ndarray, memoryview]] = {}
        self._unhashed = UNHASHED.get(table, ())

    def _array(self, name: str) -> np.ndarray:
        return self._file[f"{self._table}.{name}"]

    @cached_property
    def _alive(self) -> np.ndarray:
        alive = np.ones(len(self._places), bool)
        alive[self._void] = False
        return alive

    def cells(self, rank: int) -> list[str]:
        place = self._places[rank]
        file = bisect_right(self._starts, place) - 1
        return self.blocks[file].cells(place - self._starts[file])

    def file_of(self, rank: int) -> Blocks:
        return self.blocks[bisect_right(self._starts, self._places[rank]) - 1]

    def record(self, rank: int) -> Record:
        return self._decode(self.cells(rank))

    def _stretches(self, column: str, ranges: Iterable[Range]) -> list[np.ndarray]:
        if column not in self._postings:
            self._postings[column] = (postings := self._array(column)), postings.data
        postings, view = self._postings[column]
        found = []
        for start, end in ranges:
            first = bisect_left(view, start)
            if first < len(view) and view[first] < end:
                found.append(postings[first : bisect_left(view, end, first + 1)])
        return found

    def _having(self, column: str, terms: Sequence[str]) -> list[np.ndarray]:
        return self._stretches(column, map(term_range, terms))

    def _conditions(self, query: Any, lists: dict[str, Sequence[str]]) -> list[list[np.ndarray]]:
        """For each condition that the index knows, the postings that meet it."""
        return [self._having(column, terms) for column, terms in lists.items() if column not in self._unhashed]

    def _spans(self, query: Any) -> list[Range]:
        """The stretches of the table that can hold the query's rows."""
        return [(0, len(self._places))]

    def _passing(self, query: Any, ranks: np.ndarray) -> np.ndarray:
        return ranks if self._void is None else ranks[self._alive[ranks]]

    def ranks(
        self, query: Query[Any], lists: dict[str, Sequence[str]], among: np.ndarray | None = None
    ) -> Iterator[np.ndarray]:
        """The ranks of the rows that meet the query, in order, in growing stretches."""
        found = among
        for stretches in self._conditions(query, lists):
            if not stretches:
                return
            ranks = _ranks(stretches)
            found = ranks if found is None else np.intersect1d(found, ranks, assume_unique=True)
        if found is not None and len(found) <= FIRST_STRETCH:
            yield self._passing(query, self._within(query, found))
            return
        for start, end in self._spans(query):
            size = FIRST_STRETCH
            start, end = (start, end) if found is None else found.searchsorted((start, end))
            while start < end:
                stop = min(start + size, end)
                yield self._passing(query, np.arange(start, stop) if found is None else found[start:stop])
                start, size = stop, size * 4

    def _within(self, query: Any, ranks: np.ndarray) -> np.ndarray:
        return ranks

    def _checked(self, query: Any, ranks: Iterable[int]) -> Iterable[int]:
        """Without the ranks that the postings let through, but that can be ruled out without reading their rows."""
        return ranks

    def find(
        self, query: Query[Any], lists: dict[str, Sequence[str]], among: np.ndarray | None = None
    ) -> tuple[list[Record], int]:
        """A page of rows, and their total if it is asked for. `among` narrows the search to these ranks."""
        stretches: Iterable[np.ndarray] = self.ranks(query, lists, among)
        total = 0
        if query.counted:
            stretches = list(stretches)
            total = self._count(query, stretches)
        if query.after is not None:
            first = bisect_right(range(len(self._places)), query.after, key=lambda rank: self.record(rank).order)
            stretches = (ranks[ranks >= first] for ranks in stretches)
        ranks = self._checked(query, (rank for ranks in stretches for rank in ranks.tolist()))
        rows = list(map(self._decode, map(self.cells, islice(ranks, query.limit))))
        # Two terms in a million million share their postings.
        for column, terms in lists.items():
            if column not in self._unhashed and column != "names":
                wanted = terms if len(terms) < FEW else set(terms)
                rows = [row for row in rows if getattr(row, column) in wanted]
        return rows, total

    def _count(self, query: Any, stretches: list[np.ndarray]) -> int:
        return sum(map(len, stretches))

    def ranks_of(self, places: np.ndarray) -> np.ndarray:
        """The ranks of the rows that are marked, in the order of their files."""
        return np.flatnonzero(places[self._array("places")])


def _ranks(stretches: list[np.ndarray]) -> np.ndarray:
    if len(stretches) == 1 and stretches[0][0] ^ stretches[0][-1] < RANKS:
        return stretches[0].view(np.int64) & RANKS - 1
    ranks = np.sort(np.concatenate(stretches).view(np.int64) & RANKS - 1)
    is_new = np.ones(len(ranks), bool)
    is_new[1:] = ranks[1:] != ranks[:-1]
    return ranks[is_new]


class TripleSegment(Segment):
    @cached_property
    def _traits(self) -> np.ndarray:
        return self._array("traits")

    def _passing(self, query: Facts | Triples, ranks: np.ndarray) -> np.ndarray:
        if query.least_confidence > 0:
            least = math.ceil(round(min(query.least_confidence, 2) * CONFIDENCE_STEPS, 9))
            ranks = ranks[self._traits[ranks] >= least << 1]
        return super()._passing(query, ranks)


class FactSegment(TripleSegment):
    """Each relation is one stretch of the table."""

    @cached_property
    def _relations(self) -> dict[str, Range]:
        bounds = self._array("bounds").tolist()
        return {name: (bounds[at], bounds[at + 1]) for at, name in enumerate(self._about["relations"])}

    def _conditions(self, query: Facts, lists: dict[str, Sequence[str]]) -> list[list[np.ndarray]]:
        return super()._conditions(query, lists) + [self._having("words", [word]) for word in query.words]

    def _spans(self, query: Facts) -> list[Range]:
        if query.relations is None:
            return super()._spans(query)
        return sorted({self._relations[name] for name in query.relations if name in self._relations})

    def _within(self, query: Facts, ranks: np.ndarray) -> np.ndarray:
        if query.relations is None:
            return ranks
        view = ranks.data
        kept = [ranks[bisect_left(view, start) : bisect_left(view, end)] for start, end in self._spans(query)]
        return kept[0] if len(kept) == 1 else np.concatenate([ranks[:0], *kept])

    def _passing(self, query: Any, ranks: np.ndarray) -> np.ndarray:
        if query.linked:
            ranks = ranks[self._traits[ranks] & LINKED > 0]
        if query.patterns is not None:
            wanted = np.array([pattern in query.patterns for pattern in self._about["patterns"]])
            ranks = ranks[wanted[self._array("patterns")[ranks]]]
        return super()._passing(query, ranks)


class EntitySegment(Segment):
    """The index has every id, so that candidates are told apart without reading their rows."""

    @cached_property
    def _ids(self) -> tuple[memoryview, memoryview]:
        return self._array("ids").data, self._array("id_starts").data

    def id_of(self, rank: int) -> str:
        text, starts = self._ids
        return str(text[starts[rank] : starts[rank + 1]], "utf-8")

    @cached_property
    def _weights(self) -> memoryview:
        return self._array("weights").data

    def order_of(self, rank: int) -> tuple[float, str]:
        return -self._weights[rank], self.id_of(rank)

    def _conditions(self, query: Entities, lists: dict[str, Sequence[str]]) -> list[list[np.ndarray]]:
        found = []
        if query.ids is not None:
            found.append(self._having("key", list(map(key_of, query.ids))))
        if query.keys is not None:
            found.append(self._having("key", query.keys))
        if query.names is not None:
            found.append(self._having("key", query.names) + self._having("names", query.names))
        if query.starting:
            *whole, last = query.starting.split(" ")
            found += [self._stretches("words", [word_range(word, True)]) for word in whole]
            found += [self._stretches("words", [word_range(last, False)])] if last else []
        return found

    def _checked(self, query: Entities, ranks: Iterable[int]) -> Iterable[int]:
        if query.ids is not None:
            wanted = set(query.ids)
            ranks = (rank for rank in ranks if self.id_of(rank) in wanted)
        if query.starting:
            start = f" {query.starting}"
            ranks = (rank for rank in ranks if start in f" {key_of(self.id_of(rank))}")
        return ranks

    def _count(self, query: Entities, stretches: list[np.ndarray]) -> int:
        if query.ids is None and not query.starting:
            return super()._count(query, stretches)
        return sum(1 for ranks in stretches for _ in self._checked(query, ranks.tolist()))

    def keys(self, start: str, limit: int) -> list[tuple[int, str]]:
        """The rank and key of the weightiest entities that a start finds."""
        query = Entities(starting=start)
        ranks = (rank for ranks in self.ranks(query, {}) for rank in ranks.tolist())
        found = ((rank, key_of(self.id_of(rank))) for rank in ranks)
        return list(islice((each for each in found if f" {start}" in f" {each[1]}"), limit))


KINDS = {"facts": FactSegment, "triples": TripleSegment, "entities": EntitySegment}
