"""The ops of the running PyTorch: their schemas, their tags, and which are safe to fuzz."""

import fnmatch
import functools
import operator
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch._inductor.inductor_prims  # registers the ops that decomposed graphs call
from torch._library.custom_ops import OPDEFS

from metafuzz.portable.sparse import sparse_coo, sparse_csr
from metafuzz.worker import autograd, devices
from metafuzz.worker.jagged import jagged
from metafuzz.worker.refusals import UnsupportedError, message

COLLECTIVE_SPACES = ("*c10d*", "symm_mem", "_dtensor")
UNSAFE = {
    "aten::from_file*": "creates and maps files",
    "aten::_cufft_*": "changes the global cache of FFT plans",
    "aten::_add_batch_dim": "allocates without bound, and leaves a tensor that only vmap can use",
    "aten::_make_dual*": "needs forward-mode autograd's global state",
    "aten::_backward": "starts autograd's threads",
    **dict.fromkeys((f"{space}::*" for space in COLLECTIVE_SPACES), "waits for other processes"),
    "profiler::*": "changes the global profiler",
    "debugprims::load_tensor": "reads files",
    "inductor::resize_storage_bytes_": "frees memory that tensors still use",
}
UNSAFE_NAME = re.compile("|".join(map(fnmatch.translate, UNSAFE)))

COMPOSITE = "CompositeImplicitAutograd"
ANY_DEVICE_KEYS = (
    COMPOSITE,
    "CompositeExplicitAutograd",
    "CompositeExplicitAutogradNonFunctional",
)

# The built-in functions of the case syntax, such as `jagged(...)` and `grad(...)`.
SYNTAX: dict[str, Callable[..., Any]] = {
    "nested.jagged.default": jagged,
    "sparse.coo.default": sparse_coo,
    "sparse.csr.default": sparse_csr,
    autograd.GRAD: autograd.grad,
}
# The arithmetic that FX graphs with dynamic shapes do on sizes.
SIZE_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "operator.min.default": torch.sym_min,
    "operator.max.default": torch.sym_max,
    **{
        f"operator.{name}.default": getattr(operator, name)
        for name in (
            "add",
            "sub",
            "mul",
            "neg",
            "floordiv",
            "mod",
            "eq",
            "ne",
            "lt",
            "le",
            "gt",
            "ge",
        )
    },
}


def has_kernel(full_name: str, *keys: str) -> bool:
    """Whether an op such as "aten::add.out" has a kernel for any of these dispatch keys."""
    return any(torch._C._dispatch_has_kernel_for_dispatch_key(full_name, key) for key in keys)


def lacks_autograd(full_name: str, device_key: str) -> bool:
    """Whether a custom op has no formula. `custom_op` then registers a kernel that raises."""
    if full_name.startswith(("aten::", "prims::")):
        return False
    if full_name in OPDEFS:
        return OPDEFS[full_name]._backward_fn is None
    return not has_kernel(full_name, "Autograd", f"Autograd{device_key}", COMPOSITE)


def describe(full_name: str, device: torch.device) -> tuple[str, list[str], bool]:
    """The schema and tags of "aten::add.out", and whether a campaign should call it."""
    name, _, overload = full_name.partition(".")
    _, _, tags = torch._C._get_operation_overload(name, overload)
    tag_names = [tag.name for tag in tags] + ["composite"] * has_kernel(full_name, COMPOSITE)
    keys = (torch._C._dispatch_key_for_device(device.type), *ANY_DEVICE_KEYS)
    tag_names += ["no_autograd"] * lacks_autograd(full_name, keys[0])
    usable = has_kernel(full_name, *keys) and not UNSAFE_NAME.match(name)
    return str(torch._C._get_schema(name, overload)), tag_names, usable


def catalogue(device_name: str) -> dict[str, Any]:
    """PyTorch's version and folder, and every op with a schema; or why the device fails."""
    device = torch.device(device_name)
    try:
        torch.empty(1, device=device)
    except Exception as error:
        cause = message(error) + devices.FORK_ADVICE * ("forked" in str(error))
        return {"error": f"PyTorch {torch.__version__} cannot use {device}: {cause}"}
    names = set(torch._C._dispatch_get_all_op_names())
    names.difference_update(
        dump.split()[1] for dump in torch._C._dispatch_find_dangling_impls() if dump
    )
    return {
        "version": str(torch.__version__),
        # JSON cannot hold the bytes of a path that is not UTF-8.
        "location": str(Path(torch.__file__).parent).encode(errors="replace").decode(),
        "ops": [describe(name, device) for name in sorted(names)],
    }


@functools.cache
def find(name: str) -> Callable[..., Any] | None:
    """The op called "aten.add.out", if this PyTorch has it."""
    if function := SYNTAX.get(name) or SIZE_ARITHMETIC.get(name):
        return function
    found: Any = torch.ops
    for part in name.split("."):
        found = getattr(found, part, None)
    return found if isinstance(found, torch._ops.OpOverload) else None


def require_op(name: str) -> Callable[..., Any]:
    """Like `find`, but raises if this PyTorch lacks the op."""
    op = find(name)
    if op is None:
        raise UnsupportedError(f"PyTorch {torch.__version__} has no {name}")
    return op


def all_overloads() -> dict[str, Any]:
    """Every op of the dispatcher, by the name that a case gives it."""
    names = (
        name.replace("::", ".") + ("" if "." in name else ".default")
        for name in torch._C._dispatch_get_all_op_names()
    )
    return {name: op for name in names if isinstance(op := find(name), torch._ops.OpOverload)}


def base_name(op: Any) -> str:
    """The op's name without its namespace and overload, such as "add_"."""
    return str(op._schema.name).partition("::")[2]


def has_out(schema: Any) -> bool:
    """Whether the schema has an `out=` argument."""
    return any(argument.is_out for argument in schema.arguments)


@functools.cache
def is_factory(op: Any) -> bool:
    """Whether only its `device` argument can tell an op where to put its result."""
    arguments = op._schema.arguments if isinstance(op, torch._ops.OpOverload) else []
    takes_device = any(each.name == "device" and each.kwarg_only for each in arguments)
    return takes_device and not any("Tensor" in str(each.type) for each in arguments)


@functools.cache
def is_collective(name: str) -> bool:
    """Whether the op, named as in a case, needs a process group."""
    return any(fnmatch.fnmatch(name.partition(".")[0], space) for space in COLLECTIVE_SPACES)


@functools.cache
def is_custom(op: Any) -> bool:
    """Whether it is an op from outside PyTorch's own namespaces."""
    return isinstance(op, torch._ops.OpOverload) and op.namespace not in ("aten", "prims", "prim")


def needs_no_fake_kernel(op: Any) -> bool:
    """Whether this is a custom op that returns nothing, and so has no metadata to predict."""
    is_aten = not isinstance(op, torch._ops.OpOverload) or op.namespace == "aten"
    return not is_aten and not op._schema.returns


@functools.cache
def has_custom_fake_kernel(op: Any) -> bool:
    """Whether this is a custom op with a fake or a meta kernel. Both fill the Meta key."""
    return is_custom(op) and has_kernel(op.name(), "Meta")
