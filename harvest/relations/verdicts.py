"""Verdicts on what a sentence states. Each holds its sentence, so it outlasts a new chunker, new ids and the corpus."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from harvest.errors import HarvestError

FORMAT = 1
SUFFIX = ".verdicts"


class Verdict(NamedTuple):
    """`subject` and `object` are each a start and an end in the sentence, in characters.

    If they were mended, `offered` holds the two as they were.
    """

    document: str
    sentence: str
    subject: tuple[int, int]
    object: tuple[int, int]
    right: bool
    offered: tuple[tuple[int, int], tuple[int, int]] | None = None

    @property
    def about(self) -> tuple[str, tuple[int, int], tuple[int, int]]:
        return self.sentence, *(self.offered or (self.subject, self.object))


def verdict_on(evidence: Mapping[str, Any], right: bool) -> Verdict:
    """Raises ValueError unless both slots are parts of the sentence."""
    subject, answer = ((evidence[f"{slot}_start"], evidence[f"{slot}_end"]) for slot in ("subject", "object"))
    if not all(0 <= start < end <= len(evidence["sentence"]) for start, end in (subject, answer)):
        raise ValueError("a slot lies outside the sentence")
    return Verdict(str(evidence["document"]), evidence["sentence"], subject, answer, bool(right))


def latest(verdicts: Iterable[Verdict]) -> tuple[Verdict, ...]:
    """Of those on the same words, the last."""
    return tuple({verdict.about: verdict for verdict in verdicts}.values())


def verdicts_text(verdicts: Iterable[Verdict]) -> str:
    rows: list[dict[str, Any]] = [{"format": FORMAT}]
    for document, sentence, subject, answer, right, offered in verdicts:
        offsets = zip(("subject_start", "subject_end", "object_start", "object_end"), (*subject, *answer), strict=True)
        rows.append({"right": right, "document": document, "sentence": sentence, **dict(offsets)})
        rows[-1] |= {"offered": offered} if offered and offered != (subject, answer) else {}
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def read_verdicts(path: Path) -> tuple[Verdict, ...]:
    """None if there is no file."""
    verdicts = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n") if path.exists() else (), 1):
        try:
            row = json.loads(line.strip() or "{}")
            if row and row.get("format", FORMAT) != FORMAT:
                raise ValueError(f"its format is {row['format']}, and this release reads {FORMAT}; upgrade Harvest")
            if row and "format" not in row:
                verdict = verdict_on(row, row["right"])
                (a, b), (c, d) = row.get("offered", verdict.about[1:])
                verdicts.append(verdict._replace(offered=((a, b), (c, d))))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise HarvestError(f"{path}:{number}: cannot read this verdict: {error}") from error
    return latest(verdicts)
