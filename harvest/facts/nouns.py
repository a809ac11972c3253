"""What the lexicon says of nouns, and whether a description is about a common one, as in "A sonnet is a poem"."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import Column, each_distinct, mask, values
from harvest.facts.forms import INVARIANT, singular_keys
from harvest.facts.usage import trust
from harvest.text.model import Lexicon

_NEEDED = ("sentence", "title", "subject_start", "subject_end", "object_start")


@cache
def _spellings(lexicon: Lexicon) -> pa.Array:
    return pa.array(lexicon.spellings)


@cache
def _rows(lexicon: Lexicon) -> dict[str, int]:
    return {word: row for row, word in reversed(list(enumerate(lexicon.spellings)))}


def _entries(words: Column, lexicon: Lexicon) -> np.ndarray:
    return np.asarray(each_distinct(words, _rows(lexicon).get, pa.int32()).fill_null(0))


def denoted(heads: Column, lexicon: Lexicon) -> np.ndarray:
    """The kind of name that each noun describes, or 0."""
    return np.asarray(lexicon.entries["denotes"][_entries(heads, lexicon)])


@cache
def singular_words(lexicon: Lexicon) -> pa.Array:
    """For each row of the lexicon, its base form as a noun: "buildings" and "building" are both "building"."""
    words = _spellings(lexicon)
    kept = pc.or_(pc.match_substring_regex(words, "(ing|ed)$"), pc.is_in(words, pa.array(INVARIANT)))
    return pc.if_else(kept, words, lexicon.bases)


@cache
def _common(lexicon: Lexicon) -> pa.Array:
    words, bases = _spellings(lexicon), lexicon.entries["base"]
    rows, is_common = np.arange(len(words)), (lexicon.entries["capital"] <= 1) & mask(pc.utf8_is_alpha(words))
    for row in np.flatnonzero(is_common & (bases != rows)).tolist():
        if lexicon.spellings[bases[row]] in singular_keys(lexicon.spellings[row]):
            rows[row] = bases[row]
    is_common[0] = False
    return words.take(pa.array(rows, mask=~is_common))


def common_nouns(keys: Column, lexicon: Lexicon) -> pa.Array:
    """The singular of each word that is mostly written in lower case, and null for other keys."""
    return _common(lexicon).take(_entries(keys, lexicon))


def trust_as_noun(matches: pa.Table, lexicon: Lexicon) -> np.ndarray:
    """What each match counts for as a statement about a common noun, which takes its sentence to tell."""
    rows = np.flatnonzero(
        mask(common_nouns(matches["key"], lexicon).is_valid()) & mask(pc.not_equal(matches["head"], ""))
    )
    items = zip(*(values(matches[name].take(rows)) for name in _NEEDED), strict=True)
    trusted = np.zeros(len(matches), np.float32)
    trusted[rows] = [trust(dict(zip(_NEEDED, item, strict=True)), is_noun=True) for item in items]
    return trusted
