"""Custom ops for the tests of audits, contracts and `check`. Running it calls three of them."""

import os
import random

import torch
from torch import Tensor

MODES = {"keep": 0, "halve": 1}


def floats(x):
    torch._check(x.is_floating_point() and x.itemsize > 1)


def like(x, *_, **__):
    floats(x)
    return x.new_empty(x.shape)


def fresh(x):
    floats(x)
    return x.clone(memory_format=torch.contiguous_format)


def save_input(ctx, inputs, output):
    ctx.save_for_backward(inputs[0])


def op(fake=like, backward=None):
    """`backward` takes the tangent and the first input."""

    def define(real):
        made = torch.library.custom_op(f"audited::{real.__name__}", real, mutates_args=())
        made.register_fake(fake)
        if backward:
            made.register_autograd(
                lambda ctx, g, *_: backward(g, *ctx.saved_tensors), setup_context=save_input
            )
        return made

    return define


# These are right.


@op(backward=lambda g, x: g * (x > 0))
def kinked(x: Tensor) -> Tensor:
    return fresh(x).relu()


@op(backward=lambda g, x: g * x.float().cos().to(x.dtype))
def rounds_inside(x: Tensor) -> Tensor:
    return fresh(x).float().sin().to(x.dtype)


@op(backward=lambda g, x: g)
def straight_through(x: Tensor) -> Tensor:
    return fresh(x).round()


@op()
def seeded(x: Tensor) -> Tensor:
    return fresh(torch.rand_like(x))


@op()
def own_generator(x: Tensor) -> Tensor:
    return fresh(torch.empty_like(x).uniform_(generator=torch.Generator().manual_seed(1)))


@op()
def unseeded(x: Tensor) -> Tensor:
    return fresh(x) * random.random()


@op()
def shifted(x: Tensor, by: float = 1, *, times: int = 1) -> Tensor:
    return (fresh(x) + by) * times


# These fail an audit.


@op()
def leaves_last(x: Tensor) -> Tensor:
    out = like(x)
    out.view(-1)[:-1] = 0
    return out


@op()
def reads_flat(x: Tensor) -> Tensor:
    return fresh(x.as_strided([x.numel()], [1])).view(x.shape)


@op()
def no_formula(x: Tensor) -> Tensor:
    return fresh(x)


@op(backward=lambda g, x: None)
def drops(x: Tensor) -> Tensor:
    return fresh(x)


@op(backward=lambda g, x: g * x)
def lacks_factor(x: Tensor) -> Tensor:
    return fresh(x).square()


@op(backward=lambda g, x: g.flatten())
def flattens(x: Tensor) -> Tensor:
    return fresh(x)


@op(backward=lambda g, x: g.view(-1).view(x.shape))
def views_tangent(x: Tensor) -> Tensor:
    return fresh(x)


@op(backward=lambda g, x: g.mul_(2))
def writes_tangent(x: Tensor) -> Tensor:
    return fresh(x) * 2


@op(backward=lambda g, x: g if g.any() else g * 0)
def branches(x: Tensor) -> Tensor:
    return fresh(x)


torch.library.define("audited::unregistered", "(Tensor x) -> Tensor")
torch.library.impl("audited::unregistered", "cpu", fresh)
torch.library.register_fake("audited::unregistered", like)
torch.library.define("audited::returns_self", "(Tensor(a!) x) -> Tensor(a!)")
torch.library.impl("audited::returns_self", "cpu", lambda x: x.add_(1))
torch.library.register_fake("audited::returns_self", lambda x: x)

# The fake kernels of these are wrong for some calls.


@op(fake=torch.empty_like)
def packs(x: Tensor) -> Tensor:
    return fresh(x)


@op(backward=lambda g, x: packs(g))
def calls_packs(x: Tensor) -> Tensor:
    return fresh(x)


@op()
def tall(x: Tensor) -> Tensor:
    torch._check(x.dim() == 2)
    return fresh(x.t()).t() if x.shape[0] >= 3000 else fresh(x)


@op()
def clips_outliers(x: Tensor) -> Tensor:
    return fresh(x[:1] if (x == 12345).any() else x)


def with_mode(x, mode):
    return fresh(x[..., ::2] if MODES[mode] else x)


torch.library.define("audited::with_mode", "(Tensor x, str mode) -> Tensor")
torch.library.impl("audited::with_mode", "cpu", with_mode)
torch.library.register_fake("audited::with_mode", like)


@op()
def trims(x: Tensor, width: int) -> Tensor:
    torch._check(x.dim() == 2 and x.shape[1] % 1000 == 0 and x.shape[1] - 9 < width <= x.shape[1])
    return fresh(x[:, :width])


@op()
def squares(x: Tensor) -> Tensor:
    """Autocast reaches inside."""
    torch._check(x.dim() == 2 and x.shape[0] == x.shape[1])
    return fresh(x) @ x


@op(fake=lambda x, w: like(x))
def scales(x: Tensor, w: Tensor) -> Tensor:
    """It broadcasts and promotes by accident."""
    return fresh(x * w).to(x.dtype)


# These state their preconditions in the fake kernel alone, or nowhere.


def fake_blocks(x, size):
    torch._check(size in (64, 128) and x.numel() % size == 0)
    assert x.is_floating_point()
    return x.new_empty(x.numel() // size)


@op(fake=fake_blocks)
def blocks(x: Tensor, size: int) -> Tensor:
    if size < 0:
        os.abort()
    return x.new_zeros(x.numel() // size)


@op(backward=lambda g, x: os.abort())
def backward_aborts(x: Tensor) -> Tensor:
    return fresh(x)


@op()
def looks_up(x: Tensor, table: Tensor) -> Tensor:
    """As a kernel in C would, it reads element 255 wherever the table ends."""
    storage = table.new_empty(0).set_(table.untyped_storage())
    return fresh(x) + storage[min(255, len(storage) - 1)]


if __name__ == "__main__":
    tall(torch.ones(4000, 2))
    blocks(torch.ones(64, 128), 64)
    looks_up(torch.ones(40, 256), torch.ones(256))
