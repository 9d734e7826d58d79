"""Runs a case as one program, for a side that cannot stop between calls, such as a compiler.

The side must have data, and its backend the capability `runs_whole_programs`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from metafuzz.worker import refusals
from metafuzz.worker.operators import require_op
from metafuzz.worker.program import WHOLE, Answer, Run, constant


def with_refs(value: Any, for_ref: Callable[[int, list[int]], Any]) -> Any:
    """Decodes an argument, with each ref as `for_ref` of its slot and its indices."""
    if isinstance(value, list):
        return [with_refs(item, for_ref) for item in value]
    if not isinstance(value, dict):
        return value
    if "ref" not in value:
        return constant(value)
    slot, *indices, _ = value["ref"]
    return for_ref(slot, [index for index in indices if index != WHOLE])


class WholeRun(Run):
    """Makes all the calls, and only then describes the inputs and the results."""

    def answer(self, page: memoryview) -> Answer:
        try:
            inputs = self.build_inputs()
        except Exception as error:
            return {"refusal": self.input_refusal(error)}
        self.add_inputs(inputs)
        try:
            results = self.execute(inputs) if self.case["calls"] else []
        except Exception as error:
            return {"refusal": (self.side.status(error), refusals.message(error))}
        return self.describe(inputs, results)

    def describe(self, inputs: list[torch.Tensor], results: Sequence[Any]) -> Answer:
        """The answer, once `add_inputs` has seen the inputs and the program has run on them."""
        steps = [{"outputs": self.outputs(self.leaves(result))} for result in results]
        described = [self.reported(leaf) for x in inputs for leaf in self.leaves(x)]
        return {"steps": steps, "inputs": described}

    def execute(self, inputs: list[torch.Tensor]) -> Sequence[Any]:
        """Gives each call's result. A side overrides this to run the program in its own way."""
        return self.program(*inputs)

    def program(self, *inputs: torch.Tensor) -> list[Any]:
        """Makes the calls and looks at no value, so that it can be traced."""
        self.slots = [(tensor, []) for tensor in inputs]
        for name, _, _ in self.case["calls"]:
            self.slots.append((self.call(require_op(name), *self.next_arguments()), []))
        return [result for result, _ in self.slots[len(inputs) :]]

    def slot_count(self) -> int:
        """How many slots there are after the last call."""
        return len(self.case["inputs"]) + len(self.case["calls"])

    def next_arguments(self) -> tuple[list[Any], dict[str, Any]]:
        """The arguments of the first call whose slot is not filled yet."""
        _, args, kwargs = self.case["calls"][len(self.slots) - len(self.case["inputs"])]
        return self.resolve_arguments(args, kwargs)
