"""Verdicts on matches, keyed so that they outlast a change of chunker, of document ids and of the rest of the page.

A label names its page by a checksum of the title, and its place there by the answer's first words and a checksum of
the words before them. So it holds no sentence of the corpus, and applies to any dump that still has those words.
"""

import csv
import io
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from harvest.errors import HarvestError

HEADING = "# match labels, format 2"
# A weak match is stated by its sentence but of no use alone: it must not be listed, and may just answer a question.
VERDICTS = {"right": 1.0, "weak": 0.35, "wrong": 0.0}
NO_VERDICT = -1.0
CONTEXT_WORDS, OBJECT_WORDS = 3, 8
STEM = 3  # letters that the forms of a noun share
_WORD = re.compile(r"[^\W\d_]+")
_READ = ("title", "document", "sentence", "subject", "mention", "object", "head", "object_start", "object_end")

Match = Mapping[str, Any]
SentenceKey = tuple[str, str, str, str]


class MatchLabel(NamedTuple):
    page: str
    context: str
    subject: str
    object: str
    verdict: str


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def _page(title: str | None, document: str) -> str:
    return _checksum(title or document)


def _context(match: Match, start: int) -> str:
    words = _WORD.findall(match["sentence"], 0, start)[-CONTEXT_WORDS:] + _WORD.findall(match["mention"])[-1:]
    return _checksum(" ".join(words).casefold())


def label_of(match: Match, verdict: str) -> MatchLabel:
    """The label for a row of MATCHES."""
    spelt = match["sentence"][match["object_start"] : match["object_end"]]
    opening = " ".join(spelt.split(" ")[:OBJECT_WORDS])
    page = _page(match["title"], match["document"])
    return MatchLabel(page, _context(match, match["object_start"]), match["subject"], opening, verdict)


def sentence_key(document: str, sentence: str, mention: str, answer: str) -> SentenceKey:
    """How format 1 named a match. It holds only while ids, sentences and chunks stay as they were."""
    return document, _checksum(sentence), mention, answer


def _is_about(label: MatchLabel, match: Match) -> bool:
    """Whether the match's answer starts where the labelled one did, or is a phrase round the same noun."""
    has_noun = bool(match["head"]) and match["head"][:STEM] in label.object.lower()
    for found in re.finditer(re.escape(label.object), match["sentence"]):
        overlaps = found.start() < match["object_end"] and match["object_start"] < found.end()
        is_same = found.start() == match["object_start"] or (has_noun and overlaps)
        if is_same and _context(match, found.start()) == label.context:
            return True
    return False


@dataclass(frozen=True)
class MatchLabels:
    """One relation's labels. Of two that are about one match, the later holds."""

    labels: Sequence[MatchLabel] = ()
    by_sentence: Mapping[SentenceKey, bool] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.labels) + len(self.by_sentence)

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str], list[MatchLabel]]:
        found: dict[tuple[str, str], list[MatchLabel]] = {}
        for label in reversed(self.labels):
            found.setdefault((label.page, label.subject.casefold()), []).append(label)
        return found

    @cached_property
    def _sources(self) -> tuple[set[str], set[str]]:
        return {label.page for label in self.labels}, {key[0] for key in self.by_sentence}

    def about(self, documents: pa.RecordBatch | pa.Table) -> np.ndarray:
        """Whether each document may hold a labelled match."""
        pages, ids = self._sources
        rows = zip(documents["title"].to_pylist(), documents["id"].to_pylist(), strict=True)
        return np.array([name in ids or _page(title, name) in pages for title, name in rows], bool)

    def _verdict(self, match: Match) -> float:
        for label in self._by_subject.get((_page(match["title"], match["document"]), match["subject"].casefold()), ()):
            if _is_about(label, match):
                return VERDICTS[label.verdict]
        key = sentence_key(*(match[name] for name in ("document", "sentence", "mention", "object")))
        return float(self.by_sentence.get(key, NO_VERDICT))

    def _may_be_labelled(self, matches: pa.RecordBatch | pa.Table) -> Iterator[bool]:
        for title, name, subject in zip(
            *(matches[c].to_pylist() for c in ("title", "document", "subject")), strict=True
        ):
            yield name in self._sources[1] or (_page(title, name), subject.casefold()) in self._by_subject

    def verdicts(self, matches: pa.RecordBatch | pa.Table) -> np.ndarray:
        """For each of the relation's MATCHES, the value of its verdict, or NO_VERDICT."""
        values = np.full(len(matches), NO_VERDICT)
        rows = np.flatnonzero(np.fromiter(self._may_be_labelled(matches), bool))
        values[rows] = [self._verdict(match) for match in matches.select(_READ).take(rows).to_pylist()]
        return values


def labels_text(labels: MatchLabels) -> str:
    """The content of NAME.labels. Labels of format 1 keep their own columns, under a second header."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerows([[HEADING], MatchLabel._fields, *{x[:-1]: x for x in labels.labels}.values()])
    if labels.by_sentence:
        writer.writerow(("document", "sentence", "mention", "object", "right"))
        writer.writerows((*key, int(is_right)) for key, is_right in labels.by_sentence.items())
    return out.getvalue()


def read_labels(path: Path) -> MatchLabels:
    """The labels in a file of either format; none if there is no file."""
    labels, by_sentence, header = [], {}, list[str]()
    rows = csv.reader(io.StringIO(path.read_text("utf-8-sig") if path.exists() else ""), delimiter="\t")
    for cells in filter(any, rows):
        row = dict(zip(header, cells, strict=False))
        if not header and cells[0].startswith("#"):
            if cells[0] != HEADING:
                raise HarvestError(
                    f"{path} is headed {cells[0]!r}, and this release reads {HEADING!r}; upgrade Harvest."
                )
        elif not header or cells[:2] == ["document", "sentence"]:
            header = cells
        elif row.keys() >= set(MatchLabel._fields) and row["verdict"] in VERDICTS:
            labels.append(MatchLabel(*(row[name] for name in MatchLabel._fields)))
        elif row.keys() >= {"document", "sentence", "mention", "object", "right"}:
            by_sentence[row["document"], row["sentence"], row["mention"], row["object"]] = row["right"] == "1"
        else:
            raise HarvestError(
                f"{path}, line {rows.line_num}: a label has the columns {', '.join(MatchLabel._fields)}, "
                f"and its verdict is one of {', '.join(VERDICTS)}."
            )
    return MatchLabels(tuple(labels), by_sentence)
