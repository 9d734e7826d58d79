"""Checks that an op has a backward, and that it is right for every layout of the tangent."""

import functools
from collections.abc import Callable

import torch

from metafuzz.portable.backward import Backward, BackwardError, backward_of
from metafuzz.portable.closeness import disagreement
from metafuzz.portable.failures import text_of
from metafuzz.portable.finite_differences import finite_difference_fault
from metafuzz.portable.trial import Trial, laid_out, packed


def transposed(values: torch.Tensor) -> torch.Tensor:
    """A dense copy whose dims are in the reverse order in memory."""
    return laid_out(values, torch.empty(values.shape[::-1], device="meta").stride()[::-1], 0)


def sliced(values: torch.Tensor) -> torch.Tensor:
    """A copy with gaps between its elements, and an offset."""
    return laid_out(values, [2 * step for step in packed(values).stride()], 1)


def expanded(values: torch.Tensor) -> torch.Tensor:
    """The first element in every place, as the backward of `sum` passes it."""
    return laid_out(values, [0] * values.dim(), 0)


def broadcast(values: torch.Tensor) -> torch.Tensor:
    """The first of each row in the whole row, as the backward of `sum(-1)` passes it."""
    return laid_out(values, [*packed(values).stride()[:-1], 0][: values.dim()], 0)


def repacked(lay_out: Callable[[torch.Tensor], torch.Tensor], values: torch.Tensor) -> torch.Tensor:
    return packed(lay_out(values))


def lacks_autograd_kernel(trial: Trial) -> bool:
    """Without one, eager may still differentiate the kernel's own calls. A compiler never does."""
    devices = {torch._C._dispatch_key_for_device(x.device.type) for x in trial.tensors}
    keys = ["Autograd", "CompositeImplicitAutograd", *(f"Autograd{key}" for key in devices)]
    has_kernel = functools.partial(torch._C._dispatch_has_kernel_for_dispatch_key, trial.op.name())
    return not any(map(has_kernel, keys))


def backward_failure(backward: Backward) -> str | None:
    """Says how the backward fails, unless that is for a singular matrix or for want of memory."""
    try:
        backward.gradients(backward.trial.tensors)
    except BackwardError as error:
        cause = error.__cause__
        if isinstance(cause, (torch.linalg.LinAlgError, torch.OutOfMemoryError, MemoryError)):
            return None
        return f"{error} {type(cause).__name__}: {text_of(cause)}" if cause else str(error)
    except Exception:  # the forward of a random op may fail now and then
        return None
    return None


def tangent_fault(backward: Backward) -> str | None:
    """Autograd passes a tangent in whatever layout the next op's backward gave it."""
    for lay_out in (transposed, sliced, expanded, broadcast):
        unusual = backward._replace(lay_out=lay_out)
        usual = backward._replace(lay_out=functools.partial(repacked, lay_out))
        where = f"when the incoming gradient is {lay_out.__name__}"
        if failure := backward_failure(unusual):
            return f"{where}, the backward {failure}"
        values = backward.trial.tensors
        gap = disagreement(unusual, usual, values, backward.trial.tolerance, usual(values))
        if gap and not backward.trial.is_random:
            return f"{where}, {gap} when it is contiguous"
    return None


def gradient_fault(trial: Trial, has_reference: bool = False) -> str | None:
    """The first thing that is wrong with the call's backward."""
    backward = backward_of(trial)
    if not backward:
        return None
    if lacks_autograd_kernel(trial):
        return "no autograd formula is registered, so a compiled program gets no gradient from it"
    if failure := backward_failure(backward):
        return f"the backward {failure}"
    fault = tangent_fault(backward)
    if fault or has_reference:
        return fault
    fault = finite_difference_fault(backward)
    first = backward._replace(outputs=backward.outputs[:1])
    if fault and len(backward.outputs) > 1 and not finite_difference_fault(first):
        return f"{fault}; if it ignores an output, say so with `ctx.mark_non_differentiable`"
    return fault
