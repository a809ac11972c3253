"""The abbreviations that documents define, as statements: (WHO, stand for, World Health Organization)."""

import numpy as np
import pyarrow as pa

from harvest.facts.columns import term_keys
from harvest.text.analysis import Analysis
from harvest.triples.statements import LONGEST_SENTENCE, statements

STAND_FOR, PATTERN, CONFIDENCE = "stand for", "<ANSWER> ( <NAME> )", 0.95


def find_abbreviations(analysis: Analysis, documents: pa.RecordBatch) -> pa.Table:
    starts, ends, found = analysis.tokens["start"], analysis.tokens["end"], analysis.abbreviations
    numbers = np.searchsorted(analysis.sentences["end"], found["short"], side="right")
    sentences = analysis.sentences[numbers]
    kept = ends[sentences["end"] - 1] - starts[sentences["first"]] <= 2 * LONGEST_SENTENCE
    found, numbers = found[kept], numbers[kept]
    offsets = starts[found["short"]], ends[found["short"]], starts[found["first"]], ends[found["last"]]
    short, long = analysis.cut(*offsets[:2]), analysis.cut(*offsets[2:])
    same = {"relation": STAND_FOR, "pattern": PATTERN, "confidence": CONFIDENCE}
    return statements(
        analysis,
        documents,
        numbers,
        offsets,
        subject=short,
        subject_key=term_keys(short),
        object=long,
        object_key=term_keys(long),
        **{name: pa.repeat(value, len(found)) for name, value in same.items()},
    )
