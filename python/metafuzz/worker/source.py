"""Writes the calls of several cases as one Python function, for Dynamo to trace."""

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from metafuzz.worker import autograd
from metafuzz.worker.operators import require_op
from metafuzz.worker.program import Case
from metafuzz.worker.whole_program import with_refs

FILE_NAME = "<cases>"


class Name(NamedTuple):
    """A variable, or an item of one."""

    text: str


def expression(value: Any) -> str:
    """Python for a decoded argument. Numbers are literals, so that they never become symbolic."""
    if isinstance(value, Name):
        return value.text
    if isinstance(value, list):
        return f"[{', '.join(map(expression, value))}]"
    if isinstance(value, complex):
        return f"complex({expression(value.real)}, {expression(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return f"torch.{value!r}" if isinstance(value, torch.device) else repr(value)


def forward_calls(case: Case) -> list[Any]:
    """The calls before the first `grad`."""
    return list(itertools.takewhile(lambda call: call[0] != autograd.GRAD, case["calls"]))


class Source:
    """A function of all the cases' inputs, which returns a list of results for each case."""

    def __init__(self, cases: list[Case]) -> None:
        self.globals: dict[str, Any] = {"torch": torch, "__name__": "__main__"}
        self.lines: list[tuple[int | None, str]] = []  # each with the case that it belongs to
        parameters, results = [], []
        for number, case in enumerate(cases):
            count = len(case["inputs"])
            names = [f"v{number}_{slot}" for slot in range(count + len(forward_calls(case)))]
            parameters += names[:count]
            results.append(f"[{', '.join(names[count:])}]")
            self.lines += [(number, line) for line in self.statements(case, names)]
        self.lines.insert(0, (None, f"def program({', '.join(parameters)}):"))
        self.lines.append((None, f"    return [{', '.join(results)}]"))

    def statements(self, case: Case, names: list[str]) -> list[str]:
        """The lines of one case, whose slots have these names."""

        def argument(value: Any) -> str:
            return expression(
                with_refs(
                    value, lambda slot, path: Name(names[slot] + "".join(f"[{i}]" for i in path))
                )
            )

        lines = []
        for result, (op, args, kwargs) in zip(
            names[len(case["inputs"]) :], case["calls"], strict=False
        ):
            self.globals[f"op_{result}"] = require_op(op)
            keywords = ", ".join(f"{key!r}: {argument(value)}" for key, value in kwargs.items())
            arguments = [*map(argument, args), *[f"**{{{keywords}}}"] * bool(kwargs)]
            lines.append(f"    {result} = op_{result}({', '.join(arguments)})")
        autocast = autograd.autocast_arguments(case)
        if autocast and lines:
            return [f"    with torch.autocast{autocast}:", *(f"    {line}" for line in lines)]
        return lines

    def function(self) -> Callable[..., list[list[Any]]]:
        """The function, as a new code object."""
        exec(compile("\n".join(line for _, line in self.lines), FILE_NAME, "exec"), self.globals)
        function: Callable[..., list[list[Any]]] = self.globals["program"]
        return function

    def case_at(self, line_number: int) -> int | None:
        """The case that a line belongs to."""
        return self.lines[line_number - 1][0] if 0 < line_number <= len(self.lines) else None
