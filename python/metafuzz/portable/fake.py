"""Runs a program on FakeTensors, and checks what torch.compile asks of a fake kernel."""

from collections.abc import Callable
from typing import Any

import torch
import torch._functorch.config
from torch._dispatch.python import enable_python_dispatcher
from torch._guards import active_fake_mode
from torch._subclasses.fake_tensor import (
    DataDependentOutputException,
    DynamicOutputShapeException,
    FakeTensor,
    FakeTensorMode,
    is_fake,
)
from torch.fx.experimental.symbolic_shapes import (
    GuardOnDataDependentSymNode,
    PendingUnbackedSymbolNotFound,
    ShapeEnv,
    compute_unbacked_bindings,
)
from torch.utils._pytree import tree_leaves

from metafuzz.portable.tensors import dense

DATA_DEPENDENT_TYPES = (
    DataDependentOutputException,
    DynamicOutputShapeException,
    GuardOnDataDependentSymNode,
)


def new_mode(env: ShapeEnv) -> FakeTensorMode:
    """A mode in which `data_ptr()` raises, as it does in Dynamo's."""
    with torch._functorch.config.patch(fake_tensor_allow_unsafe_data_ptr_access=False):
        return FakeTensorMode(allow_fallback_kernels=False, shape_env=env)


def on_fake(program: Callable[..., Any], inputs: list[Any], mode: Any = None) -> Any:
    mode = mode or FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv())
    tensors = [mode.from_tensor(tensor, static_shapes=True) for tensor in inputs]
    with mode, enable_python_dispatcher():  # as torch.compile traces
        return program(*tensors)


def real_tensor_fault(result: Any) -> str | None:
    """A message if the result holds a real tensor, which the next call would refuse."""
    for value in [result] if isinstance(result, FakeTensor) else tree_leaves(result):
        is_suspect = isinstance(value, torch.Tensor) and not isinstance(value, FakeTensor)
        if is_suspect and not is_fake(dense(value)):
            return "the call returns a real tensor under FakeTensorMode"
    return None


def lost_symbol_fault(env: ShapeEnv, result: Any) -> str | None:
    """A message if the call made an unbacked symbol that compiled code could not find a value for.

    `tolist()` and `item()` do not raise on a FakeTensor, and make such symbols.
    """
    try:
        compute_unbacked_bindings(env, result)
    except PendingUnbackedSymbolNotFound:
        return (
            "the fake kernel reads data, or makes an unbacked symbol that its result does not show"
        )
    return None


def forget_earlier_symbols() -> None:
    """Keeps `check_result` from looking for the symbols of earlier calls."""
    if mode := active_fake_mode():
        mode.shape_env.pending_fresh_unbacked_symbols.clear()


def check_result(result: Any) -> None:
    """Raises for a fake result that torch.compile cannot use."""
    mode = active_fake_mode()
    if fault := mode and (real_tensor_fault(result) or lost_symbol_fault(mode.shape_env, result)):
        raise TypeError(fault)


def on_meta(program: Callable[..., Any], inputs: Callable[[], list[Any]]) -> Any:
    with torch.device("meta") as device:
        tensors = inputs()
    return program(*tensors, device=device)
