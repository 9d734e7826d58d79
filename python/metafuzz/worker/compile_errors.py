"""Tells from an exception of torch.compile what it means, and which cases it may be about."""

import re
import traceback
from collections.abc import Iterator

import torch._dynamo.exc

from metafuzz.worker import refusals, source
from metafuzz.worker.program import Case

QUOTED_LINE = re.compile(rf'"{source.FILE_NAME}", line (\d+)')
QUOTED_OP = re.compile(r"\b(\w+)(?:\.|::)(?=(\w+))")
CPP_ERROR = re.compile(r"\berror: .*")
# Without `fullgraph`, Dynamo would run the call in eager.
GRAPH_BREAKS = (torch._dynamo.exc.Unsupported, torch._dynamo.exc.UserError)


def chain(error: BaseException | None) -> Iterator[BaseException]:
    """The exception, and those that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def refusal(error: BaseException) -> refusals.Refusal:
    """The status and message for an exception of a case that was compiled alone."""
    if isinstance(error, GRAPH_BREAKS):
        return "graph-break", refusals.message(error)
    if any(isinstance(each, refusals.DATA_DEPENDENT_TYPES) for each in chain(error)):
        return "data-dependent", refusals.message(error)
    error = getattr(error, "inner_exception", error)
    if found := CPP_ERROR.search(str(getattr(error, "output", ""))):
        return "invalid", f"{refusals.message(error)}: {found[0][: refusals.MAX_MESSAGE_LENGTH]}"
    # Eager has a kernel for the call, so one that is missing here is a fault like any other.
    is_missing = isinstance(error, refusals.UnsupportedError)
    status = (
        "too-large" if refusals.is_too_large(error) else "unsupported" if is_missing else "invalid"
    )
    return status, refusals.message(error)


def suspects(error: BaseException, code: source.Source, cases: list[Case]) -> set[int]:
    """The cases whose lines the exception quotes, or else those that call an op which it names."""
    stack = traceback.format_list(getattr(error, "real_stack", None) or [])
    text = "\n".join([*map(str, chain(error)), *stack])
    quoted = (code.case_at(int(number)) for number in QUOTED_LINE.findall(text))
    if found := {number for number in quoted if number is not None}:
        return found
    named = set(QUOTED_OP.findall(text))
    return {
        number
        for number, case in enumerate(cases)
        if any(tuple(op.split(".")[:2]) in named for op, _, _ in case["calls"])
    }
