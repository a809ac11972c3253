"""Keep withdrawals on their documents, where the file of corrections alone could not.

A line that was typed by hand, or written by the first release, has a position but no digest. And a document that is
edited gets a new digest. In both cases the document's sentences in the current version pick it out in the new one.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from harvest.corrections.notation import WITHDRAW, Correction
from harvest.kb.receipts import receipts_of
from harvest.kb.sifting import read_source
from harvest.kb.version import Version
from harvest.spark.workers import Spark, run_tasks

NO_DIGEST = "gone"  # the document has left the corpus, and its position is free for another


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


def _successor(old: set[_Said], new: Collection[_Said], is_pinned: bool) -> Iterator[str]:
    """The digest of the document that has most of the old one's sentences, and at least half."""
    sentences, files, ids = ({getattr(said, name) for said in old} for name in ("sentence", "file", "document"))
    alike = [s for s in new if s.digest and s.sentence in sentences and (s.file in files or not is_pinned)]
    shared = Counter(digest for digest, _ in {(said.digest, said.sentence) for said in alike})
    in_place = {said.digest for said in alike if said.document in ids}
    for digest in sorted(shared, key=lambda digest: (-shared[digest], digest not in in_place, digest))[:1]:
        if 2 * shared[digest] >= len(sentences):
            yield str(digest)


def _is_made_up(document: str, files: Collection[str]) -> bool:
    """Whether an id is a file's name, or a position in one: "notes.jsonl:2" is, and "enwiki:12" is not."""
    return document in files or re.sub(r"[:@]\d+$", "", document) in files


def follow(spark: Spark, old: Version, new: Version, corrections: Sequence[Correction]) -> dict[str, Correction]:
    """The withdrawals that need another digest, under the ids that they have now."""
    lines = [line for line in corrections if line.action == WITHDRAW]
    files = {file["name"] for file in old.manifest()["inputs"]} if lines else set()
    loose = [line for line in lines if not line.pin("digest") and _is_made_up(line.arguments[0], files)]
    if not (lines := loose + [line for line in lines if line.pin("digest")]):
        return {}
    before, after = ({receipt.name for receipt in receipts_of(version)} for version in (old, new))
    same = set() if loose else before & after

    def rows(version: Version, names: set[str], **wanted: Collection[str]) -> set[_Said]:
        work: Callable[[str], set[_Said]] = partial(_rows, Version(version.path), wanted)
        return set[_Said]().union(*run_tasks(spark, "Following withdrawals", work, sorted(names - same)))

    digests = [digest for line in lines for digest in line.pinned("digest")]
    had = rows(old, before, document=[line.arguments[0] for line in loose], digest=digests)
    has = rows(new, after, sentence={said.sentence for said in had}) if had else set()
    changed, present = {}, {said.digest for said in has}
    for line in lines:
        pins = line.pinned("digest")
        own = {said for said in had if (said.digest in pins if pins else said.document == line.arguments[0])}
        known = sorted({said.digest for said in own if said.digest})
        if own:
            found = [*known, *(() if present.intersection(known) else _successor(own, has, bool(pins)))]
            if (pinned := line.with_pins(digest=found or NO_DIGEST)) != line:
                changed[line.id] = pinned
    return changed
