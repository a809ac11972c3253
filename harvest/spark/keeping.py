"""Keep what was found in files that have since been deleted. They cannot be read again, whatever else has changed."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corpus import Tally
from harvest.kb.inputs import CorpusFile
from harvest.kb.receipts import KEPT, Receipt, adopt, copy_part, fingerprint, receipts_of
from harvest.kb.sifting import sift_source
from harvest.kb.version import Version
from harvest.spark.workers import Spark, run_tasks

log = logging.getLogger(__name__)


def _cut_down(source: Version, version: Version, receipt: Receipt, gone: set[str], dropped: list[str]) -> Receipt:
    """A copy of a task's part, without the rows of files that are still there, or of relations that were dropped."""
    pieces = [piece for piece in receipt.pieces if piece.path in gone]
    others = pa.array({piece.file.name for piece in receipt.pieces if piece.path not in gone}, pa.string())
    unwanted = pa.array(dropped, pa.string())

    def sift(table: pa.Table) -> pa.Table:
        return table.filter(pc.invert(pc.or_(pc.is_in(table["file"], others), pc.is_in(table["relation"], unwanted))))

    name = f"{KEPT}-{fingerprint(receipt.name, pieces, dropped)}"
    copy_part(source, receipt, version, name)
    matches = sift_source(version, name, sift)
    share = sum(piece.size for piece in pieces) / max(sum(piece.size for piece in receipt.pieces), 1)
    tally = Tally(max(round(receipt.tally.documents * share), 1), round(receipt.tally.text_bytes * share))
    (kept := replace(receipt, recipe=KEPT, pieces=pieces, tally=tally, matches=matches, name=name)).write(version)
    return kept


def keep_gone(
    spark: Spark, source: Version, version: Version, files: Sequence[CorpusFile], relations: Collection[str]
) -> list[Receipt]:
    """Give a version the matches that `source` has of these files, as far as they are of these relations."""
    gone, dropped = {file.path for file in files}, sorted(source.manifest()["facts"].keys() - set(relations))
    receipts = [receipt for receipt in receipts_of(source) if any(piece.path in gone for piece in receipt.pieces)]
    for path in sorted(gone - {piece.path for receipt in receipts for piece in receipt.pieces}):
        log.warning("%s is gone, and so is what was found in it. Put it back, or pass --drop %s.", path, path)
    whole = [r for r in receipts if r.recipe == KEPT and not dropped and all(p.path in gone for p in r.pieces)]
    adopt(source, version, whole)
    mixed = [receipt for receipt in receipts if receipt not in whole]
    return whole + run_tasks(spark, "Keeping", lambda each: _cut_down(source, version, each, gone, dropped), mixed)
