"""Keep withdrawals on their documents from one version to another, where the file of corrections alone could not.

A line that was typed by hand, or written by the first release, has a position but no digest. And a document that is
edited gets a new digest. In both cases the document's sentences in the one version pick it out in the other.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from harvest.corrections.notation import WITHDRAW, Correction, is_position
from harvest.corrections.sources import VACATED


class Said(NamedTuple):
    document: str
    digest: str | None
    file: str | None
    sentence: str


Finder = Callable[..., set[Said]]  # the sentences of a version that have a wanted `document`, `digest` or `sentence`


@dataclass(frozen=True)
class _Comparison:
    """What two versions hold of the withdrawn documents, and of those that share a sentence with them.

    `fresh` has the sentences of each such document that only the new version has. `kept` names its deleted files.
    """

    had: set[Said]
    has: set[Said]
    fresh: dict[str, set[str]]
    kept: Collection[str]

    def _successor(self, own: set[Said]) -> list[str]:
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


def _is_made_up(document: str, files: Collection[str]) -> bool:
    """Whether an id is a file's name, or a position in one: "notes.jsonl:2" is, and "enwiki:12" is not."""
    return document in files or re.sub(r"[:@]\d+$", "", document) in files


def followable(corrections: Sequence[Correction], manifest: Mapping[str, Any]) -> list[Correction]:
    """The withdrawals of documents that have no id of their own, in the version of this manifest."""
    lines = [line for line in corrections if line.action == WITHDRAW]
    names = {file["name"] for file in manifest.get("inputs", ())} if lines else set()
    return [line for line in lines if line.pin("digest") or _is_made_up(line.arguments[0], names)]


def followed(
    lines: Sequence[Correction], old: Finder, new: Finder, kept: Collection[str] = ()
) -> dict[str, Correction]:
    """By their ids, the lines that need further digests in the new version, with those."""
    loose = [line.arguments[0] for line in lines if not line.pin("digest")]
    had = old(document=loose, digest=[digest for line in lines for digest in line.pinned("digest")])
    sentences = {said.sentence for said in had}
    has, seen = new(sentence=sentences), {said.digest for said in old(sentence=sentences)}
    fresh: dict[str, set[str]] = {said.digest: set() for said in has if said.digest and said.digest not in seen}
    for said in new(digest=list(fresh)):
        fresh[str(said.digest)].add(said.sentence)
    comparison = _Comparison(had, has, fresh, kept)
    return {line.id: now for line in lines if (now := comparison.followed(line)) != line}
