"""Makes the tensors that a case declares, with their layouts, shared storages and contents."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from metafuzz.worker import caller, dtypes
from metafuzz.worker.devices import CPU, META


class Input(NamedTuple):
    """A declared tensor."""

    dtype: str
    device: str
    sizes: list[int]
    strides: list[int]
    offset: int
    owner: int  # the input whose storage it lives in, which may be itself
    nbytes: int  # of that storage; set on the owner
    filling: str  # hexadecimal bytes, repeated until the storage is full; set on the owner


def build(inputs: list[Any], new_tensor: Callable[[Input], torch.Tensor]) -> list[torch.Tensor]:
    """Tensors that share storages as declared, yet are not views of each other to autograd."""
    tensors: list[torch.Tensor] = []
    for index, declared in enumerate(map(Input._make, inputs)):
        if declared.owner == index:
            tensors.append(new_tensor(declared))
        else:
            tensors.append(lay_out(declared, tensors[declared.owner].untyped_storage()))
    return tensors


def lay_out(declared: Input, storage: torch.UntypedStorage) -> torch.Tensor:
    """The declared tensor, in a given storage."""
    tensor = torch.empty(0, dtype=dtypes.BY_NAME[declared.dtype], device=storage.device)
    return tensor.set_(storage, declared.offset, declared.sizes, declared.strides)


def empty_tensor(declared: Input, device: torch.device = META) -> torch.Tensor:
    """The declared tensor, in a new storage that ops may resize."""
    # Most inputs span exactly their storage, and `empty_strided` makes those more quickly.
    if declared.offset == 0:
        dtype = dtypes.BY_NAME[declared.dtype]
        tensor = torch.empty_strided(declared.sizes, declared.strides, dtype=dtype, device=device)
        if tensor.untyped_storage().nbytes() == declared.nbytes:
            return tensor
    return lay_out(declared, torch.UntypedStorage(declared.nbytes, device=device))


def filling_of(declared: Input) -> bytes:
    """The bytes that the storage repeats. A large tensor of an example has its own in a file."""
    if folder := caller.CALLER.contents:
        file = folder / caller.contents_name(declared.owner, declared.dtype, *declared[2:5])
        if file.exists():
            return file.read_bytes()
    return bytes.fromhex(declared.filling)


def filled_tensor(declared: Input) -> torch.Tensor:
    """The declared tensor, in a new storage that holds the declared contents."""
    if declared.device == "meta":
        return empty_tensor(declared)
    tensor = empty_tensor(declared, CPU)
    storage = tensor.untyped_storage()
    if declared.nbytes:
        filling = filling_of(declared)
        repeats = -(-declared.nbytes // len(filling))
        ctypes.memmove(storage.data_ptr(), filling * repeats, declared.nbytes)
    if declared.device == "cpu":
        return tensor
    moved = torch.UntypedStorage(declared.nbytes, device=declared.device).copy_(storage)
    return lay_out(declared, moved)
