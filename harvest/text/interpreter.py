"""Run kernels as the plain Python that they are, so that a small job on a new machine need not wait for the compiler.

Arrays are wrapped so that they give Python's own numbers, which mix as integers do in a compiled kernel. A process may
read only so many array items this way. The call that runs out is undone, and from then on kernels are compiled.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

MOST_READS = 2_500_000  # a few seconds' worth
_HALF, _MASK = 1 << 63, (1 << 64) - 1
_NUMPY = SimpleNamespace(
    int64=lambda value: (int(value) + _HALF & _MASK) - _HALF, uint64=lambda value: int(value) & _MASK,
    float32=float, float64=float, exp=math.exp, log=math.log, log1p=math.log1p,
)  # fmt: skip
_reads_left = bytearray(MOST_READS)  # `pop` counts down, and raises IndexError at the end
_Writes = list[tuple[np.ndarray, Any, Any]]  # an array, an index, and what stood there before


def _write(cells: np.ndarray, at: Any, value: Any, writes: _Writes) -> None:
    writes.append((cells, at, cells[at].copy() if type(at) is slice or cells.dtype.names else cells[at]))
    try:
        cells[at] = value
    except OverflowError:
        cells[at] = np.int64(_NUMPY.int64(value)).astype(cells.dtype)


class _Numbers:
    def __init__(self, cells: np.ndarray, writes: _Writes) -> None:
        self.cells, self.writes, self.shape = cells, writes, cells.shape

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, at: Any) -> Any:
        _reads_left.pop()
        item = self.cells[at]
        return _Numbers(item, self.writes) if isinstance(item, np.ndarray) else item.item()

    def __setitem__(self, at: Any, value: Any) -> None:
        _write(self.cells, at, value, self.writes)


class _Record:
    __slots__ = ("_at", "_records")

    def __init__(self, records: "_Records", at: int) -> None:
        self._records, self._at = records, at


def _field(name: str, is_array: bool) -> property:
    def read(record: _Record) -> Any:
        return record._records.columns[name].item(record._at)

    def read_array(record: _Record) -> _Numbers:
        return _Numbers(record._records.columns[name][record._at], record._records.writes)

    def write(record: _Record, value: Any) -> None:
        _write(record._records.columns[name], record._at, value, record._records.writes)

    return property(read_array if is_array else read, write)


@cache
def _record_class(record: np.dtype) -> type:
    fields = {name: _field(name, record[name].ndim > 0) for name in record.names or ()}
    return type("Record", (_Record,), {"__slots__": (), **fields})


class _Records(_Numbers):
    def __init__(self, cells: np.ndarray, writes: _Writes) -> None:
        super().__init__(cells, writes)
        self.columns = {name: cells[name] for name in cells.dtype.names or ()}
        self._record = _record_class(cells.dtype)

    def __getitem__(self, at: Any) -> Any:
        _reads_left.pop()
        if type(at) is slice or self.cells.ndim > 1 + (type(at) is tuple):
            return _Records(self.cells[at], self.writes)
        return self._record(self, at)

    def __setitem__(self, at: Any, record: _Record) -> None:
        _write(self.cells, at, record._records.cells[record._at], self.writes)


def _plain(value: Any, writes: _Writes) -> Any:
    """What an interpreted kernel gets in place of an argument or a global."""
    if isinstance(value, np.ndarray):
        return (_Records if value.dtype.names else _Numbers)(value, writes)
    if isinstance(value, tuple):
        return tuple(_plain(part, writes) for part in value)
    if hasattr(value, "py_func"):
        return _interpreted(value.py_func)
    return _NUMPY if value is np else value.item() if isinstance(value, np.generic) else value


@cache
def _interpreted(function: Any) -> Callable[..., Any]:
    names = {*function.__code__.co_names, "__builtins__"}
    used = {name: value for name, value in function.__globals__.items() if name in names}
    return FunctionType(function.__code__, {name: _plain(value, []) for name, value in used.items()})


def may_interpret() -> bool:
    return bool(_reads_left)


def stop_interpreting() -> None:
    _reads_left.clear()


def interpret(function: Any, arguments: tuple[Any, ...]) -> Any:
    """Raises what the function does, such as an IndexError when the reads run out, and then has changed nothing."""
    writes: _Writes = []
    try:
        return _interpreted(function)(*_plain(arguments, writes))
    except Exception:
        for cells, at, before in reversed(writes):
            cells[at] = before
        raise
