"""The dispatch mode that collects distinct op calls."""

import collections
from collections.abc import Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from metafuzz.recorder import scaling
from metafuzz.recorder.call import SMALL, Call
from metafuzz.recorder.capture import Capture, InexpressibleError
from metafuzz.worker import operators

MAX_CALLS_PER_OP = 100


def has_large_tensor(result: Any) -> bool:
    """Whether a result is large, as a factory's can be without any large input."""
    return any(isinstance(x, torch.Tensor) and x.numel() > SMALL for x in tree_leaves(result))


class Recorder(TorchDispatchMode):  # type: ignore[misc]
    """Calls that differ only in their contents count as one. Refused calls do not count."""

    supports_higher_order_operators = True

    def __init__(self) -> None:
        super().__init__()
        # By op and then by text: the call, and whether it needs scaling.
        self.calls: dict[Any, dict[str, tuple[Call, bool]]] = collections.defaultdict(dict)

    def capture(self, op: Any, args: Any, kwargs: dict[str, Any]) -> tuple[str, Call] | None:
        """The call and its key, if it is one to keep."""
        if not isinstance(op, torch._ops.OpOverload) or len(self.calls[op]) >= MAX_CALLS_PER_OP:
            return None
        try:
            capture = Capture(str(op), args, kwargs)
        except InexpressibleError:
            return None
        key = capture.call.text()
        return None if key in self.calls[op] else (key, capture.with_contents())

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        captured = self.capture(op, args, kwargs or {})
        result = op(*args, **(kwargs or {}))
        if captured:
            key, call = captured
            self.calls[op][key] = call, scaling.is_large(call) or has_large_tensor(result)
        return result

    def cases(self) -> Iterator[tuple[str, str]]:
        """The schema and the case of each call that is safe to repeat, and of its small form."""
        for op, calls in self.calls.items():
            if operators.UNSAFE_NAME.match(op._schema.name):
                continue
            for call, is_large in calls.values():
                yield str(op._schema), call.text()
                if is_large and (scaled := scaling.scaled_down(call)):
                    yield str(op._schema), scaled.text()
