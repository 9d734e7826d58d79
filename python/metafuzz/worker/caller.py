"""What `metafuzz.check` tells its worker that no case can hold. Other workers leave it empty."""

import dataclasses
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

# The namespace of the ops that stand for a caller's Python functions.
FUNCTIONS = "function"


@dataclasses.dataclass
class Caller:
    """The caller's `assume` and `reference` by op. Each takes all the op's arguments."""

    assumptions: dict[Any, Callable[..., Any]] = dataclasses.field(default_factory=dict)
    references: dict[Any, Callable[..., Any]] = dataclasses.field(default_factory=dict)
    # By op and argument: the dtype categories that the examples pass there.
    categories: dict[tuple[Any, str], set[str]] = dataclasses.field(default_factory=dict)
    contents: Path | None = None  # a folder with the storages of the examples' large tensors


CALLER = Caller()


def contents_name(
    index: int, dtype: str, sizes: Sequence[int], strides: Sequence[int], offset: int
) -> str:
    """The file that holds the storage of the input with this place and this declaration."""
    text = repr((index, dtype, list(sizes), list(strides), offset))
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def category_of(dtype: torch.dtype) -> str:
    """The dtype's category, as in type promotion."""
    if dtype.is_complex or dtype.is_floating_point:
        return "complex" if dtype.is_complex else "floating"
    return "boolean" if dtype == torch.bool else "integer"


def default_of(parameter: Any) -> Any:
    """The parameter's default value. A schema stores a default dtype as a number."""
    value = parameter.default_value
    is_dtype = type(value) is int and "ScalarType" in str(parameter.real_type)
    return torch.ops.aten.empty.memory_format([0], dtype=value).dtype if is_dtype else value


def with_defaults(function: Callable[..., Any], op: Any) -> Callable[..., Any]:
    """Lets a function take the op's calls, whatever names and defaults its own parameters have."""

    def call(*args: Any, **kwargs: Any) -> Any:
        rest = op._schema.arguments[len(args) :]
        values = {each.name: kwargs.get(each.name, default_of(each)) for each in rest}
        positional = [values.pop(each.name) for each in rest if not each.kwarg_only]
        return function(*args, *positional, **values)

    return call


def is_assumed(op: Any, args: Any, kwargs: dict[str, Any]) -> bool:
    """An assumption that raises, as `x.shape[1]` does for one dim, does not hold."""
    try:
        return op not in CALLER.assumptions or bool(CALLER.assumptions[op](*args, **kwargs))
    except Exception:
        return False
