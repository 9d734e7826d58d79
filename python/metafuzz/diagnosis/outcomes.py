"""What a call did, in a form that compares a fake run with a real one, field by field."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch._subclasses.fake_tensor import unset_fake_temporarily
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from metafuzz.diagnosis import tracing
from metafuzz.portable.tensors import dense, dtype_of, opaque_kind, shape_of, tensors_in

FIELDS = ("error", "shape", "dtype", "alias", "device", "offset", "stride", "stride-exact", "value")
LAYOUT_FIELDS = ("offset", "stride", "stride-exact")
TOLERANCE = 0.02  # the mismatch is confirmed already, so this need only tell calls apart


class Range:
    """A size that depends on data. It equals every number within its bounds."""

    def __init__(self, size: torch.SymInt) -> None:
        self.bounds = size.node.shape_env.bound_sympy(size.node.expr)

    def __eq__(self, other: object) -> bool:
        return not isinstance(other, int) or bool(self.bounds.lower <= other <= self.bounds.upper)

    def __repr__(self) -> str:
        return f"{self.bounds.lower}..{self.bounds.upper}"


def number(size: Any) -> Any:
    """The traced value of a backed size, or the range of an unbacked one."""
    if not isinstance(size, torch.SymInt) or size.node.is_nested_int():
        return size
    return Range(size) if size.node.hint is None else int(size.node.hint)


def fields_of(value: Any, storages: list[Any]) -> dict[str, Any]:
    """The fields of one value. It aliases the first of `storages` that it lives in, if any."""
    sizes = [number(size) for size in tree_leaves(shape_of(value))]
    fields = {"dtype": dtype_of(value), "shape": sizes, "value": value}
    if not isinstance(value, torch.Tensor):
        return fields | {"shape": sizes if fields["dtype"] in ("int", "nonetype") else []}
    tensor = dense(value)
    if opaque_kind(tensor):
        return fields
    storage = tensor.untyped_storage()
    strides, offset = [number(s) for s in tensor.stride()], number(tensor.storage_offset())
    return fields | {
        "alias": next((i for i, held in enumerate(storages) if held is storage), None),
        "device": tensor.device.type.replace("meta", "cpu"),
        "offset": offset,
        "stride": strides,
        "stride-exact": (strides, offset),
        "value": tensor,
    }


def values_differ(claimed: Any, actual: Any) -> bool:
    """Whether two values of one shape are further apart than rounding explains."""
    if not isinstance(actual, (torch.Tensor, int, float, complex)):
        return False
    a, b = (torch.as_tensor(x).detach().to(torch.complex128) for x in (claimed, actual))
    scale = float(b.abs().nan_to_num(0, 0).max()) if b.numel() else 0
    return a.shape == b.shape and not torch.allclose(a, b, 0, TOLERANCE * scale, equal_nan=True)


def field_differs(field: str, claimed: dict[str, Any], actual: dict[str, Any]) -> bool:
    """Strides and offsets count only where an element depends on them."""
    if field not in claimed or field not in actual:
        return False
    if field in ("stride", "offset") and 0 in actual["shape"]:
        return False
    if field == "stride":
        dims = zip(actual["shape"], claimed[field], actual[field], strict=False)
        return any(size != 1 and a != b for size, a, b in dims)
    if field == "value":
        return values_differ(claimed[field], actual[field])
    return bool(claimed[field] != actual[field])


@dataclasses.dataclass
class Outcome:
    """A call's exception, or the fields of its results and of its arguments afterwards."""

    error: Exception | None = None
    result: Any = None
    results: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    arguments: list[dict[str, Any]] = dataclasses.field(default_factory=list)

    def differs(self, actual: "Outcome", field: str) -> bool:
        """Whether it is wrong in that field, given eager's outcome."""
        if self.error or actual.error:
            return field == "error" and bool(self.error) != bool(actual.error)
        if len(self.results) != len(actual.results):
            return field == "shape"
        pairs = [
            *zip(self.results, actual.results, strict=True),
            *zip(self.arguments, actual.arguments, strict=False),
        ]
        return any(field_differs(field, claimed, real) for claimed, real in pairs)

    def agrees(self, actual: "Outcome", field: str) -> bool:
        """Whether it ended as eager did, and is right in that field."""
        return not self.differs(actual, "error") and not self.differs(actual, field)

    def metadata(self) -> str:
        """Text that is the same for the same answer, in any process."""
        values = [{**fields, "value": None} for fields in self.results + self.arguments]
        return repr((type(self.error), values))


def returning(result: Any, storages: list[Any]) -> Outcome:
    """The outcome of a function that gave this result, for arguments in these storages."""
    return Outcome(None, result, [fields_of(leaf, storages) for leaf in tree_leaves(result)])


def storages_in(value: Any) -> list[Any]:
    """The storage of each strided tensor."""
    return [tensor.untyped_storage() for tensor in tensors_in(value)]


def observe(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Outcome:
    """Makes the call."""
    storages = storages_in((args, kwargs))
    try:
        result = function(*args, **kwargs)
    except Exception as error:
        return Outcome(error)
    # A faulty call may return a real tensor, which the fake mode would refuse to look into.
    with tracing.traced(None), unset_fake_temporarily():
        outcome = returning(result, storages)
        outcome.arguments = [fields_of(x, storages) for x in tensors_in((args, kwargs))]
    return outcome


def copied(value: Any, device: str | None = None) -> Any:
    """Real tensors in new storages, which they share as the originals do."""
    copies: dict[int, Any] = {}

    def copy(tensor: torch.Tensor) -> torch.Tensor:
        if opaque_kind(tensor) or tensor._is_zerotensor():
            return tensor
        storage = tensor.untyped_storage()
        if storage._cdata not in copies:
            copies[storage._cdata] = (
                torch.UntypedStorage(storage.nbytes(), device=device) if device else storage.clone()
            )
        storage = copies[storage._cdata]
        new = torch.empty(0, dtype=tensor.dtype, device=storage.device)
        new.set_(storage, tensor.storage_offset(), tensor.shape, tensor.stride())
        torch._C._set_conj(new, tensor.is_conj())
        torch._C._set_neg(new, tensor.is_neg())
        return new

    with torch._C._DisableTorchDispatch():
        return tree_map_only(torch.Tensor, copy, value)


class Call(NamedTuple):
    """An op, copies of its real arguments as they were before it ran, and what it did."""

    op: Any
    args: Any
    kwargs: dict[str, Any]
    outcome: Outcome

    def changes_arguments(self, field: str) -> bool:
        """Whether the op left one of its arguments with another value in that field."""
        before = [fields_of(x, []) for x in tensors_in((self.args, self.kwargs))]
        return Outcome(arguments=self.outcome.arguments).differs(Outcome(arguments=before), field)

    def repeat(self, function: Callable[..., Any]) -> Outcome:
        """Calls another function on new copies of the arguments."""
        return observe(function, *copied((self.args, self.kwargs)))


class Recorder(TorchDispatchMode):  # type: ignore[misc]
    """Lists the calls that reach a kernel, as FakeTensorMode would see them."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with tracing.traced(None):
            before = copied((args, kwargs or {}))
            outcome = observe(op, args, kwargs or {})
        self.calls.append(Call(op, before[0], before[1], outcome))
        if outcome.error:
            raise outcome.error
        return outcome.result
