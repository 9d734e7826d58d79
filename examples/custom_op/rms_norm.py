"""A custom op with a realistic bug in its fake kernel, and the same op with the bug fixed.

    metafuzz fuzz --torch --import rms_norm.py --ops 'example.*'

Running this file checks both ops from Python.
"""

import torch


def kernel(x: torch.Tensor, weight: torch.Tensor, eps: float) -> torch.Tensor:
    """Like most hand-written kernels, it works on packed rows."""
    check_arguments(x, weight)
    rows = x.contiguous().float()
    scale = (rows.square().mean(-1, keepdim=True) + eps).rsqrt()
    return x.new_empty(x.shape).copy_(rows * scale * weight)


def check_arguments(x: torch.Tensor, weight: torch.Tensor) -> None:
    """What both the real and the fake kernels ask of a call."""
    torch._check(x.dim() >= 1 and weight.dim() == 1, lambda: "x needs rows, and weight one dim")
    torch._check(x.shape[-1] == weight.shape[0], lambda: "weight must be as long as a row")
    torch._check(x.is_floating_point(), lambda: "x must be floating-point")


def buggy_fake(x: torch.Tensor, weight: torch.Tensor, eps: float) -> torch.Tensor:
    """Right for contiguous inputs, but `empty_like` keeps the strides of a transposed one."""
    check_arguments(x, weight)
    return torch.empty_like(x)


def fixed_fake(x: torch.Tensor, weight: torch.Tensor, eps: float) -> torch.Tensor:
    """The result is always contiguous."""
    check_arguments(x, weight)
    return x.new_empty(x.shape)


rms_norm_buggy = torch.library.custom_op("example::rms_norm_buggy", kernel, mutates_args=())
rms_norm_buggy.register_fake(buggy_fake)
rms_norm_fixed = torch.library.custom_op("example::rms_norm_fixed", kernel, mutates_args=())
rms_norm_fixed.register_fake(fixed_fake)

if __name__ == "__main__":
    import metafuzz

    example = (torch.randn(4, 128, 512), torch.ones(512), 1e-6)
    metafuzz.check(rms_norm_fixed, example)
    print("rms_norm_fixed passes")
    metafuzz.check(rms_norm_buggy, example)
