"""A hash table from non-zero integers to numbers that kernels can read."""

from collections.abc import Mapping

import numpy as np

from harvest.text.kernel import Array, Record, kernel, prefetch, row_of, step

SLOT = np.dtype([("key", "i8"), ("value", "f8")])


@step
def _slot(table: Array, key: int) -> Record:
    row = row_of(key, 0, len(table))
    while (table[row].key != key) & (table[row].key != 0):  # one branch, and seldom taken
        row = (row + 1) & (len(table) - 1)
    return table[row]


@step
def look_up(table: Array, key: int) -> float:
    """The value under a key, or 0."""
    return _slot(table, key).value


@step
def prefetch_value(table: Array, key: int) -> None:
    prefetch(table, row_of(key, 0, len(table)))


@step
def put(table: Array, key: int, value: float) -> None:
    slot = _slot(table, key)
    slot.key, slot.value = key, value


@kernel
def _fill(table: Array, keys: Array, values: Array) -> None:
    for i in range(len(keys)):
        put(table, keys[i], values[i])


def empty_table(most_keys: int) -> np.ndarray:
    return np.zeros(2 << most_keys.bit_length(), SLOT)


def make_table(values: Mapping[int, float], slots_per_key: int = 4) -> np.ndarray:
    table = empty_table(slots_per_key // 2 * len(values))
    _fill(table, np.fromiter(values, np.int64), np.fromiter(values.values(), np.float64))
    return table
