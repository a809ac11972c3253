"""Build rows of knowledge a column at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.grouping import FACTS
from harvest.facts.shuffle import each_distinct
from harvest.taxonomy.rows import term_key

PLACES = 1000  # steps between confidence 0 and 1
_PLAIN, _ARTICLE = r"^[a-z0-9]{1,20}( [a-z0-9]{1,20}){0,8}$", r"^(the|an?) "
_USUAL = {"subject": "", "object": "", "object_key": "~", "phrase": "", "support": 1, "evidence": "[]", "confidence": 1}


def join(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def term_keys(texts: pa.Array) -> pa.Array:
    """`term_key` of each text. Most are plain words, which need only lower case."""
    lower = pc.ascii_lower(pc.ascii_rtrim_whitespace(texts))
    is_plain = pc.and_(pc.match_substring_regex(lower, _PLAIN), pc.invert(pc.match_substring_regex(lower, _ARTICLE)))
    others = each_distinct(pa.chunked_array([texts.filter(pc.invert(is_plain))]), term_key, pa.string())
    return pc.replace_with_mask(pc.replace_substring(lower, " the ", " "), pc.invert(is_plain), others)


def row_table(size: int, prefix: str, **columns: Any) -> pa.Table:
    """A column may be one value for all rows. Ids count up after `prefix`, and by default the surest come first."""
    given: dict[str, Any] = _USUAL | columns
    given["id"] = join(prefix, pa.array(np.arange(size)).cast(pa.string()))
    given.setdefault("place", np.broadcast_to(-np.asarray(given["confidence"]) * PLACES, size).astype(np.int64))

    def column(field: pa.Field) -> Any:
        value = given.get(field.name)
        return pa.repeat(pa.scalar(value, field.type), size) if isinstance(value, str | int | None) else value

    return pa.table([column(field) for field in FACTS], schema=FACTS)


def rows_of(relation: str, rows: Sequence[dict[str, Any]], prefix: str = "") -> pa.Table:
    if not rows:
        return FACTS.empty_table()
    return row_table(
        len(rows),
        prefix or f"{relation}-",
        relation=relation,
        **{name: [row[name] for row in rows] for name in rows[0]},
    )
