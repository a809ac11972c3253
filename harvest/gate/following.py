"""Keep withdrawals on their documents from one version to another, where the file of corrections alone could not.

A line that was typed by hand, or written by the first release, has a position but no digest. And a document that is
edited gets a new digest. In both cases the document's sentences in the one version pick it out in the other.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.notation import NOTE, WITHDRAW, Correction, is_position, repin
from harvest.corrections.sources import VACATED
from harvest.kb.inputs import Inputs
from harvest.kb.notes import Notes
from harvest.kb.receipts import KEPT, receipts_of
from harvest.kb.sifting import read_source
from harvest.kb.version import Version

Map = Callable[[Callable[[str], Any], Sequence[str]], Iterable[Any]]


class _Said(NamedTuple):
    document: str
    digest: str | None
    file: str | None
    sentence: str


def _rows(version: Version, wanted: dict[str, Collection[str]], name: str) -> set[_Said]:
    """The rows of a part that have a wanted value in one of these columns."""
    found = set[_Said]()
    for table in read_source(version, name):
        for column, values in wanted.items():
            rows = table.filter(pc.is_in(table[column].cast(pa.string()), pa.array(values, pa.string())))
            found.update(_Said(**row) for row in rows.select(_Said._fields).to_pylist())
    return found


@dataclass(frozen=True)
class _Comparison:
    """What two versions hold of the withdrawn documents, and of those that share a sentence with them.

    `fresh` has the sentences of each such document that only the new version has. `kept` names its deleted files.
    """

    had: set[_Said]
    has: set[_Said]
    fresh: dict[str, set[str]]
    kept: Collection[str]

    def _successor(self, own: set[_Said]) -> list[str]:
        """The document that shares most sentences with the old one, and at least half of the shorter one's."""
        sentences, ids = {said.sentence for said in own}, {said.document for said in own}
        in_place = {said.digest for said in self.has if said.document in ids}
        alike = [
            (shared, digest in in_place, digest)
            for digest, its in self.fresh.items()
            if 2 * (shared := len(its & sentences)) >= min(len(its), len(sentences))
        ]
        return [max(alike)[2]] if alike else []

    def followed(self, line: Correction) -> Correction:
        [source], pins = line.arguments, line.pinned("digest")
        if not (own := {said for said in self.had if (said.digest in pins if pins else said.document == source)}):
            return line
        digests = {said.digest for said in own if said.digest}
        if digests.isdisjoint(said.digest for said in self.has if said.file not in self.kept):
            digests.update(self._successor(own))
        places = {said.document for said in self.has if said.digest in digests}
        has_left = not digests or (places and source not in places and not is_position(source))
        return line.with_pins(digest=[*sorted(digests), *([VACATED] if has_left else [])])


def _compare(old: Version, new: Version, ids: Sequence[str], digests: Sequence[str], run: Map) -> _Comparison:
    """Files that have not changed are not read, unless a document is known only by its id."""
    before, after = receipts_of(old), receipts_of(new)
    kept = {piece.file.name for receipt in after if receipt.recipe == KEPT for piece in receipt.pieces}
    files = ({piece.file for receipt in receipts for piece in receipt.pieces} for receipts in (before, after))
    same = set() if ids else {file.name for file in set.intersection(*files)} - kept

    def rows(version: Version, **wanted: Collection[str]) -> set[_Said]:
        receipts = (before if version is old else after) if any(wanted.values()) else []
        parts = [receipt.name for receipt in receipts if any(piece.file.name not in same for piece in receipt.pieces)]
        found = run(partial(_rows, Version(version.path), wanted), parts)
        return {said for some in found for said in some if said.file not in same}

    had = rows(old, document=ids, digest=digests)
    sentences = {said.sentence for said in had}
    has, seen = rows(new, sentence=sentences), {said.digest for said in rows(old, sentence=sentences)}
    fresh: dict[str, set[str]] = {said.digest: set() for said in has if said.digest and said.digest not in seen}
    for said in rows(new, digest=list(fresh)):
        fresh[str(said.digest)].add(said.sentence)
    return _Comparison(had, has, fresh, kept)


def _is_made_up(document: str, files: Collection[str]) -> bool:
    """Whether an id is a file's name, or a position in one: "notes.jsonl:2" is, and "enwiki:12" is not."""
    return document in files or re.sub(r"[:@]\d+$", "", document) in files


def follow(notes: Notes, old: Version, new: Version, corrections: Sequence[Correction], run: Map) -> list[Correction]:
    """The corrections, with the digests that withdrawals need in the new version. The file gets them too."""
    lines = [line for line in corrections if line.action == WITHDRAW]
    names = {file.name for file in Inputs.from_json(old.manifest()).files} if lines else set()
    loose = [line for line in lines if not line.pin("digest") and _is_made_up(line.arguments[0], names)]
    if not (lines := loose + [line for line in lines if line.pin("digest")]):
        return list(corrections)
    digests = [digest for line in lines for digest in line.pinned("digest")]
    comparison = _compare(old, new, [line.arguments[0] for line in loose], digests, run)
    if changed := {line.id: now for line in lines if (now := comparison.followed(line)) != line}:
        notes.change(NOTE, partial(repin, pinned=changed))
    return [changed.get(line.id, line) for line in corrections]
