"""Collects the strings, dtypes and integers that a custom op's kernels name."""

import contextlib
import dis
import functools
import itertools
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch._library.custom_ops import OPDEFS

from metafuzz.diagnosis.inquiry import Steps
from metafuzz.worker import dtypes, fingerprints, kernel_code
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.program import Case, Options
from metafuzz.worker.sides import EagerSide

MOST_FUNCTIONS = 40
MOST_ITEMS = 64  # of one table, and of each type in the result
LONGEST_WORD = 32


class KernelFoundError(BaseException):
    """Ends a call as it enters its kernel."""


def entered_function(call: Callable[[], Any]) -> list[types.FunctionType]:
    """The kernel that a call starts. No registry lists those of `torch.library.impl`."""
    found = []

    def on_event(frame: types.FrameType, event: str, _: Any) -> None:
        if event == "call" and kernel_code.is_kernel_code(frame):
            cells = tuple(types.CellType(frame.f_locals.get(x)) for x in frame.f_code.co_freevars)
            found.append(types.FunctionType(frame.f_code, frame.f_globals, closure=cells))
            raise KernelFoundError

    with contextlib.suppress(KernelFoundError):
        sys.setprofile(on_event)
        try:
            call()
        finally:
            sys.setprofile(None)
    return found


def loaded_constants(code: types.CodeType) -> Iterator[Any]:
    """Those that the code uses as values, unlike its docstring and the names of keywords."""
    for instruction, following in itertools.pairwise(dis.get_instructions(code)):
        is_load = instruction.opname in ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST")
        if is_load and not following.opname.endswith("_KW"):
            yield instruction.argval


def values_in(function: types.FunctionType) -> Iterator[Any]:
    """Its constants, and what its names may stand for."""
    codes = list(fingerprints.code_objects(function.__code__))
    names = list(dict.fromkeys(name for code in codes for name in code.co_names))
    yield from (constant for code in codes for constant in loaded_constants(code))
    yield from fingerprints.closure_values(function)
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    yield from fingerprints.named_globals(function, names)


def reachable_values(functions: list[Any]) -> Iterator[Any]:
    """The values in the functions, in their helpers outside PyTorch's core, and in their tables."""
    queue, seen, count = list(functions), set(), 0
    for value in queue:  # the loop appends to it
        if isinstance(value, (str, int, torch.dtype)):
            yield value
        elif id(value) in seen:
            continue
        elif isinstance(value, types.FunctionType) and count < MOST_FUNCTIONS:
            module = kernel_code.module_of_function(value)
            is_pytorch_core = module.startswith(("torch._", "torch.nn"))
            if kernel_code.may_hold_kernels(module) and not is_pytorch_core:
                queue += values_in(value)
                count += 1
        elif isinstance(value, functools.partial):
            queue += [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, (tuple, list, set, frozenset, dict)) and len(value) <= MOST_ITEMS:
            # A set's order differs between processes, and a seed must fix a run.
            queue += sorted(value, key=str) if isinstance(value, (set, frozenset)) else value
        seen.add(id(value))


def find(case: Case, options: Options) -> list[Any]:
    """The constants in the kernels of the op that the case calls last."""
    op = Steps(EagerSide(), case, options).arguments(-1)[0]
    functions = [*fingerprints.kernels(op), getattr(OPDEFS.get(op.name()), "_backward_fn", None)]
    functions += entered_function(Steps(EagerSide(), case, options).last_call())
    with (side := FakeSide()).mode:
        functions += entered_function(Steps(side, case, options).last_call())
    values = list(dict.fromkeys(x for x in reachable_values(functions) if type(x) is not bool))
    strings = [x for x in values if type(x) is str and 0 < len(x) <= LONGEST_WORD]
    return [
        *[x for x in strings if x.isascii() and x.isprintable() and " " not in x][:MOST_ITEMS],
        *[x for x in values if type(x) is int and 1 < abs(x) < 2**31][:MOST_ITEMS],
        *({"dtype": dtypes.NAMES[x]} for x in values if x in dtypes.NAMES),
    ]
