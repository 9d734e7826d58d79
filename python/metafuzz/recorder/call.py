"""One call with its tensors described: enough to write it as a case, and to make it again."""

import dataclasses
import itertools
import json
import math
from collections.abc import Callable
from typing import Any

import torch
from torch._guards import active_fake_mode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

from metafuzz.portable.fake import new_mode, on_fake
from metafuzz.portable.trial import audit
from metafuzz.portable.value_audits import uninitialised_fault
from metafuzz.worker import caller, devices, dtypes, operators, refusals

SMALL = 1024  # elements


@dataclasses.dataclass(frozen=True)
class Declared:
    """A tensor argument."""

    dtype: torch.dtype
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    contents: tuple[Any, ...] = ()  # the first elements, repeated as need be
    shares: int | None = None  # the earlier input that owns its storage
    requires_grad: bool = False
    storage: bytes = b""  # what its storage holds, where that is too much for a case's text

    def extent(self) -> int:
        """The elements of storage that it needs."""
        reach = sum((n - 1) * stride for n, stride in zip(self.sizes, self.strides, strict=True))
        return 0 if 0 in self.sizes else self.offset + reach + 1

    def elements(self) -> list[Any]:
        """All of its contents, or none."""
        count = math.prod(self.sizes)
        is_stated = count <= SMALL or count == len(self.contents)
        return list(itertools.islice(itertools.cycle(self.contents), count * is_stated))

    def text(self) -> str:
        """As a case declares it."""
        return "".join(
            [
                f"{dtypes.NAMES[self.dtype]}{list(self.sizes)}{list(self.strides)}",
                f"+{self.offset}" if self.offset else "",
                "" if self.shares is None else f" @x{self.shares}",
                " requires_grad" if self.requires_grad else "",
                f" = {literal(tuple(elements))}" if (elements := self.elements()) else "",
            ]
        )

    def new_storage(self, nbytes: int, device: str) -> torch.UntypedStorage:
        """A storage that is filled as a backend fills it."""
        if self.storage:
            filled = torch.frombuffer(bytearray(self.storage), dtype=torch.uint8)
        else:
            filled = (torch.arange(-(-nbytes // self.dtype.itemsize)) % 5 + 1).to(self.dtype)
        return filled.to(device, copy=True).untyped_storage()

    def build(self, storage: torch.UntypedStorage) -> torch.Tensor:
        """The tensor, with its contents written to the storage."""
        tensor = torch.empty(0, dtype=self.dtype, device=storage.device)
        tensor.set_(storage, self.offset, self.sizes, self.strides)
        if elements := self.elements():
            distinct = tuple(slice(None) if step else slice(1) for step in self.strides)
            tensor[distinct] = torch.tensor(elements, dtype=self.dtype).view(self.sizes)[distinct]
        return tensor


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

    op: str  # as in "aten.add.Tensor"
    inputs: tuple[Declared, ...]
    keywords: tuple[str, ...]  # of the last arguments
    arguments: tuple[Any, ...]
    autocast: torch.dtype | None = None
    grad: str = ""  # the arguments of a `grad` that follows, if one does

    def text(self) -> str:
        """A whole case."""
        prefixes = [""] * (len(self.arguments) - len(self.keywords))
        prefixes += [f"{keyword}=" for keyword in self.keywords]
        arguments = ", ".join(p + literal(a) for p, a in zip(prefixes, self.arguments, strict=True))
        lines = [f"autocast({self.autocast})"] if self.autocast else []
        lines += [f"x{index}: {declared.text()}" for index, declared in enumerate(self.inputs)]
        lines += [f"y = {self.op}({arguments})", *([f"g = grad({self.grad})"] * bool(self.grad))]
        return "".join(f"{line}\n" for line in lines)

    def storage_size(self, owner: int) -> int:
        """The bytes that the inputs in this one's storage need."""
        sharers = [x for i, x in enumerate(self.inputs) if owner in (i, x.shares)]
        return max(each.extent() * int(each.dtype.itemsize) for each in sharers)

    def build(self, device: str) -> list[torch.Tensor]:
        """Tensors like those that a backend makes of the declarations."""
        tensors: list[torch.Tensor] = []
        for index, declared in enumerate(self.inputs):
            if declared.shares is None:
                storage = declared.new_storage(self.storage_size(index), device)
            else:
                storage = tensors[declared.shares].untyped_storage()
            tensors.append(declared.build(storage))
        return [
            x.requires_grad_(d.requires_grad) for x, d in zip(tensors, self.inputs, strict=True)
        ]

    def make(self, tensors: list[torch.Tensor], device: str, through: Any = None) -> Any:
        """Calls the op, or `through` with the op first. It raises if `assume` is false."""

        def value_of(value: Any) -> Any:
            if isinstance(value, tuple):
                return [value_of(item) for item in value]
            if isinstance(value, torch.device):
                return torch.device(device)
            return tensors[value.index] if isinstance(value, Ref) else value

        op, values = operators.require_op(self.op), value_of(self.arguments)
        split = len(values) - len(self.keywords)
        args, kwargs = values[:split], dict(zip(self.keywords, values[split:], strict=True))
        if not active_fake_mode() and not caller.is_assumed(op, args, kwargs):
            raise refusals.OutsideContractError
        with torch.autocast(torch.device(device).type, self.autocast, bool(self.autocast)):
            return through(op, *args, **kwargs) if through else op(*args, **kwargs)

    def is_accepted(self, device: str) -> bool:
        """Whether the real kernel accepts the call, and does not read past a tensor's end."""
        try:
            self.make(self.build(device), device)
            devices.synchronise(device)
            if operators.is_custom(operators.require_op(self.op)):
                return not self.make(self.build(device), device, audit(uninitialised_fault, 1))
        except Exception:
            return False
        return True

    def is_refused_by_fake(self, device: str) -> bool:
        """Whether the fake kernel calls it invalid. One that is missing or needs data does not."""

        def call() -> None:
            tensors = [
                torch.empty(x.extent(), dtype=x.dtype, device=device).as_strided(
                    x.sizes, x.strides, x.offset
                )
                for x in self.inputs
            ]
            self.make(tensors, device)

        try:
            on_fake(call, [], new_mode(ShapeEnv()))
        except Exception as error:
            return refusals.fake_status(error) == "invalid"
        return False
