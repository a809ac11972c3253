"""The model that reads a user's terms as chunks."""

from dataclasses import replace
from functools import lru_cache

from harvest.relations.terms import read_terms_bytes
from harvest.text.model import Model, shipped_model


@lru_cache(1)
def model_for(terms: bytes | None) -> Model:
    """The shipped model, with these stored terms if there are any."""
    if terms is None:
        return shipped_model()
    from harvest.text.terms import Vocabulary

    model = shipped_model()
    return replace(model, vocabulary=Vocabulary(read_terms_bytes(terms)["term"].combine_chunks(), model.lexicon))
