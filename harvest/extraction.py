"""Facts from batches of documents, one document at a time, with no Spark and no knowledge base."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
import pyarrow as pa

from harvest.exports.schemas import EVIDENCE, FACTS
from harvest.facts.dates import iso_date
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.matching.vocabulary import model_for
from harvest.relations.relation import Relation, shipped_relations

_SAID = ("document", "subject", "relation", "object", "status")
_EVIDENCE = [field.name for field in EVIDENCE.value_type]
EXTRACTED = pa.schema(
    [(name, pa.string()) for name in _SAID]
    + [FACTS.field(name) for name in ("value", "unit", "confidence", "qualifiers", "evidence")]
)


class Extractor:
    """The shipped relations and the given ones, which replace those of the same name."""

    def __init__(self, given: Sequence[Relation], terms: bytes | None) -> None:
        self._model = model_for(terms)
        relations = {relation.name: relation for relation in (*shipped_relations(), *given)}
        self._matcher = Matcher(list(relations.values()), self._model.lexicon)

    def facts(self, batches: Iterable[pa.RecordBatch], min_confidence: float) -> list[dict[str, Any]]:
        """Rows of EXTRACTED. A fact that a document states twice is given once, as sure as its best sentence."""
        facts: dict[tuple[str, ...], dict[str, Any]] = {}
        for batch in batches:
            matches = find_matches(batch, self._matcher, self._model, min_confidence)
            said, rest, evidence = (
                zip(*(matches[name].to_pylist() for name in names), strict=True)
                for names in (_SAID, ("object_kind", "value", "unit", "confidence"), _EVIDENCE)
            )
            for key, (kind, value, unit, confidence), cells in zip(said, rest, evidence, strict=True):
                if not (fact := facts.get(key)):
                    fact = facts[key] = dict(zip(_SAID, key, strict=True))
                    value = iso_date(fact["object"]) if kind == "date" else value
                    fact.update(value=value, unit=unit, confidence=0.0, qualifiers=[], evidence=[])
                item = dict(zip(_EVIDENCE, cells, strict=True))
                item["fields"] = item["fields"] and orjson.loads(item["fields"])
                item["qualifiers"] = orjson.loads(item["qualifiers"]) if item["qualifiers"] else []
                fact["qualifiers"] += [each | {"evidence": len(fact["evidence"])} for each in item["qualifiers"]]
                fact["confidence"] = max(fact["confidence"], round(confidence, 3))
                fact["evidence"].append(item)
        return list(facts.values())
