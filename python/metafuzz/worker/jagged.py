"""Jagged tensors: making one as a case's `jagged(...)` does, and taking one apart."""

from itertools import pairwise

import torch
from torch._subclasses.fake_tensor import FakeTensor


class BadRowsError(Exception):
    """The offsets and lengths do not describe rows of the values."""


def check_rows(total: int, offsets: list[int], lengths: list[int] | None) -> None:
    """Eager takes any numbers here, and then reads outside the values."""
    room = [end - start for start, end in pairwise(offsets)]
    fits = offsets[0] >= 0 and offsets[-1] <= total and min(room, default=0) >= 0
    if lengths is None:
        fits = fits and offsets[0] == 0 and offsets[-1] == total
    else:
        fits = fits and all(0 <= n <= most for n, most in zip(lengths, room, strict=True))
    if not fits:
        raise BadRowsError(f"the offsets and lengths do not describe rows of {total} values")


def jagged(
    values: torch.Tensor,
    offsets: torch.Tensor,
    lengths: torch.Tensor | None = None,
    jagged_dim: int = 1,
) -> torch.Tensor:
    """A view of `values`."""
    if not 1 <= jagged_dim <= values.dim():
        raise ValueError(f"jagged_dim must be from 1 to {values.dim()}")
    for indices in (offsets, offsets if lengths is None else lengths):
        if indices.dim() != 1 or indices.dtype not in (torch.int32, torch.int64):
            raise ValueError("offsets and lengths must be vectors of int32 or int64")
    result = torch.nested.nested_tensor_from_jagged(values, offsets, lengths, jagged_dim)
    if not isinstance(offsets, FakeTensor) and not offsets.is_meta:
        listed = None if lengths is None else lengths.tolist()
        check_rows(values.size(jagged_dim - 1), offsets.tolist(), listed)
    return result


def is_ragged_size(size: object) -> bool:
    """Whether this is the symbol that stands for the lengths of a jagged tensor's rows."""
    return isinstance(size, torch.SymInt) and bool(size.node.is_nested_int())
