"""Checks a call of a custom op on the real side alone. See docs/reference/audits.md."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from metafuzz.portable.backward import backward_of
from metafuzz.portable.closeness import disagreement
from metafuzz.portable.fake import on_fake
from metafuzz.portable.finite_differences import off_kinks
from metafuzz.portable.gradient_audit import gradient_fault
from metafuzz.portable.tensors import opaque_kind
from metafuzz.portable.trial import Trial, may_overlap
from metafuzz.portable.value_audits import (
    functionalization_fault,
    layout_fault,
    repeat_fault,
    uninitialised_fault,
)
from metafuzz.worker import caller, fake_rules, operators, refusals


def layouts_in(args: Any, kwargs: dict[str, Any]) -> str:
    """All that a fake kernel can see of the tensors."""
    tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
    return repr([(x.dtype, x.stride(), x.storage_offset()) for x in tensors])


def passes_fake_checks(op: Any, args: Any, kwargs: dict[str, Any]) -> bool:
    """Whether the checks in the op's fake kernel allow the call."""
    tensors = [x.detach() for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]

    def call(*fakes: torch.Tensor) -> None:
        rest = iter(fakes)
        own_args, own_kwargs = tree_map_only(torch.Tensor, lambda _: next(rest), (args, kwargs))
        op(*own_args, **own_kwargs)

    try:
        on_fake(call, tensors)
    except Exception as error:
        return not fake_rules.is_own_check(error)
    return True


class GuardedTrial(Trial):
    """Keeps the calls within the op's contract, and gives each the whole time limit."""

    def __init__(self, op: Any, args: Any, kwargs: Any, tolerance: float, renew: Any) -> None:
        super().__init__(op, args, kwargs, tolerance)
        self.renew = renew
        # The original layouts need no check here, since the client runs that call on the fake side.
        self.allowed = {layouts_in(args, kwargs): True}

    def invoke(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        self.renew()
        layouts = layouts_in(args, kwargs)
        if layouts not in self.allowed:
            self.allowed[layouts] = passes_fake_checks(self.op, args, kwargs)
        if not self.allowed[layouts] or not caller.is_assumed(self.op, args, kwargs):
            raise refusals.OutsideContractError
        return function(*args, **kwargs)


def dtype_fault(trial: Trial, actual: Any, expected: Any) -> str | None:
    """Compares result dtypes, but only for operands of one dtype: an op may promote as it likes."""
    dtypes = {x.dtype for x in trial.tensors}
    if len(dtypes) > 1 or not all(dtype.is_floating_point for dtype in dtypes):
        return None
    for name in sorted(actual.keys() & expected.keys()):
        if actual[name].dtype != expected[name].dtype and not torch._C._is_any_autocast_enabled():
            return f"{name} is {actual[name].dtype}, against {expected[name].dtype}"
    return None


def is_like_examples(trial: Trial) -> bool:
    """Whether the dtype categories are the examples', for which the reference was written."""
    for name, tensor in zip(trial.names, trial.tensors, strict=True):
        category = caller.category_of(tensor.dtype)
        if category not in caller.CALLER.categories.get((trial.op, name), [category]):
            return False
    return True


def gradient_gap(trial: Trial, reference: Any) -> str | None:
    """Compares gradients with the reference's, away from kinks. That needs f32 or finer."""
    backward = backward_of(trial)
    leaves = [x for x in trial.tensors if x.requires_grad]
    if not backward or any(x.dtype.to_real().itemsize < 4 or may_overlap(x) for x in leaves):
        return None
    point = [
        off_kinks(x.detach(), i) if x.requires_grad else x for i, x in enumerate(trial.tensors)
    ]
    by_reference = backward._replace(function=reference)
    return disagreement(backward, by_reference, point, trial.tolerance, by_reference(point))


def reference_fault(trial: Trial) -> str | None:
    """Compares the results and the gradients with those of the caller's reference."""
    reference = caller.CALLER.references.get(trial.op)
    if not reference or not is_like_examples(trial) or not trial.usual[1] or trial.is_random:
        return None
    # Elements that share memory stay tied when nudged, and the layout has its own audit.
    is_packed = trial.usual[0]
    own, trusted = (functools.partial(trial.results, f, is_packed) for f in (trial.op, reference))
    expected = trusted(trial.tensors)
    if not expected:
        return None
    gap = disagreement(own, trusted, trial.tensors, trial.tolerance, expected)
    gap = gap or dtype_fault(trial, trial.usual[1], expected)
    gap = gap or gradient_gap(trial, reference)
    return gap and f"{gap} from the reference"


AUDITS: dict[str, Callable[[Trial], str | None]] = {
    "uninitialised": uninitialised_fault,
    "layout-dependent": layout_fault,
    "reference": reference_fault,
    "gradient": lambda trial: gradient_fault(trial, trial.op in caller.CALLER.references),
    "functionalization": functionalization_fault,
    "unrepeatable": repeat_fault,
}


def can_be_audited(op: Any, args: Any, kwargs: dict[str, Any]) -> bool:
    """Audits copy the operands, so these must be dense tensors that have data."""
    return operators.is_custom(op) and not any(
        isinstance(x, torch.Tensor) and (x.is_meta or opaque_kind(x))
        for x in tree_leaves((args, kwargs))
    )


def faults(trial: Trial, kinds: list[str]) -> list[tuple[str, str]]:
    """The kind and the detail of each fault. Writes that overlap have no defined result."""
    if any(may_overlap(trial.tensors[index]) for index in trial.written):
        return []
    found = []
    for kind in kinds:
        if detail := AUDITS[kind](trial):
            found.append((kind, refusals.one_line(detail)))
        # Results that depend on what was in memory would fail the other audits for that alone.
        if detail and kind == "uninitialised":
            break
    return found
