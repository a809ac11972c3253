"""Find the rows of one table in one segment of the embedded index."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from harvest.facts.names import key_of
from harvest.kb.blocks import Blocks
from harvest.kb.layout import Files
from harvest.records import Record
from harvest.store.index_file import IndexFile
from harvest.store.postings import RANK_BITS, RANKS, term_range, word_range
from harvest.store.queries import Entities, Facts, Query, Triples

# A row's traits are its confidence in thousandths, shifted past a bit that says whether its object is linked.
CONFIDENCE_STEPS, LINKED = 1000, 1
UNHASHED = {"facts": ("relation", "pattern", "documents"), "triples": ("documents",), "entities": ("id",)}
FEW, FIRST_STRETCH = 128, 1024  # ranks for which a loop beats NumPy; ranks that are tested at once, to begin with
CACHED_TERMS = 512  # of each table
RANK = RANKS - 1  # masks it in a posting
Range = tuple[int, int]
Condition = list[memoryview]  # the stretches of postings that meet it


def _stretch(file: IndexFile, table: str, column: str, terms: Range) -> memoryview:
    first, last = terms
    postings = file.postings(f"{table}.{column}", first, last)
    start = bisect_left(postings, first << RANK_BITS)
    return postings[start : bisect_right(postings, last << RANK_BITS | RANK, start)]


class Segment:
    """Rows go by their rank, which is their place in the table's order."""

    def __init__(self, file: IndexFile, table: str, files: Files, void: np.ndarray) -> None:
        self._about = about = file.about[table]
        self.blocks = [files.tables(name)[table] for name in about["files"]]
        self._starts, self._decode = about["starts"], files.decoder(table)
        self._rows, self._void = self._starts[-1], void if len(void) else None
        self._array = cache(lambda name: file.array(f"{table}.{name}"))
        self._stretch = lru_cache(CACHED_TERMS)(partial(_stretch, file, table))
        self._unhashed = UNHASHED.get(table, ())

    @cached_property
    def _places(self) -> memoryview:
        return self._array("places").data

    @cached_property
    def _alive(self) -> np.ndarray:
        alive = np.ones(self._rows, bool)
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

    def _stretches(self, column: str, ranges: Iterable[Range]) -> Condition:
        return [found for terms in ranges if (found := self._stretch(column, terms))]

    def _having(self, column: str, terms: Sequence[str]) -> Condition:
        return self._stretches(column, map(term_range, terms))

    def _conditions(self, query: Any, lists: dict[str, Sequence[str]]) -> list[Condition]:
        """Those that the index knows."""
        return [self._having(column, terms) for column, terms in lists.items() if column not in self._unhashed]

    def _spans(self, query: Any) -> list[Range]:
        """The stretches of the table that can hold the query's rows."""
        return [(0, self._rows)]

    def _passing(self, query: Any, ranks: np.ndarray) -> np.ndarray:
        return ranks if self._void is None else ranks[self._alive[ranks]]

    def _few_passing(self, query: Any, ranks: list[int]) -> list[int]:
        """As `_within` and `_passing`, for so few ranks that calling NumPy would take longer than the look-up."""
        return ranks if self._void is None else [rank for rank in ranks if self._alive[rank]]

    def ranks(self, query: Query[Any], lists: dict[str, Sequence[str]]) -> Iterator[np.ndarray]:
        """The ranks of the rows that meet the query, in order, in growing stretches."""
        return self._meeting(query, self._conditions(query, lists), None)

    def _meeting(
        self, query: Query[Any], conditions: list[Condition], found: np.ndarray | None
    ) -> Iterator[np.ndarray]:
        for stretches in sorted(conditions, key=_size):
            if not stretches:
                return
            found = _ranks(stretches) if found is None else found[_holds(stretches, found)]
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
        conditions = self._conditions(query, lists)
        if not all(conditions):
            return [], 0
        ranks: Iterable[int]
        if (
            len(conditions) == 1
            and among is None
            and not (query.after or query.counted)
            and _size(conditions[0]) <= FEW
        ):
            few = sorted({posting & RANK for stretch in conditions[0] for posting in stretch})
            ranks, total = self._few_passing(query, few), 0
        else:
            ranks, total = self._paged(query, self._meeting(query, conditions, among))
        ranks = self._checked(query, ranks)
        rows = list(map(self._decode, map(self.cells, islice(ranks, query.limit))))
        # Two terms in a million million share their postings.
        for column, terms in lists.items() if rows else ():
            if column not in self._unhashed and column != "names":
                wanted = terms if len(terms) < FEW else set(terms)
                rows = [row for row in rows if getattr(row, column) in wanted]
        return rows, total

    def _paged(self, query: Query[Any], stretches: Iterable[np.ndarray]) -> tuple[Iterator[int], int]:
        total = 0
        if query.counted:
            stretches = list(stretches)
            total = self._count(query, stretches)
        if query.after is not None:
            first = bisect_right(range(self._rows), query.after, key=lambda rank: self.record(rank).order)
            stretches = (ranks[ranks >= first] for ranks in stretches)
        return (rank for ranks in stretches for rank in ranks.tolist()), total

    def _count(self, query: Any, stretches: list[np.ndarray]) -> int:
        return sum(map(len, stretches))

    def ranks_of(self, places: np.ndarray) -> np.ndarray:
        """The ranks of the rows that are marked, in the order of their files."""
        return np.flatnonzero(places[self._array("places")])


def _size(stretches: Condition) -> int:
    return sum(map(len, stretches))


def _is_one_term(stretch: memoryview) -> bool:
    return stretch[0] ^ stretch[-1] < RANKS


def _ranks(stretches: Condition) -> np.ndarray:
    if len(stretches) == 1 and _is_one_term(stretches[0]):
        return np.frombuffer(stretches[0], np.int64) & RANK
    ranks = np.sort(np.concatenate([np.frombuffer(stretch, np.int64) for stretch in stretches]) & RANK)
    is_new = np.ones(len(ranks), bool)
    is_new[1:] = ranks[1:] != ranks[:-1]
    return ranks[is_new]


def _holds(stretches: Condition, ranks: np.ndarray) -> np.ndarray:
    """Which of the ranks the postings have. Those of a common term are searched, and not read through."""
    held = np.zeros(len(ranks), bool)
    for stretch in stretches:
        if _is_one_term(stretch):
            postings, wanted = np.asarray(stretch), ranks.astype(np.uint64) | np.uint64(stretch[0] & ~RANK)
            held |= postings.take(postings.searchsorted(wanted), mode="clip") == wanted
        else:
            held |= np.isin(ranks, np.frombuffer(stretch, np.int64) & RANK, kind="table")
    return held


def _least_traits(query: Facts | Triples) -> int:
    return math.ceil(min(query.least_confidence, 2) * CONFIDENCE_STEPS - 1e-9) << 1


class TripleSegment(Segment):
    @cached_property
    def _traits(self) -> np.ndarray:
        return self._array("traits")

    def _passing(self, query: Facts | Triples, ranks: np.ndarray) -> np.ndarray:
        if query.least_confidence > 0:
            ranks = ranks[self._traits[ranks] >= _least_traits(query)]
        return super()._passing(query, ranks)

    def _few_passing(self, query: Facts | Triples, ranks: list[int]) -> list[int]:
        if query.least_confidence > 0:
            traits, least = self._traits.data, _least_traits(query)
            ranks = [rank for rank in ranks if traits[rank] >= least]
        return super()._few_passing(query, ranks)


class FactSegment(TripleSegment):
    """Each relation is one stretch of the table."""

    @cached_property
    def _relations(self) -> dict[str, Range]:
        return {name: (self._bounds[at], self._bounds[at + 1]) for at, name in enumerate(self._about["relations"])}

    def _conditions(self, query: Facts, lists: dict[str, Sequence[str]]) -> list[Condition]:
        found = super()._conditions(query, lists)
        return found + [self._having("words", [word]) for word in query.words] if query.words else found

    @cached_property
    def _bounds(self) -> list[int]:
        return self._array("bounds").tolist()

    def _few_passing(self, query: Any, ranks: list[int]) -> list[int]:
        if query.relations is not None:
            names, bounds, wanted = self._about["relations"], self._bounds, query.relations
            ranks = [rank for rank in ranks if names[bisect_right(bounds, rank) - 1] in wanted]
        if query.linked or query.patterns is not None:
            return self._passing(query, np.array(ranks, np.int64)).tolist()
        return super()._few_passing(query, ranks)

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

    def _conditions(self, query: Entities, lists: dict[str, Sequence[str]]) -> list[Condition]:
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
            # A few candidates are told apart by their ids sooner than by all the words with that start.
            if last and (not whole or min(map(_size, found)) > FEW):
                found.append(self._stretches("words", [word_range(last, False)]))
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
        text, starts, start, found = self._ids[0], self._array("id_starts"), f" {start}", list[tuple[int, str]]()
        for stretch in self.ranks(Entities(starting=start[1:]), {}):
            for ranks in (stretch[at : at + limit] for at in range(0, len(stretch), limit)):
                ids = [
                    str(text[a:b], "utf-8")
                    for a, b in zip(starts[ranks].tolist(), starts[ranks + 1].tolist(), strict=True)
                ]
                keys = zip(ranks.tolist(), [key_of(id) if "#" in id else id for id in ids], strict=True)
                found += [each for each in keys if start in " " + each[1]]
                if len(found) >= limit:
                    return found[:limit]
        return found


KINDS = {"facts": FactSegment, "triples": TripleSegment, "entities": EntitySegment}
