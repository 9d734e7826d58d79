"""Finds out by experiment whether a refusal is due to what the inputs hold."""

from collections.abc import Callable, Iterator
from typing import Any

import torch

from metafuzz.worker import dtypes
from metafuzz.worker.isolation import in_child
from metafuzz.worker.observer import storage_bytes
from metafuzz.worker.program import Case

# Each of the usual checks, on indices, offsets, divisors or probabilities, accepts one of these.
FILLINGS = ([0], [1], list(range(16)), [0.5, 0.25])
SECONDS = 5


def refilled(declared: list[Any], values: list[Any]) -> list[Any]:
    """The same input, in a storage that repeats `values`."""
    filling = torch.tensor(values).to(dtypes.BY_NAME[declared[0]])
    return [*declared[:-1], storage_bytes(filling.untyped_storage()).hex()]


def variants(case: Case) -> Iterator[Case]:
    """The case with other contents: in one input at a time, then in all."""
    inputs = case["inputs"]
    for chosen in [*([index] for index in range(len(inputs))), range(len(inputs))]:
        for values in FILLINGS:
            changed = [refilled(x, values) if i in chosen else x for i, x in enumerate(inputs)]
            yield {**case, "inputs": changed}


def other_contents_pass(case: Case, passes: Callable[[Case], bool]) -> bool:
    """Tries the variants in a child process, since a crash on one is not the case's fault."""
    return bool(in_child(lambda: any(map(passes, variants(case))), SECONDS))
