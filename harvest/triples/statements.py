"""The table in which triples and abbreviations are found. Its columns are named like those of matches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus.places import places_of
from harvest.facts.columns import hashes
from harvest.kb.citing import DOCUMENT, TEXTS
from harvest.records import OFFSETS
from harvest.text.analysis import Analysis

LONGEST_SENTENCE = 700  # bytes; a longer sentence is seldom read rightly
_SLOTS = [f"{slot}{part}" for slot in ("subject", "object") for part in ("", "_key", "_kind")]
# `relation` is the predicate. `id` is the same for one statement of one sentence in every run.
STATEMENTS = pa.schema(
    dict.fromkeys((*_SLOTS, "verb", "relation", "head", "when", "pattern", "qualifiers", *TEXTS), pa.string())
    | dict.fromkeys(OFFSETS, pa.int32())
    | {"confidence": pa.float64(), "id": pa.uint64()}
)


def statements(
    analysis: Analysis, documents: pa.RecordBatch, numbers: np.ndarray, offsets: Sequence[np.ndarray], **said: Any
) -> pa.Table:
    """From the number of each one's sentence, and its OFFSETS in bytes of the batch. Missing columns are null."""
    sentences = analysis.sentences[numbers]
    starts, ends = analysis.tokens["start"][sentences["first"]], analysis.tokens["end"][sentences["end"] - 1]
    sources = documents.select(["id", *DOCUMENT[1:]]).take(sentences["document"])
    said |= dict(zip(DOCUMENT, sources.columns, strict=True)) | {"sentence": analysis.cut(starts, ends)}
    said |= {name: pc.utf8_length(analysis.cut(starts, at)) for name, at in zip(OFFSETS, offsets, strict=True)}
    said["place"] = places_of(documents, sentences["document"], said["sentence"])
    identity = (said[name] for name in ("document", "sentence", "subject_key", "relation", "object_key"))
    said["id"] = hashes(pc.binary_join_element_wise(*identity, "\n"))
    table = pa.table([said.get(f.name, pa.nulls(len(numbers), f.type)) for f in STATEMENTS], schema=STATEMENTS)
    return table.filter((pc.field("subject_key") != "") & (pc.field("object_key") != ""))
