"""Documents to the view: the stages of the text layer in their order, and what they leave behind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.text import notation as n
from harvest.text.abbreviations import expand_abbreviations, find_abbreviations
from harvest.text.dates import LONGEST_RANGE
from harvest.text.doubts import mark_doubts
from harvest.text.kernel import Array, kernel, prefetch
from harvest.text.lists import link_lists
from harvest.text.model import Model
from harvest.text.names import mend_names
from harvest.text.quantities import mark_quantities
from harvest.text.references import resolve_references
from harvest.text.roles import assign_roles, classify_names
from harvest.text.sentences import split_sentences
from harvest.text.symbols import collapse
from harvest.text.tagger import tag
from harvest.text.terms import mark_terms
from harvest.text.tokens import QUALIFIER, Texts, read_tokens
from harvest.text.view import build_view

__all__ = ["QUALIFIER", "STAGES", "Analysis", "Texts", "analyse", "read_tokens", "replace_rows", "run_stages", "start"]

AHEAD = 8  # pieces of text


class Stage(NamedTuple):
    """A pass over a batch. It `takes` arrays by name, and `gives` new ones or `changes` fields of those it took."""

    work: Callable[..., Any]
    takes: str
    gives: str = ""
    changes: str = ""


STAGES = (
    Stage(split_sentences, "tokens firsts entries", gives="sentences"),
    Stage(tag, "tokens sentences tag_weights", changes="tag"),
    Stage(mend_names, "tokens sentences entries born_and_died", changes="tag shape entry"),
    Stage(mark_terms, "tokens sentences entries term_table", changes="tag fixed term"),
    Stage(mark_quantities, "tokens sentences", changes="tag fixed"),
    Stage(find_abbreviations, "text tokens sentences entries", gives="abbreviations", changes="tag fixed"),
    Stage(collapse, "tokens sentences entries", gives="symbols lines", changes="tag"),
    Stage(classify_names, "symbols lines tokens entries kind_weights", changes="kind sign"),
    Stage(assign_roles, "symbols lines role_weights", changes="role lead"),
    Stage(link_lists, "symbols lines", changes="next tail rank kind role"),
    Stage(expand_abbreviations, "symbols lines tokens sentences abbreviations", changes="ref way"),
    Stage(resolve_references, "symbols lines tokens sentences entries", changes="ref way kind gender noun"),
    Stage(mark_doubts, "symbols lines tokens", changes="status quoted"),
    Stage(build_view, "symbols lines tokens sentences", gives="view"),
)


@dataclass(frozen=True)
class Analysis:
    """A batch of documents at every level, as the records of `harvest.text.notation`."""

    text: np.ndarray
    tokens: np.ndarray
    sentences: np.ndarray
    symbols: np.ndarray
    lines: np.ndarray
    view: np.ndarray
    abbreviations: np.ndarray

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
        flags = self.tokens["flags"]
        lacks_era = self.symbols["year"][symbols] < 0
        lacks_era[lacks_era] = flags[self.symbols["last"][symbols[lacks_era]]] & n.ERA == 0
        if not lacks_era.any():
            return texts
        ahead = np.minimum(self.symbols["last"][symbols[lacks_era], None] + np.arange(LONGEST_RANGE), len(flags) - 1)
        eras = self.tokens[ahead[:, 0] + (flags[ahead] & n.ERA != 0).argmax(1)]
        whole = pc.binary_join_element_wise(texts.filter(lacks_era), self.cut(eras["start"], eras["end"]), " ")
        return replace_rows(texts, lacks_era, whole)


def replace_rows(values: pa.Array, is_replaced: np.ndarray, replacements: pa.Array) -> pa.Array:
    """As Arrow's `replace_with_mask`, which is several times slower on strings."""
    rows = np.arange(len(values))
    rows[is_replaced] = len(values) + np.arange(len(replacements))
    return pa.concat_arrays([values, replacements]).take(rows)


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
        coming = starts[min(i + AHEAD, len(starts) - 1)]
        prefetch(text, coming)
        source, target = text[starts[i] :], pieces[offsets[i] : offsets[i + 1]]
        for k in range(len(target)):
            target[k] = max(source[k], 32)


def start(texts: Texts, titles: Texts | None, model: Model) -> dict[str, Any]:
    """All that the stages take and that none of them gives: the tokens, and the parts of the model."""
    text, tokens, firsts = read_tokens(texts, model.lexicon, titles)
    words = {"entries": model.lexicon.entries, "born_and_died": model.lexicon.born_and_died}
    weights = {"tag_weights": model.tags, "kind_weights": model.kinds, "role_weights": model.roles}
    return {"text": text, "tokens": tokens, "firsts": firsts, "term_table": model.term_table} | words | weights


def blank(model: Model) -> dict[str, Any]:
    """The arrays of no documents at all. Any stage can run on them, and so be compiled, without those before it."""
    records = {"sentences": n.SENTENCE, "lines": n.LINE, "abbreviations": n.ABBREVIATED}
    arrays = start([""], None, model) | {name: np.zeros(0, record) for name, record in records.items()}
    return arrays | {"symbols": np.zeros(1, n.SYMBOL), "view": np.zeros(1, n.ELEMENT)}


def run_stages(stages: Sequence[Stage], arrays: dict[str, Any]) -> None:
    for stage in stages:
        given = stage.work(*(arrays[name] for name in stage.takes.split()))
        if names := stage.gives.split():
            arrays.update(zip(names, given if len(names) > 1 else [given], strict=True))


def analyse(texts: Texts, titles: Texts | None, model: Model) -> Analysis:
    arrays = start(texts, titles, model)
    run_stages(STAGES, arrays)
    return Analysis(*(arrays[field.name] for field in fields(Analysis)))
