"""Custom ops as people write them. Every example passes; the bugs need other inputs.

`EXPECTED` gives the kind of each op's bug. Running this file calls each op on its example.
"""

import os

import torch
from torch import Tensor

EXPECTED = {}
EXAMPLES = {}


def op(kind, *example, fake, mutates=(), tags=()):
    def define(real):
        made = torch.library.custom_op(
            f"shop::{real.__name__}", real, mutates_args=mutates, tags=tags
        )
        if fake:
            made.register_fake(fake)
        EXPECTED[real.__name__] = kind
        EXAMPLES[real.__name__] = example
        return made

    return define


def like(x, *_):
    return x.new_empty(x.shape)


def ones(*sizes):
    return torch.ones(sizes)


@op("dtype", ones(4, 6), fake=lambda x: x.new_empty(x.shape[0]))
def row_totals(x: Tensor) -> Tensor:
    """Sums of small integers are int64."""
    assert x.dim() == 2
    return x.contiguous().sum(1)


@op("stride", ones(4, 6), fake=torch.empty_like)
def packed_copy(x: Tensor) -> Tensor:
    return like(x).copy_(x)


@op("shape", ones(4, 6), fake=lambda x: x.new_empty(x.shape[0]))
def last_column(x: Tensor) -> Tensor:
    """The fake kernel assumes two dims."""
    assert x.dim() >= 2
    return like(x[..., -1]).copy_(x[..., -1])


@op("shape", ones(8), fake=lambda x: x.new_empty(x.shape[0] // 2))
def every_other(x: Tensor) -> Tensor:
    """The fake kernel assumes an even length."""
    assert x.dim() == 1
    return like(x[::2]).copy_(x[::2])


@op("shape", ones(8), 3, fake=lambda x, count: x.new_empty(count))
def head(x: Tensor, count: int) -> Tensor:
    """`count` may be more than there is."""
    assert x.dim() == 1 and count >= 0
    return like(x[:count]).copy_(x[:count])


def fewer_than_all(x):
    return x.new_empty(torch.library.get_ctx().new_dynamic_size(max=max(1, x.numel() - 1)))


@op("bound", torch.tensor([1.0, -1.0, 2.0]), fake=fewer_than_all)
def positives(x: Tensor) -> Tensor:
    return x[x > 0].flatten().clone()


@op("offset", ones(6), fake=like)
def keeps_offset(x: Tensor) -> Tensor:
    padded = x.new_empty(x.storage_offset() + x.numel())
    return padded[x.storage_offset() :].view(x.shape).copy_(x)


@op("device", ones(4), False, fake=lambda x, lazy: x.new_empty(x.shape))
def staged(x: Tensor, lazy: bool) -> Tensor:
    return x.new_zeros(x.shape, device="meta" if lazy else x.device)


@op("alias", ones(4), 0.5, fake=like)
def scaled(x: Tensor, factor: float) -> Tensor:
    """The shortcut returns the argument itself."""
    return x if factor == 1 else like(x).copy_(x * factor)


@op("mutation", ones(4), fake=like)
def magnitudes(x: Tensor) -> Tensor:
    """Writes its argument, which shows only on negative contents."""
    return like(x).copy_(x.abs_())


@op("rejects-valid", ones(4, 6), fake=lambda x: x.new_empty(x.view(-1).shape))
def flattened(x: Tensor) -> Tensor:
    return x.new_empty(x.numel()).copy_(x.reshape(-1))


@op("crash", ones(4), fake=like)
def fragile(x: Tensor) -> Tensor:
    if x.numel() == 0:
        os.abort()
    return like(x).zero_()


@op("hang", ones(4), 2, fake=like)
def stepper(x: Tensor, step: int) -> Tensor:
    assert step >= 0
    position = 0
    while position < 1:
        position += step
    return like(x).zero_()


@op("specialized", ones(4), fake=lambda x: x.new_empty([int(size) for size in x.shape]))
def pinned(x: Tensor) -> Tensor:
    return like(x).zero_()


@op("unwritten", ones(4), ones(4), fake=None, mutates=("log",))
def forgets_to_log(x: Tensor, log: Tensor) -> None:
    pass


@op("unsupported", ones(4), fake=None)
def lacks_fake(x: Tensor) -> Tensor:
    return like(x).zero_()


@op(None, ones(3, 8), ones(8, 5), fake=lambda a, b: a.new_empty(a.shape[0], b.shape[1]))
def product(a: Tensor, b: Tensor) -> Tensor:
    return a.new_empty(a.shape[0], b.shape[1]).copy_(torch.mm(a, b))


@op(None, ones(4, 6), fake=torch.empty_like, tags=(torch.Tag.needs_contiguous_strides,))
def wants_contiguous(x: Tensor) -> Tensor:
    return torch.zeros_like(x) if x.is_contiguous() else x.new_zeros(1)


@op(None, ones(4), fake=None, mutates=("x",))
def rectify_(x: Tensor) -> None:
    """Writes only at times, and needs no fake kernel."""
    x.clamp_(min=0)


@op(None, ones(4), fake=None)
def inspect(x: Tensor) -> None:
    pass


if __name__ == "__main__":
    for name, example in EXAMPLES.items():
        getattr(torch.ops.shop, name)(*example)
