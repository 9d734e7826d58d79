"""Runs one call again and again, on copies of its tensors and under the same conditions."""

import contextlib
import ctypes
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

from metafuzz.portable.tensors import tensors_in

LIBC = ctypes.CDLL(None)
M_PERTURB = -6
SPARE_ELEMENTS = 64  # after each copy, so that reading past its end meets new memory


def fill_new_memory(byte: int) -> None:
    """Makes malloc fill what it returns with the complement of `byte`, or stop if that is 0."""
    LIBC.mallopt(M_PERTURB, byte)


@contextlib.contextmanager
def new_memory(is_dirty: bool) -> Iterator[None]:
    """In dirty memory `torch.empty` gives NaN and malloc large numbers. Otherwise both give 0."""
    was_on = torch.are_deterministic_algorithms_enabled()
    only_warned = torch.is_deterministic_algorithms_warn_only_enabled()
    filled = torch._C._get_deterministic_fill_uninitialized_memory()
    torch._C._set_deterministic_algorithms(True, warn_only=True)
    torch._C._set_deterministic_fill_uninitialized_memory(is_dirty)
    fill_new_memory(0xB8 if is_dirty else 0xFF)
    try:
        yield
    finally:
        fill_new_memory(0)
        torch._C._set_deterministic_fill_uninitialized_memory(filled)
        torch._C._set_deterministic_algorithms(was_on, warn_only=only_warned)


def laid_out(values: torch.Tensor, strides: Sequence[int], offset: int) -> torch.Tensor:
    """A copy of the values in a new storage, with these strides."""
    reach = sum((size - 1) * step for size, step in zip(values.shape, strides, strict=True))
    storage = values.new_empty(offset + (reach + 1 if values.numel() else 0) + SPARE_ELEMENTS)
    copy = storage.as_strided(values.shape, strides, offset)
    distinct = tuple(slice(None) if step else slice(1) for step in strides)
    copy[distinct] = values.detach()[distinct]
    return copy.detach()


def packed(values: torch.Tensor) -> torch.Tensor:
    """A contiguous copy."""
    return laid_out(values, torch.empty(values.shape, device="meta").stride(), 0)


def may_overlap(tensor: torch.Tensor) -> bool:
    """Whether two elements may be in the same place."""
    reach = 0
    for step, size in sorted(zip(tensor.stride(), tensor.shape, strict=True)):
        if size > 1 and step <= reach:
            return bool(tensor.numel())
        reach += step * max(size - 1, 0)
    return False


def generator_of(device: torch.device) -> torch.Generator:
    """The generator that random ops use on the device."""
    if device.type == "cpu":
        return torch.default_generator
    return torch.get_device_module(device).default_generators[device.index]


class Trial:
    """A call of an op, to be made on other tensors in place of its own."""

    def __init__(self, op: Any, args: Any, kwargs: dict[str, Any], tolerance: float) -> None:
        self.op, self.tolerance = op, tolerance
        self.leaves, self.structure = tree_flatten((args, kwargs))
        parameters = {each.name: each for each in op._schema.arguments}
        named = dict(zip(parameters, args, strict=False)) | kwargs
        uses = [(x, parameters[name]) for name, value in named.items() for x in tensors_in(value)]
        self.tensors = list({id(x): x for x, _ in uses}.values())
        self.names = [next(by.name for x, by in uses if x is own) for own in self.tensors]
        written = {id(x) for x, by in uses if by.alias_info and by.alias_info.is_write}
        self.written = [i for i, x in enumerate(self.tensors) if id(x) in written]
        self.devices = {torch.device("cpu"), *(x.device for x in self.tensors)}
        self.is_random = torch.Tag.nondeterministic_seeded in op.tags

    def invoke(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        return function(*args, **kwargs)

    def call(self, function: Callable[..., Any], tensors: list[torch.Tensor]) -> Any:
        """Makes the call, always with the same seed, and notes whether it drew random numbers."""
        new = {id(old): x for old, x in zip(self.tensors, tensors, strict=True)}
        args, kwargs = tree_unflatten([new.get(id(x), x) for x in self.leaves], self.structure)
        generators = [generator_of(device).manual_seed(0) for device in self.devices]
        states = [generator.get_state() for generator in generators]
        result = self.invoke(function, args, kwargs)
        for generator, state in zip(generators, states, strict=True):
            self.is_random |= not torch.equal(generator.get_state(), state)
        return result

    def copies(self, values: list[torch.Tensor], is_packed: bool) -> list[torch.Tensor]:
        """The values as contiguous tensors, or else with the layouts of the call's own."""
        return [
            packed(x) if is_packed else laid_out(x, own.stride(), own.storage_offset())
            for x, own in zip(values, self.tensors, strict=True)
        ]

    def results(self, function: Any, is_packed: bool, values: Any, is_dirty: bool = True) -> Any:
        """What the function returns and writes for these values, by name; or None if it raises."""
        with new_memory(is_dirty), torch.no_grad():
            tensors = self.copies(values, is_packed)
            try:
                leaves = tree_leaves(self.call(function, tensors))
            except Exception:
                return None
        numbers = (int, float, complex)
        found = tensors_in([torch.tensor(x) if isinstance(x, numbers) else x for x in leaves])
        outputs = {f"output {index}": x for index, x in enumerate(found) if not x.is_meta}
        return outputs | {f"'{self.names[i]}' after the call": tensors[i] for i in self.written}

    @functools.cached_property
    def usual(self) -> tuple[bool, Any]:
        """Whether the op takes contiguous tensors, and its results for those or for its own."""
        results = self.results(self.op, True, self.tensors)
        if results is None:
            return False, self.results(self.op, False, self.tensors)
        return True, results


def audit(find_fault: Callable[[Trial], str | None], tolerance: float) -> Callable[..., Any]:
    """A function that takes an op and its arguments, and says what is wrong with that call."""
    return lambda op, /, *args, **kwargs: find_fault(Trial(op, args, kwargs, tolerance))
