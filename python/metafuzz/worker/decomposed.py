"""The side that runs real tensors through the Core ATen decompositions of torch.export."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.utils._python_dispatch import TorchDispatchMode

from metafuzz.worker import autograd, jagged, refusals
from metafuzz.worker.program import Answer, Case, Options
from metafuzz.worker.sides import EagerSide


@functools.cache
def core_aten_table() -> dict[Any, Callable[..., Any]]:
    """What `ExportedProgram.run_decompositions` applies by default."""
    return dict(torch.export.default_decompositions().materialize())


class Decomposing(TorchDispatchMode):  # type: ignore[misc]
    """Replaces each op that has a decomposition, and the ops which that calls in turn."""

    has_decomposed = False

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if decomposition := core_aten_table().get(op):
            had_decomposed, self.has_decomposed = self.has_decomposed, True
            with self:
                result = decomposition(*args, **(kwargs or {}))
            if result is not NotImplemented:
                return result
            self.has_decomposed = had_decomposed
        return op(*args, **(kwargs or {}))


def is_python_composite(op: Any) -> bool:
    """Whether the Python dispatcher decomposes the op, before any mode can see it."""
    return torch._C.DispatchKey.CompositeImplicitAutograd in getattr(op, "py_kernels", ())


class DecomposedSide(EagerSide):
    """Makes each call under the Python dispatcher, as torch.export traces it."""

    def warm_up(self) -> None:
        self.call(torch.ops.aten.silu.default, [torch.ones(2)], {})

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        if op is jagged.jagged:
            raise refusals.NoDecompositionError("a jagged tensor decomposes its ops by itself")
        with Decomposing() as mode, enable_python_dispatcher():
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
