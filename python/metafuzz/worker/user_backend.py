"""The side that runs a case through the function `run` of a user's file."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import torch
import torch.fx

from metafuzz.worker import refusals
from metafuzz.worker.program import WHOLE, Answer, Case, Options, flatten
from metafuzz.worker.sides import EagerSide
from metafuzz.worker.whole_program import WholeRun, find_op, with_refs


def graph_module(case: Case, results: list[Any]) -> torch.fx.GraphModule:
    """A module that makes the case's calls, and returns each value of `results` but None."""
    graph = torch.fx.Graph()
    nodes = [graph.placeholder(f"x{index}") for index in range(len(case["inputs"]))]

    def pick(slot: int, indices: list[int]) -> Any:
        return functools.reduce(
            lambda node, index: graph.call_function(operator.getitem, (node, index)),
            indices,
            nodes[slot],
        )

    for name, args, kwargs in case["calls"]:
        keywords = {keyword: with_refs(value, pick) for keyword, value in kwargs.items()}
        nodes.append(graph.call_function(find_op(name), tuple(with_refs(args, pick)), keywords))
    graph.output(
        tuple(
            pick(slot, [index for index in indices if index != WHOLE])
            for slot, result in enumerate(results, len(case["inputs"]))
            for value, *indices in flatten(result)
            if value is not None
        )
    )
    return torch.fx.GraphModule(torch.nn.Module(), graph)


def refilled(like: Any, values: list[Any]) -> Any:
    """A result of the same form as `like`, which takes its values from the front of `values`."""
    if isinstance(like, (tuple, list)):
        return [refilled(item, values) for item in like]
    if like is None:
        return None
    value = values.pop(0)
    # A runtime may well return NumPy arrays.
    is_array = isinstance(like, torch.Tensor) and hasattr(value, "__array__")
    return torch.as_tensor(value) if is_array else value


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
        values = UserSide.run(graph_module(self.case, results), tuple(inputs))
        count = sum(value is not None for result in results for value, _, _ in flatten(result))
        if not isinstance(values, (tuple, list)) or len(values) != count:
            given = (
                f"{len(values)}"
                if isinstance(values, (tuple, list))
                else f"a {type(values).__name__}"
            )
            raise TypeError(f"`run` must return a tuple of {count} results, and returned {given}")
        return list(refilled(results, list(values)))


class UserSide(EagerSide):
    """There is one such file in a worker."""

    run: ClassVar[Callable[[torch.fx.GraphModule, tuple[torch.Tensor, ...]], Any]]

    def status(self, error: BaseException) -> str:
        if isinstance(error, (NotImplementedError, refusals.UnsupportedError)):
            return "unsupported"
        return "too-large" if refusals.is_too_large(error) else "invalid"

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        return UserRun(self, options, case).answer(page)
