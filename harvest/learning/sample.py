"""The analysed passages that relations are learned from."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy import sparse

from harvest.corpus import DOCUMENTS
from harvest.learning.gathering import BACKGROUND
from harvest.learning.usage import Usage
from harvest.matching.span_matches import cut_words
from harvest.matching.words import spell_words
from harvest.text import notation as n
from harvest.text.analysis import analyse
from harvest.text.model import Model
from harvest.text.words import fold

ENOUGH_RANKS = 500


class Sample:
    """A document that was gathered several times is read once, in its longest form."""

    def __init__(self, passages: pa.Table, model: Model) -> None:
        ids, texts = passages["id"].to_pylist(), passages["text"].to_pylist()
        rows = {ids[row]: row for row in sorted(range(len(ids)), key=lambda row: (len(texts[row]), texts[row]))}
        table = passages.select(DOCUMENTS.names).take(np.array([rows[name] for name in sorted(rows)], np.int64))
        self.documents = pa.record_batch([column.combine_chunks() for column in table.columns], schema=table.schema)
        self.model, self.lexicon = model, model.lexicon
        self.analysis = analyse(self.documents["text"], self.documents["title"], model)
        self._offsets: dict[str, int] = {}
        self.words = spell_words(self.analysis, model)
        random = {name for name, group in zip(ids, passages["group"].to_pylist(), strict=True) if group == BACKGROUND}
        self.is_random = np.array([name in random for name in sorted(rows)], bool)
        # The random documents are those of lowest hash, so the highest of them tells their share of the corpus.
        ranks = passages["rank"].to_numpy()[passages["group"].to_numpy() == BACKGROUND]
        self.share = float(ranks.max() / 2**32) if len(ranks) >= ENOUGH_RANKS else 1.0

    @cached_property
    def sentence_of(self) -> np.ndarray:
        """The sentence of each word."""
        firsts = self.words.of_token[self.analysis.sentences["first"]]
        return np.maximum(np.searchsorted(firsts, np.arange(len(self.words.records)), "right") - 1, 0)

    def document_of(self, words: np.ndarray) -> np.ndarray:
        return np.asarray(self.analysis.sentences["document"][self.sentence_of[words]])

    def sentence_bounds(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last word of each of these sentences."""
        found = self.analysis.sentences.take(sentences)
        return self.words.of_token[found["first"]], self.words.of_token[found["end"]] - 1

    def sentence_texts(self, sentences: np.ndarray) -> pa.Array:
        first, last = self.sentence_bounds(sentences)
        return cut_words(self.words, np.where(last >= first, first, 0), np.where(last >= first, last, 0))

    @cached_property
    def _one_line(self) -> bytes:
        return np.maximum(self.analysis.text, ord(" ")).tobytes()

    def offset_of(self, sentence: str) -> int:
        """The byte at which the text of a sentence first stands, or -1."""
        if sentence not in self._offsets:
            self._offsets[sentence] = self._one_line.find(sentence.encode())
        return self._offsets[sentence]

    @cached_property
    def spellings(self) -> Mapping[int, str]:
        """How to write each word's hash: as the lexicon does, or else as the sample does."""
        words = self.words
        unknown = np.flatnonzero(words["entry"] == 0)
        unknown = unknown[np.unique(words["word"][unknown], return_index=True)[1]]
        spelt = dict(
            zip(words["word"][unknown].tolist(), map(fold, cut_words(words, unknown, unknown).to_pylist()), strict=True)
        )
        classes = self.model.terms["class"].unique().drop_null().to_pylist() if self.model.terms else []
        spelt |= {n.word_hash(name): name for name in classes}
        return ChainMap(self.lexicon.lemma_spellings, spelt)

    @cached_property
    def counts(self) -> sparse.csr_matrix:
        """How often each sentence has each base form of the lexicon."""
        cells = self.sentence_of, self.lexicon.entries["base"][self.words["entry"]]
        shape = len(self.analysis.sentences), len(self.lexicon.entries)
        return sparse.csr_matrix((np.ones(len(self.sentence_of)), cells), shape)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.words, self.is_random[self.document_of(np.arange(len(self.words.records)))])
