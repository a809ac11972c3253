"""Whether a description is about a common noun, as in "A sonnet is a poem", and so a link between two classes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import each_distinct, mask, values
from harvest.facts.forms import singular_keys
from harvest.facts.usage import trust
from harvest.text.model import Lexicon


def common_noun(key: str, lexicon: Lexicon) -> str | None:
    """The singular of a word that is mostly written in lower case."""
    if not key.isalpha() or not (row := lexicon.entry(key)) or lexicon.entries["capital"][row] > 1:
        return None
    base = lexicon.spellings[lexicon.entries["base"][row]]
    return base if base in singular_keys(key) else key


def trust_as_noun(matches: pa.Table, lexicon: Lexicon) -> np.ndarray:
    """What each match counts for as a statement about a common noun, which takes its sentence to tell."""
    words = np.flatnonzero(mask(pc.utf8_is_alpha(matches["key"])) & mask(pc.not_equal(matches["head"], "")))
    nouns = each_distinct(matches["key"].take(words), lambda key: common_noun(key, lexicon), pa.string())
    rows, needed = words[mask(nouns.is_valid())], ("sentence", "title", "subject_start", "subject_end", "object_start")
    items = zip(*(values(matches[name].take(rows)) for name in needed), strict=True)
    trusted = np.zeros(len(matches), np.float32)
    trusted[rows] = [trust(dict(zip(needed, item, strict=True)), is_noun=True) for item in items]
    return trusted
