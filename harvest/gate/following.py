"""Follow withdrawn documents from one version of a knowledge base to another, by the matches of both."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.notation import Correction
from harvest.gate.succession import Said, followable, followed
from harvest.kb.receipts import KEPT, Receipt, receipts_of
from harvest.kb.sifting import read_source
from harvest.kb.version import Version

Map = Callable[[Callable[[str], Any], Sequence[str]], Iterable[Any]]


def _rows(version: Version, wanted: dict[str, Collection[str]], name: str) -> set[Said]:
    """The rows of a part that have a wanted value in one of these columns."""
    found = set[Said]()
    for table in read_source(version, name):
        for column, values in wanted.items():
            rows = table.filter(pc.is_in(table[column].cast(pa.string()), pa.array(values, pa.string())))
            found.update(Said(**row) for row in rows.select(Said._fields).to_pylist())
    return found


def follow(old: Version, new: Version, corrections: Sequence[Correction], run: Map) -> dict[str, Correction]:
    """Files that have not changed are not read, unless a document is known only by its id."""
    if not (corrections and (lines := followable(corrections, old.manifest()))):
        return {}
    before, after = receipts_of(old), receipts_of(new)
    kept = {piece.file.name for receipt in after if receipt.recipe == KEPT for piece in receipt.pieces}
    files = ({piece.file for receipt in receipts for piece in receipt.pieces} for receipts in (before, after))
    are_pinned = all(line.pin("digest") for line in lines)
    same = {file.name for file in set.intersection(*files)} - kept if are_pinned else set()

    def rows(version: Version, receipts: Sequence[Receipt], **wanted: Collection[str]) -> set[Said]:
        parts = [receipt.name for receipt in receipts if any(piece.file.name not in same for piece in receipt.pieces)]
        found = run(partial(_rows, Version(version.path), wanted), parts if any(wanted.values()) else [])
        return {said for some in found for said in some if said.file not in same}

    return followed(lines, partial(rows, old, before), partial(rows, new, after), kept)
