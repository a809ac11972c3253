"""Group a bucket of matches into facts and entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import among, changes, each_distinct, mask, values, with_columns
from harvest.facts.confidence import judge
from harvest.facts.dates import iso_date
from harvest.facts.entities import find_entities, with_trait
from harvest.facts.offices import role_of
from harvest.facts.shuffle import FACT_COLUMNS, cap_evidence, strengths
from harvest.records import OFFSETS, STATED, Evidence, Fact
from harvest.relations.relation import Relation

EVIDENCE = (
    "document",
    "title",
    "url",
    "date",
    "sentence",
    "pattern",
    *OFFSETS,
    "digest",
    "place",
    "fields",
    "qualifiers",
)

# `place` is a fact's rank, and `evidence` is JSON.
FACTS = pa.schema(
    dict.fromkeys(("id", "entity", "subject", "relation", "object", "object_key", "phrase", "head"), pa.string())
    | dict.fromkeys(("role", "value", "unit", "status"), pa.string())
    | {"confidence": pa.float64(), "place": pa.int64(), "support": pa.int64(), "evidence": pa.string()}
)


@dataclass(frozen=True)
class Grouped:
    """`facts` has every field of a `Fact` but its evidence, which is the `matches` from its entry of `firsts` on."""

    facts: pa.Table
    entities: pa.Table
    matches: pa.Table
    firsts: np.ndarray

    def records(self) -> list[Fact]:
        """For matches that still have their text."""
        items = [evidence_of(match) for match in self.matches.select(EVIDENCE).to_pylist()]
        rows = zip(*map(values, self.facts.columns), pairwise([*self.firsts.tolist(), len(items)]), strict=True)
        return [Fact._make((*row, items[start:end])) for *row, (start, end) in rows]

    def table(self) -> pa.Table:
        """The `records` as FACTS."""
        rows = (
            fact._asdict() | {"id": fact.id, "place": fact.rank, "evidence": orjson.dumps(fact.evidence).decode()}
            for fact in self.records()
        )
        return pa.Table.from_pylist(list(rows), FACTS)


def evidence_of(match: dict[str, Any]) -> Evidence:
    nested = {
        "fields": orjson.loads(match["fields"] or "null"),
        "qualifiers": orjson.loads(match["qualifiers"] or "[]"),
    }
    return {name: match[name] for name in EVIDENCE} | nested


def _roles(best: pa.Table, relations: Sequence[Relation]) -> pa.Array:
    """Only a genitive before a description makes the rest of its phrase matter."""
    holds = among(best["relation"], with_trait(relations, "describes")) & mask(pc.equal(best["subject_kind"], "person"))
    owned = mask(pc.match_substring(best["phrase"], "'")) | mask(pc.match_substring(best["phrase"], "’"))
    holds &= owned | ~mask(pc.utf8_is_lower(best["object"]))
    described = pc.binary_join_element_wise(best["object"], pc.if_else(owned, best["phrase"], ""), best["head"], "\n")
    return each_distinct(pc.if_else(holds, described, None), lambda text: role_of(*text.split("\n")), pa.string())


def _linked(matches: pa.Table, firsts: np.ndarray) -> pa.ChunkedArray:
    """The object's entity by the strongest sentence that tells which it is."""
    rows = np.where(mask(matches["object_entity"].is_valid()), np.arange(len(matches)), len(matches))
    first = np.minimum.reduceat(rows, firsts)
    return matches["object_entity"].take(pa.array(first, mask=first == len(matches)))


def group_matches(
    keyed: pa.Table, relations: Sequence[Relation], objects: pa.Table | None = None, pages: pa.Table | None = None
) -> Grouped:
    """From matches that hold everything about their subjects. Facts are sorted by entity, relation and object."""
    matches = cap_evidence(keyed).combine_chunks()
    matches = with_columns(matches, strength=strengths(matches))
    entities, firsts = find_entities(matches, relations, objects, pages), np.flatnonzero(changes(matches, FACT_COLUMNS))
    best = matches.take(firsts)
    dates = pc.if_else(pc.equal(best["object_kind"], "date"), best["object"], None)
    best = with_columns(best, value=pc.coalesce(each_distinct(dates, iso_date, pa.string()), best["value"]))
    best = with_columns(best, object_entity=_linked(matches, firsts), status=best["status"].fill_null(STATED))
    confidence, rank = judge(matches, firsts, best, relations) if len(best) else (np.zeros(0), np.zeros(0, np.int64))
    facts = with_columns(
        best,
        subject=entities["name"].take(np.cumsum(changes(best, ("entity",))) - 1),
        head=pc.if_else(pc.equal(best["head"], ""), None, best["head"]),
        role=_roles(best, relations),
        confidence=confidence,
        rank=rank,
    )
    return Grouped(facts.select(Fact._fields[:-1]), entities, matches, firsts)
