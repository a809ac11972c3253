"""The tables that do not go through the shuffle: triples and abbreviations, and what all facts add up to."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import attrgetter

import numpy as np
import pyarrow as pa

from harvest.building.buckets import summary_path
from harvest.corrections.sieve import Sieve
from harvest.facts.columns import is_in, with_columns
from harvest.kb.arrays import Arrays
from harvest.kb.blocks import ITEM, Blocks
from harvest.kb.citing import citations
from harvest.kb.packing import Packer, write_packed, write_tables
from harvest.kb.parquet import read_groups
from harvest.kb.places import Place
from harvest.kb.rows import CITING, SOURCE_STEP
from harvest.kb.sources import STATEMENTS, Source
from harvest.kb.writing import rows_of
from harvest.records import TABLES, Link, Yield
from harvest.taxonomy.classes import Census, take_census, taxonomy_of
from harvest.text.model import shipped_model
from harvest.triples.verbs import VerbCounts

Summarised = tuple[str, bool]  # a file of facts, and whether it is settled, so that some of its rows may be void
_COLUMNS = {"predicate": "relation", "short": "subject", "long": "object"}
_COLUMNS |= {"short_key": "subject_key", "long_key": "object_key"}


def _statements(source: Source, table: str, sieve: Sieve) -> Iterator[pa.Table]:
    for rows in source.read(table):
        rows = rows.take(np.sort(np.unique(rows["id"].to_numpy(), return_index=True)[1]))
        yield source.sifted(rows, sieve.table) if sieve and len(rows) else rows


def write_statements(sources: Sequence[tuple[int, Source]], sieve: Sieve, target: Place) -> None:
    packers = [Packer(table) for table in STATEMENTS]
    for packer in packers:
        fields = TABLES[packer.table]._fields[:-1]
        for number, source in sources:
            for rows in filter(len, _statements(source, packer.table, sieve)):
                cited = citations(with_columns(rows, sentence=rows["sentence"].to_numpy() + number * SOURCE_STEP))
                packer.add(pa.table({name: rows[_COLUMNS.get(name, name)] for name in fields} | cited))
    write_packed(target, packers)


def count_verbs(source: Source, sieve: Sieve) -> VerbCounts:
    found = (VerbCounts.of(rows, source.with_text) for rows in _statements(source, "triples", sieve))
    return reduce(VerbCounts.merge, found, VerbCounts())


def read_summary(folder: Place, file: Summarised, regrouped: np.ndarray) -> pa.Table:
    name, is_settled = file
    summary = pa.concat_tables(read_groups(summary_path(folder / name)))
    summary = with_columns(summary, row=np.arange(len(summary)))
    return summary.filter(~is_in(summary["key_hash"].to_numpy(), regrouped)) if is_settled else summary


def census_of(folder: Place, files: Sequence[Summarised], regrouped: np.ndarray) -> Census:
    taken = (take_census(read_summary(folder, file, regrouped), file[0], shipped_model().lexicon) for file in files)
    return reduce(Census.merge, taken, Census())


def write_taxonomy(census: Census, folder: Place, name: str) -> dict[str, int]:
    """The classes, their links and the patterns' yields. Gives the numbers of the first two."""
    classes, links = taxonomy_of(census)
    links.sort(key=lambda link: link[3].example.file)
    records = [Link(kind, parent, round(sure, 3), math.ceil(link.weight), ()) for kind, parent, sure, link in links]
    cited: dict[str, list[str]] = {column: [] for column in CITING}
    for file, examples in groupby((link.example for *_, link in links), attrgetter("file")):
        facts = Blocks(Arrays(folder / file), "facts")
        for sentences, patterns, slots in (facts.cells(example.row)[-3:] for example in examples):
            for column, cell in zip(CITING, (sentences.split()[0], patterns.split(ITEM)[0], slots), strict=True):
                cited[column].append(cell)
    tables = {
        "classes": classes,
        "links": with_columns(rows_of("links", records), **{c: pa.array(cited[c], pa.string()) for c in CITING}),
        "yields": rows_of("yields", [Yield(*credited, count) for credited, count in sorted(census.yields.items())]),
    }
    write_tables(folder / name, tables)
    return {"classes": len(classes), "links": len(links)}
