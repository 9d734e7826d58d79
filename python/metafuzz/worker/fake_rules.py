"""What torch.compile asks of a fake kernel, beyond the right metadata."""

import re
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensor, UnsupportedOperatorException, is_fake
from torch.fx.experimental.symbolic_shapes import (
    PendingUnbackedSymbolNotFound,
    ShapeEnv,
    compute_unbacked_bindings,
    free_unbacked_symbols,
)

from metafuzz.worker import jagged, operators, refusals
from metafuzz.worker.program import flatten

MAY_HAVE_SYMBOLS = (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool)
# In a meta kernel, `item()` and `tolist()` fail as PyTorch prints the tensor, with masked_select.
LACKS_META_FOR_DATA = re.compile(r"aten::(equal|allclose|masked_select): attempted to run")


def meta_kernel_needs_data(error: BaseException) -> bool:
    """Whether FakeTensor calls a custom op unsupported only because its meta kernel read data."""
    return (
        isinstance(error, UnsupportedOperatorException)
        and operators.has_custom_fake_kernel(error.func)
        and bool(LACKS_META_FOR_DATA.match(str(error.__context__)))
    )


def has_unbacked_symbol(operands: list[Any]) -> bool:
    """Whether a size or a number among the operands depends on data."""
    return any(
        free_unbacked_symbols(jagged.dense(operand))
        for operand in operands
        if isinstance(operand, MAY_HAVE_SYMBOLS)
    )


def reads_data(error: BaseException) -> str:
    """The message for a fake kernel that raised for want of data."""
    # FakeTensor replaces a meta kernel's NotImplementedError with one that names only the op.
    cause = error.__context__ if isinstance(error, UnsupportedOperatorException) else None
    return f"the fake kernel reads data: {refusals.message(cause or error)}"


def real_tensor_fault(result: Any) -> str | None:
    """A message if the result holds a real tensor, which the next call would refuse."""
    for value, _, _ in flatten(result):
        is_suspect = isinstance(value, torch.Tensor) and not isinstance(value, FakeTensor)
        if is_suspect and not is_fake(jagged.dense(value)):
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
