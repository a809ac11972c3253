"""harvest.open"""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from harvest.corrections.notation import NOTE, Correction, make_correction
from harvest.exports.choices import Format, What
from harvest.python.notebook import Shown
from harvest.questions.answering import Answerer
from harvest.relations.relation import THRESHOLD
from harvest.store.opening import open_store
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
        super().__init__(open_store(os.fspath(store)))
        self._kb = os.fspath(kb or store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def __repr__(self) -> str:
        manifest = self.catalogue.manifest
        return f"<{sum(manifest['facts'].values()):,} facts from {manifest['read']['documents']:,} documents>"

    def ask(self, question: str, limit: int = 5, context: str | None = None, entity: str | None = None) -> Shown:
        """Answer a question. `context` is any text that tells namesakes apart, and `entity` the id of the one meant."""
        return Shown(super().ask(question, limit))

    def check(self, text: str, title: str | None = None) -> Shown:
        """The claims in a text, each `supported`, `contradicted` or `unknown`, with the evidence."""
        from harvest.workbench.checking import check

        return Shown(check(self, text, title))

    def correct(self, action: str, *arguments: str) -> list[Correction]:
        """As `harvest correct`: `correct("reject", subject, relation, object)`, `correct("forget", name)` and so on."""
        return correcting.correct(self.store, make_correction(action, arguments))

    def undo(self, action: str, *arguments: str) -> None:
        """Take a correction back."""
        correcting.undo(self.store, make_correction(action, arguments))

    def corrections(self) -> list[Correction]:
        """Those in force."""
        return correcting.corrections_of(self.store)

    def _selection(self, relations: Collection[str], min_confidence: float) -> "Selection":
        from harvest.exports.selection import Selection, exportable

        chosen = [relations] if isinstance(relations, str) else relations
        return Selection(exportable(self._kb), chosen, min_confidence, self.store.read_note(NOTE))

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
