"""What an op's results must not depend on, and whether a compiler can take the op at all."""

import functools

import torch
from torch._subclasses.functional_tensor import FunctionalTensorMode, dispatch_functionalize

from metafuzz.portable.closeness import (
    describe_gap,
    disagreement,
    excess,
    is_repeatable,
    shapes_of,
    tolerance_among,
)
from metafuzz.portable.failures import text_of
from metafuzz.portable.trial import Trial


def uninitialised_fault(trial: Trial) -> str | None:
    """Compares the results in dirty memory with those in zeroed memory."""
    is_packed, dirty = trial.usual
    run = functools.partial(trial.results, trial.op, is_packed, trial.tensors)
    clean = dirty and run(is_dirty=False)
    if not clean:
        return None
    tolerance = trial.tolerance * tolerance_among([*trial.tensors, *dirty.values()])
    if shapes_of(dirty) != shapes_of(clean):
        gap = f"the sizes are {shapes_of(dirty)}, against {shapes_of(clean)}"
    elif wrong := excess(dirty, clean, tolerance):
        gap = describe_gap(*next(iter(wrong.items())), dirty, clean)
    else:
        return None
    fault = f"it reads uninitialised memory: {gap} where new memory holds zeros"
    return fault if is_repeatable(run, dirty, tolerance) else None


def layout_fault(trial: Trial) -> str | None:
    """Compares the results with those for the same values in contiguous tensors."""
    if all(x.is_contiguous() and not x.storage_offset() for x in trial.tensors):
        return None
    is_packed, expected = trial.usual
    # A random op hands out its numbers in the order of memory.
    if not is_packed or trial.is_random:
        return None
    own, contiguous = (functools.partial(trial.results, trial.op, way) for way in (False, True))
    gap = disagreement(own, contiguous, trial.tensors, trial.tolerance, expected)
    return gap and f"the result depends on the layout: {gap} for contiguous inputs"


def functionalization_fault(trial: Trial) -> str | None:
    """torch.compile rewrites a program so that no call writes to an argument or returns one."""
    schema = trial.op._schema
    if not any(each.alias_info for each in [*schema.arguments, *schema.returns]):
        return None
    try:
        with torch.no_grad():
            functional = dispatch_functionalize(trial.op, FunctionalTensorMode())
            trial.call(functional, trial.copies(trial.tensors, is_packed=False))
    except Exception as error:
        # Any other exception is from the kernel, which gets other tensors here.
        if "functionaliz" in text_of(error):
            return f"torch.compile cannot functionalize it: {text_of(error)}"
    return None
