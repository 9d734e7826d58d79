"""The sides that run real tensors through a table of decompositions."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher

from metafuzz.portable.decomposing import Decomposing, core_aten_table
from metafuzz.worker import autograd, jagged, refusals
from metafuzz.worker.program import Answer, Case, Options
from metafuzz.worker.sides import EagerSide


@functools.cache
def inductor_table() -> dict[Any, Callable[..., Any]]:
    """What AOTAutograd applies for Inductor."""
    from torch._inductor.decomposition import select_decomp_table

    return dict(select_decomp_table())


def is_python_composite(op: Any) -> bool:
    """Whether the Python dispatcher decomposes the op, before any mode can see it."""
    return torch._C.DispatchKey.CompositeImplicitAutograd in getattr(op, "py_kernels", ())


class DecomposedSide(EagerSide):
    """Makes each call under the Python dispatcher, as torch.export traces it."""

    table = staticmethod(core_aten_table)

    def warm_up(self) -> None:
        self.call(torch.ops.aten.silu.default, [torch.ones(2)], {})

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        if op is jagged.jagged:
            raise refusals.NoDecompositionError("a jagged tensor decomposes its ops by itself")
        with Decomposing(self.table()) as mode, enable_python_dispatcher():
            result = op(*args, **kwargs)
        if not mode.has_decomposed and not is_python_composite(op):
            name = "the backward pass" if op is autograd.grad else op
            raise refusals.NoDecompositionError(f"{name} has no decomposition")
        return result

    def status(self, error: BaseException) -> str:
        is_own_kernel = isinstance(error, refusals.NoDecompositionError)
        return "no-decomposition" if is_own_kernel else super().status(error)

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        return self.answer_once(case, options, page)


class ScreenSide(DecomposedSide):
    """Runs Inductor's decompositions in eager, as a quick guide to which calls to compile."""

    table = staticmethod(inductor_table)
