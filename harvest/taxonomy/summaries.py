"""What each fact adds to the counts of classes and patterns.

A summary is kept beside each file of facts, so that a run that adds text can count again without reading the facts.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import (
    among,
    before,
    changes,
    codes,
    each_distinct,
    join,
    mask,
    positions,
    repeats,
    short_hashes,
    values,
)
from harvest.facts.entities import with_trait
from harvest.facts.forms import NO_MODIFIER, class_head
from harvest.facts.grouping import Grouped
from harvest.facts.nouns import common_nouns
from harvest.facts.usage import EITHER
from harvest.relations.relation import LEAST_ANSWER, THRESHOLD, Relation
from harvest.taxonomy.ranking import weight_of
from harvest.text.model import Lexicon

# A row for each fact. `pattern` is null below the threshold. A description has its two `class_names` as `name` and
# `compound`, and `counts` for each if no other about its entity does. `noun` is its subject, if that is a common noun.
SUMMARY = pa.schema(
    dict.fromkeys(("relation", "pattern", "name", "compound", "noun"), pa.string())
    | dict.fromkeys(("counts_name", "counts_compound", "is_person", "is_example"), pa.bool_())
    | {"key_hash": pa.uint32(), "confidence": pa.float64(), "support": pa.int32(), "trust": pa.float32()}
)


def _class_names(keys: pa.ChunkedArray, heads: pa.ChunkedArray) -> tuple[pa.Array, pa.ChunkedArray]:
    """`class_names`, a column at a time. Null keys give nulls."""
    words = pc.split_pattern(join("  ", before(keys, " of ")), " ", max_splits=2, reverse=True)
    modifiers, lasts = (pc.list_element(words, place) for place in (1, 2))
    pairs = join(lasts, " ", heads.fill_null(""))
    names = each_distinct(pairs, lambda pair: class_head(*pair.split(" ", 1)) or None, pa.string())
    is_compound = mask(pc.equal(*(pc.utf8_slice_codeunits(column, 0, 2) for column in (lasts, names))))
    is_compound = is_compound & mask(pc.utf8_is_alpha(modifiers)) & ~among(modifiers, NO_MODIFIER)
    return names, pc.if_else(is_compound, join(modifiers, " ", names), None)


def summary_of(grouped: Grouped, relations: Sequence[Relation], lexicon: Lexicon) -> pa.Table:
    facts, best = grouped.facts, grouped.matches.select(["pattern", "as_noun", "key"]).take(grouped.firsts)
    numbers, confidence = np.cumsum(changes(facts, ("entity",))) - 1, facts["confidence"].to_numpy()
    describes = among(facts["relation"], with_trait(relations, "describes")) & (confidence >= LEAST_ANSWER)
    names, compounds = _class_names(pc.if_else(describes, facts["object_key"], None), facts["head"])
    counts = [mask(column.is_valid()) & ~repeats(numbers, codes(column)) for column in (names, compounds)]
    entities = grouped.entities.select(["kind", "has_page"]).take(numbers)
    is_person, has_head = mask(pc.equal(entities["kind"], "person")), mask(facts["head"].is_valid())

    # A name that merely looks like a noun, such as a band called Train, says nothing about that noun.
    is_topic = mask(pc.equal(entities["kind"], "np")) | (mask(entities["has_page"]) & ~is_person)
    links = is_topic & has_head & mask(names.is_valid()) & (best["as_noun"].to_numpy() >= np.float32(EITHER))
    nouns, parents = (common_nouns(pc.if_else(links, column, None), lexicon) for column in (facts["entity"], names))
    described = mask(names.is_valid())
    return pa.table(
        [
            *(facts["relation"], pc.if_else(confidence >= THRESHOLD, best["pattern"], None), names, compounds),
            *(pc.if_else(parents.is_valid(), nouns, None), *counts, is_person & described, is_person & has_head),
            *(short_hashes(best["key"]), confidence * described, facts["support"], best["as_noun"].to_numpy() * links),
        ],
        schema=SUMMARY,
    )


def classes_of(summary: pa.Table, keys: pa.Array) -> list[tuple[str, str, float]]:
    """Each key, class and weight that facts give to bearers of these keys."""
    places = positions(summary["key_hash"], pa.array(short_hashes(keys)))
    found = summary.filter(wanted := (places >= 0) & mask(summary["name"].is_valid()))
    weights = weight_of(found["confidence"].to_numpy(), found["support"].to_numpy()).tolist()
    return list(zip(values(keys.take(places[wanted])), values(found["name"]), weights, strict=True))
