"""What FakeTensor needs of `torch.utils._pytree`, with each tree serving as its own spec."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensor
from torch.utils import _pytree

LEAF_TYPES = {
    *(type(None), bool, int, float, complex, str, torch.SymInt, torch.Tensor, FakeTensor),
    *(torch.dtype, torch.device, torch.layout, torch.memory_format),
}


def leaves_of(trees: Iterable[Any]) -> list[Any]:
    """The leaves of several trees, in order."""
    leaves = []
    for tree in trees:
        kind = type(tree)
        if kind in LEAF_TYPES:
            leaves.append(tree)
        elif kind is list or kind is tuple:
            leaves += leaves_of(tree)
        elif kind is dict:
            leaves += leaves_of(tree.values())
        else:
            leaves += _pytree.tree_leaves(tree)
    return leaves


def arg_tree_leaves(*args: Any, **kwargs: Any) -> list[Any]:
    """The leaves of a call's arguments."""
    return leaves_of((*args, *kwargs.values()))


def tree_map(function: Callable[[Any], Any], tree: Any) -> Any:
    """A like tree, of the function's results."""
    kind = type(tree)
    if kind in LEAF_TYPES:
        return function(tree)
    if kind is list or kind is tuple:
        return kind([tree_map(function, child) for child in tree])
    if kind is dict:
        return {key: tree_map(function, child) for key, child in tree.items()}
    return _pytree.tree_map(function, tree)


def tree_flatten(tree: Any) -> tuple[list[Any], Any]:
    """The leaves, and the spec."""
    return leaves_of((tree,)), tree


def tree_unflatten(leaves: Iterable[Any], spec: Any) -> Any:
    """A tree like `spec`, with other leaves."""
    following = iter(leaves)
    return tree_map(lambda _: next(following), spec)
