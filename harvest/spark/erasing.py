"""Erase forgotten people's sentences from the matches, from which all else in a version is built."""

from collections.abc import Sequence
from dataclasses import replace

from harvest.corrections.notation import FORGET, Correction
from harvest.corrections.people import People
from harvest.corrections.tables import Sightings, erase_rows
from harvest.kb.receipts import Receipt, receipts_of
from harvest.kb.sifting import sift_source
from harvest.kb.version import Version
from harvest.spark.workers import Spark, run_tasks


def forgotten_by(corrections: Sequence[Correction]) -> dict[str, Correction]:
    return {line.key: line for line in corrections if line.action == FORGET}


def _erase(version: Version, receipt: Receipt, lines: dict[str, Correction]) -> int:
    people, seen = People(lines.values()), Sightings()
    left = sift_source(version, receipt.name, lambda table: erase_rows(table, people, seen))
    found = {person.key for person in seen.people}
    searched = {key: key in found or receipt.forgotten.get(key, False) for key in lines}
    replace(receipt, matches=left, forgotten=searched).write(version)
    return receipt.matches - left


def erase(spark: Spark, version: Version, corrections: Sequence[Correction]) -> int:
    """Gives the number of matches erased. A part is searched for each person only once."""
    if not (lines := forgotten_by(corrections)):
        return 0
    waiting = [receipt for receipt in receipts_of(version) if lines.keys() - receipt.forgotten.keys()]
    return sum(run_tasks(spark, "Erasing", lambda receipt: _erase(version, receipt, lines), waiting))
