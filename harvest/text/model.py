"""The shipped lexicon and weights, and the user's terms."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from harvest.text.lexicon import VECTOR_LENGTH, Lexicon, with_listed_words
from harvest.text.notation import ENTRY
from harvest.text.terms import term_rows, term_table
from harvest.text.tokens import Texts

__all__ = ["MODEL_FILE", "VECTOR_LENGTH", "Lexicon", "Model", "shipped_model"]

MODEL_FILE = Path(__file__).parent / "data" / "chunker.npz"


@dataclass(frozen=True)
class Model:
    """The `fingerprint` names one numbering of word clusters and vectors, on which relations' weights depend."""

    lexicon: Lexicon
    tags: np.ndarray
    kinds: np.ndarray
    roles: np.ndarray
    fingerprint: str = ""
    terms: pa.Table | None = None
    term_table: np.ndarray | None = None

    def with_terms(self, terms: pa.Table) -> "Model":
        """A model that reads each string of the table's column `term` as one chunk."""
        return replace(self, terms=terms, term_table=term_table(terms["term"].combine_chunks(), self.lexicon))

    def term_rows(self, texts: Texts) -> np.ndarray:
        """The term that each text spells, counted from 1, or 0."""
        if self.term_table is None:
            return np.zeros(len(texts), np.int32)
        return term_rows(texts, self.term_table, self.lexicon)

    def save(self, path: Path) -> None:
        spellings = np.frombuffer("\n".join(self.lexicon.spellings).encode(), np.uint8)
        lexicon = {"spellings": spellings, "entries": self.lexicon.entries, "vectors": self.lexicon.vectors}
        numbered = self.lexicon.entries["cluster"].tobytes() + self.lexicon.vectors.tobytes()
        fingerprint = self.fingerprint or hashlib.sha256(numbered).hexdigest()[:12]
        weights = {"tags": self.tags, "kinds": self.kinds, "roles": self.roles}
        np.savez(path, fingerprint=fingerprint, **weights, **lexicon)  # type: ignore[arg-type]


@cache
def shipped_model() -> Model:
    saved = dict(np.load(MODEL_FILE))
    lexicon = with_listed_words(
        saved["spellings"].tobytes().decode().split("\n"), saved["entries"].astype(ENTRY), saved["vectors"]
    )
    return Model(lexicon, saved["tags"], saved["kinds"], saved["roles"], str(saved["fingerprint"]))
