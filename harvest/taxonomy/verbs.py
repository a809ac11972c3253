"""Which predicates a corpus is rich in, and so which relations are worth teaching."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from harvest.taxonomy.rows import MARK, SUGGESTED
from harvest.taxonomy.tables import rows_of

MOST_VERBS, MOST_EXAMPLES = 200, 3
SURE = 0.9
_NAMED = [f"{a} {b}" for a in ("person", "place", "org", "name") for b in ("person", "place", "org", "name", "date")]


@dataclass
class VerbCounts:
    """`named` counts the triples that join a name to a name or date, as seeds would."""

    triples: Counter[str] = field(default_factory=Counter)
    named: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[tuple[str, str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, triples: pa.Table) -> "VerbCounts":
        counted = pc.value_counts(triples["phrase"]).flatten()
        found = cls(Counter(dict(zip(counted[0].to_pylist(), counted[1].to_pylist(), strict=True))))
        named = triples.select(["phrase", "value", "subject", "object", "confidence"])
        named = named.filter(pc.field("value").isin(_NAMED) & (pc.field("confidence") >= SURE))
        groups = named.group_by(["phrase", "value"], use_threads=False).aggregate(
            [([], "count_all"), ("subject", "first"), ("object", "first")]
        )
        for phrase, kinds, count, subject, answer in zip(*(c.to_pylist() for c in groups.columns), strict=True):
            found.named[phrase, kinds], found.examples[phrase, kinds] = count, [(subject, answer)]
        return found

    def merge(self, other: "VerbCounts") -> "VerbCounts":
        self.triples.update(other.triples)
        self.named.update(other.named)
        for pattern, examples in other.examples.items():
            self.examples[pattern] = (self.examples.get(pattern, []) + examples)[:MOST_EXAMPLES]
        return self

    def suggestions(self) -> pa.Table:
        """Each predicate with its commonest kinds of subject and object, those that most often join names first."""
        found: dict[str, dict[str, Any]] = {}
        for (verb, kinds), named in sorted(self.named.items(), key=lambda item: (-item[1], item[0])):
            subject, answer = kinds.upper().split()
            suggestion = {"verb": verb, "facts": self.triples[verb], "pattern": f"{subject} {verb} {answer}"}
            found.setdefault(verb, suggestion | {"matches": named, "examples": self.examples[verb, kinds]})
        rows = [
            {"entity": MARK + verb, "object": orjson.dumps(suggestion).decode(), "place": place}
            for place, (verb, suggestion) in enumerate(list(found.items())[:MOST_VERBS])
        ]
        return rows_of(SUGGESTED, rows)
