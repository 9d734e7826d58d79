"""Gradients and autocast, as cases ask for them."""

import contextlib
from typing import Any

import torch

from metafuzz.worker import dtypes

GRAD = "autograd.grad.default"


def arguments(outputs: Any, inputs: Any, grad_outputs: Any = None) -> list[list[torch.Tensor]]:
    """The outputs, inputs and tangents of a case's `grad`, each as a list."""
    lists = [[x] if isinstance(x, torch.Tensor) else x for x in (outputs, inputs, grad_outputs)]
    if grad_outputs is None:
        lists[2] = [torch.ones_like(output) for output in lists[0]]
    return lists


def grad(*args: Any, **kwargs: Any) -> list[torch.Tensor]:
    """A case's `grad`. It keeps the graph, since another may follow."""
    return list(torch.autograd.grad(*arguments(*args, **kwargs), retain_graph=True))


def require_grad(case: dict[str, Any], inputs: list[torch.Tensor]) -> None:
    """Marks the inputs that the case declares with `requires_grad`."""
    for index in case.get("requires_grad", ()):
        inputs[index].requires_grad_()


def autocast_arguments(case: dict[str, Any]) -> tuple[str, torch.dtype] | None:
    """The device type and the dtype, if the case runs under autocast."""
    if "autocast" not in case:
        return None
    devices = (declared[1].partition(":")[0] for declared in case["inputs"])
    device = next((name for name in devices if name not in ("cpu", "meta")), "cpu")
    return device, dtypes.BY_NAME[case["autocast"]]


def autocast_for(case: dict[str, Any], op: Any) -> contextlib.AbstractContextManager[Any]:
    """The context of one call. PyTorch advises running a backward pass outside autocast."""
    arguments = None if op is grad else autocast_arguments(case)
    return torch.autocast(*arguments) if arguments else contextlib.nullcontext()
