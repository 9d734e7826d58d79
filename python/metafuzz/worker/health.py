"""Notices that a case has damaged this process without ending it."""

import re
from typing import Any

import torch

from metafuzz.worker import devices, progress
from metafuzz.worker.program import Answer, Case, Options, Side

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


def refusal_status(answer: Answer) -> str | None:
    """The status of the refusal that ended a case, if one did."""
    last = (answer.get("steps") or [answer])[-1]
    return str(last["refusal"][0]) if "refusal" in last else None


def refusal_wording(answer: Answer) -> str:
    """The message of the refusal that ended a case, without its numbers."""
    last = (answer.get("steps") or [answer])[-1]
    return re.sub(r"[-\d, ]+", " ", last["refusal"][1])


def has_lost_device(answer: Answer, device: str) -> bool:
    """Whether a kernel has failed in a way that makes every later call on its device fail."""
    last = (answer.get("steps") or [answer])[-1]
    try:
        devices.synchronise(device)
    except RuntimeError:
        return True
    return "refusal" in last and bool(devices.DEVICE_ASSERTION.search(last["refusal"][1]))


def answers_trivial_case(side: Side, options: Options) -> bool:
    """Whether the side can still make a call that is always valid."""
    unseen_page = memoryview(bytearray(4 * progress.FIELD_COUNT)).cast("i")
    try:
        status = refusal_status(side.answer_once(TRIVIAL_CASE, options, unseen_page))
        return status in (None, "no-decomposition")
    except Exception:
        return False
