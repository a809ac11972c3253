"""The columns of each kind of exported row."""

import pyarrow as pa

_OFFSETS = ("subject_start", "subject_end", "object_start", "object_end")


def _strings(names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names.split(), pa.string())


_QUALIFIER = _strings("kind text value") | dict.fromkeys(("start", "end"), pa.int32())
EVIDENCE = pa.list_(
    pa.struct(
        _strings("document title url date place digest sentence pattern")
        | dict.fromkeys(_OFFSETS, pa.int32())
        | {"fields": pa.map_(pa.string(), pa.string()), "qualifiers": pa.list_(pa.struct(_QUALIFIER))}
    )
)
FACTS = pa.schema(
    _strings("id subject relation object value unit status")
    | {"confidence": pa.float64()}
    | _strings("entity object_entity")
    | {"support": pa.int64(), "qualifiers": pa.list_(pa.struct(_QUALIFIER | {"evidence": pa.int32()}))}
    | {"evidence": EVIDENCE}
)
_BELIEF = {"confidence": pa.float64(), "evidence": EVIDENCE}
_ENTITY = {"has_page": pa.bool_(), "weight": pa.float64(), "names": pa.list_(pa.string())}
# What is asked for: the stored table, and those of its fields that users see.
STORED = {
    "entities": ("entities", pa.schema(_strings("id name qualifier kind") | _ENTITY)),
    "triples": ("triples", pa.schema(_strings("subject verb predicate object when") | _BELIEF)),
    "taxonomy": ("links", pa.schema(_strings("kind parent") | {"support": pa.int64()} | _BELIEF)),
    "abbreviations": ("abbreviations", pa.schema(_strings("short long") | _BELIEF)),
}
