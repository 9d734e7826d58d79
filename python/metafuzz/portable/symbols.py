"""Compares an answer that has symbols with one that has numbers.

A program with symbols returns {"answer": what it looks at, "sizes": `sizes_of` all its results}.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.symbolic_shapes import ShapeEnv
from torch.utils._pytree import tree_leaves, tree_map

from metafuzz.portable.fake import new_mode
from metafuzz.portable.tensors import metadata, shape_of


def sizes_of(*results: Any) -> list[Any]:
    """The sizes of each value among the results."""
    return [tree_leaves(shape_of(leaf)) for leaf in tree_leaves(results)]


def substituted(value: Any, numbers: dict[Any, int]) -> Any:
    """The value with formulas for its SymInts, and these numbers for their symbols."""
    value = tree_map(lambda x: x.node._expr if isinstance(x, torch.SymInt) else x, value)
    return tree_map(lambda x: x.subs(numbers) if hasattr(x, "subs") else x, value)


def on_symbols(program: Callable[..., Any], inputs: list[Any], traced: Any = None) -> Any:
    """Gives the fake answer for `inputs`: with `traced`, from a symbolic trace of those."""
    env = ShapeEnv()
    mode = new_mode(env)
    tensors = [mode.from_tensor(x, static_shapes=not traced) for x in traced or inputs]
    formulas, numbers = (tree_leaves([metadata(x)[1:] for x in xs]) for xs in (tensors, inputs))
    pairs = zip(substituted(formulas, {}), numbers, strict=True)
    values = {formula: n for formula, n in pairs if getattr(formula, "is_Symbol", False)}
    with mode, enable_python_dispatcher():
        fake = program(*tensors)
    if traced:
        print("traced", fake["answer"], "under", [g.expr for g in env.guards], "for", values)
    fake["ranges"] = {s: (r.lower, r.upper) for s, r in env.var_to_range.items() if s not in values}
    fake["assertions"] = [a.expr for a in tree_leaves(list(env.deferred_runtime_asserts.values()))]
    fake["pinned"] = [str(s) for s in values if (env.replace(s) - values[s]).is_nonzero is True]
    if list(map(metadata, traced or inputs)) != list(map(metadata, inputs)):
        guard = env.produce_guards_expression(formulas, ignore_static=False)
        fake["passes guard"] = env.evaluate_guards_expression(guard or "True", numbers)
    return substituted(fake, values)


def real_values(fake: Any, real: Any) -> list[tuple[Any, int]]:
    """Pairs each unbacked symbol with the sizes that it stands for."""
    sizes = zip(fake["sizes"], real["sizes"], strict=False)
    pairs = (pair for both in sizes for pair in zip(*both, strict=False))
    return [(claimed, size) for claimed, size in pairs if getattr(claimed, "is_Symbol", False)]


def predicted(fake: Any, real: Any) -> Any:
    """The fake answer for the sizes that the data gave."""
    return substituted(fake["answer"], dict(real_values(fake, real)))


def breaks_bounds(fake: Any, real: Any) -> bool:
    """Whether the sizes that the data gave contradict what the fake side claims of them."""
    values = dict(real_values(fake, real))
    for symbol, value in real_values(fake, real):
        low, high = fake["ranges"][symbol]
        if value != values[symbol] or not low <= value <= high:
            return True
    return False in substituted(fake["assertions"], values)


def after_tracing(program: Callable[..., Any], compiled: Any, traced: Any, inputs: Any) -> Any:
    """Compiles for the traced inputs, and gives the answer for the others."""
    program(compiled, *traced)
    return program(compiled, *inputs)
