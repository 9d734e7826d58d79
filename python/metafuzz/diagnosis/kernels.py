"""Finds, in a trace, the Python function that answered an op, and the helper that it left it to."""

import functools
import inspect
import types
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import torch
from torch._decomp import global_decomposition_table
from torch.utils._pytree import tree_leaves

from metafuzz.diagnosis.tracing import Activation
from metafuzz.portable.tensors import tensors_in
from metafuzz.worker import fingerprints
from metafuzz.worker.kernel_code import is_closure, is_within, module_of, module_of_function

# These modules hold general helpers, so a wrong answer from one is blamed on its caller.
UTILITIES = ("torch._prims_common", "torch.functional", "torch.testing")


class Kernel(NamedTuple):
    """A registered function, and the activation of its own code under its decorators."""

    function: Callable[..., Any]
    activation: Activation


def undecorated(function: Any) -> types.FunctionType | None:
    """The innermost Python function under decorators and partial applications, but no utility."""
    if isinstance(function, functools.partial):
        return undecorated(function.func)
    if not inspect.isfunction(function):
        return None
    is_utility = is_within(module_of_function(function), *UTILITIES)
    return undecorated(vars(function).get("__wrapped__")) or (None if is_utility else function)


def by_own_code(functions: Iterable[Any]) -> dict[types.CodeType, Any]:
    """Each function under the code of its undecorated form."""
    return {own.__code__: each for each in functions if (own := undecorated(each))}


@functools.cache
def registered_ops() -> dict[types.CodeType, Any]:
    """An op for the code of each decomposition and meta function."""
    return {
        own.__code__: op
        for table in global_decomposition_table.values()
        for op, function in table.items()
        if (own := undecorated(function))
    }


def kernels_in(root: Activation, ops: Iterable[Any]) -> list[Kernel]:
    """The functions of these ops that ran and gave an answer, the outermost first."""
    overloads = [op for op in ops if isinstance(op, torch._ops.OpOverload)]
    functions = by_own_code(kernel for op in overloads for kernel in fingerprints.kernels(op))
    return [
        Kernel(functions[each.code], each)
        for each in root.descendants()
        if each.code in functions and each.result is not NotImplemented
    ]


def users_function(root: Activation) -> Activation | None:
    """The first function that is no part of PyTorch."""
    return next((x for x in root.descendants() if not is_within(module_of(x.frame), "torch")), None)


def decided_for(child: Activation, parent: Activation) -> bool:
    """Whether the parent's exception or result is the child's."""
    if parent.has_raised:
        return child.has_raised
    given = {id(leaf) for leaf in tree_leaves(child.result)}
    tensors = [leaf for leaf in tree_leaves(parent.result) if isinstance(leaf, torch.Tensor)]
    return bool(tensors) and all(id(tensor) in given for tensor in tensors)


def takes_own_arguments(child: Activation, parent: Activation) -> bool:
    """Whether the parent computed none of the child's arguments, and changed none of its flags."""
    given, passed = parent.by_name(), child.by_name()
    if any(
        isinstance(given.get(name), bool) and given[name] is not x for name, x in passed.items()
    ):
        return False
    own = tree_leaves((parent.args, parent.kwargs))
    layouts = [str(tuple(part)) for x in tensors_in(own) for part in (x.shape, x.stride())]
    numbers = [x for x in (*own, *parent.code.co_consts) if type(x) in (int, float)]
    return all(
        any(leaf is x for x in own) or (type(leaf) in (int, float) and leaf in numbers)
        for argument in (*child.args, *child.kwargs.values())
        if not (isinstance(argument, tuple) and str(tuple(argument)) in layouts)
        for leaf in tree_leaves(argument)
        if not isinstance(leaf, (bool, str, type(None))) and not callable(leaf)
    )


def under_decorators(activation: Activation) -> Activation | None:
    """The function that a decorator's wrapper calls. None for a utility or a plain closure."""
    if not is_closure(activation.code):
        return None if is_within(module_of(activation.frame), *UTILITIES) else activation
    # Only a wrapper holds the function that it calls in a variable of its enclosing scope.
    codes = by_own_code(activation.free_values())
    return next((each for each in activation.descendants() if each.code in codes), None)


def source_of_answer(parent: Activation) -> tuple[Activation, Activation] | None:
    """The last call, if it gave the parent its answer, and the function under its decorators."""
    child = parent.children[-1] if parent.children else None
    if not child or child.frame.f_back is not parent.frame or not decided_for(child, parent):
        return None
    own = under_decorators(child)
    return (child, own) if own else None


def shape_rule_of(parent: Activation) -> Activation | None:
    """The helper that worked out the shape of the parent's result from the op's own parameters."""
    shapes = [str(list(x.shape)) for x in tensors_in(parent.result) if x.dim()]
    for child in parent.children:
        results = [child.result, *(child.result if isinstance(child.result, tuple) else ())]
        gives_shape = any(isinstance(x, (tuple, list)) and str(list(x)) in shapes for x in results)
        # One that takes only shapes, as broadcasting does, knows nothing of the op.
        is_specific = any(not isinstance(x, (tuple, torch.Tensor)) for x in child.args)
        is_helper = child.frame.f_back is parent.frame and under_decorators(child) is child
        if gives_shape and is_specific and is_helper and takes_own_arguments(child, parent):
            return child
    return None


def delegate_of(parent: Activation, field: str | None = None) -> Activation:
    """The helper that answered for a function, given only its arguments; or else the function."""
    call, own = source_of_answer(parent) or (parent, parent)
    is_helper = own is not parent and own.code not in registered_ops()
    # Another module's helper may be meant to return a view, which its caller should have copied.
    is_shared = field == "alias" and module_of(own.frame) != module_of(parent.frame)
    if is_helper and not is_shared and takes_own_arguments(call, parent):
        return delegate_of(own, field)
    return (field == "shape" and shape_rule_of(parent)) or parent
