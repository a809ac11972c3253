"""From Arrow batches of facts to the values that an index stores."""

from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

_PATTERN = r'"pattern": ?(?P<text>"(?:[^"\\]|\\.)*")'


def values(column: pa.Array) -> list[Any]:
    if pa.types.is_list(column.type):
        return list(column.to_pylist())
    return list(column.to_numpy(zero_copy_only=False).tolist())  # several times as fast


def first_patterns(facts: pa.RecordBatch) -> pa.DictionaryArray:
    """`Fact.pattern` of each row, without parsing its evidence."""
    quoted = pc.struct_field(pc.extract_regex(facts["evidence"], _PATTERN), 0).dictionary_encode()
    texts = pa.array([orjson.loads(text) for text in quoted.dictionary.to_pylist()], pa.string())
    return pa.DictionaryArray.from_arrays(quoted.indices, texts)
