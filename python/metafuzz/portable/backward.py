"""Runs the backward of a trial's call."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from metafuzz.portable.closeness import drawn_like, is_inexact
from metafuzz.portable.tensors import tensors_in
from metafuzz.portable.trial import Trial, new_memory, packed


class BackwardError(Exception):
    """The forward ran, and the backward raised its cause or broke a rule of autograd."""


class Backward(NamedTuple):
    """The gradients that a function gives for a trial's call, as a function of its values."""

    trial: "Trial"  # quoted, since a reproducer defines Trial after this class
    function: Any
    outputs: list[int]  # the indices of the outputs to differentiate
    lay_out: Callable[[torch.Tensor], torch.Tensor]  # gives a tangent its layout

    def wanted(self) -> dict[str, int]:
        """The indices of the tensors that require grad, by the names of their gradients."""
        names = self.trial.names
        return {
            f"the gradient of '{name}'" + (f" (tensor {i})" if names.count(name) > 1 else ""): i
            for i, name in enumerate(names)
            if self.trial.tensors[i].requires_grad
        }

    def forward(self, values: list[torch.Tensor]) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """The inputs that it made of the values, and all the outputs."""
        tensors = self.trial.copies(values, is_packed=False)
        for index in self.wanted().values():
            tensors[index].requires_grad_()
        return tensors, tensors_in(self.trial.call(self.function, tensors))

    def gradients(self, values: list[torch.Tensor]) -> dict[str, torch.Tensor]:
        """Each gradient by its name, with zeros for one that is left out."""
        with new_memory(is_dirty=True):
            tensors, outputs = self.forward(values)
            places = [i for i in self.outputs if outputs[i].requires_grad]
            tangents = [self.lay_out(drawn_like(outputs[i], i)) for i in places]
            leaves = [tensors[index] for index in self.wanted().values()]
            versions = [x._version for x in tangents]
            found = [None] * len(leaves)
            try:
                with torch._C._DisableAutocast():
                    roots = [outputs[i] for i in places]
                    if roots:
                        found = torch.autograd.grad(roots, leaves, tangents, allow_unused=True)
            except Exception as error:
                raise BackwardError("raises") from error
        if versions != [x._version for x in tangents]:
            raise BackwardError("writes to the gradient that it is given, which others may share")
        return {
            name: torch.zeros_like(leaf) if gradient is None else gradient.to_dense()
            for name, leaf, gradient in zip(self.wanted(), leaves, found, strict=True)
        }

    def __call__(self, values: list[torch.Tensor]) -> dict[str, torch.Tensor] | None:
        try:
            return self.gradients(values)
        except Exception:
            return None


def backward_of(trial: Trial) -> Backward | None:
    """None if the call has no gradient to ask for. A written argument cannot be a leaf."""
    backward = Backward(trial, trial.op, [], packed)
    wanted = backward.wanted().values()
    if not wanted or any(index in trial.written for index in wanted):
        return None
    try:
        outputs = backward.forward(trial.tensors)[1]
    except Exception:
        return None
    # If some outputs require grad, the others are meant not to.
    places = [i for i, x in enumerate(outputs) if x.requires_grad]
    places = places or [i for i, x in enumerate(outputs) if is_inexact(x)]
    return backward._replace(outputs=places) if places else None
