"""Try a pattern, or a whole library, on a piece of text. Needs no Spark."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.corrections.patterns import correct_relations
from harvest.facts.grouping import evidence_of
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.matching.vocabulary import model_for
from harvest.relations.pattern import CHUNKS, parse_pattern, show_pattern
from harvest.relations.relation import STATUSES, Pattern, Relation
from harvest.store.protocol import Store
from harvest.text.analysis import analyse
from harvest.text.display import show_lines
from harvest.workbench.correcting import corrections_of


class Trial:
    """Patterns compiled once, for any number of texts."""

    def __init__(self, relations: Sequence[Relation], scored: bool = True, terms: bytes | None = None) -> None:
        self._model, self._scored = model_for(terms), scored
        self._matcher, self._pattern = (
            Matcher(relations, self._model.lexicon),
            None if scored else relations[0].patterns[0].text,
        )

    @classmethod
    def of_pattern(cls, text: str, terms: bytes | None = None) -> "Trial":
        """A pattern on its own has no relation or confidence. A slot that it lacks is filled by every chunk nearby."""
        pattern = Pattern(show_pattern(parse_pattern(text)), 0.5)
        return cls([Relation("", answers=CHUNKS, statuses=STATUSES, patterns=(pattern,))], False, terms)

    @classmethod
    def of_library(
        cls, relations: Sequence[Relation], store: Store | None = None, terms: bytes | None = None
    ) -> "Trial":
        """The relations as the store's next run would apply them."""
        return cls(correct_relations(relations, corrections_of(store) if store else ()), terms=terms)

    def run(self, text: str, title: str | None = None) -> dict[str, Any]:
        """The `lines` of the view that patterns see, the `matches` in them, and a lone `pattern` as it was read."""
        model = self._model
        documents = pa.RecordBatch.from_pylist([{"id": "text", "title": title, "text": text}], DOCUMENTS)
        lines = show_lines(analyse(documents["text"], documents["title"], model))
        found = find_matches(documents, self._matcher, model, None if self._scored else 0).to_pylist()
        matches = [
            {
                "subject": match["subject"],
                "relation": match["relation"] or None,
                "object": match["object"],
                **{name: match[name] for name in ("value", "unit", "status")},
                "confidence": round(match["confidence"], 3) if self._scored else None,
                "evidence": [evidence_of(match)],
            }
            for match in found
        ]
        return {
            "lines": [[asdict(shown) for shown in line] for line in lines],
            "matches": matches,
            "pattern": self._pattern,
        }
