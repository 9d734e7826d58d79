"""Starts and synchronises an accelerator, and recognises its fatal errors."""

import functools
import os
import re
import sys

import torch

CPU, META = torch.device("cpu"), torch.device("meta")
# After one of these, every later call on the device fails too.
DEVICE_ASSERTION = re.compile(r"device-side assert")
DEVICE_FAULT = re.compile(
    r"(CUDA|HIP) error: (an illegal|misaligned address|unspecified launch|invalid program counter)"
)
FORK_ADVICE = (
    " An import has started the device's driver, which no forked process can use afterwards. "
    "Leave that to the first call of the op."
)


@functools.cache
def is_accelerator(device: str) -> bool:
    """Whether the device runs its kernels asynchronously."""
    return torch.device(device).type not in ("cpu", "meta")


def synchronise(device: str) -> None:
    """Waits for the kernels, so that an error shows in the call that made it."""
    if is_accelerator(device):
        torch.get_device_module(torch.device(device)).synchronize(torch.device(device))


@functools.cache
def start(device: str) -> None:
    """Creates the device's context, which takes seconds."""
    if is_accelerator(device):
        torch.empty(1, device=device)
        synchronise(device)


def crash_on_fault(error: BaseException) -> None:
    """Aborts after an illegal access on a device, so that it is reported as a crash."""
    if DEVICE_FAULT.search(str(error)):
        print(error, file=sys.stderr, flush=True)
        os.abort()
