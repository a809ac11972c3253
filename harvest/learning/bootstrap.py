"""What a first fit's matches say about the words that fill its slots, for the next fit to use (Brin 1998).

A model that is taught its own matches only drifts. So the matches teach through the other mentions of their words: a
word that fills a slot in many of the sentences that have it is likely to in the rest, and "patient" seldom does.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from harvest.learning.sample import Sample
from harvest.matching.span_features import heads_of
from harvest.matching.words import NEVER

UNSEEN = 1.0  # matches that a word is credited with before any is counted
SHARPNESS = 1.5
LEAST_MENTIONS = 2


@dataclass(frozen=True)
class Habits:
    """For each of the `words`, the logarithm of how much oftener it fills a slot than the slot's usual word does."""

    words: np.ndarray
    leanings: np.ndarray

    def of(self, sample: Sample, lasts: np.ndarray) -> np.ndarray:
        return np.asarray(
            self.leanings[np.searchsorted(self.words, sample.words["word"][heads_of(sample.words, lasts)])]
        )


def find_habits(sample: Sample, lasts: np.ndarray, scores: np.ndarray) -> Habits:
    """`lasts` are where the slots of some pairs end, and a pair whose score is 0 is as likely right as not."""
    words, chances = sample.words, np.zeros(len(sample.words.records))
    np.maximum.at(chances, lasts, expit(SHARPNESS * scores))
    distinct, numbers = sample.heads
    filled, mentions = np.bincount(numbers, chances), np.bincount(numbers, words["closes"] != NEVER)
    usual = np.exp(
        np.average(
            np.log((filled + 1e-9) / np.maximum(mentions, 1)), weights=filled * (mentions >= LEAST_MENTIONS) + 1e-12
        )
    )
    leanings = np.log((filled + UNSEEN) / (usual * mentions + UNSEEN))
    return Habits(distinct, leanings * (mentions >= LEAST_MENTIONS))
