"""Runs each example once, to learn its backward and the custom ops that it calls."""

import dataclasses
from typing import Any, NamedTuple

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from metafuzz.recorder import scaling
from metafuzz.recorder.call import Call
from metafuzz.recorder.capture import Capture, InexpressibleError
from metafuzz.worker import devices, operators, refusals
from metafuzz.worker.isolation import in_child
from metafuzz.worker.program import WHOLE, flatten

SECONDS = 30
ACCELERATOR_SECONDS = 600  # there, a first call often compiles its kernel
MOST_CALLS_PER_OP = 3


class Seed(NamedTuple):
    """A call to check as it is, and a small form of it if it is large."""

    name: str
    call: Call
    scaled: Call | None = None


@dataclasses.dataclass
class Survey:
    """What one example showed."""

    calls: list[Call]  # its own, and then those of the custom ops that it called
    refusal: str | None = None  # the real kernel's message, if it refused the call
    is_assumed: bool = True
    left_out: list[str] = dataclasses.field(default_factory=list)  # what cannot be checked, and why


def autocast_dtype(device: str) -> torch.dtype | None:
    """The dtype of autocast on the device, if that is on."""
    kind = torch.device(device).type
    is_on = torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind)
    return torch.get_autocast_dtype(kind) if is_on else None


class InnerCalls(TorchDispatchMode):  # type: ignore[misc]
    """Adds to a survey the first few distinct calls of each custom op."""

    supports_higher_order_operators = True

    def __init__(self, found: Survey, device: str) -> None:
        super().__init__()
        self.found, self.device = found, device
        self.seen: dict[str, set[str]] = {}

    def add(self, op: Any, args: Any, kwargs: dict[str, Any]) -> None:
        """Keeps the call, if it is a new one."""
        try:
            capture = Capture(str(op), args, kwargs)
        except InexpressibleError as error:
            self.found.left_out.append(f"{op}, since {error}")
            return
        seen = self.seen.setdefault(str(op), set())
        if capture.call.text() not in seen and len(seen) < MOST_CALLS_PER_OP:
            seen.add(capture.call.text())
            call = capture.exactly(has_gradients=False)
            self.found.calls.append(dataclasses.replace(call, autocast=autocast_dtype(self.device)))

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        is_other = operators.is_custom(op) and str(op) != self.found.calls[0].op
        if is_other and not operators.UNSAFE_NAME.match(op.name()):
            self.add(op, args, kwargs or {})
        return op(*args, **(kwargs or {}))


def differentiate(result: Any, inputs: list[torch.Tensor]) -> str:
    """Runs the backward, and gives the arguments of a case's `grad` that does the same."""
    outputs = {
        "y" + "".join(f"[{index}]" for index in place if index != WHOLE): value
        for value, *place in flatten(result)
        if isinstance(value, torch.Tensor) and value.requires_grad
    }
    leaves = {f"x{index}": x for index, x in enumerate(inputs) if x.requires_grad}
    tangents = [torch.ones_like(output) for output in outputs.values()]
    try:
        found = torch.autograd.grad(
            [*outputs.values()], [*leaves.values()], tangents, allow_unused=True
        )
    except Exception:  # the gradient audit will report this
        return ""
    used = [name for name, gradient in zip(leaves, found, strict=True) if gradient is not None]
    return f"[{', '.join(outputs)}], [{', '.join(used)}]" if used else ""


def run_example(call: Call, device: str) -> Survey:
    """Makes the call, and its backward if an input requires grad."""
    found, inputs = Survey([call]), call.build(device)
    with InnerCalls(found, device):
        try:
            result = call.make(inputs, device)
            devices.synchronise(device)
        except refusals.OutsideContractError:
            return Survey([call], is_assumed=False)
        except Exception as error:
            devices.crash_on_fault(error)
            return Survey([call], refusals.message(error))
        if any(x.requires_grad for x in inputs):
            found.calls[0] = dataclasses.replace(call, grad=differentiate(result, inputs))
    return found


def survey(call: Call, device: str) -> Survey:
    """If the example crashes or hangs here, it does so again in the campaign, which reports it."""
    seconds = ACCELERATOR_SECONDS if devices.is_accelerator(device) else SECONDS
    unseen = f"the ops that {call.op} calls, since an example did not end within {seconds} s"
    return in_child(lambda: run_example(call, device), seconds) or Survey([call], left_out=[unseen])


def seeds_of(surveys: list[Survey], device: str) -> list[Seed]:
    """The calls of all the examples, each named after its example."""
    return [
        Seed(f"example {number}", call, scaling.scaled_down(call, device) if is_large else None)
        for number, found in enumerate(surveys, 1)
        for call in found.calls
        for is_large in [scaling.is_large(call) and not found.refusal]
    ]
