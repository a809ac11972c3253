"""The model that reads a user's terms as chunks, and what their file says of each."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.relations.terms import read_terms_bytes
from harvest.text.model import Model, shipped_model
from harvest.text.notation import word_hash


@lru_cache(1)
def model_for(terms: bytes | None) -> Model:
    """The shipped model, with these stored terms if there are any."""
    if terms is None:
        return shipped_model()
    table = read_terms_bytes(terms).combine_chunks()
    classes = table["class"].fill_null("").combine_chunks().dictionary_encode()
    hashes = np.array([word_hash(name) if name else 0 for name in classes.dictionary.to_pylist()], np.uint32)
    return shipped_model().with_terms(table.append_column("class_word", [hashes[classes.indices]]))


def classes_of(terms: np.ndarray, model: Model) -> np.ndarray:
    """For terms counted from 1, the hash of each one's class, or 0."""
    if model.terms is None:
        return np.zeros(len(terms), np.uint32)
    return np.asarray(model.terms["class_word"].to_numpy()[terms - 1] * (terms > 0), np.uint32)


def with_stored_names(matches: pa.RecordBatch, model: Model) -> pa.RecordBatch:
    """The matches, with its `same_as` in place of each subject and object that is a term and has one."""
    if model.terms is None or not len(matches):
        return matches
    for name in ("subject", "object", "phrase"):
        rows, at = model.term_rows(matches[name]), matches.schema.get_field_index(name)
        stored = model.terms["same_as"].take(pa.array(rows - 1, mask=rows == 0)).combine_chunks()
        matches = matches.set_column(at, name, pc.coalesce(stored, matches[name]))
    return matches
