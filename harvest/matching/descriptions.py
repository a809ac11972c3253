"""The objects of matches that describe their subject, whole and in the singular; and places with what holds them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.matching.pairs import prefetch_pair
from harvest.phrases.extents import EXTENT, measure_description, measure_elaboration, measure_place, word_classes
from harvest.relations.relation import Relation
from harvest.text import notation as n
from harvest.text.analysis import Analysis, replace_rows
from harvest.text.kernel import Array, kernel
from harvest.text.model import Lexicon

UNMEASURED, DESCRIBED, ELABORATED, PLACED = range(4)


def _way(relation: Relation) -> int:
    if "describes" in relation.traits:
        return DESCRIBED
    if "elaborates" in relation.traits:
        return ELABORATED
    return PLACED if relation.answer_kinds == ("place",) and relation.subject_kinds == ("person",) else UNMEASURED


@kernel
def _measure(
    pairs: Array,
    ways: Array,
    view: Array,
    symbols: Array,
    tokens: Array,
    entries: Array,
    classes: Array,
    extents: Array,
) -> None:
    for p, pair in enumerate(pairs):
        prefetch_pair(pairs, p, symbols, tokens)
        if ways[p] == DESCRIBED:
            measure_description(extents[p], pair, view[pair.answer_at].symbol, symbols, tokens, entries, classes)
        elif ways[p] == ELABORATED:
            measure_elaboration(extents[p], pair, symbols, tokens)
        else:
            measure_place(extents[p], pair, symbols)


def _in_the_singular(analysis: Analysis, lexicon: Lexicon, extents: np.ndarray, nouns: np.ndarray) -> pa.Array:
    """`Bishops of Varn` -> `Bishop of Varn`. `nouns` are the tokens of the plurals."""
    tokens, noun = analysis.tokens, analysis.tokens.take(nouns)
    single = lexicon.bases.take(noun["entry"])
    openings = analysis.sentences["first"]
    opens_sentence = openings[np.searchsorted(openings, nouns, "right") - 1] == nouns
    single = pc.if_else((noun["shape"] >= n.CAPITAL) & ~opens_sentence, pc.utf8_capitalize(single), single)
    before = analysis.cut(tokens["start"][extents["first"]], noun["start"])
    return pc.binary_join_element_wise(before, single, analysis.cut(noun["end"], tokens["end"][extents["last"]]), "")


def with_descriptions(
    matches: pa.RecordBatch, pairs: np.ndarray, relations: Sequence[Relation], analysis: Analysis, lexicon: Lexicon
) -> pa.RecordBatch:
    """The matches of these pairs, with a new object and phrase where the relation's declarations ask for them."""
    ways = np.array([_way(relation) for relation in relations], np.uint8)[pairs["relation"]]
    symbols, tokens = analysis.symbols, analysis.tokens
    is_noun = symbols["kind"][pairs["answer"]] == n.NP
    chosen = np.where(ways == DESCRIBED, is_noun, ways != UNMEASURED) & (symbols["way"][pairs["answer"]] == n.ITSELF)
    rows = np.flatnonzero(chosen)
    pairs, extents = pairs.take(rows), np.empty(len(rows), EXTENT)
    _measure(pairs, ways[rows], analysis.view, symbols, tokens, lexicon.entries, word_classes(lexicon), extents)

    starts = tokens["start"][extents["first"]]
    objects = analysis.cut(starts, tokens["end"][extents["last"]])
    phrases = analysis.cut(tokens["start"][extents["phrase_first"]], tokens["end"][extents["phrase_last"]])
    # The object starts a few words before or after the chunk, whose offset in characters is known.
    chunk_starts = tokens["start"][symbols["first"][pairs["answer"]]]
    moved = pc.utf8_length(analysis.cut(np.minimum(starts, chunk_starts), np.maximum(starts, chunk_starts))).to_numpy()
    offsets = matches["object_start"].to_numpy()[rows] + np.sign(starts - chunk_starts) * moved
    ends = offsets + pc.utf8_length(objects).to_numpy()

    is_one_of = extents["is_one_of"] != 0
    singles = _in_the_singular(analysis, lexicon, extents[is_one_of], symbols["last"][pairs["answer"][is_one_of]])
    objects, phrases = (replace_rows(texts, is_one_of, singles) for texts in (objects, phrases))
    for name, values in {"object": objects, "phrase": phrases, "object_start": offsets, "object_end": ends}.items():
        column = replace_rows(matches[name], chosen, pa.array(values, matches[name].type))
        matches = matches.set_column(matches.schema.get_field_index(name), matches.schema.field(name), column)
    return matches
