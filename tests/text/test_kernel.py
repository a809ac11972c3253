import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvest.text.kernel import kernel
from harvest.text.linear import LABELS, best_label, fetch_rows, lane_record

ROWS = 64
PAIR = np.dtype([("small", "u1"), ("large", "i8")], align=True)


@kernel
def classify(weights, features, lanes):
    fetch_rows(weights, features, lanes[0].rows)
    return best_label(weights, lanes[0].rows)


def naive(weights: np.ndarray, features: tuple[int, ...]) -> tuple[int, int]:
    rows = [((f * 32 + position) * 0x2545F4914F6CDD1D % 2**64 >> 40) % ROWS for position, f in enumerate(features)]
    (second, _), (best, label) = sorted(zip(weights[rows].sum(0).tolist(), range(LABELS), strict=True))[-2:]
    return label, best - second


@pytest.mark.parametrize(("least", "most"), [(-128, 127), (-1, 1), (126, 127), (-128, -127), (0, 0)])
def test_best_label_is_the_argmax_of_summed_rows(least, most):
    random, lanes = np.random.default_rng(0), np.zeros(1, lane_record(16))
    for _ in range(200):
        weights = random.integers(least, most, (ROWS, LABELS), np.int8, endpoint=True)
        features = tuple((random.integers(-(2**63), 2**63, 16) >> random.integers(0, 60)).tolist())
        label, lead = naive(weights, features)
        # The label shares an integer with the score, which can take one unit off the lead.
        assert classify(weights, features, lanes) in ((label, lead), (label, max(lead - 1, 0)))


@kernel
def shortcuts(numbers, flags, pairs, i):
    small = np.int64(pairs[i].small)
    return numbers[i] // 7, numbers[i] % -3, flags[i], pairs[i].large in (-1, 0, 5), small in (1, 255), small - 300 < i


@given(st.lists(st.integers(-9, 255), min_size=4, max_size=4), st.integers(-4, 3))
def test_the_compilers_shortcuts_compute_what_python_does(values, i):
    numbers, pairs = np.array(values, np.int32), np.array([(value & 255, value) for value in values], PAIR)
    value = values[i]
    expected = value // 7, value % -3, value > 0, value in (-1, 0, 5), value & 255 in (1, 255), True
    assert shortcuts(numbers, numbers > 0, pairs, i) == expected
