"""Lessons to relations. `harvest run`, `harvest learn` and a teacher all learn through `learn_lesson`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from harvest.learning.calibration import calibrate, confidences
from harvest.learning.cueing import with_cues
from harvest.learning.examples import find_examples
from harvest.learning.findings import seed_findings
from harvest.learning.fitting import Fit, fit_relation, question_words
from harvest.learning.gathering import Request
from harvest.learning.judged import locate, verdicts_of, with_sentences
from harvest.learning.options import LearningOptions
from harvest.learning.reporting import figures, with_pattern_figures
from harvest.learning.sample import Sample
from harvest.learning.shipped import builds_on, refit_shipped
from harvest.matching.spans import SPAN_MATCH, PairModel
from harvest.relations.lesson import Lesson
from harvest.relations.pattern import parse_pattern, show_pattern
from harvest.relations.relation import LEAST_ANSWER, Pattern, Relation
from harvest.text.model import Model

PASSAGES_PER_SEED = 40
LEAST_STATED = 2  # seeds and right verdicts, to learn from
TRUSTED = 0.9  # the precision that a written pattern is taken to have
FLOOR = LEAST_ANSWER / 50


@dataclass(frozen=True)
class Learned:
    """A relation, and the SPAN_MATCH records that it gives in the sample, down to a very low confidence."""

    relation: Relation
    matches: np.ndarray


def request_for(lessons: Sequence[Lesson], options: LearningOptions) -> Request:
    return Request(
        tuple(seed for lesson in lessons for seed in lesson.seeds),
        PASSAGES_PER_SEED,
        options.background,
        tuple(lesson.labels for lesson in lessons if lesson.labels),
        frozenset(verdict.document for lesson in lessons for verdict in lesson.verdicts),
    )


def sample_for(lessons: Sequence[Lesson], passages: pa.Table, model: Model) -> Sample:
    return Sample(with_sentences(passages, (verdict for lesson in lessons for verdict in lesson.verdicts)), model)


def blank_relation(lesson: Lesson, model: Model) -> Relation:
    """All that the lesson says outright."""
    written = (Pattern(show_pattern(parse_pattern(text)), TRUSTED) for text in lesson.patterns)
    blank = Relation(lesson.name, lesson.wordings, lesson.backward, lesson.many_answers, chunker=model.fingerprint)
    asked = question_words(blank, model.lexicon)
    return replace(blank, patterns=tuple(written), alike={"question": asked}, **lesson.declared)


def _judged(lesson: Lesson, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    return locate(sample, [*verdicts_of(lesson.labels, sample), *lesson.verdicts])


def check_seeds(lesson: Lesson, sample: Sample) -> list[dict[str, object]]:
    return seed_findings(sample, lesson.seeds, find_examples(sample, lesson.seeds, *locate(sample, ())))


def _finished(blank: Relation, lesson: Lesson, fit: Fit, sample: Sample) -> Learned:
    """The fit's relation with calibrated weights, figures for its patterns, and the lesson's own patterns first."""
    relation = replace(calibrate(fit, sample), **lesson.declared)
    relation = with_pattern_figures(relation, fit, sample, lesson.seeds)
    likely = confidences(relation, fit) > FLOOR
    matches = PairModel(relation, sample.lexicon).matches(fit.candidates[likely], sample.words, FLOOR)
    written = {pattern.text for pattern in blank.patterns}
    patterns = (*(pattern for pattern in relation.patterns if pattern.text not in written), *blank.patterns)
    return Learned(with_cues(replace(relation, patterns=patterns), matches, sample), matches)


def learn_lesson(lesson: Lesson, sample: Sample, least: int = LEAST_STATED) -> Learned:
    """With under `least` seeds or verdicts that say what is right, the relation has only the lesson's own patterns."""
    blank, judged = blank_relation(lesson, sample.model), _judged(lesson, sample)
    seeds, learned = check_seeds(lesson, sample), Learned(blank, np.zeros(0, SPAN_MATCH))
    if sum(bool(seed["lines"]) for seed in seeds) + judged[1].sum() >= least:
        fit = fit_relation(blank, sample, find_examples(sample, lesson.seeds, *judged))
        learned = _finished(blank, lesson, fit, sample)
    report = {"seeds": seeds, "verdicts": len(judged[1]), **figures(learned.matches)}
    return replace(learned, relation=replace(learned.relation, report=report))


def learn(
    lessons: Sequence[Lesson], gather: Callable[[Request], pa.Table], model: Model, options: LearningOptions
) -> list[Relation]:
    """`gather` makes one pass over the corpus, which all lessons share."""
    sample = sample_for(lessons, gather(request_for(lessons, options)), model)
    return [
        refit_shipped(shipped, lesson, sample)
        if (shipped := builds_on(lesson))
        else learn_lesson(lesson, sample).relation
        for lesson in lessons
    ]
