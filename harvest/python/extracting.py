"""harvest.extract"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from harvest.corpus import Tally
from harvest.corpus.documents import Document, batch_documents
from harvest.extraction import Extractor
from harvest.given.documents import Texts, document_batches
from harvest.given.relations import FilePath, Patterns, given_relations, given_terms
from harvest.relations.relation import THRESHOLD, Relation

LONGEST_ID = 300  # characters of a title that stands in for one


@dataclass(frozen=True)
class _Same:
    """Relations cannot be hashed, so they are cached by identity. Holding them keeps the identities in use."""

    identities: tuple[int, ...]
    relations: list[Relation] = field(compare=False)


@lru_cache(4)
def _extractor(given: _Same, terms: bytes | None) -> Extractor:
    return Extractor(given.relations, terms)


def extract(
    text: "str | Texts",
    title: str | None = None,
    patterns: Patterns = (),
    min_confidence: float = THRESHOLD,
    *,
    terms: FilePath | None = None,
    text_field: str | None = None,
) -> list[dict[str, Any]]:
    """The facts that some texts state, as one list in their order. It needs no Spark, and stores nothing.

    `text` is a string, or a list, iterator, Series or Arrow column of strings, or a table or list of dicts with a text
    column (`text_field`, if it has an unusual name). A fact's `document` is its text's `id` column, its label in a
    pandas index, or its position. `title` says whom the texts are about, where they have no `title` column.
    `patterns` adds taught relations: folders, a `Teacher`, or what `learn` returns. `terms` is a file of terms.

    >>> [(f["subject"], f["relation"], f["object"]) for f in extract("Yara Mensah is a Ghanaian architect.")]
    [('Yara Mensah', 'is_a', 'Ghanaian architect')]
    """
    relations = given_relations(patterns)
    extractor = _extractor(_Same(tuple(map(id, relations)), relations), given_terms(terms))
    documents: Iterable[Any] = (
        [Document((title or "text")[:LONGEST_ID], text, title)]
        if isinstance(text, str)
        else document_batches(text, text_field, title)
    )
    return extractor.facts(batch_documents(documents, Tally()), min_confidence)
