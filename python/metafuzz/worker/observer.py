"""Describes the values of one run of a case, as docs/contributing/worker-protocol.md sets out."""

import ctypes
from typing import Any

import torch

from metafuzz.portable.tensors import (
    compressed_indices,
    dense,
    format_of,
    index_dtype_of,
    is_jagged,
    is_sparse,
    opaque_kind,
)
from metafuzz.worker import dtypes, jagged
from metafuzz.worker.devices import CPU
from metafuzz.worker.refusals import TooLargeError

Description = tuple[Any, ...] | None

ELEMENTS = 8  # their place in a tensor's description
MOST_DENSIFIED = 1 << 22  # elements of a sparse tensor
# The exceptions that a failed check in ATen becomes.
ATEN_ERRORS = (RuntimeError, IndexError, TypeError, ValueError)
SYMBOLIC_SCALARS = {torch.SymBool: "bool", torch.SymFloat: "float"}


def plain(size: int | torch.SymInt) -> int | str:
    """An integer, or a formula. Records no guard."""
    if isinstance(size, int):
        return size
    expression = size.node.expr
    return int(expression) if expression.is_Integer else str(expression)


def describe_other(value: object) -> Description:
    """Describes a value that is not a tensor."""
    if value is None:
        return None
    if isinstance(value, bool):
        return ("bool", value)
    if jagged.is_ragged_size(value):
        return ("opaque", "ragged size")
    # The item of a u64 tensor may not fit the client's integers.
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return ("opaque", f"the integer {value}")
    if isinstance(value, (int, torch.SymInt)):
        return ("int", plain(value))
    if isinstance(value, (float, complex)):
        return (type(value).__name__, repr(value.real), repr(value.imag))
    if type(value) in SYMBOLIC_SCALARS:
        return (SYMBOLIC_SCALARS[type(value)],)
    return ("opaque", type(value).__name__)


def storage_bytes(storage: torch.UntypedStorage) -> bytes:
    """A copy of all that a storage holds."""
    device = storage.device
    if device.type != "cpu":
        return b"" if device.type == "meta" else storage_bytes(storage.cpu())
    address = storage.data_ptr()
    return ctypes.string_at(address, storage.nbytes()) if address else b""


def dense_form(tensor: torch.Tensor) -> torch.Tensor:
    """Raises for a sparse tensor with bad indices, which ATen's constructors let through."""
    if tensor.layout == torch.sparse_coo:
        torch._validate_sparse_coo_tensor_args(tensor._indices(), tensor._values(), tensor.shape)
    elif is_sparse(tensor):
        parts = (*compressed_indices(tensor), tensor.values())
        torch._validate_sparse_compressed_tensor_args(*parts, tensor.shape, tensor.layout)
    return tensor.to_dense()


def packed_elements(tensor: torch.Tensor) -> str | None:
    """The elements, row-major and in hexadecimal, with conjugate and negative bits resolved."""
    if tensor.is_meta or (is_sparse(tensor) and tensor.numel() > MOST_DENSIFIED):
        return None
    # Copying is not defined for every dtype, and a refused `resize_` may leave a negative size.
    try:
        packed = torch.empty(tensor.shape, dtype=tensor.dtype)
        packed.copy_(dense_form(tensor.detach()))
    except ATEN_ERRORS:
        return None
    return storage_bytes(packed.untyped_storage()).hex()


class Observer:
    """Numbers storages in the order in which it first sees them."""

    def __init__(self, input_count: int, max_elements: int | None, meta_as: str) -> None:
        self.max_elements = max_elements
        self.meta_as = meta_as
        self.next_storage = input_count + 1
        # Holding each storage keeps its address from being reused.
        self.storages: dict[int, tuple[int, object]] = {}

    def label(self, tensor: torch.Tensor, number: int) -> None:
        """Gives an input's storage its number, unless an earlier input did."""
        storage = tensor.untyped_storage()
        self.storages.setdefault(storage._cdata, (number, storage))

    def storage_number(self, tensor: torch.Tensor) -> int:
        """The number of a tensor's storage."""
        storage = tensor.untyped_storage()
        return self.number_of(storage._cdata, storage)

    def number_of(self, address: int, holder: object) -> int:
        known = self.storages.get(address)
        if known is None:
            known = self.storages[address] = (self.next_storage, holder)
            self.next_storage += 1
        return known[0]

    def describe(self, value: object) -> Description:
        """Describes any value, without its elements."""
        if not isinstance(value, torch.Tensor):
            return describe_other(value)
        if value.layout is torch.strided:
            return self.describe_tensor(value, None)
        if is_sparse(value):
            return self.describe_sparse(value)
        if not is_jagged(value):
            return self.describe_tensor(value, None)
        if not 0 < value._ragged_idx < len(value._size):
            return ("opaque", "jagged tensor with no ragged dim")
        rows = (plain(value._size[0]), value._ragged_idx, value._lengths is not None)
        return self.describe_tensor(dense(value), rows)

    def describe_sparse(self, value: torch.Tensor) -> Description:
        """Describes it as its dense form, in a storage that stands for the tensor itself."""
        try:
            index_dtype = dtypes.name_of(index_dtype_of(value))
            parts = (str(value.layout)[len("torch.") :], index_dtype, *format_of(value))
            parts += (plain(value._nnz()),)
        except ATEN_ERRORS:  # a fake kernel or an unchecked constructor may make a malformed one
            return ("opaque", opaque_kind(value))
        # ATen's constructors take values with too few dims, and then count dense dims below zero.
        if value.dense_dim() < 0:
            return ("opaque", opaque_kind(value))
        sizes = (*map(plain, value.shape),)
        label = self.number_of(value._cdata, value)
        return self.description(value, label, (0, sizes, (0,) * len(sizes)), parts)

    def describe_tensor(self, value: torch.Tensor, rows: tuple[Any, ...] | None) -> Description:
        """Describes a dense tensor. With `rows`, it holds the values of a jagged one."""
        kind = opaque_kind(value)
        if kind:
            return ("opaque", kind)
        try:
            storage = self.storage_number(value)
        except NotImplementedError:
            return ("opaque", "tensor without storage")
        sizes: Any = value.shape
        strides: Any = value.stride()
        offset: Any = value.storage_offset()
        if value._has_symbolic_sizes_strides:
            sizes, strides, offset = (*map(plain, sizes),), (*map(plain, strides),), plain(offset)
        elif self.max_elements is not None and value.numel() > self.max_elements:
            raise TooLargeError(f"a result has {value.numel()} elements")
        return self.description(value, storage, (offset, sizes, strides), rows)

    def description(
        self, value: torch.Tensor, storage: int, layout: Any, parts: Any
    ) -> Description:
        device = "cpu" if value.device == CPU else str(value.device)
        device = self.meta_as if device == "meta" else device
        dtype = dtypes.name_of(value.dtype)
        description = ("tensor", dtype, device, storage, *layout, parts)
        return (*description, None, True) if value.requires_grad else description


def with_elements(description: Description, value: Any) -> Description:
    """Adds a tensor's elements to its description."""
    if description and description[0] == "tensor":
        before, after = description[:ELEMENTS], description[ELEMENTS + 1 :]
        return (*before, packed_elements(dense(value)), *after)
    return description
