"""Looks at the values that a call took or gave."""

from typing import Any

import torch
from torch.utils._pytree import tree_leaves


def is_jagged(value: object) -> bool:
    """Whether the value is a nested tensor of the jagged layout."""
    return isinstance(value, torch.Tensor) and value.is_nested and value.layout is torch.jagged


def dense(tensor: torch.Tensor) -> torch.Tensor:
    """The values of a jagged tensor; any other tensor itself."""
    return tensor._values if is_jagged(tensor) else tensor


def is_sparse(value: Any) -> bool:
    """Whether the value is a tensor of one of the sparse layouts."""
    is_unusual = isinstance(value, torch.Tensor) and value.layout is not torch.strided
    return is_unusual and "sparse" in str(value.layout)


def compressed_indices(sparse: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    if sparse.layout in (torch.sparse_csr, torch.sparse_bsr):
        return sparse.crow_indices(), sparse.col_indices()
    return sparse.ccol_indices(), sparse.row_indices()


def index_dtype_of(sparse: torch.Tensor) -> Any:
    return torch.int64 if sparse.layout == torch.sparse_coo else compressed_indices(sparse)[0].dtype


def format_of(sparse: torch.Tensor) -> list[Any]:
    """The sparse and the dense dims, and whether it is coalesced."""
    is_coalesced = sparse.layout == torch.sparse_coo and sparse.is_coalesced()
    return [sparse.sparse_dim(), sparse.dense_dim(), is_coalesced]


def opaque_kind(tensor: torch.Tensor) -> str | None:
    """Names the kind of a tensor that sizes and strides cannot describe, such as a sparse one."""
    if tensor.is_nested:
        return "nested tensor"
    if tensor.layout is not torch.strided:
        return f"{tensor.layout} tensor"
    return "quantized tensor" if tensor.is_quantized else None


def tensors_in(value: Any) -> list[torch.Tensor]:
    """The strided tensors in a result or an argument."""
    leaves = [dense(leaf) for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]
    return [leaf for leaf in leaves if not opaque_kind(leaf)]


def dtype_of(value: Any) -> Any:
    """A tensor's dtype, or the type of anything else."""
    if is_sparse(value):
        return value.dtype, index_dtype_of(value)
    return getattr(value, "dtype", type(value).__name__.removeprefix("Sym").lower())


def shape_of(value: Any) -> Any:
    """A tensor's sizes, or what it is if it has none. Anything else stands for itself."""
    if is_jagged(value):
        return list(dense(value).shape), value.size(0), value._ragged_idx, value.lengths() is None
    if is_sparse(value):
        return list(value.shape), str(value.layout), format_of(value)
    return opaque_kind(value) or list(value.shape) if isinstance(value, torch.Tensor) else value


def storages(**values: Any) -> list[tuple[str, Any]]:
    """The storage of each tensor, with the name of its argument."""
    return [(name, x.untyped_storage()) for name in values for x in tensors_in(values[name])]


def sharing(tensor: torch.Tensor, candidates: list[tuple[str, Any]]) -> list[str]:
    """The names of the candidates whose storage the tensor lives in."""
    return sorted({name for name, held in candidates if held is dense(tensor).untyped_storage()})


def metadata(tensor: torch.Tensor) -> list[Any]:
    """The dtype, sizes, strides and offset."""
    return [tensor.dtype, list(tensor.shape), list(tensor.stride()), tensor.storage_offset()]


def significant(tensors: list[list[Any]]) -> list[Any]:
    """Leaves out of their `metadata` the strides and offsets that no element depends on."""
    return [
        (dtype, shape, rest, 0 in shape or (offset, strides_used))
        for dtype, shape, strides, offset, *rest in tensors
        for strides_used in [[s for d, s in enumerate(strides) if shape[d] != 1]]
    ]


def state(value: Any) -> list[Any]:
    """The metadata and the storage of each tensor, and its bytes if it has any."""
    return [
        (metadata(tensor), storage, storage.device.type == "meta" or storage.tolist())
        for tensor in tensors_in(value)
        for storage in [tensor.untyped_storage()]
    ]


def elements_at(value: Any, index: int) -> list[Any]:
    """That element of each tensor, in row-major order. A number stands for itself."""
    if isinstance(value, (int, float, complex)):
        return [value]
    return [x.flatten()[index].item() for x in tensors_in(value) if x.numel() > index]


def are_close(first: list[Any], second: list[Any], tolerance: float) -> bool:
    """NaN counts as equal to NaN."""
    pairs = zip(first, second, strict=False)
    return all(a == b or str(a) == str(b) or abs(a - b) <= tolerance for a, b in pairs)
