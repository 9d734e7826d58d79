"""The part of metafuzz that has to run inside PyTorch. Only `check` and `Summary` are public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metafuzz.api.checking import check
    from metafuzz.api.verdict import Summary

__all__ = ["Summary", "check"]


def __getattr__(name: str) -> Any:
    # The import is lazy, so that the worker can say what to do when PyTorch is missing.
    if name in __all__:
        from metafuzz.api import checking

        return getattr(checking, name)
    raise AttributeError(f"module 'metafuzz' has no attribute {name!r}")
