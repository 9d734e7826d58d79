"""The part of metafuzz that has to run inside PyTorch. Only `metafuzz.check` is public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metafuzz.api.checking import check

__all__ = ["check"]


def __getattr__(name: str) -> Any:
    # The import is lazy, so that the worker can say what to do when PyTorch is missing.
    if name == "check":
        from metafuzz.api.checking import check

        return check
    raise AttributeError(f"module 'metafuzz' has no attribute {name!r}")
