"""A shorter way through Numba for kernels, since every new machine waits for them to compile.

Left to itself, Numba optimises each step and turns it into machine code that is never run, once for every width of
integer that the step is called with, and then optimises it again inside each caller. It also searches all its
templates again for every `+` and `[]`.
"""

import gc
import operator
from functools import cache, reduce
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.datamodel import default_manager
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher

# Passes for what no kernel uses: `with`, closures, `literally`, array expressions and reference counts.
_IDLE_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    untyped_passes.DeadBranchPrune,
    typed_passes.NopythonRewrites,
    typed_passes.IRLegalization,
)


@cache
def _signature(typing: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    return typing.resolve_function_type(function, arguments, {})


class _Typing:
    """Numba's typing context, which works out each built-in function once for each set of argument types."""

    def __init__(self, typing: Any) -> None:
        self._typing = typing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._typing, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or (isinstance(function, types.Type) and not isinstance(function, types.Function)):
            return self._typing.resolve_function_type(function, arguments, keywords)
        if all(isinstance(argument, types.Number | types.Boolean) for argument in arguments):
            arguments = map(types.unliteral, arguments)
        return _signature(self._typing, function, tuple(arguments))


class _Lower(Lower):
    """Writes fewer instructions for the three things that kernels mostly do: `a & b`, `a in (b, c)` and `a[i]`."""

    def _load(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature, builder = self.fndesc.calltypes[expr], self.builder
        left, right = signature.args
        is_choice = op is operator.contains and isinstance(left, types.UniTuple) and left.dtype == types.int64
        if is_choice and isinstance(right, types.Integer):
            choices, value = self._load(expr.lhs, left), self._load(expr.rhs, types.int64)
            tests = (builder.icmp_signed("==", builder.extract_value(choices, i), value) for i in range(len(left)))
            result = reduce(builder.or_, tests)
        elif op is not operator.pow and isinstance(left, types.Number) and isinstance(right, types.Number):
            work = self.context.get_function(op, signature)
            result = work(builder, (self._load(expr.lhs, left), self._load(expr.rhs, right)))
        else:
            return super().lower_binop(resty, expr, op)
        return self.context.cast(builder, result, signature.return_type, resty)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        (kind, index_kind), builder = signature.args, self.builder
        is_plain = type(kind) is types.Array and (kind.ndim, kind.layout) == (1, "C") and kind.aligned
        if not is_plain or not isinstance(index_kind, types.Integer) or self.context.enable_boundscheck:
            return super().lower_getitem(resty, expr, value, index, signature)
        array, at, model = self._load(value, kind), self._load(index, types.int64), default_manager[kind]
        if index_kind.signed:  # type: ignore[attr-defined]
            from_end = builder.add(at, builder.extract_value(array, model.get_field_position("nitems")))
            at = builder.select(builder.icmp_signed("<", at, at.type(0)), from_end, at)
        item = builder.gep(builder.extract_value(array, model.get_field_position("data")), [at], inbounds=True)
        return self.context.cast(builder, self.context.unpack_value(builder, kind.dtype, item), kind.dtype, resty)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "kernel_lowering"
    lowering_class = _Lower


class _KernelLibrary(JITCodeLibrary):
    """Code that is optimised once. Numba's earlier passes serve to prune reference counts, and kernels have none."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class KernelCompiler(CompilerBase):
    library: type[JITCodeLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        self.state.library = self.library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if work is typed_passes.NativeLowering else work, name)
            for work, name in pipeline.passes
            if work not in _IDLE_PASSES
        ]
        self.state.typingctx = _Typing(self.state.typingctx)
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        was_collecting = gc.isenabled()
        gc.disable()  # compiling makes millions of objects that live until it ends
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class _StepLibrary(_KernelLibrary):
    """Code that is only ever linked into a kernel, and is optimised there."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """With no machine code, there is nowhere to note the function's Python environment, and no need."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class StepCompiler(KernelCompiler):
    library = _StepLibrary


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widened(part) for part in kind.types])  # type: ignore[attr-defined]
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


class Step(CPUDispatcher):
    """Takes all integers as int64, and so is compiled once."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), kws)
