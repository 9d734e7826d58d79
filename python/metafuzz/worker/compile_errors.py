"""Tells from an exception of torch.compile what it means, and which cases it may be about."""

import re
import traceback
from collections.abc import Iterator
from typing import Any

import torch._dynamo.exc
import torch.fx
from torch._inductor.scheduler import BaseSchedulerNode

from metafuzz.portable.failures import chain
from metafuzz.portable.fake import DATA_DEPENDENT_TYPES
from metafuzz.worker import refusals, source
from metafuzz.worker.program import Case

QUOTED_LINE = re.compile(rf'"{source.FILE_NAME}", line (\d+)')
QUOTED_OP = re.compile(r"\b(\w+)(?:\.|::)(?=(\w+))")
CPP_ERROR = re.compile(r"\berror: .*")
AT_RUN_TIME = " (at run time)"  # ends the message of an error in the compiled code
# These are no faults: without `fullgraph`, Dynamo would run the call in eager.
GRAPH_BREAKS = (torch._dynamo.exc.Unsupported, torch._dynamo.exc.UserError)


def refusal(error: BaseException) -> refusals.Refusal:
    """The status and message for an exception of a case that was compiled alone."""
    if isinstance(error, GRAPH_BREAKS):
        return "graph-break", refusals.message(error)
    if any(isinstance(each, DATA_DEPENDENT_TYPES) for each in chain(error)):
        return "data-dependent", refusals.message(error)
    if isinstance(error, torch._dynamo.exc.TorchRuntimeError):  # a fake kernel raised
        *_, cause = chain(error)
        return refusals.fake_status(cause), refusals.message(cause)
    is_compiled = not isinstance(error, torch._dynamo.exc.TorchDynamoException)
    error = getattr(error, "inner_exception", error)
    if found := CPP_ERROR.search(str(getattr(error, "output", ""))):
        return "invalid", f"{refusals.message(error)}: {found[0][: refusals.MAX_MESSAGE_LENGTH]}"
    # Eager has a kernel for the call, so one that is missing here is a fault like any other.
    is_missing = isinstance(error, refusals.UnsupportedError)
    status = (
        "too-large" if refusals.is_too_large(error) else "unsupported" if is_missing else "invalid"
    )
    return status, refusals.message(error) + AT_RUN_TIME * (is_compiled and status == "invalid")


def graph_nodes(value: Any) -> list[Any]:
    """The FX nodes that one of the compiler's variables stands for, if it is a node of any sort."""
    if isinstance(value, torch.fx.Node):
        return [value]
    if isinstance(value, BaseSchedulerNode):
        return [
            origin for each in value.get_nodes() if each.node for origin in each.node.get_origins()
        ]
    return []


def error_hints(error: BaseException) -> Iterator[str]:
    """Texts that may quote the line at fault: the message, then the nodes being compiled."""
    yield "".join(
        [*map(str, chain(error)), *traceback.format_list(getattr(error, "real_stack", None) or [])]
    )
    for each in reversed([*chain(error), getattr(error, "inner_exception", error)]):
        for frame, _ in reversed(list(traceback.walk_tb(each.__traceback__))):
            nodes = [node for value in frame.f_locals.values() for node in graph_nodes(value)]
            yield "".join(node.meta.get("stack_trace") or "" for node in nodes)


def suspects(error: BaseException, code: source.Source, cases: list[Case]) -> set[int]:
    """The cases that the exception points to, by their lines or else by their ops."""
    for text in error_hints(error):
        quoted = (code.case_at(int(number)) for number in QUOTED_LINE.findall(text))
        if found := {number for number in quoted if number is not None}:
            return found
    named = set(QUOTED_OP.findall(str(error)))
    return {
        number
        for number, case in enumerate(cases)
        if any(tuple(op.split(".")[:2]) in named for op, _, _ in case["calls"])
    }
