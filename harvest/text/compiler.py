"""A shorter way through Numba for kernels, since every new machine waits for them to compile.

Left to itself, Numba optimises each step and turns it into machine code that is never run, once for every width of
integer that the step is called with, and then optimises it again inside each caller.
"""

import gc
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.registry import CPUDispatcher

# Passes for what no kernel uses: `with`, closures, `literally` and `literal_unroll`.
_IDLE_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    untyped_passes.DeadBranchPrune,
)


class KernelCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(work, name) for work, name in pipeline.passes if work not in _IDLE_PASSES]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        was_collecting = gc.isenabled()
        gc.disable()  # compiling makes millions of objects that live until it ends
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class _StepLibrary(JITCodeLibrary):
    """Code that is only ever linked into a kernel, and is optimised there."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """With no machine code, there is nowhere to note the function's Python environment, and no need."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class StepCompiler(KernelCompiler):
    def define_pipelines(self) -> list[Any]:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([_widened(part) for part in kind])
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


class Step(CPUDispatcher):
    """Takes all integers as int64, and so is compiled once."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), kws)
