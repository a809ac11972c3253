"""Keep what was found in files that have since been deleted. They cannot be read again, whatever else has changed."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus import Tally
from harvest.kb.inputs import CorpusFile
from harvest.kb.receipts import KEPT, Receipt, adopt, copy_part, fingerprint, receipts_of
from harvest.kb.sifting import sift_source
from harvest.kb.sources import Source
from harvest.kb.version import Version
from harvest.spark.keeping_released import found_in_gone
from harvest.spark.workers import Spark, run_tasks

log = logging.getLogger(__name__)


def _share_of(receipts: Sequence[Receipt], gone: Collection[str], name: str) -> Receipt:
    """What was read of the deleted files is estimated by their size."""
    pieces = [piece for receipt in receipts for piece in receipt.pieces]
    own = [piece for piece in pieces if piece.path in gone]
    share = sum(piece.size for piece in own) / max(sum(piece.size for piece in pieces), 1)
    whole = reduce(Tally.merge, (receipt.tally for receipt in receipts), Tally())
    tally = Tally(max(round(whole.documents * share), 1), round(whole.text_bytes * share))
    return replace(receipts[0], recipe=KEPT, pieces=own, tally=tally, name=name)


def _without(table: pa.Table, column: str, values: Collection[str]) -> pa.Table:
    return table.filter(pc.invert(pc.is_in(table[column], pa.array(values, pa.string()))))


def _cut_down(source: Version, version: Version, receipt: Receipt, gone: set[str], dropped: list[str]) -> Receipt:
    """A copy of a task's part, without the rows of files that are still there, or of relations that were dropped."""
    others = {piece.file.name for piece in receipt.pieces if piece.path not in gone}
    kept = _share_of([receipt], gone, f"{KEPT}-{fingerprint(receipt.name, sorted(others), dropped)}")
    copy_part(source, receipt, version, kept.name)
    matches = sift_source(
        version, kept.name, lambda rows: _without(_without(rows, "file", others), "relation", dropped)
    )
    (kept := replace(kept, matches=matches)).write(version)
    return kept


def _converted(
    source: Version, version: Version, receipts: list[Receipt], gone: set[str], dropped: list[str]
) -> Receipt:
    """One part for all that release 0.1 found in the deleted files."""
    present = [file["name"] for file in source.manifest()["inputs"] if file["path"] not in gone]
    kept = _share_of(receipts, gone, f"{KEPT}-{fingerprint(source.path.name, sorted(gone), dropped)}")
    found = found_in_gone(source, [receipt.name for receipt in receipts], version, present)
    left = ({kind: _without(rows, "relation", dropped) for kind, rows in some.items()} for some in found)
    (kept := replace(kept, matches=Source(version, kept.name).write(left, version.relations()))).write(version)
    return kept


def keep_gone(
    spark: Spark, source: Version, version: Version, files: Sequence[CorpusFile], relations: Collection[str]
) -> list[Receipt]:
    """Give a version the matches that `source` has of these files, as far as they are of these relations."""
    gone, dropped = {file.path for file in files}, sorted(source.manifest()["facts"].keys() - set(relations))
    receipts = [receipt for receipt in receipts_of(source) if any(piece.path in gone for piece in receipt.pieces)]
    for path in sorted(gone - {piece.path for receipt in receipts for piece in receipt.pieces}):
        log.warning("%s is gone, and so is what was found in it. Put it back, or pass --drop %s.", path, path)
    if receipts and source.manifest()["format"] == 1:
        return [_converted(source, version, receipts, gone, dropped)]
    whole = [r for r in receipts if r.recipe == KEPT and not dropped and all(p.path in gone for p in r.pieces)]
    adopt(source, version, whole)
    mixed = [receipt for receipt in receipts if receipt not in whole]
    return whole + run_tasks(spark, "Keeping", lambda each: _cut_down(source, version, each, gone, dropped), mixed)
