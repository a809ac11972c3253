"""Linear classifiers over hashed features, with up to 16 labels.

The weights do not fit in the processor's cache, and each decision is a feature of the next. So a classifier works on
several sentences in turn, each in a lane of its own: while one lane's rows are on their way, the others go on.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from harvest.text.kernel import emit_prefetch, instruction, row_of

LABELS = 16  # a row of weights is one 16-byte vector
LANES = 6
_ROW, _SCORES, _WHOLE = ir.VectorType(ir.IntType(8), LABELS), ir.VectorType(ir.IntType(16), LABELS), ir.IntType(64)


def lane_record(features: int, *counters: str) -> np.dtype:
    """`rows` are those of the decision under way, which is at place `at` of the stretch from `first` to `end` - 1."""
    return np.dtype([(name, "i8") for name in ("first", "at", "end", *counters)] + [("rows", "i8", features)], True)


def _fetch_rows(context: Any, weights: Any, features: Any, rows: Any) -> Any:
    """Note in `rows` where the weights of a tuple of features are, and start loading them."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, noted = (context.make_array(signature.args[k])(context, builder, arguments[k]) for k in (0, 2))
        count, hashing = builder.extract_value(table.shape, 0), types.int64(*[types.int64] * 3)
        for position, feature in enumerate(cgutils.unpack_tuple(builder, arguments[1])):
            row = context.compile_internal(builder, row_of.py_func, hashing, [feature, _WHOLE(position), count])  # type: ignore[attr-defined]
            offset = builder.mul(row, _WHOLE(LABELS))
            builder.store(offset, builder.gep(noted.data, [_WHOLE(position)]))
            emit_prefetch(builder, builder.gep(table.data, [offset]))

    return types.void(weights, types.UniTuple(types.int64, rows.nitems), rows), generate


def _best_label(context: Any, weights: Any, rows: Any) -> Any:
    """Sum up to 16 int8 rows that `fetch_rows` has noted. Gives the best label and its lead over the next."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, noted = (context.make_array(signature.args[k])(context, builder, arguments[k]) for k in (0, 1))
        total = _SCORES([0] * LABELS)
        for position in range(rows.nitems):
            row = builder.gep(table.data, [builder.load(builder.gep(noted.data, [_WHOLE(position)]))])
            weight = builder.load(builder.bitcast(row, _ROW.as_pointer()), align=1)
            total = builder.add(total, builder.sext(weight, _SCORES))
        # With the label in the low four bits, one maximum finds both score and label.
        ranked = builder.or_(builder.shl(total, _SCORES([4] * LABELS)), _SCORES(list(range(LABELS))))
        maximum = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_SCORES.element, [_SCORES]), f"llvm.vector.reduce.smax.v{LABELS}i16"
        )
        best = builder.call(maximum, [ranked])
        first = builder.insert_element(_SCORES(None), best, _WHOLE(0))
        everywhere = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LABELS)([0] * LABELS))
        others = builder.select(builder.icmp_signed("==", ranked, everywhere), _SCORES([-(1 << 15)] * LABELS), ranked)
        best, second = builder.sext(best, _WHOLE), builder.sext(builder.call(maximum, [others]), _WHOLE)
        label, lead = builder.and_(best, _WHOLE(LABELS - 1)), builder.ashr(builder.sub(best, second), _WHOLE(4))
        return context.make_tuple(builder, signature.return_type, [label, lead])

    return types.UniTuple(types.int64, 2)(weights, rows), generate


def _plain_fetch_rows(weights: Any, features: tuple[int, ...], rows: Any) -> None:
    for position, feature in enumerate(features):
        rows[position] = row_of(feature, position, len(weights)) * LABELS


def _plain_best_label(weights: Any, rows: Any) -> tuple[int, int]:
    ranked = weights.cells[rows.cells // LABELS].sum(0) * LABELS + range(LABELS)
    second, best = sorted(ranked.tolist())[-2:]
    return best % LABELS, (best - second) // LABELS


fetch_rows, best_label = instruction(_fetch_rows, _plain_fetch_rows), instruction(_best_label, _plain_best_label)
