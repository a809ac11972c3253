"""How kernels are compiled, and the one vector operation that they share."""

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
LABELS = 16  # a row of weights is one 16-byte vector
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


def _best_label(context: Any, weights: Any, features: Any) -> Any:
    """Sum the int8 weight rows of a tuple of features. Gives the best of the 16 labels and its lead over the next."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = context.make_array(signature.args[0])(context, builder, arguments[0])
        narrow, wide, whole = (
            ir.VectorType(ir.IntType(8), LABELS),
            ir.VectorType(ir.IntType(32), LABELS),
            ir.IntType(64),
        )
        rows = builder.bitcast(table.data, narrow.as_pointer())
        count = builder.extract_value(table.shape, 0)
        total = wide([0] * LABELS)
        for position, feature in enumerate(cgutils.unpack_tuple(builder, arguments[1])):
            row = context.compile_internal(
                builder,
                row_of.py_func,  # type: ignore[attr-defined]
                types.int64(*[types.int64] * 3),
                [feature, whole(position), count],
            )
            total = builder.add(total, builder.sext(builder.load(builder.gep(rows, [row]), align=1), wide))
        # With the label in the low four bits, one maximum finds both score and label.
        ranked = builder.or_(builder.shl(total, wide([4] * LABELS)), wide(list(range(LABELS))))
        maximum = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(wide.element, [wide]), f"llvm.vector.reduce.smax.v{LABELS}i32"
        )
        best = builder.call(maximum, [ranked])
        first = builder.insert_element(wide(None), best, wide.element(0))
        is_best = builder.icmp_signed("==", ranked, builder.shuffle_vector(first, first, wide([0] * LABELS)))
        second = builder.call(maximum, [builder.select(is_best, wide([-(1 << 30)] * LABELS), ranked)])
        label = builder.and_(best, wide.element(LABELS - 1))
        lead = builder.ashr(builder.sub(best, second), wide.element(4))
        return context.make_tuple(builder, signature.return_type, [builder.sext(v, whole) for v in (label, lead)])

    return types.UniTuple(types.int64, 2)(weights, types.UniTuple(types.int64, len(features))), generate


best_label: Compiled = intrinsic(_best_label)
