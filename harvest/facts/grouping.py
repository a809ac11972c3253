"""Group a bucket of matches into facts and entities."""

import io
from collections.abc import Collection
from hashlib import blake2b
from itertools import islice, repeat
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.confidence import judge
from harvest.facts.dates import iso_date
from harvest.facts.names import name_key, shorter_keys, singulars, surname
from harvest.facts.records import PAGE_WEIGHT, Entity, Fact
from harvest.facts.roles import role_of
from harvest.facts.shuffle import FACT_COLUMNS, cap_evidence, changes, each_distinct
from harvest.relations.relation import IS_A

_TYPES = {
    str: pa.string(),
    str | None: pa.string(),
    float: pa.float64(),
    int: pa.int64(),
    bool: pa.bool_(),
    list[str]: pa.list_(pa.string()),
}
FACTS, ENTITIES = (
    pa.schema({name: _TYPES[kind] for name, kind in record.__annotations__.items()}) for record in (Fact, Entity)
)
EVIDENCE = (
    "document",
    "title",
    "url",
    "date",
    "sentence",
    "pattern",
    "subject_start",
    "subject_end",
    "object_start",
    "object_end",
)
ALIAS, SURE_ALIAS = "alias", 0.8


def _values(column: pa.ChunkedArray) -> list[Any]:
    return list(column.to_numpy(zero_copy_only=False).tolist())


def _evidence(matches: pa.Table, firsts: np.ndarray) -> pa.Array:
    """Each fact's JSON is copied out at once, since orjson gives every result some kilobytes of room."""
    rows = zip(*(_values(matches[name]) for name in EVIDENCE), strict=True)
    items, out = map(dict, map(zip, repeat(EVIDENCE), rows)), io.BytesIO()
    sizes = [out.write(orjson.dumps([*islice(items, n)])) for n in np.diff(firsts, append=len(matches)).tolist()]
    offsets = pa.py_buffer(np.cumsum([0, *sizes]))
    return pa.LargeStringArray.from_buffers(len(sizes), offsets, pa.py_buffer(out.getbuffer()))


def _other_names(matches: pa.Table) -> dict[str, list[str]]:
    """The name in each page's lead sentence, and the aliases that a page gives its own topic."""
    on_page = matches.select(["entity", "relation", "way", "mention", "object", "confidence"]).filter(
        pc.is_valid(matches["qualifier"])
    )
    names: dict[str, list[str]] = {}
    is_alias = (pc.field("relation") == ALIAS) & (pc.field("confidence") >= SURE_ALIAS)
    for column, rows in (("mention", on_page.filter(pc.field("way") == "lead")), ("object", on_page.filter(is_alias))):
        for entity, name in zip(_values(rows["entity"]), _values(rows[column]), strict=True):
            names.setdefault(entity, []).append(name)
    return names


def _entities(matches: pa.Table) -> pa.Table:
    opens = changes(matches, ("entity",))
    numbers, on_page = np.cumsum(opens) - 1, pc.is_valid(matches["qualifier"]).to_numpy()
    best = np.lexsort((-matches["strength"].to_numpy(), ~on_page, numbers))[opens]
    weights = np.bincount(
        numbers, matches["confidence"].to_numpy() * np.sqrt(np.maximum(matches["support"].to_numpy(), 1))
    )
    chosen = matches.select(["entity", "subject", "key", "qualifier", "subject_kind"]).take(best)
    others, names = _other_names(matches), []
    for entity, name, key, kind in zip(
        *(_values(chosen[c]) for c in ("entity", "subject", "key", "subject_kind")), strict=True
    ):
        is_person = kind == "person"
        keys = {key, *(singulars(key) if kind == "np" else shorter_keys(name, is_person) if " " in key else ())}
        for other in others.get(entity, ()):
            full = name_key(other)
            # Someone who goes by a middle name is not known by the first.
            keys.update((full, *(() if key.split()[0] in full.split()[1:-1] else shorter_keys(other, is_person))))
        keys.add((is_person and surname(key)) or key)
        names.append(sorted(keys - {""}))
    columns = (
        chosen["entity"],
        chosen["subject"],
        chosen["key"],
        chosen["qualifier"].fill_null(""),
        chosen["subject_kind"],
    )
    return pa.table([*columns, on_page[best], (weights + PAGE_WEIGHT * on_page[best]).round(2), names], schema=ENTITIES)


def group_matches(keyed: pa.Table, single_valued: Collection[str]) -> tuple[pa.Table, pa.Table]:
    """The FACTS and ENTITIES of matches that hold everything about their subjects."""
    if not len(keyed):
        return FACTS.empty_table(), ENTITIES.empty_table()
    matches = cap_evidence(keyed).combine_chunks()
    entities, firsts = _entities(matches), np.flatnonzero(changes(matches, FACT_COLUMNS))
    best = matches.drop_columns(["sentence", "document", "title", "url", "pattern"]).take(firsts)
    dates = pc.if_else(pc.equal(best["object_kind"], "date"), best["object"], "")
    values = each_distinct(dates, lambda text: iso_date(text) if text else None, pa.string())
    describes_person = pc.and_(pc.equal(best["relation"], IS_A), pc.equal(best["subject_kind"], "person"))
    described = pc.binary_join_element_wise(best["object"], best["phrase"], best["head"], "\n")
    described = pc.if_else(describes_person, described, "\n\n")
    confidence, place = judge(matches, firsts, best.drop_columns("value").append_column("value", values), single_valued)
    identities = pc.binary_join_element_wise(*(best[name] for name in FACT_COLUMNS), "\n").cast(pa.binary())
    columns = {
        "id": [blake2b(identity, digest_size=8).hexdigest() for identity in _values(identities)],
        "subject": entities["name"].take(np.cumsum(changes(best, ("entity",))) - 1),
        "head": pc.if_else(pc.equal(best["head"], ""), None, best["head"]),
        "role": each_distinct(described, lambda text: role_of(*text.split("\n")), pa.string()),
        "value": values,
        "confidence": confidence,
        "place": place,
        "evidence": _evidence(matches, firsts),
    }
    return pa.table([columns[name] if name in columns else best[name] for name in FACTS.names], schema=FACTS), entities
