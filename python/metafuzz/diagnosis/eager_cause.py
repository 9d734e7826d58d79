"""Finds the kernel by which eager itself breaks an op's schema, or fails an audit."""

import contextlib
from typing import Any

import torch

from metafuzz.diagnosis import kernels, location, tracing
from metafuzz.diagnosis.inquiry import Steps, subject_of
from metafuzz.diagnosis.location import Location
from metafuzz.diagnosis.tracing import Activation
from metafuzz.portable.tensors import tensors_in
from metafuzz.worker.program import Case, Options
from metafuzz.worker.sides import EagerSide


def traced_backward(result: Any) -> Activation:
    """The functions that the result's backward runs, until it ends or raises."""
    root = tracing.new_root()
    outputs = [x for x in tensors_in(result) if x.requires_grad]
    with contextlib.suppress(Exception), tracing.traced(root):
        torch.autograd.backward(outputs, [torch.ones_like(x) for x in outputs])
    return root


def find(case: Case, options: Options, kind: str) -> Location:
    """The user's function, or else the op: a composite's inner calls keep their own schemas."""
    root = tracing.new_root()
    last_call = Steps(EagerSide(), case, options).last_call()
    with tracing.traced(root):
        result = last_call().result
    user = kernels.users_function(traced_backward(result)) if kind == "gradient" else None
    user = user or kernels.users_function(root)
    return location.of_frame(user.frame) if user else location.of_op(subject_of(case))
