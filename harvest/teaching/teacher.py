"""The teaching loop: offer matches, take verdicts on them, and learn again."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from harvest.errors import HarvestError
from harvest.learning.learner import Learned, learn_lesson
from harvest.learning.sample import Sample
from harvest.relations.lesson import Lesson
from harvest.relations.lesson_files import lesson_files
from harvest.relations.relation import Relation, write_files
from harvest.relations.verdicts import Verdict, latest, verdict_on
from harvest.teaching.doubts import Doubts
from harvest.teaching.first_guesses import first_guesses

REMARK = "# Written by `harvest teach`, which keeps the rows that you add."


def _mended(sentence: str, span: tuple[int, int], text: str | None) -> tuple[int, int]:
    """Where the text stands in the sentence, nearest to the span that it replaces."""
    if text is None:
        return span
    words = r"\s+".join(map(re.escape, text.split()))
    for form in (rf"(?<!\w){words}(?!\w)", words):
        if text.strip() and (found := [each.span() for each in re.finditer(form, sentence, re.IGNORECASE)]):
            return min(found, key=lambda place: abs(place[0] - span[0]))
    raise HarvestError(f'"{text}" is not in the sentence: {sentence}')


class Teacher:
    """Learns one relation from its seeds and from verdicts, on a sample of a corpus. `harvest.teach` makes one."""

    def __init__(self, lesson: Lesson, sample: Sample) -> None:
        self.lesson, self._sample, self._doubts = lesson, sample, Doubts(sample)
        self._latest: Learned | None = None

    @property
    def _learned(self) -> Learned:
        if self._latest is None:
            self._latest = learn_lesson(self.lesson, self._sample, least=1)
        return self._latest

    @property
    def relation(self) -> Relation:
        """What the seeds and all verdicts so far teach."""
        return self._learned.relation

    def doubts(self, count: int = 10) -> list[dict[str, Any]]:
        """The matches whose verdicts would teach most, as exported facts with one sentence. None is offered twice."""
        learned = self._learned if self.relation.spans else first_guesses(self.relation, self._sample)
        return self._doubts.choose(learned, self.lesson, count)

    def label(
        self, fact: Mapping[str, Any], right: bool = True, subject: str | None = None, object: str | None = None
    ) -> None:
        """Say whether a fact's first sentence states it. A later verdict on the same fact replaces this one.

        To mend a slot, give the words of the sentence that it should have had as `subject` or `object`.
        """
        try:
            given = verdict_on(fact["evidence"][0], right)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise HarvestError("A verdict is about a fact with its evidence, as `doubts` gives it.") from error
        spans = _mended(given.sentence, given.subject, subject), _mended(given.sentence, given.object, object)
        if max(spans[0][0], spans[1][0]) < min(spans[0][1], spans[1][1]):
            raise HarvestError("The subject and the object must be different words of the sentence.")
        verdict = Verdict(given.document, given.sentence, *spans, given.right, given.about[1:])
        self.lesson, self._latest = replace(self.lesson, verdicts=latest([*self.lesson.verdicts, verdict])), None

    def estimate(self) -> dict[str, Any]:
        """The `precision` and number (`yield`) of the sample's matches that an export would list."""
        report = self.relation.report
        counts = {"seeds": len(report["seeds"]), "verdicts": len(self.lesson.verdicts)}
        return {"precision": report["precision"], "yield": report["yield"], **counts}

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the relation, its seeds and its verdicts to `folder/NAME`, for `--patterns` or for more teaching."""
        target = Path(folder).expanduser() / self.lesson.name
        write_files(lesson_files(self.lesson, REMARK), target)  # the verdicts first: they cannot be made again
        write_files(self.relation.to_files(), target)
        return target
