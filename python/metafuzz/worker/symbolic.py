"""The side that traces FakeTensors with symbolic sizes, as torch.compile(dynamic=True) does."""

from collections.abc import Iterator
from typing import Any

import sympy
import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.symbolic_shapes import ShapeEnv

from metafuzz.portable.fake import new_mode
from metafuzz.worker.devices import CPU
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.inputs import Input, build, empty_tensor, lay_out
from metafuzz.worker.program import Answer, Case, Options, Run
from metafuzz.worker.shapes import ShapeLog, bound, new_shape_env


def relations(guard: Any, hints: dict[Any, Any]) -> Iterator[Any]:
    """Plain relations that hold for the traced sizes, and that together imply the guard."""
    if isinstance(guard, sympy.And):
        for part in guard.args:
            yield from relations(part, hints)
    elif isinstance(guard, sympy.Or):
        true_parts = [part for part in guard.args if part.xreplace(hints) is sympy.true]
        # Equalities come last, since few other inputs would satisfy them.
        true_parts.sort(key=lambda part: isinstance(part, sympy.Eq) and not part.lhs.is_Function)
        yield from relations(true_parts[0], hints) if true_parts else [guard]
    elif guard is not sympy.true:
        yield guard


def unallocated_tensor(declared: Input) -> torch.Tensor:
    """The declared tensor, with no memory behind it.

    A CPU tensor cannot be a meta one here: `from_tensor` copies dispatch keys from its argument.
    """
    if declared.device != "cpu":
        return empty_tensor(declared)
    storage: Any = torch._C._construct_storage_from_data_pointer(0, CPU, declared.nbytes)
    return lay_out(declared, storage)


class TraceLog(ShapeLog):
    """Also reports traced values, and all that compiled code would check before it runs."""

    def __init__(self, env: ShapeEnv) -> None:
        super().__init__(env)
        self.ranges: dict[Any, Any] = {}

    def hints(self) -> dict[Any, Any]:
        """The traced value of each backed symbol."""
        name = "backed_var_to_val" if hasattr(self.env, "backed_var_to_val") else "var_to_val"
        return dict(getattr(self.env, name))

    def has_unbacked(self) -> bool:
        """Whether some size depends on data."""
        return not self.env.var_to_range.keys() <= self.hints().keys()

    def new_symbols(self) -> list[Any]:
        hints = {str(symbol): int(hint) for symbol, hint in self.hints().items() if hint.is_Integer}
        return [(name, low, high, hints.get(name)) for name, low, high, _ in super().new_symbols()]

    def new_facts(self) -> list[Any]:
        guards = [guard.expr for guard in self.env.guards] + [*self.narrowings()]
        return super().new_facts() + [
            ("guard", str(relation))
            for guard in guards
            for relation in relations(guard, self.hints())
            if self.is_new(relation)
        ]

    def narrowings(self) -> Iterator[Any]:
        """What PyTorch knows of backed symbols, which it may have learnt without a guard."""
        for symbol in self.hints():
            limits = self.env.var_to_range[symbol]
            before, self.ranges[symbol] = self.ranges.get(symbol, limits), limits
            if symbol in self.env.replacements:
                yield sympy.Eq(symbol, self.env.replacements[symbol], evaluate=False)
                continue
            if limits.lower != before.lower and bound(limits.lower) is not None:
                yield sympy.Ge(symbol, limits.lower, evaluate=False)
            if limits.upper != before.upper and bound(limits.upper) is not None:
                yield sympy.Le(symbol, limits.upper, evaluate=False)


class SymbolicSide(FakeSide):
    """Each case gets a ShapeEnv of its own. As in Dynamo, the dispatcher is on for inputs too."""

    shapes: TraceLog

    def reset_mode(self) -> None:
        self.shapes = TraceLog(new_shape_env())
        self.mode = new_mode(self.shapes.env)

    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        with torch._C._DisableTorchDispatch():
            examples = build(inputs, unallocated_tensor)
        tensors: list[torch.Tensor] = []
        for example, declared in zip(examples, map(Input._make, inputs), strict=True):
            tensor = self.mode.from_tensor(example, static_shapes=False)
            tensor.fake_device = torch.device(declared.device)
            tensors.append(tensor)
        return tensors

    def status(self, error: BaseException) -> str:
        # A backed size has a hint, so refusing one is not data dependence.
        if self.shapes.has_unbacked():
            return super().status(error)
        return self.status_on_known_sizes(error)

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        self.clear_cache()
        self.reset_mode()
        with self.mode, enable_python_dispatcher():
            return Run(self, options, case).answer(page)
