"""Notices that a case has damaged this process without ending it."""

from typing import Any

import torch

from metafuzz.worker import devices, progress
from metafuzz.worker.program import Answer, Case, Options, Side
from metafuzz.worker.refusals import Refusal

TRIVIAL_CASE: Case = {
    "inputs": [["f32", "cpu", [2], [1], 0, 0, 8, "00"]],
    "calls": [["aten.neg.default", [{"ref": [0, -1, -1, False]}], {}]],
}


def global_state() -> tuple[Any, ...]:
    """The settings that a kernel can leave changed, and that change what later calls do."""
    return (
        torch._C._dispatch_tls_local_include_set().raw_repr(),
        torch._C._dispatch_tls_local_exclude_set().raw_repr(),
        torch._C._len_torch_dispatch_stack(),
        torch._C._len_torch_function_stack(),  # which holds the default device
        torch._C._get_deterministic_algorithms(),
        torch.get_default_dtype(),
        torch.is_grad_enabled(),
    )


def last_refusal(answer: Answer) -> Refusal | None:
    """The refusal that ended a case, if one did."""
    refusal: Refusal | None = (answer.get("steps") or [answer])[-1].get("refusal")
    return refusal


def has_lost_device(answer: Answer, device: str) -> bool:
    """Whether a kernel has failed in a way that makes every later call on its device fail."""
    try:
        devices.synchronise(device)
    except RuntimeError:
        return True
    refusal = last_refusal(answer)
    return bool(refusal and devices.DEVICE_ASSERTION.search(refusal[1]))


def answers_trivial_case(side: Side, options: Options) -> bool:
    """Whether the side can still make a call that is always valid."""
    try:
        refusal = last_refusal(side.answer_once(TRIVIAL_CASE, options, progress.private_page()))
    except Exception:
        return False
    return not refusal or refusal[0] == "no-decomposition"
