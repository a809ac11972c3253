"""The singular of a noun phrase, by the lexicon."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import join
from harvest.facts.nouns import singular_words
from harvest.text import notation as n
from harvest.text.analysis import Analysis
from harvest.text.model import Lexicon


def head_words(analysis: Analysis, chunks: np.ndarray, lexicon: Lexicon) -> pa.Array:
    """The singular head of each chunk, or "" for a name or a word outside the lexicon."""
    symbols = analysis.symbols
    return singular_words(lexicon).take(np.where(symbols["kind"][chunks] == n.NP, symbols["entry"][chunks], 0))


def singular_texts(analysis: Analysis, chunks: np.ndarray, lexicon: Lexicon) -> pa.Array:
    """The text of each chunk, with its head in the singular."""
    heads = head_words(analysis, chunks, lexicon)
    starts, ends = analysis.spans(chunks, chunks)
    is_known = pc.not_equal(heads, "").to_numpy(zero_copy_only=False)
    before_head = analysis.tokens["start"][analysis.symbols["last"][chunks]]
    return join(analysis.cut(starts, np.where(is_known, before_head, ends)), heads)
