"""Fit what each signal of plausibility is worth, beyond what a match's own sentence shows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import expit, logit

from harvest.facts.columns import name_keys, positions, with_columns
from harvest.facts.confidence import standing_of
from harvest.facts.grouping import group_matches
from harvest.facts.plausibility.signals import signals
from harvest.facts.shuffle import with_keys
from harvest.learning.regression import fit
from harvest.library.examples import Examples
from harvest.matching.features import MEASURES
from harvest.relations.relation import Relation

SPREAD, OFFSET_SPREADS = 0.3, 3
# What cannot be true is rare among the labels, so its weight starts low.
IMPOSSIBLE = {
    "life.ends_while_alive": -1.0,
    "life.ends_elsewhere_while_alive": -5.0,
    "life.ends_while_alive_and_well_known": -2.0,
    "life.ends_while_active": -4.5,
    "life.impossible_span": -4.5,
    "place.country_in_less": -3.0,
    "person_expected.is_thing": -5.0,
}
_IDENTITY = ("relation", "document", "position", "subject_start", "object_start", "object")


def _identities(matches: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(matches[name].cast(pa.string()) for name in _IDENTITY), "\n")


def fit_plausibility(
    batches: Iterable[pa.RecordBatch], relations: Sequence[Relation], examples: Examples, held_out: np.ndarray
) -> dict[str, float]:
    """`batches` are the matches of the whole corpus, and `held_out` the log odds of each example by its sentence."""
    subjects = pc.unique(name_keys(examples.matches["subject"]))
    about = pa.Table.from_batches(batch.filter(pc.is_in(name_keys(batch["subject"]), subjects)) for batch in batches)
    # A labelled match's own confidence has seen its verdict, and would pass that on to the signals.
    labelled = positions(_identities(about), _identities(examples.matches))
    unbiased = np.where(labelled >= 0, expit(held_out[labelled]), about["confidence"].to_numpy())
    grouped = group_matches(with_keys(with_columns(about, confidence=unbiased.astype(np.float32))), relations)
    best = with_columns(grouped.matches.take(grouped.firsts), value=grouped.facts["value"])
    standing = standing_of(grouped.matches, grouped.firsts, best, relations)
    rows = positions(_identities(best), _identities(examples.matches))
    is_labelled, rows = rows >= 0, rows[rows >= 0]
    found = {name: values[is_labelled] for name, values in signals(standing).items()}
    # The odds so far stand in the column of the first measure, whose weight is held at one.
    known = np.zeros((len(rows), len(MEASURES)))
    known[:, 0] = logit(standing.confidence[is_labelled])
    # Each relation's own offset and slope are fitted too, or the signals would take up its errors of calibration.
    own = examples.relations[rows, None] == np.arange(len(relations))
    matrix = sparse.csr_matrix(np.column_stack([known, *found.values(), OFFSET_SPREADS * own, known[:, :1] * own]))
    leanings = np.pad([IMPOSSIBLE.get(name, 0.0) for name in found], (0, 2 * len(relations)))
    weights = fit(matrix, examples.verdicts[rows], np.ones(len(rows)), {MEASURES[0]: (1.0, 0.0)}, SPREAD, leanings)
    return dict(zip(found, weights[len(MEASURES) :].tolist(), strict=False))
