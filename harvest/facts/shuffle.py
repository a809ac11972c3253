"""Prepare matches for grouping: key them by subject, cap the evidence of each fact, and deal them into buckets."""

import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.names import name_key

MOST_EVIDENCE = 5  # sentences for one fact
FACT_COLUMNS = ("entity", "relation", "object_key")
_ORDER = [(name, "ascending") for name in FACT_COLUMNS] + [("strength", "descending")]
_ORDER += [
    (name, "ascending") for name in ("sentence", "document", "object_start", "subject_start", "subject", "position")
]
PAGE_BONUS, LEAD_BONUS = 0.15, 0.1


def each_distinct(column: pa.ChunkedArray, function: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    encoded = column.combine_chunks().dictionary_encode()
    return pa.array(map(function, encoded.dictionary.to_pylist()), kind, size=len(encoded.dictionary)).take(
        encoded.indices
    )


def changes(table: pa.Table, columns: tuple[str, ...]) -> np.ndarray:
    """Whether each row differs from the one before it in any of these columns."""
    differs = np.zeros(len(table), bool)
    differs[:1] = True
    for name in columns:
        differs[1:] |= pc.not_equal(table[name][1:], table[name][:-1]).to_numpy()
    return differs


def codes(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A number for each row, which equal values share."""
    encoded = pa.chunked_array(column).combine_chunks().dictionary_encode(null_encoding="encode")
    return encoded.indices.to_numpy().astype(np.int64)


def repeats(groups: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Whether an earlier row of its group has each row's number."""
    repeated = np.ones(len(numbers), bool)
    repeated[np.unique(groups << 32 | numbers, return_index=True)[1]] = False
    return repeated


def with_keys(matches: pa.Table) -> pa.Table:
    """`strength` orders a fact's evidence: what a page says of its own topic, above all in its lead, comes first."""
    key = each_distinct(matches["subject"], name_key, pa.string())
    qualifier = each_distinct(pc.fill_null(matches["qualifier"], ""), lambda q: q and f"#{name_key(q)}", pa.string())
    on_page = pc.is_valid(matches["qualifier"]).to_numpy()
    bonus = on_page * (PAGE_BONUS + LEAD_BONUS * (matches["position"].to_numpy() == 1))
    added = {
        "key": key,
        "entity": pc.binary_join_element_wise(key, qualifier, ""),
        "object_key": each_distinct(matches["object"], name_key, pa.string()),
        "strength": matches["confidence"].to_numpy() + bonus,
        "support": np.ones(len(matches), np.int64),
    }
    table = pa.table({**dict(zip(matches.column_names, matches.columns, strict=True)), **added})
    return table.filter(
        (pc.field("key") != "") & (pc.field("object_key") != "") & (pc.field("key") != pc.field("object_key"))
    )


def cap_evidence(keyed: pa.Table) -> pa.Table:
    """The strongest distinct sentences of each fact, sorted by fact. Its first row takes the count of all its matches.

    The order is total, so capping parts and then the whole gives the same rows however the parts were cut.
    """
    if not len(keyed):
        return keyed
    order = pc.sort_indices(keyed, _ORDER)
    opens = changes(keyed.select(FACT_COLUMNS).take(order), FACT_COLUMNS)
    facts, firsts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    distinct = ~repeats(facts, codes(keyed["sentence"])[order.to_numpy()])  # copies can differ in strength
    counted = np.cumsum(distinct)
    kept = distinct & (counted - counted[firsts][facts] < MOST_EVIDENCE)
    support = np.zeros(len(keyed), np.int64)
    support[firsts] = np.add.reduceat(keyed["support"].take(order).to_numpy(), firsts)
    return keyed.drop_columns("support").take(order.filter(kept)).append_column("support", [support[kept]])


def deal(matches: pa.Table, buckets: int) -> Iterator[tuple[int, pa.Table]]:
    """All matches about one name go to one bucket."""
    capped = cap_evidence(with_keys(matches))
    numbers = each_distinct(capped["key"], lambda key: zlib.crc32(key.encode()) % buckets, pa.int32()).to_numpy()
    order = np.argsort(numbers, kind="stable")
    dealt, (present, starts, sizes) = (
        capped.take(order),
        np.unique(numbers[order], return_index=True, return_counts=True),
    )
    for bucket, start, size in zip(present.tolist(), starts, sizes, strict=True):
        yield bucket, dealt.slice(start, size)
