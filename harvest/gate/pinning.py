"""Tie rejections that name no sentence to those that they hid, so that they outlast new ids and a new chunker.

Such a line was typed by hand, came from a review, or was written by the first release.
"""

from collections.abc import Sequence
from functools import partial

from harvest.corrections.notation import REJECT, Correction
from harvest.corrections.sieve import Sieve
from harvest.corrections.tables import rejected_sentences
from harvest.gate.following import Map
from harvest.kb.receipts import receipts_of
from harvest.kb.sifting import read_source
from harvest.kb.version import Version

MOST_PINNED = 20  # sentences; a fact with more is rejected by its names in any case


def _rejected(version: Version, sieve: Sieve, name: str) -> set[tuple[str, str]]:
    return {pair for table in read_source(version, name) for pair in rejected_sentences(table, sieve)}


def pin_rejections(old: Version, corrections: Sequence[Correction], run: Map) -> dict[str, Correction]:
    """By their ids, the lines that `old` has sentences for. Each line is looked for once."""
    bare = [line for line in corrections if line.action == REJECT and not line.pins]
    applied = old.manifest().get("corrections", ()) if bare else ()
    if not (lines := {line.id: line for line in bare if line.id not in applied}):
        return {}
    search = partial(_rejected, Version(old.path), Sieve(list(lines.values()), old.relations()))
    marks: dict[str, list[str]] = {}
    for line_id, mark in sorted(set().union(*run(search, [receipt.name for receipt in receipts_of(old)]))):
        marks.setdefault(line_id, []).append(mark)
    return {key: lines[key].with_pins(sentences=" ".join(found[:MOST_PINNED])) for key, found in marks.items()}
