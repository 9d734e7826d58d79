"""The names that cases and the worker protocol give to PyTorch's dtypes."""

import torch

NAMES = {
    torch.bool: "b8",
    torch.bfloat16: "bf16",
    **{getattr(torch, f"int{bits}"): f"i{bits}" for bits in (8, 16, 32, 64)},
    **{getattr(torch, f"uint{bits}"): f"u{bits}" for bits in (8, 16, 32, 64)},
    **{getattr(torch, f"float{bits}"): f"f{bits}" for bits in (16, 32, 64)},
    **{getattr(torch, f"complex{bits}"): f"c{bits}" for bits in (32, 64, 128)},
    **{
        getattr(torch, f"float8_{form}"): f"f8{form}"
        for form in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")
    },
}
BY_NAME = {name: dtype for dtype, name in NAMES.items()}


def name_of(dtype: torch.dtype) -> str:
    """A dtype that no case can declare keeps PyTorch's name, as in "bits8"."""
    return NAMES.get(dtype) or str(dtype).removeprefix("torch.")
