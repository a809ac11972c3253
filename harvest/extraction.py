"""Facts from a string, with no Spark."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from harvest.corpus import Tally
from harvest.corpus.documents import Document, batch_documents
from harvest.facts.dates import iso_date
from harvest.facts.grouping import EVIDENCE
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import THRESHOLD, read_relations, shipped_relations
from harvest.text.model import shipped_model


@cache
def _matcher(folders: tuple[Path, ...]) -> Matcher:
    given = [relation for folder in folders for relation in read_relations(folder)]
    return Matcher(
        list({relation.name: relation for relation in (*shipped_relations(), *given)}.values()), shipped_model().lexicon
    )


def extract(
    text: str, title: str | None = None, patterns: Sequence[str | Path] = (), min_confidence: float = THRESHOLD
) -> list[dict[str, Any]]:
    """The facts that a text states, in its order. A fact stated twice is given once, as sure as its best sentence.

    >>> [(f["subject"], f["relation"], f["object"]) for f in extract("Yara Mensah is a Ghanaian architect.")]
    [('Yara Mensah', 'is_a', 'Ghanaian architect')]
    """
    matcher = _matcher(tuple(map(Path, patterns)))
    batches = batch_documents([Document(title or "text", text, title)], Tally())
    found = (find_matches(batch, matcher, shipped_model(), min_confidence) for batch in batches)
    facts: dict[tuple[str, ...], dict[str, Any]] = {}
    for match in (match for matches in found for match in matches.to_pylist()):
        triple = {name: match[name] for name in ("subject", "relation", "object")}
        value = iso_date(match["object"]) if match["object_kind"] == "date" else None
        fact = facts.setdefault(tuple(triple.values()), {**triple, "value": value, "confidence": 0.0, "evidence": []})
        fact["confidence"] = max(fact["confidence"], round(match["confidence"], 3))
        fact["evidence"].append({name: match[name] for name in EVIDENCE})
    return list(facts.values())
