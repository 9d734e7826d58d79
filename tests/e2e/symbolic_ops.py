"""Custom ops whose fake kernels are right for the traced sizes, loaded with --import."""

import torch
from torch.fx.experimental.symbolic_shapes import statically_known_true

LIBRARY = torch.library.Library("traced", "DEF")


def define(name, real, fake):
    LIBRARY.define(f"{name}(Tensor x) -> Tensor")
    LIBRARY.impl(name, real, "CPU")
    torch.library.register_fake(f"traced::{name}", fake, lib=LIBRARY)


def peek(size):
    """The traced value, with no guard."""
    return size.node.hint if isinstance(size, torch.SymInt) else size


def first_four(x):
    return x.flatten()[:4].clone()


def without_guard(x):
    return x.new_empty(x.numel() if peek(x.numel()) <= 4 else 4)


def with_guard(x):
    return x.new_empty(x.numel() if x.numel() <= 4 else 4)


def pinned(x):
    return x.new_empty(min(int(x.numel()), 4))


def needs_even(x):
    if x.numel() % 2:
        raise ValueError("an odd number of elements")
    return x.flatten().clone()


def checks_without_guard(x):
    if peek(x.numel()) % 2:
        raise ValueError("an odd number of elements")
    return x.new_empty(x.numel())


def at_most_six(x):
    if statically_known_true(x.numel() == 0):
        return x.new_empty(0)
    count = torch.library.get_ctx().new_dynamic_size()
    torch._check(count <= 6)
    return x.new_empty(count)


def by_float(x):
    return x.new_empty(x.numel() if x.numel() * 0.1 < 0.45 else 4)


define("sound", first_four, with_guard)
define("float_guard", first_four, by_float)
define("unguarded", first_four, without_guard)
define("pinned", first_four, pinned)
define("unchecked", needs_even, lambda x: x.new_empty(x.numel()))
define("unguarded_check", needs_even, checks_without_guard)
define("low_bound", lambda x: x[x != 0], at_most_six)
