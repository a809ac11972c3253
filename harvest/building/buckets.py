"""Both sides of the shuffle: from sources to blocks of linked matches, and from a bucket's blocks to its files.

What travels has no text but the slots. A sentence goes by its number, and stays in its source.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa

from harvest.building.additions import HASHES, Scope
from harvest.corrections.sieve import Sieve
from harvest.facts.columns import filled, join, lean, with_columns
from harvest.facts.entities import OBJECTS
from harvest.facts.gazetteer import Gazetteer
from harvest.facts.grouping import group_matches
from harvest.facts.linking import Linker, parted
from harvest.facts.shuffle import deal_keyed, in_buckets
from harvest.kb.arrays import Arrays
from harvest.kb.citing import citations
from harvest.kb.packing import write_tables
from harvest.kb.parquet import from_bytes, to_bytes, write_parquet
from harvest.kb.places import Place
from harvest.kb.rows import SOURCE_STEP
from harvest.kb.sources import Source
from harvest.kb.writing import entity_rows
from harvest.relations.relation import Relation
from harvest.taxonomy.summaries import SUMMARY, summary_of
from harvest.text.model import shipped_model

ROWS_AT_ONCE = 400_000  # each batch sends a block to every bucket, and small blocks compress badly
SIZE_BYTES = 8


@lru_cache(1)
def read_gazetteer(path: Place) -> Gazetteer:
    return Gazetteer.from_arrays(Arrays(path))


def summary_path(rows: Place) -> Place:
    return rows.parent / f"{rows.name.removesuffix('.rows')}.summary"


@dataclass(frozen=True)
class Grouping:
    """Without a `scope`, every key is grouped."""

    gazetteer: Place
    relations: Sequence[Relation]
    sieve: Sieve
    buckets: int
    scope: Scope | None

    def _linked(self, number: int, source: Source) -> Iterator[tuple[pa.Table, pa.Table]]:
        linker = Linker(read_gazetteer(self.gazetteer), self.relations, shipped_model().lexicon)
        for stored in source.read("matches"):
            if not len(stored := self.scope.matches(stored) if self.scope else stored):
                continue
            matches = filled(stored.drop_columns(list(HASHES)))
            sentences = matches["sentence"].to_numpy()

            def context(rows: np.ndarray, sentences: np.ndarray = sentences) -> pa.ChunkedArray:
                texts = source.texts(sentences[rows], ("title",))
                return join(texts["sentence"], " ", texts["title"].fill_null(""))

            linked = linker.link(matches, context)
            linked = source.sifted(linked, self.sieve.table) if self.sieve else linked
            keyed, objects = parted(with_columns(linked, sentence=linked["sentence"].to_numpy() + number * SOURCE_STEP))
            yield (self.scope.only(keyed), self.scope.only(objects)) if self.scope else (keyed, objects)

    def _blocks(self, waiting: list[tuple[pa.Table, pa.Table]]) -> Iterator[tuple[int, bytes]]:
        keyed, objects = (pa.concat_tables(tables).combine_chunks() for tables in zip(*waiting, strict=True))
        waiting.clear()
        named = dict(in_buckets(objects.group_by(OBJECTS.names, use_threads=False).aggregate([]), self.buckets))
        dealt = dict(deal_keyed(keyed, self.buckets))
        for bucket in sorted({*dealt, *named}):
            first = to_bytes(lean(dealt.get(bucket, keyed[:0])))
            second = to_bytes(lean(named.get(bucket, objects[:0])))
            yield bucket, len(first).to_bytes(SIZE_BYTES) + first + second

    def scatter(self, sources: Iterable[tuple[int, Source]]) -> Iterator[tuple[int, bytes]]:
        waiting: list[tuple[pa.Table, pa.Table]] = []
        for number, source in sources:
            for tables in self._linked(number, source):
                waiting.append(tables)
                if sum(len(keyed) for keyed, _ in waiting) >= ROWS_AT_ONCE:
                    yield from self._blocks(waiting)
        if waiting:
            yield from self._blocks(waiting)

    def group(self, bucket: int, blocks: list[bytes], target: Place) -> None:
        """Write the facts and entities of a bucket, and their summary."""
        halves = [_halves(block) for block in blocks]
        keyed, objects = (filled(pa.concat_tables(tables).combine_chunks()) for tables in zip(*halves, strict=True))
        del halves
        known = read_gazetteer(self.gazetteer)
        grouped = group_matches(keyed, self.relations, objects, known.pages.filter(known.keys % self.buckets == bucket))
        facts = with_columns(grouped.facts, **citations(grouped.matches, grouped.firsts))
        write_tables(target, {"facts": facts, "entities": entity_rows(grouped.entities)})
        write_parquet(summary_path(target), SUMMARY, [summary_of(grouped, self.relations, shipped_model().lexicon)])


def _halves(block: bytes) -> tuple[pa.Table, pa.Table]:
    end = SIZE_BYTES + int.from_bytes(block[:SIZE_BYTES])
    return from_bytes(block[SIZE_BYTES:end]), from_bytes(block[end:])
