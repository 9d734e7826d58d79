"""Tells why a custom fake kernel raised: it reads data, or one of its own checks failed."""

import dis
import re
from typing import Any

import torch
from torch._subclasses.fake_tensor import UnsupportedOperatorException
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols

from metafuzz.portable.tensors import dense
from metafuzz.worker import kernel_code, operators, refusals

MAY_HAVE_SYMBOLS = (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool)
# In a meta kernel, `item()` and `tolist()` fail as PyTorch prints the tensor, with masked_select.
LACKS_META_FOR_DATA = re.compile(r"aten::(equal|allclose|masked_select): attempted to run")
# What raises in these is PyTorch's refusal of something that the kernel did.
PYTORCH_CODE = re.compile(r"torch($|\.(_|autograd|functional|fx|library|nn|utils))|metafuzz\.")
CHECKS = ("_check", "_assert")


def is_own_check(error: BaseException) -> bool:
    """Whether a kernel or its helper meant to refuse: by `torch._check`, `assert` or `raise`."""
    entries = [error.__traceback__] if error.__traceback__ else []
    while entries and entries[-1].tb_next:
        entries.append(entries[-1].tb_next)
    is_checked = False
    for entry in reversed(entries):
        module, code = kernel_code.module_of(entry.tb_frame), entry.tb_frame.f_code
        if module == "torch" and code.co_name.startswith(CHECKS):
            is_checked = True
            continue
        is_raised = dis.opname[code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"
        is_gap = isinstance(error, NotImplementedError)
        return (is_checked or is_raised) and not is_gap and not PYTORCH_CODE.match(module)
    return False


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
        free_unbacked_symbols(dense(operand))
        for operand in operands
        if isinstance(operand, MAY_HAVE_SYMBOLS)
    )


def reads_data(error: BaseException) -> str:
    """The message for a fake kernel that raised for want of data."""
    # FakeTensor replaces a meta kernel's NotImplementedError with one that names only the op.
    cause = error.__context__ if isinstance(error, UnsupportedOperatorException) else None
    return f"the fake kernel reads data: {refusals.message(cause or error)}"
