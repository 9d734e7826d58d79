"""The side that runs a case through the function `run` of a user's file."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import torch
import torch.fx

from metafuzz.portable.backend_file import graph_module, refilled
from metafuzz.worker import refusals
from metafuzz.worker.operators import require_op
from metafuzz.worker.program import Answer, Case, Options, flatten
from metafuzz.worker.sides import EagerSide
from metafuzz.worker.whole_program import WholeRun, with_refs


def make_calls(case: Case, *inputs: Any, call: Callable[..., Any]) -> list[Any]:
    """The results of the case's calls, each made as `call(op, ...)`."""
    slots = list(inputs)

    def pick(slot: int, indices: list[int]) -> Any:
        return functools.reduce(operator.getitem, indices, slots[slot])

    for name, args, kwargs in case["calls"]:
        keywords = {keyword: with_refs(value, pick) for keyword, value in kwargs.items()}
        slots.append(call(require_op(name), *with_refs(args, pick), **keywords))
    return slots[len(inputs) :]


class UserRun(WholeRun):
    """Only a run in eager tells how many values a call returns, so that comes first."""

    def execute(self, inputs: list[torch.Tensor]) -> Sequence[Any]:
        if "autocast" in self.case or "requires_grad" in self.case:
            raise NotImplementedError("a backend in a file takes no gradients and no autocast")
        try:
            results = self.program(*self.build_inputs())
        except Exception as error:
            raise NotImplementedError("eager refuses the program") from error
        torch.default_generator.manual_seed(0)
        module = graph_module(functools.partial(make_calls, self.case), len(inputs), results)
        values = UserSide.run(module, tuple(inputs))
        count = sum(value is not None for result in results for value, _, _ in flatten(result))
        given = len(values) if isinstance(values, (tuple, list)) else f"a {type(values).__name__}"
        if given != count:
            raise TypeError(f"`run` must return a tuple of {count} results, and returned {given}")
        return list(refilled(results, list(values)))


class UserSide(EagerSide):
    """A worker loads at most one backend file, so its `run` is kept on the class."""

    allows_watching = False  # the user's `run` may trace the line callbacks
    run: ClassVar[Callable[[torch.fx.GraphModule, tuple[torch.Tensor, ...]], Any]]

    def status(self, error: BaseException) -> str:
        if isinstance(error, (NotImplementedError, refusals.UnsupportedError)):
            return "unsupported"
        return "too-large" if refusals.is_too_large(error) else "invalid"

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        return UserRun(self, options, case).answer(page)
