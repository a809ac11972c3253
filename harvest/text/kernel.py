"""How kernels are compiled, and how they ask for memory ahead of need."""

import weakref
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from harvest.text.compiler import KernelCompiler, Step, StepCompiler
from harvest.text.interpreter import interpret, may_interpret, stop_interpreting
from harvest.text.kernel_cache import KernelCache, is_compiled

# Inside a kernel, a record's fields are attributes and all integers mix, which a type checker cannot follow.
Array: TypeAlias = Any
Record: TypeAlias = Any
Compiled: TypeAlias = Callable[..., Any]
Int: TypeAlias = Any
_OPTIONS: Any = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SPREAD = 0x2545F4914F6CDD1D
_SPARE_ROOMS: dict[int, deque[pa.Buffer]] = defaultdict(partial(deque, maxlen=4))  # by size


class _Kernel(CPUDispatcher):
    def _compile_for_args(self, *arguments: Any) -> Any:
        """Numba asks for this when it has no machine code loaded for a call."""
        if may_interpret() and not is_compiled(self):
            return self._interpret
        return super()._compile_for_args(*arguments)  # type: ignore[misc]

    def _interpret(self, *arguments: Any) -> Any:
        with suppress(Exception):  # too much work, or what only compiled code can do, such as dividing by zero
            return interpret(self.py_func, arguments)
        stop_interpreting()
        return self(*arguments)


def kernel(function: Compiled) -> Compiled:
    """Compile a function that allocates nothing. Without reference counts, calls between kernels cost nothing."""
    compiled: Any = _Kernel(function, targetoptions=dict(_OPTIONS), pipeline_class=KernelCompiler)
    compiled._cache = KernelCache(function)
    return compiled


def scratch(length: int, record: np.dtype) -> np.ndarray:
    """Room for a kernel's output. It is used again once nothing refers to it, since new pages cost a fault each."""
    size = 1 << (int(length) * record.itemsize).bit_length()
    try:
        room = _SPARE_ROOMS[size].pop()
    except IndexError:
        room = pa.allocate_buffer(size)
    array = np.frombuffer(room, record, length)
    weakref.finalize(array, _SPARE_ROOMS[size].append, room)
    return array


def step(function: Compiled) -> Compiled:
    """Compile a part of a kernel, which only kernels can call, into its callers."""
    options = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return Step(function, targetoptions=options, pipeline_class=StepCompiler)


@step
def row_of(feature: int, position: int, rows: int) -> Int:
    """The row, of a power of two, that holds the weights of the feature at this position of its tuple."""
    # Unsigned, because the compiler may assume that signed numbers never overflow.
    mixed = (np.uint64(feature) * np.uint64(32) + np.uint64(position)) * np.uint64(_SPREAD)
    return np.int64(mixed >> np.uint64(40)) & (rows - 1)


def instruction(definition: Compiled, plain: Compiled) -> Compiled:
    """Machine code for kernels to call, with a `plain` function that stands in for it when they are interpreted."""
    compiled: Any = intrinsic(definition)
    compiled.py_func = plain
    return compiled


def emit_prefetch(builder: Any, pointer: Any) -> None:
    byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(pointer, byte), flag(0), flag(3), flag(1)])  # data, to read and keep


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. An index beyond the array does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        emit_prefetch(builder, builder.gep(data, [arguments[1]]))

    return types.void(array, types.int64), generate


prefetch = instruction(_prefetch, lambda array, index: None)
