"""Runs real tensors through a table of decompositions."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.utils._python_dispatch import TorchDispatchMode


@functools.cache
def core_aten_table() -> dict[Any, Callable[..., Any]]:
    """What `ExportedProgram.run_decompositions` applies by default."""
    return dict(torch.export.default_decompositions().materialize())


class Decomposing(TorchDispatchMode):  # type: ignore[misc]
    """Replaces each op that has a decomposition, and the ops which that calls in turn."""

    def __init__(self, table: dict[Any, Callable[..., Any]]) -> None:
        super().__init__()
        self.table = table
        self.has_decomposed = False

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if decomposition := self.table.get(op):
            had_decomposed, self.has_decomposed = self.has_decomposed, True
            with self:
                result = decomposition(*args, **(kwargs or {}))
            if result is not NotImplemented:
                return result
            self.has_decomposed = had_decomposed
        return op(*args, **(kwargs or {}))


def on_decomposed(program: Callable[..., Any], inputs: list[Any]) -> Any:
    with Decomposing(core_aten_table()), enable_python_dispatcher():  # as torch.export traces
        return program(*inputs)
