"""harvest.open"""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from harvest.corrections.notation import make_correction
from harvest.errors import HarvestError
from harvest.exports.choices import Format, What
from harvest.gate.changes import every_row
from harvest.python.notebook import Shown
from harvest.questions.answering import Answerer
from harvest.relations.relation import THRESHOLD
from harvest.store.corrected import fact_counts
from harvest.store.opening import open_store
from harvest.store.queries import Facts
from harvest.workbench import correcting

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from harvest.exports.selection import Selection
    from harvest.given.relations import FilePath


class Harvested(Answerer):
    """An open knowledge base or search index. Its replies are those of the HTTP API, as dicts.

    Beside the methods here, it has `facts`, `profile`, `namesakes`, `neighbours`, `paths` and `knowledge`.
    """

    def __init__(self, store: "FilePath", kb: "FilePath | None" = None) -> None:
        self._opened = open_store(os.fspath(store))
        super().__init__(self._opened)
        self._kb = os.fspath(kb or store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def __repr__(self) -> str:
        facts, documents = sum(fact_counts(self.store).values()), self.catalogue.manifest["read"]["documents"]
        return f"<{facts:,} facts from {documents:,} documents>"

    def ask(self, question: str, limit: int = 5, context: str | None = None, entity: str | None = None) -> Shown:
        """Answer a question. `context` is any text that tells namesakes apart, and `entity` the id of the one meant."""
        return Shown(super().ask(question, limit, context, entity))

    def check(self, text: str, title: str | None = None) -> Shown:
        """The claims in a text, each `supported`, `contradicted` or `unknown`, with the evidence."""
        from harvest.workbench.checking import check

        return Shown(check(self, text, title))

    def relation(self, name: str) -> dict[str, Any]:
        """A relation's seeds and patterns, with what each found here."""
        from harvest.workbench.inspection import describe_relation

        return describe_relation(self.store, correcting.relation_named(self.catalogue.relations, name))

    def pattern(self, relation: str, text: str, after: str | None = None, limit: int = 10) -> dict[str, Any]:
        """One pattern's figures, its `right` and `wrong` examples, and a page of its `facts`."""
        from harvest.workbench.inspection import inspect_pattern

        named = correcting.relation_named(self.catalogue.relations, relation)
        return inspect_pattern(self.store, named, text, after, limit)

    def sample(self, relations: Sequence[str] = (), size: int = 20, draw: int = 0) -> list[dict[str, Any]]:
        """The random facts that `harvest review` asks about: `size` of each relation. Another `draw` gives others."""
        from harvest.workbench.review import draw_sample

        return [fact.public() for fact in draw_sample(self._kb, relations, size, THRESHOLD, draw)]

    def label(self, fact: Mapping[str, Any], right: bool, reviewer: str) -> None:
        """Record a reviewer's verdict on a fact of the `sample`."""
        from harvest.workbench.labels import add_label
        from harvest.workbench.review import label_of

        known = every_row(
            self.store, Facts(entities=[fact["entity"]], relations=[fact["relation"]], least_confidence=0)
        )
        if not (found := next((each for each in known if each.id == fact["id"]), None)):
            raise HarvestError("The store no longer has that fact.")
        add_label(self.store, label_of(found, reviewer, "yes" if right else "no"))

    def review(self, reject: bool = False, feed: "FilePath | None" = None) -> dict[str, Any]:
        """The precision of each of the `relations` by the labels so far, and the reviewers' `agreement`.

        `reject` rejects the facts that were labelled wrong. `feed` is a folder for seed files that include the labels.
        """
        from harvest.workbench.feedback import feed_back, reject_wrong
        from harvest.workbench.labels import labels_of, summarise

        labels = labels_of(self._opened)
        if reject:
            reject_wrong(self._opened, labels)
        if feed and labels:
            feed_back(self._opened, labels, (), Path(feed).expanduser())
        return summarise(labels)

    def set_synonyms(self, file: "FilePath") -> None:
        """Replace the store's synonyms with those of a CSV or TSV file, which has a set of them to a line."""
        from harvest.triples.synonyms import NOTE, read_synonyms

        note = read_synonyms(Path(file).expanduser())
        self.store.change_note(NOTE, lambda _: note)

    def evaluate(
        self, questions: "FilePath", answer_patterns: "FilePath | None" = None, regex: bool = False
    ) -> dict[str, Any]:
        """Score the answers to a file of questions, as `harvest evaluate` does."""
        from harvest.workbench.evaluation import evaluate
        from harvest.workbench.questions import read_questions

        return evaluate(
            self, read_questions(Path(questions), Path(answer_patterns) if answer_patterns else None, regex)
        )

    def correct(self, action: str, *arguments: str, entity: str | None = None, force: bool = False) -> dict[str, Any]:
        """As `harvest correct`: `correct("reject", subject, relation, object)`, `correct("forget", name)` and so on.

        It gives the `corrections` that were recorded, and what each `hides`. `entity` is the id of the one meant.
        """
        return correcting.correct(self.store, make_correction(action, arguments), entity, force)

    def preview(self, action: str, *arguments: str, entity: str | None = None) -> dict[str, Any]:
        """What `correct` would give. Nothing is recorded."""
        return correcting.preview(self.store, make_correction(action, arguments), entity)

    def undo(self, action_or_id: str, *arguments: str) -> dict[str, Any]:
        """Take a correction back, given as it was made or by its id."""
        return correcting.undo(self.store, make_correction(action_or_id, arguments) if arguments else action_or_id)

    def corrections(self) -> list[dict[str, Any]]:
        """Those in force."""
        return list(correcting.listed(self.store)["corrections"])

    def _selection(self, relations: Collection[str], min_confidence: float) -> "Selection":
        from harvest.exports.selection import Selection, exportable

        chosen = [relations] if isinstance(relations, str) else relations
        return Selection(exportable(self._kb), chosen, min_confidence, self._opened.sieve())

    def to_arrow(
        self, what: What = "facts", relations: Collection[str] = (), min_confidence: float = THRESHOLD
    ) -> "pa.Table":
        """The facts, entities, triples, taxonomy or abbreviations; or the "table", with a row for each entity."""
        from harvest.exports.export import rows_of

        return rows_of(self._selection(relations, min_confidence), what).to_arrow()

    def to_pandas(
        self, what: What = "facts", relations: Collection[str] = (), min_confidence: float = THRESHOLD
    ) -> "pd.DataFrame":
        """As `to_arrow`. Whole numbers stay whole where some are missing."""
        import pandas as pd
        import pyarrow as pa

        types: dict[Any, Any] = {pa.int64(): pd.Int64Dtype()}
        return self.to_arrow(what, relations, min_confidence).to_pandas(types_mapper=types.get)

    def export(
        self,
        out: "FilePath",
        what: What = "facts",
        format: Format | None = None,
        relations: Collection[str] = (),
        min_confidence: float = THRESHOLD,
    ) -> None:
        """Write a file as `harvest export` does. The format defaults to the file's suffix."""
        from harvest.exports.export import write_export

        write_export(self._selection(relations, min_confidence), Path(out).expanduser(), what, format)


def open(store: "FilePath", kb: "FilePath | None" = None) -> Harvested:
    """Open a knowledge base's folder, or a search server's URL. With a URL, tables and exports need the folder `kb`."""
    return Harvested(store, kb)
