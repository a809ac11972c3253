"""How kernels are compiled, and how they ask for memory ahead of need."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from harvest.text.compiler import KernelCompiler, Step, StepCompiler
from harvest.text.kernel_cache import KernelCache

# Inside a kernel, a record's fields are attributes and all integers mix, which a type checker cannot follow.
Array: TypeAlias = Any
Record: TypeAlias = Any
Compiled: TypeAlias = Callable[..., Any]
Int: TypeAlias = Any
_OPTIONS: Any = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SPREAD = 0x2545F4914F6CDD1D


def kernel(function: Compiled) -> Compiled:
    """Compile a function that allocates nothing. Without reference counts, calls between kernels cost nothing."""
    compiled = njit(**_OPTIONS, pipeline_class=KernelCompiler)(function)
    compiled._cache = KernelCache(function)
    return compiled


def scratch(length: int, record: np.dtype) -> np.ndarray:
    """Room for a kernel's output. Arrow's pool keeps its pages, where NumPy would fault in new ones for each batch."""
    return np.frombuffer(pa.allocate_buffer(length * record.itemsize), record)


def step(function: Compiled) -> Compiled:
    """Compile a part of a kernel, which only kernels can call, into its callers."""
    options = _OPTIONS | {"nopython": True, "forceinline": True, "no_cpython_wrapper": True}
    return Step(function, targetoptions=options, pipeline_class=StepCompiler)


@step
def row_of(feature: int, position: int, rows: int) -> Int:
    """The row, of a power of two, that holds the weights of the feature at this position of its tuple."""
    # Unsigned, because the compiler may assume that signed numbers never overflow.
    mixed = (np.uint64(feature) * np.uint64(32) + np.uint64(position)) * np.uint64(_SPREAD)
    return np.int64(mixed >> np.uint64(40)) & (rows - 1)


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


prefetch: Compiled = intrinsic(_prefetch)
