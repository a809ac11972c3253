"""Build the embedded index. It holds no rows, only the order of each table and the postings that lead to its rows.

A segment indexes some of a version's files. Those of the settled files pass unchanged from one version to the next,
and the head file says which of their rows are void.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.errors import HarvestError
from harvest.facts.columns import (
    Column,
    before,
    bytes_of,
    combined,
    hashes,
    mask,
    ranks,
    spread,
    values,
    whole,
)
from harvest.kb.blocks import ITEM, Blocks
from harvest.kb.layout import Files, Layout
from harvest.kb.packing import unpack
from harvest.records import ORDERS, TABLES
from harvest.store.embedded import RECENT, SETTLED
from harvest.store.index_file import Database, IndexFile, write_index_file
from harvest.store.postings import CODES, LETTER_BITS, LETTERS, RANK_BITS, RANKS
from harvest.store.protocol import Catalogue
from harvest.store.queries import QUERIES
from harvest.store.segments import CONFIDENCE_STEPS, LINKED, UNHASHED

SEGMENT_ROWS = 4_000_000  # of any one table; building a segment takes about 200 bytes for each
THREADS = min(os.cpu_count() or 1, 8)
_TYPES = {int: pa.int64(), float: pa.float64()}
_COPIED = {"facts": ("subject", "object", "patterns"), "entities": ("name",)}  # what other cells are derived from
_SHIFT, _RANK = np.uint64(RANK_BITS), np.uint64(RANKS - 1)
Terms = tuple[np.ndarray, np.ndarray]  # rows, and the term of each


def _terms(column: Column, rows: np.ndarray | None = None) -> Terms:
    given = mask(column.is_valid())
    return (np.flatnonzero(given) if rows is None else rows[given]), hashes(column.filter(given)) & ~_RANK


def _items(lists: Column) -> tuple[pa.Array, np.ndarray]:
    lists = whole(lists)
    return lists.flatten(), np.asarray(pc.list_parent_indices(lists)).astype(np.int64)


def _word_terms(keys: Column) -> Terms:
    """`word_range` of each word."""
    words, rows = _items(pc.split_pattern(keys, " "))
    text, offsets = bytes_of(words)
    letters, terms = (
        np.frombuffer(text.tobytes().translate(CODES) + bytes(LETTERS), np.uint8),
        np.zeros(len(rows), np.uint64),
    )
    for at in range(LETTERS):
        terms = terms << np.uint64(LETTER_BITS) | letters[offsets[:-1] + at] * (np.diff(offsets) > at)
    return rows, terms << _SHIFT


def _modifiers(facts: pa.Table) -> Terms:
    described = np.flatnonzero(mask(facts["head"].is_valid()))
    words, rows = _items(pc.split_pattern(facts["object_key"].take(described), " "))
    is_modifier = np.diff(rows, append=-1) == 0
    return _terms(words.filter(is_modifier), described[rows[is_modifier]])


def _read(blocks: Blocks) -> tuple[pa.Table, dict[str, Terms]]:
    """What orders and filters the rows of one file, and their terms for each column."""
    table, kinds = blocks.table, TABLES[blocks.table].__annotations__
    tested = [column for column in QUERIES[table].columns.values() if column not in UNHASHED.get(table, ())]
    kept = [name.lstrip("-") for name in ORDERS[table]] + ["confidence"] * (table in ("facts", "triples"))
    needed = dict.fromkeys((*kept, *tested, *_COPIED.get(table, ())))
    cells = unpack(blocks, {name: _TYPES.get(kinds.get(name, str), pa.string()) for name in needed})
    terms = {name: _terms(cells[name]) for name in tested if name != "names"}
    columns = {name: cells[name] for name in kept}
    if table == "entities":
        others = _terms(*_items(pc.split_pattern(cells["names"], ITEM)))
        terms |= {"names": others, "words": _word_terms(cells["key"])}
    elif table == "facts":
        terms["words"] = _modifiers(cells)
        del columns["object_key"]  # a file has each entity's facts in that order already
        columns["pattern"] = whole(before(cells["patterns"], ITEM)).dictionary_encode()
        columns["relation"] = whole(cells["relation"]).dictionary_encode()
        columns["linked"] = cells["object_entity"].is_valid()
    return pa.table(columns), terms


def _coded(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """The sorted values of a column of dictionaries, and each row's place among them."""
    encoded = whole(column.unify_dictionaries())
    return ranks(encoded.dictionary)[np.asarray(encoded.indices)], sorted(values(encoded.dictionary))


def _sorting(column: pa.ChunkedArray, falls: bool) -> np.ndarray:
    numbers = _coded(column)[0] if pa.types.is_dictionary(column.type) else ranks(column)
    return np.asarray(numbers.max() - numbers) if falls else numbers


def _index_table(
    table: str, files: Sequence[Blocks], pool: ThreadPoolExecutor
) -> tuple[dict[str, Any], dict[str, np.ndarray], dict[str, np.ndarray]]:
    """What a reader must know of a table, its arrays, and the postings of each column."""
    parts, starts = list(pool.map(_read, files)), np.cumsum([0, *(blocks.rows for blocks in files)])
    rows = pa.concat_tables(cells for cells, _ in parts)
    if len(rows) > RANKS:
        raise HarvestError(f"{files[0].path} has too many rows for the embedded index. Use a search server.")
    ordering = [name for name in ORDERS[table] if name.lstrip("-") in rows.column_names]
    order = combined(*pool.map(lambda name: _sorting(rows[name.lstrip("-")], name[0] == "-"), ordering))
    places = np.argsort(order, kind="stable").astype(np.uint32)
    rank_of = np.empty(len(rows), np.uint64)
    rank_of[places] = np.arange(len(rows), dtype=np.uint64)

    def postings(column: str) -> np.ndarray:
        found = [
            terms[column][1] | rank_of[start + terms[column][0]]
            for (_, terms), start in zip(parts, starts, strict=False)
        ]
        ordered = np.sort(np.concatenate(found))
        return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]

    arrays = {"places": places}
    about: dict[str, Any] = {"starts": starts.tolist()}
    if table in ("facts", "triples"):
        arrays["traits"] = (rows["confidence"].to_numpy() * CONFIDENCE_STEPS).round().astype(np.uint16)[places] << 1
    if table == "facts":
        arrays["traits"] |= mask(rows["linked"])[places] * np.uint16(LINKED)
        (relations, about["relations"]), (patterns, about["patterns"]) = (
            _coded(rows["relation"]),
            _coded(rows["pattern"]),
        )
        arrays["bounds"] = np.cumsum([0, *np.bincount(relations)])
        arrays["patterns"] = patterns[places].astype(np.min_scalar_type(len(about["patterns"])))
    elif table == "entities":
        arrays["weights"] = rows["weight"].to_numpy().astype(np.float32)[places]
        arrays["ids"], arrays["id_starts"] = bytes_of(whole(rows["id"].take(places)))
    return about, arrays, dict(zip(parts[0][1], pool.map(postings, parts[0][1]), strict=True))


def _write_segment(path: Path, names: Sequence[str], files: Files, pool: ThreadPoolExecutor) -> None:
    about, arrays, postings = {}, dict[str, np.ndarray](), dict[str, np.ndarray]()
    for table in TABLES:
        if held := {name: blocks for name in names if (blocks := files.tables(name).get(table)) and blocks.rows}:
            said, own, columns = _index_table(table, list(held.values()), pool)
            arrays |= {f"{table}.{name}": array for name, array in own.items()}
            postings |= {f"{table}.{name}": column for name, column in columns.items()}
            about[table] = said | {"files": list(held)}
    write_index_file(path, about, arrays, postings)


def _segments(names: Sequence[str], files: Files) -> Iterator[list[str]]:
    """Each table is cut into as few segments as its own size needs."""
    segments: list[list[str]] = []
    rows: dict[str, int] = {}
    for name in names:
        counts = {table: blocks.rows for table, blocks in files.tables(name).items() if table in TABLES}
        if not segments or any(rows.get(table, 0) + count > SEGMENT_ROWS for table, count in counts.items()):
            segments.append([])
            rows = {}
        segments[-1].append(name)
        rows |= {table: rows.get(table, 0) + count for table, count in counts.items()}
    return iter(segments)


def _ranks_in(column: memoryview, starts: np.ndarray, bits: int) -> np.ndarray:
    """The ranks of all postings that have the first bits of one of the `starts`."""
    postings = np.frombuffer(column, np.uint64)
    firsts, lasts = postings.searchsorted(starts), postings.searchsorted(starts | np.uint64((1 << bits) - 1), "right")
    return np.sort(postings[spread(firsts, lasts - firsts)[1]] & _RANK).astype(np.uint32)


def _void(segment: IndexFile, regrouped: np.ndarray) -> dict[str, np.ndarray]:
    """The ranks of the entities whose keys were grouped again, and of their facts."""
    if "entities" not in segment.about or not len(regrouped):
        return {}
    void = {"entities": _ranks_in(segment.postings("entities.key"), regrouped.astype(np.uint64) << np.uint64(32), 32)}
    if "facts" in segment.about:
        starts, text = segment.array("entities.id_starts"), segment.array("entities.ids")
        ids = pa.StringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts), pa.py_buffer(text))
        void["facts"] = _ranks_in(
            segment.postings("facts.entity"), np.unique(hashes(ids.take(void["entities"])) & ~_RANK), RANK_BITS
        )
    return void


def build_index(head: Path, layout: Layout, catalogue: Catalogue, keep_settled: bool) -> None:
    """The head file is written last, so an index is there only once it is whole."""
    folder = head.parent
    files, names, void = Files(folder, layout.sources), [], dict[str, np.ndarray]()
    with ThreadPoolExecutor(THREADS) as pool:
        for stem, held in ((SETTLED, layout.settled), (RECENT, layout.recent)):
            for number, some in enumerate(_segments(held, files)):
                names.append(name := f"{stem}-{number}.sqlite")
                if not (stem == SETTLED and keep_settled and (folder / name).exists()):
                    _write_segment(folder / name, some, files, pool)
                if stem == SETTLED:
                    void |= {
                        f"{name}/{table}": ranks
                        for table, ranks in _void(IndexFile(Database(folder / name)), layout.regrouped).items()
                    }
    about = {"segments": names, "sources": layout.sources, "catalogue": catalogue.to_json()}
    write_index_file(head, about, void, {})
