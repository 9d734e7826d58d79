"""Runs a case as one program, for a side that cannot stop between calls, such as a compiler.

The side must have data, and its backend the capability `runs_whole_programs`.
"""

from collections.abc import Sequence
from typing import Any

import torch

from metafuzz.worker import operators, refusals
from metafuzz.worker.program import Answer, Run


class WholeRun(Run):
    """Makes all the calls, and only then describes the inputs and the results."""

    def answer(self, page: memoryview) -> Answer:
        try:
            inputs = self.side.build_inputs(self.case["inputs"])
        except Exception as error:
            return {"refusal": self.input_refusal(error)}
        self.add_inputs(inputs)
        try:
            results = self.execute(inputs) if self.case["calls"] else []
        except Exception as error:
            return {"refusal": (self.side.status(error), refusals.message(error))}
        steps = [{"outputs": self.outputs(self.leaves(result))} for result in results]
        described = [self.reported(leaf) for x in inputs for leaf in self.leaves(x)]
        return {"steps": steps, "inputs": described}

    def execute(self, inputs: list[torch.Tensor]) -> Sequence[Any]:
        """Gives each call's result. A compiled side overrides this, and compiles `program`."""
        return self.program(*inputs)

    def program(self, *inputs: torch.Tensor) -> list[Any]:
        """Makes the calls and looks at no value, so that it can be traced."""
        self.slots = [(tensor, []) for tensor in inputs]
        for name, args, kwargs in self.case["calls"]:
            op = operators.find(name)
            if op is None:
                raise refusals.UnsupportedError(f"PyTorch {torch.__version__} has no {name}")
            keywords = {keyword: self.resolve(value) for keyword, value in kwargs.items()}
            self.slots.append((self.call(op, self.resolve(args), keywords), []))
        return [result for result, _ in self.slots[len(inputs) :]]
