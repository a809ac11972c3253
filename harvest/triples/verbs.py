"""Which predicates a corpus is rich in, and so which relations are worth teaching."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harvest.facts.columns import among, codes, combined, values
from harvest.facts.grouping import evidence_of
from harvest.records import Verb

MOST_VERBS, MOST_EXAMPLES = 200, 3
SURE = 0.9
_NAMES = ("person", "place", "org", "name")
Shape = tuple[str, str, str]  # a predicate between two kinds


@dataclass
class VerbCounts:
    """`named` counts the triples that join a name to a name or date, as seeds would."""

    triples: Counter[str] = field(default_factory=Counter)
    named: Counter[Shape] = field(default_factory=Counter)
    examples: dict[Shape, list[dict[str, Any]]] = field(default_factory=dict)

    @classmethod
    def of(cls, triples: pa.Table, with_text: Callable[[pa.Table], pa.Table]) -> "VerbCounts":
        found = cls(Counter(dict(zip(*map(values, pc.value_counts(triples["relation"]).flatten()), strict=True))))
        is_named = among(triples["subject_kind"], _NAMES) & among(triples["object_kind"], (*_NAMES, "date"))
        named = triples.filter(is_named & (triples["confidence"].to_numpy() >= SURE))
        shapes = combined(*(codes(named[name]) for name in ("subject_kind", "relation", "object_kind")))
        _, firsts, counts = np.unique(shapes, return_index=True, return_counts=True)
        for row, count in zip(with_text(named.take(firsts)).to_pylist(), counts.tolist(), strict=True):
            shape = row["subject_kind"], row["relation"], row["object_kind"]
            found.named[shape], found.examples[shape] = count, [row]
        return found

    def merge(self, other: "VerbCounts") -> "VerbCounts":
        self.triples.update(other.triples)
        self.named.update(other.named)
        for shape, examples in other.examples.items():
            self.examples[shape] = (self.examples.get(shape, []) + examples)[:MOST_EXAMPLES]
        return self

    def suggestions(self) -> list[Verb]:
        """Each predicate with its commonest kinds of subject and object, those that most often join names first."""
        found: dict[str, Verb] = {}
        for (subject, verb, answer), named in sorted(self.named.items(), key=lambda item: (-item[1], item[0])):
            if verb not in found and len(found) < MOST_VERBS:
                rows, pattern = self.examples[subject, verb, answer], f"{subject.upper()} {verb} {answer.upper()}"
                examples = [[row["subject"], row["object"]] for row in rows]
                found[verb] = Verb(verb, self.triples[verb], pattern, named, examples, list(map(evidence_of, rows)))
        return list(found.values())
