"""Tells whether an ordinary program could make a case's calls, and if not, why."""

import functools
import re
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from metafuzz.diagnosis import counterparts
from metafuzz.diagnosis.counterparts import Arguments
from metafuzz.diagnosis.inquiry import Inquiry, Steps
from metafuzz.diagnosis.outcomes import copied, observe
from metafuzz.portable.tensors import tensors_in
from metafuzz.worker import autograd, isolation, refusals
from metafuzz.worker.operators import base_name, has_out, is_custom
from metafuzz.worker.program import Case, Options
from metafuzz.worker.sides import EagerSide

TEST_ONLY = re.compile(r"_test_|_foobar")
PUBLIC_BINDINGS = ("_VariableFunctions", "_linalg", "_fft", "_special")
INDICES = re.compile(r"indices|offsets")
# By the name of an integer argument: how many values its enum has.
ENUM_SIZES = {
    "interpolation_mode": 3,
    "mask_type": 3,
    "mode": 3,
    "normalization": 3,
    "padding_mode": 3,
    "reduction": 3,
}
SIZE = re.compile(
    r"(^|_)(sizes?|shape|length|len|count|steps|bins|repeats|padding)$|^(num_|[nmk]$)"
)
POSITIVE = re.compile(r"^(kernel_size|dilation|groups?|num_heads?|step|\w+_factor)$")
INFERS_SIZE = re.compile(r"view|shape|expand|flatten|fft_")
WRONG_DTYPE = re.compile(r"(?i)dtype|scalar type|not implemented for")
SECONDS = 1


@functools.cache
def op_fault(op: Any) -> str | None:
    """A reason that holds for every call of the op."""
    name = base_name(op)
    if TEST_ONLY.match(name):
        return "the op exists only for PyTorch's own tests"
    is_private = name.startswith("_") and not name.startswith("__")
    if not has_out(op._schema):
        is_unreachable = is_private and not counterparts.is_reachable(op)
        return "no public function is known to call this private op" if is_unreachable else None
    # Most functions of torch.nn.functional wrap their binding, and take no `out`.
    binding = getattr(torch._C._nn, name, None)
    is_bound = any(hasattr(getattr(torch._C, module), name) for module in PUBLIC_BINDINGS) or (
        binding and binding in vars(torch.nn.functional).values()
    )
    if torch.Tag.generated in op.tags or not is_bound or is_private or name.startswith("native_"):
        return "no public function in Python reaches this out= overload"
    return None


def type_fault(known: Arguments) -> str | None:
    """A value that the schema takes, of a type that nobody would pass."""
    is_real = not any(x.is_complex() for x in tensors_in(known))
    for name, value in known.items():
        if INDICES.search(name) and any(x.is_floating_point() for x in tensors_in(value)):
            return f"`{name}` is not of an integer dtype"
        if isinstance(value, complex) and value.imag == 0 and is_real:
            return f"`{name}` is a real number given as a complex one"
    return None


def integer_fault(op: Any, parameter: Any, value: int, known: Arguments) -> str | None:
    """Says why an integer makes no sense for an argument of this name."""
    name = parameter.name
    # -1 asks for a size to be inferred or for a default, and negative padding crops.
    may_infer = op.is_view or parameter.default_value == -1 or INFERS_SIZE.search(op.name())
    is_allowed = (value == -1 and may_infer) or (name == "padding" and "_pad" in op.name())
    if value < 0 and SIZE.search(name) and not is_allowed:
        return f"`{name}` is negative"
    if is_custom(op):
        return None
    if name in ENUM_SIZES and not 0 <= value < ENUM_SIZES[name]:
        return f"{name}={value} is outside its enum"
    is_window = name == "stride" and ("kernel_size" in known or "dilation" in known)
    if value <= 0 and (POSITIVE.match(name) or is_window):
        return f"`{name}` is not positive"
    # The range is one wider than the rank: some ops add a dim, and a 0-dim tensor takes 0 and -1.
    rank = max((x.dim() for x in tensors_in(known)), default=value)
    is_outside = name in ("dim", "dims", "axis") and not -abs(rank) - 1 <= value <= abs(rank)
    return f"`{name}` is out of range" if is_outside else None


def number_fault(op: Any, known: Arguments) -> str | None:
    """The first fault among the integer arguments."""
    faults = (
        integer_fault(op, parameter, value, known)
        for parameter in op._schema.arguments
        if "int" in str(parameter.type)
        for value in tree_leaves(known.get(parameter.name))
        if type(value) is int
    )
    return next(filter(None, faults), None)


def overlap_fault(op: Any, known: Arguments) -> str | None:
    """PyTorch refuses most writes to an expanded tensor, and deprecates the rest."""
    for parameter in op._schema.arguments:
        is_written = parameter.alias_info and parameter.alias_info.is_write
        for x in tensors_in(known.get(parameter.name)) if is_written else ():
            is_expanded = any(n > 1 and s == 0 for n, s in zip(x.shape, x.stride(), strict=True))
            if is_expanded and x.numel() and torch.Tag.inplace_view not in op.tags:
                return f"it writes to `{parameter.name}`, whose elements share memory"
    return None


def dtype_fault(op: Any, args: Any, kwargs: Arguments) -> str | None:
    """Many kernels return early for an empty tensor, before they have looked at its dtype."""
    if all(x.numel() for x in tensors_in(args)):
        return None

    def filled(x: torch.Tensor) -> torch.Tensor:
        return x if x.numel() else x.new_zeros([max(size, 1) for size in x.shape])

    error = observe(op, *copied((tree_map_only(torch.Tensor, filled, args), kwargs))).error
    if error and WRONG_DTYPE.search(str(error)):
        return f"eager takes these dtypes only for empty tensors: {refusals.message(error)}"
    return None


def fault_on_running(op: Any, args: Any, kwargs: Arguments, dies: bool) -> str | None:
    """The reasons that only calls of real kernels can show."""
    known = counterparts.by_name(op, args, kwargs)
    if counterparts.BACKWARD.search(op._schema.name):
        return counterparts.backward_fault(op, known, dies)
    return counterparts.public_refusal(op, known) or dtype_fault(op, args, kwargs)


def find(case: Case, options: Options, inquiry: Inquiry) -> dict[str, Any]:
    """The reason why the first unrealistic call is so, or None."""
    steps = Steps(EagerSide(), case, options)
    for index in range(len(case["calls"])):
        op, args, kwargs = steps.arguments(index)
        if not isinstance(op, torch._ops.OpOverload):
            continue
        if not is_custom(op) and (reason := op_fault(op)):
            return {"unrealistic": reason, "by_op": index == len(case["calls"]) - 1}
        known = counterparts.by_name(op, args, kwargs)
        reason = (
            number_fault(op, known)
            or (not is_custom(op) and type_fault(known))
            or overlap_fault(op, known)
        )
        if not reason and not is_custom(op) and not inquiry.is_shallow:
            run = functools.partial(fault_on_running, op, args, kwargs, inquiry.dies)
            with autograd.autocast_for(case, op):
                reason = isolation.in_child(run, SECONDS) if inquiry.dies else run()
        if reason:
            return {"unrealistic": reason}
    return {"unrealistic": None}
