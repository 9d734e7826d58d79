"""What `check` is asked about: an op, or a Python function that an op stands in for."""

import dataclasses
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

from metafuzz.worker import caller

SCHEMA_TYPES = {bool: "bool", int: "int", float: "float", str: "str", torch.dtype: "ScalarType"}


class Example(NamedTuple):
    """The arguments of one call."""

    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def find_overload(op: Any) -> Any:
    """The op for a `custom_op`, an entry of `torch.ops` or a name; None for a function."""
    found = getattr(op, "_opoverload", op)
    if isinstance(op, str):
        found = torch.ops
        for part in op.replace("::", ".").split("."):
            found = getattr(found, part, None)
    if isinstance(found, torch._ops.OpOverloadPacket):
        overloads = found.overloads()
        if len(overloads) > 1:
            raise TypeError(f"{found} has several overloads. Name one of {', '.join(overloads)}.")
        found = getattr(found, overloads[0])
    if isinstance(found, torch._ops.OpOverload):
        return found
    if isinstance(op, str) or not callable(op):
        raise TypeError(f"{op!r} is not a PyTorch operator, an autograd.Function or a function.")
    return None


def is_autograd_function(subject: Any) -> bool:
    """Whether it is a class to be called through `apply`."""
    return isinstance(subject, type) and issubclass(subject, torch.autograd.Function)


def parameter_names(subject: Any) -> list[str]:
    """Those of an op, or those of a function that take arguments by position."""
    if isinstance(subject, torch._ops.OpOverload):
        return [each.name for each in subject._schema.arguments]
    owner = getattr(subject, "__self__", None)
    subject = owner if is_autograd_function(owner) else subject
    try:
        parameters = inspect.signature(getattr(subject, "forward", subject)).parameters.values()
    except ValueError:  # a built-in function
        return []
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    default_setup = torch.autograd.Function.setup_context
    takes_ctx = is_autograd_function(subject) and subject.setup_context is default_setup
    return names[1:] if takes_ctx else names


def read_examples(given: tuple[Any, ...], names: list[str]) -> list[Example]:
    """A dict holds keyword arguments: those of the tuple before it, unless the two overlap."""
    examples: list[Example] = []
    for item in given:
        if isinstance(item, dict):
            last = examples[-1] if examples else None
            if (
                last
                and last.args
                and not last.kwargs
                and item.keys().isdisjoint(names[: len(last.args)])
            ):
                examples[-1] = last._replace(kwargs=item)
            else:
                examples.append(Example((), item))
        elif not isinstance(item, tuple):
            raise TypeError(
                f"An example is a tuple or a dict of arguments, not a {type(item).__name__}."
            )
        elif item and type(item[-1]) is dict and all(isinstance(key, str) for key in item[-1]):
            is_pair = len(item) == 2 and isinstance(item[0], tuple)
            examples.append(Example(item[0] if is_pair else item[:-1], item[-1]))
        else:
            examples.append(Example(item, {}))
    return examples


def bound_to_schema(op: Any, example: Example) -> Example:
    """The example as the op takes it. The last items of a tuple may be keyword-only arguments."""
    parameters = op._schema.arguments
    names = [each.name for each in parameters]
    given = dict(zip(names, example.args, strict=False))
    is_fitting = (
        len(example.args) <= len(names) and example.kwargs.keys() <= set(names) - given.keys()
    )
    given |= example.kwargs
    if not is_fitting or any(x.name not in given and not x.has_default_value() for x in parameters):
        raise TypeError(f"Each example must have the arguments of {op._schema}.")
    count = sum(not each.kwarg_only for each in parameters[: len(example.args)])
    return Example(
        example.args[:count], {name: given[name] for name in names[count:] if name in given}
    )


def schema_type(value: Any) -> str | None:
    """The value's type in a schema, or None if the fuzzer cannot vary such a value."""
    return "Tensor" if isinstance(value, torch.Tensor) else SCHEMA_TYPES.get(type(value))


@dataclasses.dataclass
class FunctionOp:
    """A composite op that calls a function on arguments with the structure of one example."""

    name: str
    origin: str  # the function's qualified name
    function: Callable[..., Any]
    structure: Any
    leaves: list[Any]  # the example's own where they are not varied, and otherwise None
    parameters: dict[int, str]  # by leaf, as in "Tensor x"

    def full_name(self) -> str:
        """The op's name as a case writes it."""
        return f"{caller.FUNCTIONS}.{self.name}.default"

    def adapt(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Lets a function with the original's signature take the op's arguments."""

        def call(*values: Any) -> Any:
            varied = dict(zip(self.parameters, values, strict=True))
            leaves = [varied.get(index, leaf) for index, leaf in enumerate(self.leaves)]
            args, kwargs = tree_unflatten(leaves, self.structure)
            return function(*args, **kwargs)

        return call

    def kernel(self, function: Callable[..., Any]) -> Callable[..., list[torch.Tensor]]:
        """Like `adapt`, but returns a flat list of the result's tensors, as the op does."""
        call = self.adapt(function)
        return lambda *values: [x for x in tree_leaves(call(*values)) if torch.is_tensor(x)]

    def define(self) -> None:
        """Registers the op for the life of this process."""
        name = f"{caller.FUNCTIONS}::{self.name}"
        schema = f"({', '.join(self.parameters.values())}) -> Tensor[]"
        torch.library.define(name, schema, tags=[torch.Tag.maybe_aliasing_or_mutating])
        torch.library.impl(name, "CompositeImplicitAutograd", self.kernel(self.function))


def identifier(words: str) -> str:
    """The words as a name that is valid in a schema."""
    return re.sub(r"\W+", "_", words, flags=re.ASCII).lstrip("_0123456789").rstrip("_") or "x"


def function_op(
    subject: Any, example: Example, known: list[FunctionOp]
) -> tuple[FunctionOp, Example]:
    """The op for an example of a function, with its arguments. A new one is added to `known`."""
    owner = getattr(subject, "__self__", None)
    named = owner if is_autograd_function(owner) else subject
    leaves, structure = tree_flatten(tuple(example))
    names = [*parameter_names(subject), *["x"] * len(example.args)][: len(example.args)]
    values = zip([*names, *example.kwargs], [*example.args, *example.kwargs.values()], strict=True)
    owners = [identifier(name) for name, value in values for _ in tree_leaves(value)]
    parameters = {
        index: f"{schema_type(leaf)} {name}" + (f"_{index}" if owners.count(name) > 1 else "")
        for index, (name, leaf) in enumerate(zip(owners, leaves, strict=True))
        if schema_type(leaf)
    }
    fixed = [None if index in parameters else leaf for index, leaf in enumerate(leaves)]
    arguments = Example(tuple(leaves[index] for index in parameters), {})
    for op in known:
        is_alike = (op.structure, op.parameters) == (structure, parameters)
        if is_alike and all(a is b for a, b in zip(op.leaves, fixed, strict=True)):
            return op, arguments
    own_name = getattr(named, "__name__", type(named).__name__)
    name = "anonymous" if own_name == "<lambda>" else identifier(own_name)
    name += f"_{len(known) + 1}" if known else ""
    function = subject.apply if is_autograd_function(subject) else subject
    known.append(
        FunctionOp(
            name, getattr(named, "__qualname__", name), function, structure, fixed, parameters
        )
    )
    return known[-1], arguments
