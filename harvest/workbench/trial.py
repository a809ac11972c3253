"""Try a pattern, or a whole library, on a piece of text. Needs no Spark."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pyarrow as pa

from harvest.corpus import DOCUMENTS
from harvest.corrections.patterns import correct_relations
from harvest.facts.grouping import EVIDENCE
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.pattern import CHUNKS, parse_pattern, show_pattern
from harvest.relations.relation import Pattern, Relation
from harvest.store.protocol import Store
from harvest.text.analysis import analyse
from harvest.text.display import show_lines
from harvest.text.model import shipped_model
from harvest.workbench.correcting import corrections_of


class Trial:
    """Patterns compiled once, for any number of texts."""

    def __init__(self, relations: Sequence[Relation], scored: bool = True) -> None:
        self._matcher, self._scored = Matcher(relations, shipped_model().lexicon), scored

    @classmethod
    def of_pattern(cls, text: str) -> "Trial":
        """A pattern on its own has no relation or confidence. A slot that it lacks is filled by every chunk nearby."""
        pattern = Pattern(show_pattern(parse_pattern(text)), 0.5)
        return cls([Relation("", answers=CHUNKS, patterns=(pattern,))], scored=False)

    @classmethod
    def of_library(cls, relations: Sequence[Relation], store: Store | None = None) -> "Trial":
        """The relations as the store's next run would apply them."""
        return cls(correct_relations(relations, corrections_of(store) if store else ()))

    def run(self, text: str, title: str | None = None) -> dict[str, Any]:
        """The `lines` of the view that patterns see, and the `matches` in them."""
        model = shipped_model()
        documents = pa.RecordBatch.from_pylist([{"id": "text", "title": title, "text": text}], DOCUMENTS)
        lines = show_lines(analyse(documents["text"], documents["title"], model))
        found = find_matches(documents, self._matcher, model, None if self._scored else 0).to_pylist()
        matches = [
            {
                "subject": match["subject"],
                "relation": match["relation"] or None,
                "object": match["object"],
                "confidence": round(match["confidence"], 3) if self._scored else None,
                "evidence": [{name: match[name] for name in EVIDENCE}],
            }
            for match in found
        ]
        return {"lines": [[asdict(shown) for shown in line] for line in lines], "matches": matches}
