"""Documents to symbols: the text kernels in their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.text import notation as n
from harvest.text.kernel import Array, kernel
from harvest.text.lists import link_lists
from harvest.text.model import Lexicon, Model
from harvest.text.names import mend_names
from harvest.text.references import resolve_references
from harvest.text.roles import assign_roles, classify_names
from harvest.text.sentences import split_sentences
from harvest.text.symbols import collapse
from harvest.text.tagger import tag
from harvest.text.tokens import tokenise
from harvest.text.view import build_view

Texts: TypeAlias = pa.Array | Sequence[str]
QUALIFIER = r"\s+\((?P<qualifier>[^()]*)\)$"  # "Mercury (planet)"


def read_tokens(
    texts: Texts, lexicon: Lexicon, titles: Texts | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The bytes of all documents, each after its title and a blank line; their tokens; each one's first token."""
    heading = ""
    if titles is not None:
        heading = pc.replace_substring_regex(
            pa.array(titles, pa.string()).fill_null(""), rf"{QUALIFIER}|[\n\x{{2029}}]", ""
        )
    joined = pc.binary_join_element_wise(heading, pa.array(texts, pa.string()), "\n\n")
    offsets = np.frombuffer(joined.buffers()[1], np.int32)[: len(joined) + 1]
    text = np.frombuffer(joined.buffers()[2], np.uint8)[: offsets[-1]]
    return text, *tokenise(text, offsets, lexicon)


@dataclass(frozen=True)
class Analysis:
    """A batch of documents at every level, as the records of `harvest.text.notation`."""

    text: np.ndarray
    tokens: np.ndarray
    sentences: np.ndarray
    symbols: np.ndarray
    view: np.ndarray

    def cut(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """The text between each pair of byte offsets."""
        offsets = np.zeros(len(starts) + 1, np.int32)
        np.cumsum(ends - starts, out=offsets[1:])
        pieces = np.empty(offsets[-1], np.uint8)
        _copy(self.text, starts.astype(np.int32), offsets, pieces)
        return pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(pieces))

    def spans(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The byte offsets of the stretches from symbol `first` to symbol `last`."""
        return self.tokens["start"][self.symbols["first"][first]], self.tokens["end"][self.symbols["last"][last]]

    @cached_property
    def holders(self) -> np.ndarray:
        """For each token, the symbol that holds it, or 0."""
        holders = np.zeros(len(self.tokens), np.int32)
        _find_holders(self.symbols, holders)
        return holders

    def with_era(self, texts: pa.Array, symbols: np.ndarray) -> pa.Array:
        """The texts of these symbols, with "480 BC" for the "480" of "480-406 BC"."""
        dates = self.symbols.take(symbols)
        written = self.tokens["flags"][dates["first"]] | self.tokens["flags"][dates["last"]]
        lacks_era = (dates["year"] < 0) & (written & n.ERA == 0)
        return pc.if_else(lacks_era, pc.binary_join_element_wise(texts, "BC", " "), texts) if lacks_era.any() else texts


@kernel
def _find_holders(symbols: Array, holders: Array) -> None:
    """The first symbol wins, since later ones repeat it for an aside or an inner name."""
    for i in range(len(symbols) - 1, 0, -1):
        if symbols[i].kind != n.BOUNDARY:
            for token in range(symbols[i].first, symbols[i].last + 1):
                holders[token] = i


@kernel
def _copy(text: Array, starts: Array, offsets: Array, pieces: Array) -> None:
    """White space becomes spaces, so that a name or sentence is one line and offsets still hold."""
    for i in range(len(starts)):
        source, target = text[starts[i] :], pieces[offsets[i] : offsets[i + 1]]
        for k in range(len(target)):
            target[k] = max(source[k], 32)


def analyse(texts: Texts, titles: Texts | None, model: Model) -> Analysis:
    entries = model.lexicon.entries
    text, tokens, firsts = read_tokens(texts, model.lexicon, titles)
    sentences = split_sentences(tokens, firsts)
    tag(tokens, sentences, model.tags)
    mend_names(tokens, sentences, entries, model.lexicon.born_and_died)
    symbols = collapse(tokens, sentences, entries)
    classify_names(symbols, tokens, entries, model.kinds)
    assign_roles(symbols, model.roles)
    link_lists(symbols)
    resolve_references(symbols, tokens, sentences, entries)
    view = build_view(symbols, tokens, sentences)
    symbols["described"] = symbols["noun"] + symbols["inner"] + np.abs(symbols["year"])
    symbols["doubted"] = (symbols["status"] > 0) * (1 + (symbols["status"] == n.DENIED))
    return Analysis(text, tokens, sentences, symbols, view)
