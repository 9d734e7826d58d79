"""Describes a call on live tensors."""

import dataclasses
from typing import Any

import torch

from metafuzz.recorder.call import Call, Declared, Ref, map_leaves
from metafuzz.worker import dtypes
from metafuzz.worker.observer import storage_bytes

# The elements of one tensor that a case's text may list.
MOST_INTEGERS = 1 << 16
MOST_FLOATS = 4096
FEW_FLOATS = 256
PLAIN_TYPES: tuple[type, ...] = (int, float, complex, str)


class InexpressibleError(ValueError):
    """An argument that a case cannot hold."""


def fits_in_text(tensor: torch.Tensor) -> bool:
    """Whether a case can list its elements exactly."""
    if tensor.is_complex() or tensor.dtype == torch.uint64:
        return False
    return bool(tensor.numel() <= (MOST_FLOATS if tensor.is_floating_point() else MOST_INTEGERS))


def first_bytes(tensor: torch.Tensor, count: int) -> bytes:
    """The start of a tensor's storage."""
    whole = torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())
    return storage_bytes(whole[:count].to("cpu", copy=True).untyped_storage())


class Capture:
    """Describes a call as it is about to be made, without reading any contents until asked."""

    def __init__(self, op: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.tensors: list[torch.Tensor] = []
        arguments = map_leaves(self.argument, (*args, *kwargs.values()))
        inputs = tuple(self.declare(index, tensor) for index, tensor in enumerate(self.tensors))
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

    def declare(self, index: int, tensor: torch.Tensor) -> Declared:
        """The tensor's metadata."""
        storages = [each.untyped_storage()._cdata for each in self.tensors]
        owner = storages.index(storages[index])
        layout = (tuple(tensor.shape), tensor.stride(), tensor.storage_offset())
        return Declared(tensor.dtype, *layout, shares=owner if owner < index else None)

    def contents_to_keep(self, tensor: torch.Tensor) -> tuple[Any, ...]:
        """Floats are kept only for custom ops, which often take boxes or indices as floats."""
        if tensor.is_meta or tensor.is_complex() or tensor.dtype == torch.uint64:
            return ()
        if not tensor.is_floating_point():
            return tuple(tensor.detach().flatten()[:MOST_INTEGERS].tolist())
        if self.call.op.startswith("aten.") or tensor.numel() > FEW_FLOATS:
            return ()
        return tuple(float(f"{value:.6g}") for value in tensor.detach().flatten().tolist())

    def with_contents(self) -> Call:
        """The call, with those of its tensors' contents that may decide whether it is valid."""
        inputs = tuple(
            dataclasses.replace(declared, contents=self.contents_to_keep(tensor))
            for declared, tensor in zip(self.call.inputs, self.tensors, strict=True)
        )
        return dataclasses.replace(self.call, inputs=inputs)

    def exactly(self, has_gradients: bool) -> Call:
        """The call, with all that its tensors hold now."""
        inputs = []
        for index, (declared, tensor) in enumerate(
            zip(self.call.inputs, self.tensors, strict=True)
        ):
            contents = self.contents_to_keep(tensor)
            if not tensor.is_meta and fits_in_text(tensor):
                contents = tuple(tensor.detach().flatten().tolist())
            sharers = [
                x for x, d in zip(self.tensors, self.call.inputs, strict=True) if d.shares == index
            ]
            is_listed = tensor.is_meta or all(map(fits_in_text, [tensor, *sharers]))
            is_held = declared.shares is None and not is_listed
            inputs.append(
                dataclasses.replace(
                    declared,
                    contents=contents,
                    requires_grad=has_gradients and tensor.requires_grad,
                    storage=first_bytes(tensor, self.call.storage_size(index)) if is_held else b"",
                )
            )
        return dataclasses.replace(self.call, inputs=tuple(inputs))
