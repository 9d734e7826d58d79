"""Makes the sparse tensors that a case declares, from copies of their components."""

from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes


def has_no_data(tensor: torch.Tensor) -> bool:
    return bool(tensor.is_meta or hasattr(tensor, "fake_mode"))


def as_traced(like: torch.Tensor, layout: Any, size: Any, dims: int, index_dtype: Any) -> Any:
    """What a tracer makes of a sparse input with `like` as its values: one that stores nothing."""
    size, sparse_dims = [int(n) for n in size], len(size) - dims
    options = {"dtype": like.dtype, "layout": layout, "device": "meta", "pin_memory": False}
    with _disable_current_modes():
        if layout == torch.sparse_coo:
            empty = torch.ops.aten._sparse_coo_tensor_with_dims(sparse_dims, dims, size, **options)
        else:
            empty = torch.ops.aten._sparse_compressed_tensor_with_dims(
                0, dims, size, [], index_dtype, **options
            )
        mode = getattr(like, "fake_mode", None)
        return type(like)(mode, empty, like.device) if mode else empty


def own_copies(*components: torch.Tensor) -> list[torch.Tensor]:
    return [x.clone(memory_format=torch.contiguous_format) for x in components]


def with_valid_indices(construct: Any, *args: Any, **kwargs: Any) -> Any:
    """Kernels read outside their tensors for bad indices, so those are refused here."""
    try:
        return construct(*args, **kwargs, check_invariants=True)
    except RuntimeError as error:
        raise IndexError(f"the indices are out of range or out of order: {error}") from None


def sparse_coo(indices: Any, values: Any, size: Any, is_coalesced: bool = False) -> Any:
    if indices.dim() != 2 or indices.dtype != torch.int64 or min(size, default=0) < 0:
        raise ValueError("the indices must be an int64 matrix, and no size negative")
    sparse_dims, count = indices.shape
    if sparse_dims > len(size) or [count, *size[sparse_dims:]] != list(values.shape):
        raise ValueError("the indices and the values do not fit each other and the size")
    is_coalesced = is_coalesced or bool(count < 2)
    if not has_no_data(values):
        parts = own_copies(indices, values)
        return with_valid_indices(torch.sparse_coo_tensor, *parts, size, is_coalesced=is_coalesced)
    traced = as_traced(values, torch.sparse_coo, size, values.dim() - 1, torch.int64)
    return traced._coalesced_(is_coalesced)


def sparse_csr(crow_indices: Any, col_indices: Any, values: Any, size: Any) -> Any:
    if {crow_indices.dtype, col_indices.dtype} not in ({torch.int32}, {torch.int64}):
        raise ValueError("the indices must both be int32 or both be int64")
    batch = crow_indices.dim() - 1
    if batch < 0 or len(size) < batch + 2 or col_indices.dim() != batch + 1 or min(size) < 0:
        raise ValueError("the indices do not have the dims for that size")
    stored = [*size[:batch], col_indices.shape[-1]]
    shapes = [[*size[:batch], size[batch] + 1], stored, [*stored, *size[batch + 2 :]]]
    if [list(x.shape) for x in (crow_indices, col_indices, values)] != shapes:
        raise ValueError("the indices and the values do not fit each other and the size")
    if not has_no_data(values):
        parts = own_copies(crow_indices, col_indices, values)
        return with_valid_indices(torch.sparse_csr_tensor, *parts, size)
    return as_traced(values, torch.sparse_csr, size, len(size) - batch - 2, crow_indices.dtype)
