"""For each seed, how often a sample states it, or else why it teaches nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harvest.learning.examples import Examples, join
from harvest.learning.sample import Sample
from harvest.matching.routes import REACH, trace
from harvest.matching.slots import SPAN
from harvest.relations.lesson import Seed
from harvest.text import notation as n

LONGEST_QUOTE = 400  # characters


def _why_unstated(sample: Sample, subjects: np.ndarray, answers: np.ndarray) -> tuple[str, int | None]:
    """The reason, and a word of the sentence that comes nearest to stating the seed."""
    in_text = sample.analysis.sentences["number"][sample.sentence_of[subjects["last"]]] > 0
    if not in_text.any():
        reason = "the subject is only a title" if len(subjects) else "the subject is not in the corpus"
        return reason, answers["last"][0] if len(answers) else None
    subjects = subjects[in_text]
    rows, places = join(sample.document_of(subjects["last"]), sample.document_of(answers["last"]))
    if not len(rows):
        return "no document holds both the subject and the answer", subjects["last"][0]
    nearest = np.argmin(np.abs(subjects["last"][rows] - answers["last"][places]))
    subject, answer = subjects[rows[nearest]], answers[places[nearest]]
    if sample.sentence_of[subject["last"]] != sample.sentence_of[answer["last"]]:
        return "no sentence holds both the subject and the answer", answer["last"]
    if subject["first"] <= answer["last"] and answer["first"] <= subject["last"]:
        return "the subject and the answer share their words", answer["last"]
    return f"the subject and the answer are over {REACH} words apart", answer["last"]


def seed_findings(sample: Sample, seeds: Sequence[Seed], examples: Examples) -> list[dict[str, Any]]:
    nothing = np.zeros(0, SPAN)
    is_denied = trace(examples.pairs, nothing, nothing, sample.words)["status"] == n.DENIED
    findings = []
    for number, seed in enumerate(seeds):
        own = (examples.groups == number) & examples.right
        lines = len(np.unique(sample.sentence_of[examples.pairs["last"][own & ~is_denied, 0]]))
        finding, word = "stated", None
        if not lines and own.any():
            finding, word = "the sentences that hold both deny or ask it", examples.pairs["last"][own][0, 0]
        elif not lines:
            finding, word = _why_unstated(sample, *(some[some["seed"] == number] for some in examples.mentions))
        nearest = word and sample.sentence_texts(sample.sentence_of[[word]])[0].as_py()[:LONGEST_QUOTE]
        found = {"lines": lines, "finding": finding, "nearest": nearest}
        findings += [{"subject": seed.subject, "answers": list(seed.answers), **found}] * bool(seed.answers)
    return findings
