"""What an op's results must not depend on, and whether a compiler can take the op at all."""

import functools
import sys
from typing import Any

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
from metafuzz.portable.tensors import tensors_in
from metafuzz.portable.trial import SPARE_ELEMENTS, Trial


def overrun_tensor(trial: Trial, is_packed: bool, dirty: Any, tolerance: float) -> str | None:
    """The name of an argument whose neighbours in memory decide the results."""
    for index, name in enumerate(trial.names):

        def call(*args: Any, place: int = index, **kwargs: Any) -> Any:
            tensor = list({id(x): x for x in tensors_in((args, kwargs))}.values())[place]
            whole = tensor.new_empty(0).set_(tensor.untyped_storage())
            whole[-SPARE_ELEMENTS:] = 0
            return trial.op(*args, **kwargs)

        other = trial.results(call, is_packed, trial.tensors)
        if other and (shapes_of(other) != shapes_of(dirty) or excess(other, dirty, tolerance)):
            return str(name)
    return None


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
    if not is_repeatable(run, dirty, tolerance):
        return None
    name = overrun_tensor(trial, is_packed, dirty, tolerance)
    what = f"past the end of '{name}'" if name else "uninitialised memory"
    return f"it reads {what}: {gap} where new memory holds zeros"


def repeat_fault(trial: Trial) -> str | None:
    """Notes a kernel whose results vary between runs, since the other audits cannot judge it."""
    is_packed, first = trial.usual
    if not first or trial.is_random:
        return None
    tolerance = trial.tolerance * tolerance_among([*trial.tensors, *first.values()])
    again = trial.results(trial.op, is_packed, trial.tensors)
    if shapes_of(again) == shapes_of(first) and not excess(again, first, tolerance):
        return None
    return (
        "two runs under one seed give different results, so its values were not checked; "
        "if it is meant to be random, give it the tag nondeterministic_seeded"
    )


def seeds_a_generator(trial: Trial) -> bool:
    """Whether the kernel uses a Generator of its own, which `Trial.is_random` cannot see."""
    owners = []

    def call(*args: Any, **kwargs: Any) -> Any:
        before = sys.getprofile()
        sys.setprofile(lambda _, event, f: owners.append(event == "c_call" and f.__self__))
        try:
            return trial.op(*args, **kwargs)
        finally:
            sys.setprofile(before)

    trial.results(call, trial.usual[0], trial.tensors)
    return any(isinstance(owner, torch.Generator) for owner in owners)


def layout_fault(trial: Trial) -> str | None:
    """Compares the results with those for the same values in contiguous tensors."""
    if all(x.is_contiguous() and not x.storage_offset() for x in trial.tensors):
        return None
    is_packed, expected = trial.usual
    # A random op fills its result in memory order, so its values do depend on the layout.
    if not is_packed or trial.is_random:
        return None
    own, contiguous = (functools.partial(trial.results, trial.op, way) for way in (False, True))
    gap = disagreement(own, contiguous, trial.tensors, trial.tolerance, expected)
    if not gap or seeds_a_generator(trial):
        return None
    return f"the result depends on the layout: {gap} for contiguous inputs"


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
