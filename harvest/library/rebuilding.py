"""Rebuild the shipped relations from their patterns, declarations and labels, and a corpus with the labelled pages."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.special import expit

from harvest.facts.plausibility.signals import WEIGHTS_FILE, weights_text
from harvest.library.examples import Examples, find_examples
from harvest.library.fitting import held_out_log_odds, with_fitted_weights
from harvest.library.inputs import read_corpus, read_library, read_written
from harvest.library.plausibility import fit_plausibility
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.lesson import Lesson
from harvest.relations.relation import THRESHOLD, Relation, write_relations
from harvest.text.model import shipped_model

_log = logging.getLogger(__name__)


def _report(lesson: Lesson, verdicts: np.ndarray, odds: np.ndarray) -> dict[str, float]:
    """How the labelled matches fare under weights that were fitted without their documents."""
    is_listed, is_right = expit(odds) >= THRESHOLD, verdicts == 1
    listed_right, listed, right = (int(rows.sum()) for rows in (is_listed & is_right, is_listed, is_right))
    return {
        "labels": len(lesson.labels),
        "labelled_matches": len(verdicts),
        "held_out_precision": round(listed_right / max(listed, 1), 3),
        "held_out_recall": round(listed_right / max(right, 1), 3),
    }


def _reported(
    relations: Sequence[Relation], lessons: Sequence[Lesson], examples: Examples, odds: np.ndarray
) -> Iterator[Relation]:
    for number, (relation, lesson) in enumerate(zip(relations, lessons, strict=True)):
        own = examples.relations == number
        figures = _report(lesson, examples.verdicts[own], odds[own])
        _log.info("%s: %s", relation.name, ", ".join(f"{name} {value}" for name, value in figures.items()))
        yield replace(relation, report={**relation.report, **figures})


def rebuild(corpus: Sequence[str], folder: Path, out: Path) -> None:
    """Fit all weights of the library in `folder` again, and write it to `out`. After an error nothing is written."""
    model, (lessons, declared) = shipped_model(), read_library(folder)
    relations = [replace(relation, weights={}) for relation in declared]
    labelled = chain(read_corpus(corpus), read_written(folder))
    examples = find_examples(labelled, lessons, Matcher(relations, model.lexicon), model)
    odds = held_out_log_odds(examples, len(relations))
    relations = list(_reported(with_fitted_weights(relations, examples, model.lexicon), lessons, examples, odds))
    matcher = Matcher(relations, model.lexicon)
    matches = (find_matches(documents, matcher, model) for documents in read_corpus(corpus))
    signals = fit_plausibility(matches, relations, examples, odds)
    write_relations(relations, out)
    (out / WEIGHTS_FILE).write_text(weights_text(signals), "utf-8")
