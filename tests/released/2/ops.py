"""A custom op whose fake kernel is wrong on purpose, and has a line that no call reaches."""

import torch


@torch.library.custom_op("old::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    torch._check(x.dim() == 2 and x.dtype == torch.float32)
    return x.new_empty(x.shape).copy_(x + x)


@double.register_fake
def double_fake(x):
    if x.dim() > 100:
        return x.new_empty(0)
    return torch.empty_like(x)
