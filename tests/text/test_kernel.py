import numpy as np
import pytest
from numba import njit

from harvest.text.kernel import LABELS, best_label

ROWS = 64


@njit
def compiled(weights, features):
    return best_label(weights, features)


def naive(weights: np.ndarray, features: tuple[int, ...]) -> tuple[int, int]:
    rows = [((f * 32 + position) * 0x2545F4914F6CDD1D % 2**64 >> 40) % ROWS for position, f in enumerate(features)]
    (second, _), (best, label) = sorted(zip(weights[rows].sum(0).tolist(), range(LABELS), strict=True))[-2:]
    return label, best - second


@pytest.mark.parametrize(("least", "most"), [(-128, 127), (-1, 1), (126, 127), (-128, -127), (0, 0)])
def test_best_label_is_the_argmax_of_summed_rows(least, most):
    random = np.random.default_rng(0)
    for _ in range(200):
        weights = random.integers(least, most, (ROWS, LABELS), np.int8, endpoint=True)
        features = tuple((random.integers(-(2**63), 2**63, 16) >> random.integers(0, 60)).tolist())
        label, lead = naive(weights, features)
        # The label shares an integer with the score, which can take one unit off the lead.
        assert compiled(weights, features) in ((label, lead), (label, max(lead - 1, 0)))
