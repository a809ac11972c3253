"""A source: what one matching task found. It is the only place where sentences are stored.

part-NAME.rows            sentences and documents
part-NAME.parquet         matches, with numbers in place of those
part-NAME.triples         the same for triples
part-NAME.abbreviations   and for abbreviations
part-NAME.pages           the documents that are about one named thing
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from harvest.facts.columns import filled, lean, mask, short_hashes, values, with_columns
from harvest.facts.linking import towns_of
from harvest.facts.nouns import trust_as_noun
from harvest.facts.pages import PAGES, find_pages, without_headlines, without_owners
from harvest.facts.shuffle import with_hashes
from harvest.kb.arrays import Arrays
from harvest.kb.blocks import Blocks
from harvest.kb.citing import DOCUMENT, TEXTS, Texts, texts_of
from harvest.kb.layout import MATCHES as FOLDER
from harvest.kb.packing import write_packed
from harvest.kb.parquet import read_groups, writer_of
from harvest.kb.places import Place, writing
from harvest.kb.version import Version
from harvest.matching.matches import MATCHES
from harvest.relations.relation import Relation
from harvest.text.model import shipped_model

Found = Mapping[str, pa.Table]  # "matches", and any of STATEMENTS, with their text
STATEMENTS = ("triples", "abbreviations")
_MOVED = [name for name in TEXTS if name != "date"]  # to the file of sentences
ROWS_AT_ONCE = 150_000  # of matches; fewer would make more blocks for the shuffle


def _rounded(confidence: pa.ChunkedArray) -> np.ndarray:
    """A fact has three decimals, and further ones would take as much room as the sentence's number and offsets."""
    return np.asarray(confidence.to_numpy().round(3))


def _stored_matches(matches: pa.Table, relations: Sequence[Relation]) -> tuple[pa.Table, pa.Table]:
    """With all that grouping needs to know of their text, and their pages."""
    lexicon, table = shipped_model().lexicon, with_hashes(without_owners(without_headlines(matches))).combine_chunks()
    towns = towns_of(table)
    added = {
        "confidence": _rounded(table["confidence"]),
        "as_noun": trust_as_noun(table, lexicon),
        "key_hash": short_hashes(table["key"]),
        "object_hash": short_hashes(table["object_key"]),
        "town_hash": short_hashes(towns) * mask(towns.is_valid()),
    }
    return lean(with_columns(table, **added)).drop_columns("mention"), find_pages(table, relations, lexicon)


def _gathered(batches: Iterable[Found]) -> Iterator[dict[str, pa.Table]]:
    """Larger batches, and at least one."""
    waiting: dict[str, list[pa.Table]] = {"matches": [MATCHES.empty_table()]}
    for found in batches:
        if sum(len(table) for tables in waiting.values() for table in tables) >= ROWS_AT_ONCE:
            yield {kind: pa.concat_tables(tables) for kind, tables in waiting.items()}
            waiting = {"matches": [MATCHES.empty_table()]}
        for kind, table in found.items():
            waiting.setdefault(kind, []).append(table)
    yield {kind: pa.concat_tables(tables) for kind, tables in waiting.items()}


@dataclass(frozen=True)
class Source:
    version: Version
    name: str

    def path(self, kind: str) -> Place:
        return self.version.table(FOLDER) / f"part-{self.name}.{'parquet' if kind == 'matches' else kind}"

    @property
    def rows_file(self) -> str:
        return f"{FOLDER}/part-{self.name}.rows"

    def write(self, batches: Iterable[Found], relations: Sequence[Relation]) -> int:
        """Gives the number of matches."""
        texts, writers, count = Texts(), dict[str, pq.ParquetWriter](), 0
        with ExitStack() as files:

            def add(kind: str, table: pa.Table) -> None:
                if kind not in writers:
                    file = files.enter_context(writing(self.path(kind)))
                    writers[kind] = files.enter_context(writer_of(file, table.schema))
                writers[kind].write(table, max(len(table), 1))

            for found in _gathered(batches):
                found["matches"], pages = _stored_matches(found["matches"], relations)
                numbers = texts.numbers(pa.concat_tables(table.select(TEXTS) for table in found.values()))
                add("pages", lean(with_columns(pages, sentence=numbers[pages["sentence"].to_numpy()])))
                for kind, table in found.items():
                    add(kind, with_columns(table.drop_columns(_MOVED), sentence=numbers[: len(table)]))
                    numbers = numbers[len(table) :]
                count += len(found["matches"])
            write_packed(self.path("rows"), texts.packers)
        return count

    def read(self, kind: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Rows as they are stored. All that comes from one document is in one table."""
        if kind == "matches" or self.path(kind).exists():
            yield from read_groups(self.path(kind), columns)

    def pages(self) -> pa.Table:
        return pa.concat_tables([PAGES.empty_table(), *(filled(table).cast(PAGES) for table in self.read("pages"))])

    def texts(self, numbers: np.ndarray, wanted: tuple[str, ...] = DOCUMENT) -> pa.Table:
        return texts_of(*self._texts, numbers, wanted)

    @cached_property
    def _texts(self) -> tuple[Blocks, Blocks]:
        file = Arrays(self.path("rows"))
        return Blocks(file, "sentences"), Blocks(file, "documents")

    def with_text(self, rows: pa.Table) -> pa.Table:
        texts = self.texts(rows["sentence"].to_numpy())
        return with_columns(rows, **dict(zip(texts.column_names, texts.columns, strict=True)))

    def sifted(self, rows: pa.Table, sift: Callable[[pa.Table], pa.Table]) -> pa.Table:
        """The stored rows that a function of rows with their text keeps."""
        return rows.take(sift(with_columns(self.with_text(rows), row=np.arange(len(rows))))["row"])

    def found(self) -> Iterator[tuple[str, pa.Table]]:
        """All rows as the task found them. A part of release 0.1 has only matches, and holds their text itself."""
        if not self.path("rows").exists():
            for table in self.read("matches"):
                yield "matches", pa.concat_tables([MATCHES.empty_table(), table], promote_options="default")
            return
        for table in map(self.with_text, map(filled, self.read("matches"))):
            slots = zip(*(values(table[name]) for name in ("sentence", "subject_start", "subject_end")), strict=True)
            mentions = pa.array([sentence[start:end] for sentence, start, end in slots], pa.string())
            yield "matches", with_columns(table, mention=mentions).select(MATCHES.names)
        for kind in STATEMENTS:
            yield from ((kind, self.with_text(table)) for table in self.read(kind))


def sources_of(version: Version) -> list[Source]:
    names = sorted(path.name for path in version.table(FOLDER).glob("part-*.rows"))
    return [Source(version, name.removeprefix("part-").removesuffix(".rows")) for name in names]
