"""Prepare matches for grouping: key them by subject, cap the evidence of each fact, and deal them into buckets."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    Column,
    codes,
    combined,
    each_distinct,
    join,
    mask,
    name_keys,
    positions,
    ranks,
    repeats,
    short_hashes,
    whole,
    with_columns,
)
from harvest.facts.names import name_key
from harvest.relations.relation import STATUSES

MOST_EVIDENCE = 5  # sentences for one fact
CROWD = 500  # matches of one name in a batch; capping fewer would save less than it costs
FACT_COLUMNS = ("entity", "relation", "object_key")
PAGE_BONUS, LEAD_BONUS = 0.15, 0.1
_TIES = ("sentence_hash", "document_hash", "object_start", "subject_start", "position")


def page_ids(keys: Column, qualifiers: Column) -> Column:
    """ "mercury" and "Planet" -> "mercury#planet"."""
    marked = each_distinct(qualifiers.fill_null(""), lambda text: (key := name_key(text)) and f"#{key}", pa.string())
    return join(keys, marked)


def _sites(matches: pa.Table) -> np.ndarray:
    """A document without a URL is a site of its own."""
    urls = whole(matches["url"]).dictionary_encode()
    hosts = pc.struct_field(pc.extract_regex(urls.dictionary, r"//(?:www\.)?(?P<site>[^/]+)"), 0)
    return short_hashes(pc.coalesce(hosts.take(urls.indices), matches["document"]))


def with_hashes(matches: pa.Table) -> pa.Table:
    """With the keys of both slots, and with numbers that stand for the sentence, its document and its site."""
    keys = {"key": name_keys(matches["subject"]), "object_key": name_keys(matches["object"])}
    numbers = {f"{name}_hash": short_hashes(matches[name]) for name in ("sentence", "document")}
    table = with_columns(matches, **keys, **numbers, site=_sites(matches))
    key, object_key = pc.field("key"), pc.field("object_key")
    return table.filter((key != "") & (object_key != "") & (key != object_key))


def strengths(matches: pa.Table) -> np.ndarray:
    """What orders a fact's evidence: what a page says of its own topic, above all in its lead, comes first."""
    is_lead = matches["position"].to_numpy() == 1
    return np.asarray(
        matches["confidence"].to_numpy() + mask(matches["qualifier"].is_valid()) * (PAGE_BONUS + LEAD_BONUS * is_lead)
    )


def with_keys(matches: pa.Table) -> pa.Table:
    """Matches that can be grouped as they are, with each name taken for one entity and no object linked."""
    table = with_hashes(matches)
    return with_columns(
        table,
        entity=page_ids(table["key"], table["qualifier"]),
        object_entity=pa.nulls(len(table), pa.string()),
        support=np.ones(len(table), np.int64),
    )


def _capped(keyed: pa.Table, number: Callable[[Column], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The rows to keep, in order, and the support of each."""
    facts = combined(*(number(keyed[name]) for name in FACT_COLUMNS))
    order = np.argsort(facts)
    opens = np.diff(facts[order], prepend=-1) != 0
    facts, firsts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    doubt = np.maximum(positions(keyed["status"], pa.array(STATUSES)), 0)
    crowded = np.flatnonzero(np.diff(firsts, append=len(order))[facts] > 1)  # most facts have one match
    rows = order[crowded]
    ties = [keyed[name].to_numpy()[rows] for name in reversed(_TIES)]
    order[crowded] = rows = rows[np.lexsort((rows, *ties, -strengths(keyed)[rows], doubt[rows], facts[crowded]))]
    counts = doubt[order] == doubt[order[firsts]][facts]  # a plan says nothing more about what has happened
    distinct = counts.copy()
    distinct[crowded] &= ~repeats(facts[crowded], keyed["sentence_hash"].to_numpy()[rows].astype(np.int64))
    counted = np.cumsum(distinct)
    kept = distinct & (counted - counted[firsts][facts] < MOST_EVIDENCE)
    support = np.zeros(len(order), np.int64)
    support[firsts] = np.add.reduceat(keyed["support"].to_numpy()[order] * counts, firsts)
    return order[kept], support[kept]


def cap_evidence(keyed: pa.Table) -> pa.Table:
    """The strongest distinct sentences of each fact, sorted by fact. Its first row takes the count of all its matches.

    Only those of a fact's firmest status count. Two readings of one place go by their rows, which no step reorders. So
    capping parts and then the whole gives the same rows however the parts were cut.
    """
    if not len(keyed):
        return keyed
    rows, support = _capped(keyed, ranks)
    return with_columns(keyed.take(rows), support=support)


def in_buckets(table: pa.Table, buckets: int, rows: np.ndarray | None = None) -> Iterator[tuple[int, pa.Table]]:
    """All rows with one `key` go to one bucket, in the order that they have."""
    rows = np.arange(len(table)) if rows is None else rows
    numbers = (short_hashes(table["key"]) % buckets)[rows]
    dealt, sizes = table.take(rows[np.argsort(numbers, kind="stable")]), np.bincount(numbers)
    for bucket, (end, size) in enumerate(zip(np.cumsum(sizes).tolist(), sizes.tolist(), strict=True)):
        if size:
            yield bucket, dealt.slice(end - size, size)


def deal_keyed(keyed: pa.Table, buckets: int) -> Iterator[tuple[int, pa.Table]]:
    """A name that is everywhere is capped first, so that it does not swamp its bucket."""
    names = codes(keyed["key"])
    is_kept, counts = np.bincount(names)[names] <= CROWD, keyed["support"].to_numpy().copy()
    if len(crowded := np.flatnonzero(~is_kept)):
        rows, support = _capped(keyed.take(crowded), codes)
        is_kept[crowded[rows]], counts[crowded[rows]] = True, support
    return in_buckets(with_columns(keyed, support=counts), buckets, np.flatnonzero(is_kept))


def deal(matches: pa.Table, buckets: int) -> Iterator[tuple[int, pa.Table]]:
    return deal_keyed(with_keys(matches), buckets)
