"""Turns a call on live tensors into a case: what it needs to be written down, and run again."""

import dataclasses
import itertools
import json
import math
from collections.abc import Callable
from typing import Any

import torch

from metafuzz.worker import dtypes

SMALL = 1024  # elements; the contents of an integer or boolean tensor are kept up to this many
FEW_FLOATS = 256
PLAIN_TYPES: tuple[type, ...] = (int, float, complex, str)


class InexpressibleError(ValueError):
    """An argument that a case cannot hold."""


@dataclasses.dataclass(frozen=True)
class Declared:
    """A tensor argument."""

    dtype: torch.dtype
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    contents: tuple[Any, ...] = ()  # the first elements, repeated as need be

    def extent(self) -> int:
        """The elements of storage that it needs."""
        reach = sum((n - 1) * stride for n, stride in zip(self.sizes, self.strides, strict=True))
        return 0 if 0 in self.sizes else self.offset + reach + 1

    def elements(self) -> list[Any]:
        """All of its contents, or none."""
        count = math.prod(self.sizes)
        return list(itertools.islice(itertools.cycle(self.contents), count * (count <= SMALL)))

    def text(self) -> str:
        """As a case declares it."""
        offset = f"+{self.offset}" if self.offset else ""
        contents = f" = {literal(tuple(self.elements()))}" if self.elements() else ""
        return f"{dtypes.NAMES[self.dtype]}{list(self.sizes)}{list(self.strides)}{offset}{contents}"

    def build(self) -> torch.Tensor:
        """A tensor like the one that a backend makes of the declaration."""
        storage = (torch.arange(self.extent()) % 5 + 1).to(self.dtype)
        layout = (self.sizes, self.strides, self.offset)
        if self.elements():
            places = torch.arange(self.extent()).as_strided(*layout).flatten()
            storage[places] = torch.tensor(self.elements(), dtype=self.dtype)
        return storage.as_strided(*layout).detach()


@dataclasses.dataclass(frozen=True)
class Ref:
    """Stands for a tensor among the arguments."""

    index: int


def literal(value: Any) -> str:
    """An argument as a case writes it."""
    if isinstance(value, Ref):
        return f"x{value.index}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return repr(value)


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    """Applies a function to each item of nested lists, which become tuples."""
    if isinstance(value, (list, tuple)):
        return tuple(map_leaves(function, item) for item in value)
    return function(value)


@dataclasses.dataclass(frozen=True)
class Call:
    """One call. Lists are held as tuples."""

    op: Any
    inputs: tuple[Declared, ...]
    keywords: tuple[str, ...]  # of the last arguments
    arguments: tuple[Any, ...]

    def text(self) -> str:
        """A whole case."""
        prefixes = [""] * (len(self.arguments) - len(self.keywords))
        prefixes += [f"{keyword}=" for keyword in self.keywords]
        arguments = ", ".join(p + literal(a) for p, a in zip(prefixes, self.arguments, strict=True))
        lines = [f"x{index}: {declared.text()}\n" for index, declared in enumerate(self.inputs)]
        return f"{''.join(lines)}y = {self.op}({arguments})\n"

    def is_accepted(self) -> bool:
        """Runs it on new tensors."""
        try:
            tensors = [declared.build() for declared in self.inputs]
            values = map_leaves(
                lambda value: tensors[value.index] if isinstance(value, Ref) else value,
                self.arguments,
            )
            split = len(values) - len(self.keywords)
            self.op(*values[:split], **dict(zip(self.keywords, values[split:], strict=True)))
        except Exception:
            return False
        return True


class Capture:
    """Describes a call as it is about to be made, without reading any contents until asked."""

    def __init__(self, op: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.tensors: list[torch.Tensor] = []
        arguments = map_leaves(self.argument, (*args, *kwargs.values()))
        inputs = tuple(
            Declared(t.dtype, tuple(t.shape), t.stride(), t.storage_offset()) for t in self.tensors
        )
        self.call = Call(op, inputs, tuple(kwargs), arguments)

    def argument(self, value: Any) -> Any:
        """What stands for a value in the call. Every device becomes the CPU."""
        if isinstance(value, torch.Tensor):
            return self.ref(value)
        if isinstance(value, torch.device):
            return torch.device("cpu")
        if isinstance(value, torch.Generator):
            return None
        if value is None or isinstance(value, (bool, torch.layout, torch.memory_format)):
            return value
        if isinstance(value, torch.dtype) and value in dtypes.NAMES:
            return value
        for plain in PLAIN_TYPES:
            if isinstance(value, plain):
                return plain(value)
        raise InexpressibleError(f"a case cannot hold an argument of type {type(value).__name__}")

    def ref(self, tensor: torch.Tensor) -> Ref:
        """A tensor that is passed twice is one input."""
        is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter) and not tensor.is_nested
        if not is_plain or tensor.layout != torch.strided or tensor.dtype not in dtypes.NAMES:
            raise InexpressibleError("a case holds only plain, dense tensors of the usual dtypes")
        if not any(known is tensor for known in self.tensors):
            self.tensors.append(tensor)
        return Ref(next(index for index, known in enumerate(self.tensors) if known is tensor))

    def contents(self, tensor: torch.Tensor) -> tuple[Any, ...]:
        """Floats are kept only for custom ops, which often take boxes or indices as floats."""
        if tensor.is_meta or tensor.is_complex() or tensor.dtype == torch.uint64:
            return ()
        if not tensor.is_floating_point():
            return tuple(tensor.detach().flatten()[:SMALL].tolist())
        if self.call.op.namespace == "aten" or tensor.numel() > FEW_FLOATS:
            return ()
        return tuple(float(f"{value:.6g}") for value in tensor.detach().flatten().tolist())

    def with_contents(self) -> Call:
        """The call, with what its tensors hold now."""
        inputs = tuple(
            dataclasses.replace(declared, contents=self.contents(tensor))
            for declared, tensor in zip(self.call.inputs, self.tensors, strict=True)
        )
        return dataclasses.replace(self.call, inputs=inputs)
