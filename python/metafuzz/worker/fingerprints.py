"""Hashes the Python code behind each op, so that two builds can tell which ops have changed.

This only steers a search. A change that it misses, such as one in C++, is still looked for.
"""

import enum
import functools
import hashlib
import types
from collections.abc import Iterator
from typing import Any

import torch
from torch._decomp import global_decomposition_table
from torch._library.custom_ops import OPDEFS
from torch._library.simple_registry import singleton as simple_registry
from torch._subclasses import fake_impls

from metafuzz.worker import operators

DEPTH = 12  # of wrappers and calls; it also ends a recursion
PLAIN = (str, bytes, int, float, complex, type(None), enum.Enum, torch.dtype, torch.memory_format)
# A change in these would mark every op, which says nothing about where to look.
INFRASTRUCTURE = ("torch._dynamo", "torch.fx", "torch.utils", "torch._subclasses.fake_tensor")


def kernels(op: Any) -> list[Any]:
    """The Python functions that may answer a call of the op, on fake or on real tensors."""
    found = [table.get(op) for table in global_decomposition_table.values()]
    found += [op.py_kernels[key] for key in sorted(op.py_kernels, key=str)]
    found += [fake_impls.op_implementations_dict.get(op), getattr(op, "prim_meta_impl", None)]
    found.append(fake_impls.get_fast_op_impls().get(op))
    if op.namespace not in ("aten", "prims"):
        found.append(getattr(simple_registry.find(op.name()).fake_impl.kernel, "func", None))
        definition = OPDEFS.get(op.name())
        found += [getattr(definition, name, None) for name in ("_abstract_fn", "_init_fn")]
    return found


def code_objects(code: types.CodeType) -> Iterator[types.CodeType]:
    """A function's code, and that of the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from code_objects(constant)


def named_globals(function: types.FunctionType, names: list[str]) -> Iterator[Any]:
    """What the names may stand for: globals, and attributes of the modules among those."""
    scopes, seen = [function.__globals__], set()
    for scope in scopes:  # the loop appends to it
        for value in [scope[name] for name in names if name in scope]:
            if not isinstance(value, types.ModuleType):
                yield value
            elif id(value) not in seen:
                seen.add(id(value))
                scopes.append(vars(value))


def closure_values(function: types.FunctionType) -> list[Any]:
    """The contents of the function's cells, less the cells that are empty."""
    return [cell.cell_contents for cell in function.__closure__ or () if cell != types.CellType()]


def parts_of_function(function: types.FunctionType) -> list[Any]:
    """All that decides what it does, with no file name or line number."""
    codes = list(code_objects(function.__code__))
    names = [name for code in codes for name in code.co_names]
    parts: list[Any] = [(code.co_code, code.co_names, code.co_consts) for code in codes]
    parts += [function.__defaults__, tuple((function.__kwdefaults__ or {}).values())]
    parts += closure_values(function)
    return parts + list(named_globals(function, list(dict.fromkeys(names))))


def parts_of(value: Any) -> list[Any]:
    """What a value is made of. Tables and caches are left out, since they hold other ops."""
    if isinstance(value, types.FunctionType):
        is_infrastructure = (value.__module__ or "").startswith(INFRASTRUCTURE)
        return [] if is_infrastructure else parts_of_function(value)
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, functools.partial):
        return [value.func, value.args, tuple(value.keywords.values())]
    if isinstance(value, torch._ops.OpOverload):
        # An `aten` op has a fingerprint of its own, and is fuzzed itself.
        return kernels(value) if value.namespace == "prims" else []
    if type(value).__module__ == "torch._prims_common.wrappers":  # a decorator with its options
        return list(vars(value).values())
    return []


class Hasher:
    """Hashes values, and remembers those that many ops share."""

    def __init__(self) -> None:
        # Holding each value keeps its id from being reused.
        self.parts: dict[int, tuple[Any, list[Any]]] = {}
        self.hashes: dict[tuple[int, int], bytes] = {}

    def digest(self, value: Any, depth: int = DEPTH) -> bytes:
        """The same for equal code in another process of the same Python version."""
        if isinstance(value, PLAIN):
            return repr(value).encode()
        if id(value) not in self.parts:
            self.parts[id(value)] = (value, parts_of(value))
        parts = self.parts[id(value)][1]
        if not parts or depth == 0:
            return b""
        # A tuple cannot hold itself, so it uses up no depth and is hashed once for each.
        inner = depth if isinstance(value, tuple) else depth - 1
        if (id(value), depth) not in self.hashes:
            joined = b",".join(self.digest(part, inner) for part in parts)
            self.hashes[id(value), depth] = hashlib.blake2b(joined, digest_size=8).digest()
        return self.hashes[id(value), depth]


def by_op() -> dict[str, str]:
    """A hash for each op, in hexadecimal."""
    hasher, ops = Hasher(), operators.all_overloads()
    return {name: hasher.digest(tuple(kernels(op))).hex() for name, op in ops.items()}
